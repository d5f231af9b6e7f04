"""The cases that are tried in place of one that an engine fails."""

from collections.abc import Iterator
from itertools import chain, product

from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.trace import trace
from puyochain._tools.stress.cases import Case
from puyochain._tools.stress.drawings import COLORS
from puyochain._tools.stress.shrink import Columns, as_columns, as_rows, fewer_puyos


def with_fewer_puyos(case: Case) -> Iterator[Case]:
    """Later steps of its chain, and then removals."""
    for step in trace(case.placed()).steps[-2::-1]:
        yield from _leading_to(_columns(step.board), case)
    for columns in fewer_puyos(_columns(case.board)):
        yield case._replace(board=_board(columns))


def rearranged(case: Case) -> list[Case]:
    """For when no puyo can be removed: those that are smaller once puyos move or change color.

    None has a longer chain, or colors that pop anew, where another fault could take over.
    """
    placed = case.placed()
    boards = dict.fromkeys([_columns(placed), *fewer_puyos(_columns(placed)), *_gathered(placed)])
    outcome, limit = placed.resolve(), _size(case)
    others = chain(
        *(_leading_to(board, case) for board in boards),
        _moved(case),
        (other for other in _recolored(case) if other.placed().resolve().score == outcome.score),
    )
    sizes = {other: size for other in others if (size := _size(other)) < limit}
    kept = (other for other in sizes if other.placed().resolve().chains <= outcome.chains)
    return sorted(kept, key=sizes.__getitem__)


def _size(case: Case) -> tuple[int, ...]:
    """The puyos, and then all that would put a rule under suspicion."""
    board, pair, move = case
    letters = str(board) + (pair or "")
    loses_a_puyo = move is not None and move < 6 and board.heights[move] == 12
    has_all = all(color in letters for color in COLORS)
    unusual = loses_a_puyo, letters.count("#"), letters.count("P"), has_all, case.placed().dead
    return sum(board.heights), *unusual


def _leading_to(columns: Columns, like: Case) -> Iterator[Case]:
    """The board as a case. With moves, each pair that can be lifted off it, to be played."""
    if like.pair is None:
        yield Case(_board(columns))
        return
    for move, (column, rotation) in enumerate(MOVES[:11]):  # upright, or to the right
        left, pair = list(columns), ""
        for x in (column + rotation, column):
            left[x], pair = left[x][:-1], left[x][-1:] + pair
        if len(pair) == 2 and "#" not in pair:
            yield Case(_board(tuple(left)), pair, move)


def _gathered(board: Board) -> Iterator[Columns]:
    """Let a group grow up or down one of its columns, so that it needs less of another.

    # . .      # . .      #
    R R R  ->  R R .  ->  R
    G B R      R B .      R
    B G B      B G .      R
    G B G      G B .      R
    """
    columns = _columns(board)
    groups = [group for step in trace(board).steps[:1] for group in step.groups]
    popping = [(x, 12 - row) for group in groups for row, x in group.cells]
    tops = [(x, len(column) - 1) for x, column in enumerate(columns) if column]
    for (x, y), growth in product(popping or tops, (-3, -2, -1, 1, 2, 3)):
        column, (low, high) = columns[x], sorted((y, y + growth))
        if low < 0 or high >= len(column):
            continue
        grown = column[:low] + column[y] * (high - low + 1) + column[high + 1 :]
        yield tuple(grown * (at == x) for at in range(6))
        for other in (at for at in range(6) if at != x and columns[at]):
            for rest in ("", columns[other][abs(growth) :]):
                yield tuple({x: grown, other: rest}.get(at, columns[at]) for at in range(6))


def _moved(case: Case) -> Iterator[Case]:
    """Mirror it, or take a column out and close the gap. The move goes along, or it alone moves."""
    columns, (column, rotation) = _columns(case.board), MOVES[case.move or 0]
    layouts = [(columns[::-1], (5 - column, -rotation % 4))]
    for x in range(6):
        rest = columns[:x] + columns[x + 1 :]
        layouts.append(((*rest, ""), (column - (column > x), rotation)))
        layouts.append((("", *rest), (column + (column < x), rotation)))
    for layout, move in layouts + [(columns, move) for move in MOVES]:
        if move in MOVES:
            yield Case(_board(layout), case.pair, MOVES.index(move) if case.pair else None)


def _recolored(case: Case) -> Iterator[Case]:
    """A whole color, or one puyo of garbage or purple. Purple is never added: it may be unknown."""
    letters = "".join(rows_of(case.board)) + (case.pair or "")
    for new in COLORS.replace("P", ""):
        wholly = [letters.replace(old, new) for old in COLORS + "#"]
        singly = [
            letters[:at] + new + letters[at + 1 :] for at, old in enumerate(letters) if old in "P#"
        ]
        for text in wholly + singly:
            yield Case(Board(text[:78]), text[78:] or None, case.move)


def _columns(board: Board) -> Columns:
    return as_columns(rows_of(board))


def _board(columns: Columns) -> Board:
    return Board(as_rows(columns, 13))
