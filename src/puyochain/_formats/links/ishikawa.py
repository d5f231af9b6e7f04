"""ishikawapuyo.net/simu/PAGE.html?FIELD_MOVES__GOAL"""

from puyochain._errors import BoardError
from puyochain._formats.links.common import COLORS, Base64, GoalDigits, Link, Turn, read_cells

HOSTS = ("ishikawapuyo.net", "ips.karou.jp")
_PAGES = [f"simu/{page}.html" for page in ("pe", "ps", "pv", "pn")]  # edit, play, replay, puzzle
_BASE = Base64(".-")
_OTHERS = {"7": "a wall", "8": "an iron puyo", "9": "a hard puyo"}
_NOT_PLACED = 1
_GARBAGE = 5  # in place of the axis's color
_MAX_ROWS = 4  # of a garbage drop


def decode(path: str, query: str | None) -> Link:
    field, moves, goal = _split(path, query)
    if field.startswith("~"):  # one decimal digit a cell; a dot ends a row early
        rows = (piece.ljust(max(-(-len(piece) // 6), 1) * 6, "0") for piece in field[1:].split("."))
        cells = read_cells((cell for row in rows for cell in row), "0123456", _OTHERS)
    else:
        cells = _BASE.read_field(field, _OTHERS)
    digits = (_BASE.value(goal[0]), _BASE.value(goal[1]), _BASE.value(goal[2])) if goal else None
    return Link(cells, _BASE.read_turns(moves, _read_turn), digits)


def _split(path: str, query: str | None) -> tuple[str, str, str]:
    if path not in _PAGES or query is None:
        raise BoardError("only /simu/pe.html?FIELD, or ps, pv or pn, holds a board")
    field, moves, unknown, goal = [*query.split("_", 3), "", "", ""][:4]
    if not moves and query.count("_") == 2:  # FIELD__GOAL
        unknown, goal = "", unknown
    # Some links have a fourth digit, which is no part of the goal.
    if unknown or len(goal) not in (0, 3, 4) or not set(goal) <= set(_BASE.digits):
        raise BoardError("damaged: only a goal of three digits, after __, may follow the moves")
    return field, moves, goal


def _read_turn(pair: int, place: int) -> Turn:
    """pair = 2 * (axis + 6 * child), with colors from 0; place = 2 * (column + 6 * rotation)."""
    child, axis = divmod(pair // 2, 6)
    if pair % 2 or child > 4:
        raise BoardError("damaged: not a pair")
    if axis == _GARBAGE:  # `child` whole rows, and one more in each column that has a bit
        return Turn(garbage=tuple(child + (place >> 5 - column & 1) for column in range(6)))
    if place == _NOT_PLACED:
        return Turn(COLORS[axis] + COLORS[child])
    rotation, column = divmod(place // 2, 6)
    if place % 2 or rotation > 3:
        raise BoardError("damaged: not a placement")
    return Turn(COLORS[axis] + COLORS[child], (column, rotation))


def encode(cells: bytes, turns: list[Turn], goal: GoalDigits | None = None) -> str:
    moves = "".join(_BASE.digits[digit] for turn in turns for digit in _write_turn(turn))
    query = _BASE.write_field(cells)
    if goal:
        page, query = "pn", f"{query}_{moves}__{''.join(_BASE.digits[digit] for digit in goal)}"
    elif turns:
        page, query = "pv" if any(turn.placement for turn in turns) else "ps", f"{query}_{moves}"
    else:
        page = "pe"
    return f"https://ishikawapuyo.net/simu/{page}.html?{query}"


def _write_turn(turn: Turn) -> tuple[int, int]:
    pair, placement, garbage = turn
    if pair:
        axis, child = map(COLORS.index, pair)
        place = 2 * (placement[0] + 6 * placement[1]) if placement else _NOT_PLACED
        return 2 * (axis + 6 * child), place
    rows = min(*garbage, _MAX_ROWS)
    if max(garbage) > rows + 1:
        cause = f"up to {_MAX_ROWS} whole rows, and one more puyo in any columns"
        raise ValueError(f"a link cannot hold the garbage drop {garbage}: it takes {cause}")
    columns = sum((count - rows) << 5 - column for column, count in enumerate(garbage))
    return 2 * (_GARBAGE + 6 * rows), columns
