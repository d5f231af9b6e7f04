"""puyop.com/s/FIELD_MOVES"""

from __future__ import annotations

from puyochain._errors import BoardError
from puyochain._formats.links.common import COLORS, Base64, Link, Turn, read_cells

HOSTS = ("puyop.com",)
_BASE = Base64("[]")
_OTHERS = {"7": "a hard puyo", "8": "an iron puyo", "9": "a wall"}


def decode(path: str, query: str | None) -> Link:
    if not path.startswith("s/"):
        raise BoardError("only /s/FIELD_MOVES holds a board")
    field, _, moves = path[2:].removesuffix("/").partition("_")
    if field.startswith("="):  # one decimal digit a cell
        cells = read_cells(field[1:], "0123456", _OTHERS)
    else:
        cells = _BASE.read_field(field, _OTHERS)
    return Link(cells, _BASE.read_turns(moves, _read_turn))


def _read_turn(pair: int, place: int) -> Turn:
    """pair = 5 * axis + child, with colors from 0; place = 8 * column + 2 * rotation, from 1."""
    if pair >= 25 or place % 2 or not (place == 0 or 1 <= place // 8 <= 6):
        raise BoardError("not a pair's move: damaged, or a garbage move, which is not modeled")
    placement = (place // 8 - 1, place % 8 // 2) if place else None
    return Turn(COLORS[pair // 5] + COLORS[pair % 5], placement)


def encode(cells: bytes, turns: list[Turn]) -> str:
    moves = ""
    for pair, placement, _ in turns:
        axis, child = map(COLORS.index, pair)
        place = 8 * (placement[0] + 1) + 2 * placement[1] if placement else 0
        moves += _BASE.digits[5 * axis + child] + _BASE.digits[place]
    return f"https://www.puyop.com/s/{_BASE.write_field(cells)}" + (moves and f"_{moves}")
