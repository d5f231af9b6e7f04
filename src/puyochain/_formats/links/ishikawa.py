"""ishikawapuyo.net/simu/PAGE.html?FIELD_MOVES__GOAL"""

from __future__ import annotations

from puyochain._errors import BoardError
from puyochain._formats.links.common import Base64, Play, read_cells

HOSTS = ("ishikawapuyo.net", "ips.karou.jp")
_PAGES = [f"simu/{page}.html" for page in ("pe", "ps", "pv", "pn")]  # edit, play, replay, puzzle
_BASE = Base64(".-")
_OTHERS = {"7": "a wall", "8": "an iron puyo", "9": "a hard puyo"}
_NOT_PLACED = 1


def decode(path: str, query: str | None) -> tuple[bytes, list[Play]]:
    if path not in _PAGES or query is None:
        raise BoardError("only /simu/pe.html?FIELD, or ps, pv or pn, holds a board")
    field, moves, unknown, goal = [*query.split("_", 3), "", "", ""][:4]
    if not moves and query.count("_") == 2:  # FIELD__GOAL
        unknown, goal = "", unknown
    # Some links have a fourth digit, which is no part of the goal.
    if unknown or len(goal) not in (0, 3, 4) or not set(goal) <= set(_BASE.digits):
        raise BoardError("damaged: only a goal of three digits, after __, may follow the moves")
    if field.startswith("~"):  # one decimal digit a cell; a dot ends a row early
        rows = (piece.ljust(max(-(-len(piece) // 6), 1) * 6, "0") for piece in field[1:].split("."))
        cells = read_cells((cell for row in rows for cell in row), "0123456", _OTHERS)
    else:
        cells = _BASE.read_field(field, _OTHERS)
    return cells, _BASE.read_plays(moves, _read_play)


def _read_play(pair: int, place: int) -> Play:
    """pair = 2 * (axis + 6 * child), with colors from 0; place = 2 * (column + 6 * rotation)."""
    child, axis = divmod(pair // 2, 6)
    if pair % 2 or child > 4:
        raise BoardError("damaged: not a pair")
    if axis == 5:
        raise BoardError("a garbage move, which is not modeled")
    if place == _NOT_PLACED:
        return Play(axis + 1, child + 1, None)
    rotation, column = divmod(place // 2, 6)
    if place % 2 or rotation > 3:
        raise BoardError("damaged: not a placement")
    return Play(axis + 1, child + 1, (column, rotation))


def encode(cells: bytes, plays: list[Play]) -> str:
    moves = ""
    for axis, child, placement in plays:
        place = 2 * (placement[0] + 6 * placement[1]) if placement else _NOT_PLACED
        moves += _BASE.digits[2 * (axis - 1 + 6 * (child - 1))] + _BASE.digits[place]
    page = "pv" if any(play.placement for play in plays) else "ps" if plays else "pe"
    query = _BASE.write_field(cells) + (moves and f"_{moves}")
    return f"https://ishikawapuyo.net/simu/{page}.html?{query}"
