"""puyonexus.com/chainsim/?w=6&h=12&hr=1&chain=CODE, or the older /chainsim/??(6,12,1)CODE"""

from __future__ import annotations

from urllib.parse import parse_qsl

from puyochain._errors import BoardError
from puyochain._formats.links.common import Link, Turn, read_cells
from puyochain._formats.wording import quote

# The site's old host, and another simulator with the same digits.
OTHER_PAGES = {"puyonexus.net": "chainsim", "inosendo.com": "puyo/rensim"}
HOSTS = ("puyonexus.com", *OTHER_PAGES)
_PAGES = (*OTHER_PAGES.values(), "chainsim/chainimage.php")  # the last one draws the board
_DIGITS = "0475681"
_OTHERS = {
    "2": "a wall",
    "3": "an iron puyo",
    "A": "a hard puyo",
    "B": "a point puyo",
    "C": "a sun puyo",
}
_OUR_SIZE = {"w": "6", "h": "12", "hr": "1"}


def decode(path: str, query: str | None) -> Link:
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
    return Link(read_cells(options["chain"], _DIGITS, _OTHERS), [])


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


def encode(cells: bytes, turns: list[Turn]) -> str:
    code = "".join(_DIGITS[cell] for cell in cells).lstrip("0") or "0"
    return f"https://puyonexus.com/chainsim/?w=6&h=12&hr=1&chain={code}"
