"""The formats of puyop, pndsng and Puyo Nexus. Ishikawa's, which also has goals, stands alone."""

import re
from itertools import groupby
from urllib.parse import parse_qsl

from puyochain._engine.constants import CELLS
from puyochain._errors import BoardError
from puyochain._formats.links.common import COLORS, Base64, Link, Turn, read_cells
from puyochain._formats.wording import quote

_PUYOP = Base64("[]")
_PUYOP_OTHERS = {"7": "a hard puyo", "8": "an iron puyo", "9": "a wall"}
_PNDSNG = "abecdfg"
_PNDSNG_OTHERS = {"h": "an iron puyo", "i": "a wall", "j": "a point puyo", "k": "a hard puyo"}
_NEXUS = "0475681"
_NEXUS_OTHERS = {
    "2": "a wall",
    "3": "an iron puyo",
    "A": "a hard puyo",
    "B": "a point puyo",
    "C": "a sun puyo",
}
# Nexus's old host, and another simulator with the same digits.
OTHER_PAGES = {"puyonexus.net": "chainsim", "inosendo.com": "puyo/rensim"}
_PAGES = (*OTHER_PAGES.values(), "chainsim/chainimage.php")  # the last one draws the board
_OUR_SIZE = {"w": "6", "h": "12", "hr": "1"}


def decode_puyop(path: str, query: str | None) -> Link:
    """puyop.com/s/FIELD_MOVES"""
    if not path.startswith("s/"):
        raise BoardError("only /s/FIELD_MOVES holds a board")
    field, _, moves = path[2:].removesuffix("/").partition("_")
    if field.startswith("="):  # one decimal digit a cell
        cells = read_cells(field[1:], "0123456", _PUYOP_OTHERS)
    else:
        cells = _PUYOP.read_field(field, _PUYOP_OTHERS)
    return Link(cells, _PUYOP.read_turns(moves, _read_turn))


def _read_turn(pair: int, place: int) -> Turn:
    """pair = 5 * axis + child, with colors from 0; place = 8 * column + 2 * rotation, from 1."""
    if pair >= 25 or place % 2 or not (place == 0 or 1 <= place // 8 <= 6):
        raise BoardError("not a pair's move: damaged, or a garbage move, which is not modeled")
    placement = (place // 8 - 1, place % 8 // 2) if place else None
    return Turn(COLORS[pair // 5] + COLORS[pair % 5], placement)


def encode_puyop(cells: bytes, turns: list[Turn]) -> str:
    moves = ""
    for pair, placement, _ in turns:
        axis, child = map(COLORS.index, pair)
        place = 8 * (placement[0] + 1) + 2 * placement[1] if placement else 0
        moves += _PUYOP.digits[5 * axis + child] + _PUYOP.digits[place]
    return f"https://www.puyop.com/s/{_PUYOP.write_field(cells)}" + (moves and f"_{moves}")


def decode_pndsng(path: str, query: str | None) -> Link:
    """pndsng.com/puyo/index.html?CODE, where a letter may be followed by a repeat count."""
    if path not in ("puyo/index.html", "puyo/") or query is None:
        raise BoardError("only /puyo/index.html?CODE holds a board")
    letters = ""
    for letter, count in re.findall("(.)([0-9]*)", query, re.DOTALL):
        if count.startswith("0"):
            raise BoardError("damaged: a run length starts with 0")
        if len(count) > 2 or len(letters) + int(count or 1) > CELLS:
            raise BoardError(f"a run length overflows the field's {CELLS} cells")
        letters += letter * int(count or 1)
    cells = read_cells(letters, _PNDSNG, _PNDSNG_OTHERS)
    if len(letters) < CELLS:
        raise BoardError(f"damaged: {len(letters)} cells, {CELLS} expected")
    return Link(cells, [])


def encode_pndsng(cells: bytes, turns: list[Turn]) -> str:
    runs = [(_PNDSNG[code], len(list(run))) for code, run in groupby(cells)]
    code = "".join(f"{letter}{count}" if count > 1 else letter for letter, count in runs)
    return f"https://www.pndsng.com/puyo/index.html?{code}"


def decode_nexus(path: str, query: str | None) -> Link:
    """puyonexus.com/chainsim/?w=6&h=12&hr=1&chain=CODE, or the older /chainsim/??(6,12,1)CODE"""
    if path.startswith("chainsim/chain/"):
        raise BoardError("it is only a key to the site's database; the board is not in it")
    if query and path.startswith(OTHER_PAGES["inosendo.com"]) and query.isalnum():
        query = f"?{query}"  # its links come with one "?" or two
    options = _read_options(query or "")
    if path.removesuffix("/") not in _PAGES or "chain" not in options:
        raise BoardError("only /chainsim/?chain=CODE, or /puyo/rensim/??CODE, holds a board")
    for name, ours in _OUR_SIZE.items():
        if options.get(name, ours) != ours:
            raise BoardError(f"{name}={quote(options[name])}: other field sizes are not modeled")
    return Link(read_cells(options["chain"], _NEXUS, _NEXUS_OTHERS), [])


def _read_options(query: str) -> dict[str, str]:
    if query.startswith("?("):
        size, bracket, code = query[2:].partition(")")
        if not bracket or size.count(",") not in (1, 2):
            raise BoardError("damaged: the field's size is not (w,h) or (w,h,hr)")
        return dict(zip(_OUR_SIZE, size.split(","), strict=False), chain=code)
    if query.startswith("?"):
        return {"chain": query[1:]}
    options: dict[str, str] = {}
    for name, value in parse_qsl(query.replace("&amp;", "&"), keep_blank_values=True):
        if options.setdefault(name, value) != value:
            raise BoardError(f"damaged: {quote(name)} is given twice")
    return options


def encode_nexus(cells: bytes, turns: list[Turn]) -> str:
    code = "".join(_NEXUS[cell] for cell in cells).lstrip("0") or "0"
    return f"https://puyonexus.com/chainsim/?w=6&h=12&hr=1&chain={code}"
