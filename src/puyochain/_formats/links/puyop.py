"""puyop.com/s/FIELD_MOVES"""

from __future__ import annotations

from puyochain._errors import BoardError
from puyochain._formats.links.common import Base64, Link, Play, read_cells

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
    return Link(cells, _BASE.read_plays(moves, _read_play))


def _read_play(pair: int, place: int) -> Play:
    """pair = 5 * axis + child, with colors from 0; place = 8 * column + 2 * rotation, from 1."""
    if pair >= 25 or place % 2 or not (place == 0 or 1 <= place // 8 <= 6):
        raise BoardError("not a pair's move: damaged, or a garbage move, which is not modeled")
    return Play(pair // 5 + 1, pair % 5 + 1, (place // 8 - 1, place % 8 // 2) if place else None)


def encode(cells: bytes, plays: list[Play]) -> str:
    moves = ""
    for axis, child, placement in plays:
        place = 8 * (placement[0] + 1) + 2 * placement[1] if placement else 0
        moves += _BASE.digits[5 * (axis - 1) + child - 1] + _BASE.digits[place]
    return f"https://www.puyop.com/s/{_BASE.write_field(cells)}" + (moves and f"_{moves}")
