"""Shrinks a fault: first the cases that must come before it, and then the boards."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, product
from typing import TypeVar

from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.constants import CELLS, COLUMNS, LETTERS, ROWS, VISIBLE_ROWS
from puyochain._engine.trace import trace
from puyochain._tools.stress.answers import Engine, Solver
from puyochain._tools.stress.cases import Case, Cases
from puyochain._tools.stress.drawings import COLOR_LETTERS, Columns, as_columns, as_rows
from puyochain._tools.stress.report import Fault, Passed
from puyochain._tools.stress.rules import with_rule

SHRINK_SECONDS = 30
_FEW = 8  # cases at the end of a sequence, whose boards are worth shrinking
_CARRIED = 256  # cases before its batch, from which a callable may have kept state
_SHORTEST_LIMIT = 0.1  # seconds

Item = TypeVar("Item", bound=Hashable)
Advance = Callable[[int], object]  # of a progress bar
Trial = tuple[Case, ...]  # cases that are run in order, and of which the last fails


def shrink_fault(engine: Engine, since: int, advance: Advance, fault: Fault) -> Fault:
    """The cases before `since` are left out, as an earlier fault is among them."""
    start = engine.batch_of(fault.index).start
    first = max(start - _CARRIED, 0)
    cases = engine.cases(range(first, fault.index + 1))
    unconfirmed = replace(fault, cases=(cases.case(-1),), shrinking="did not recur")
    if fault.reason == "form":
        # Some need a case before them, as when a program answers only its first line.
        for last in (cases[-1:], cases[-2:], cases[-_FEW:]):
            again = engine.run(last)
            if isinstance(again, Fault) and again.reason == "form":
                needed = tuple(map(last.case, range(len(last))))
                return replace(again, index=fault.index, cases=needed, shrinking="not tried")
        return unconfirmed

    starts = [fault.index, max(start, since)]
    if callable(engine.target):
        starts.append(max(first, since))
        empty = engine.cases(range(1))
        engine = replace(engine, reset=empty)
        if fault.index and isinstance(engine.check(empty), Fault):
            return replace(fault, cases=(cases.case(-2), cases.case(-1)), shrinking="keeps state")
    for earliest in dict.fromkeys(starts):
        again = engine.check(tail := cases[earliest - first :])
        if isinstance(again, Fault) and again.reason != "form":
            shrunk = _Shrinker(engine, advance).shrink(tail[: again.index + 1], again)
            is_minimal = len(shrunk.cases) == 1 and shrunk.shrinking == "done"
            if is_minimal and not isinstance(engine, Solver):
                shrunk = with_rule(shrunk, engine.probes())
            return replace(shrunk, index=fault.index)
    return unconfirmed


@dataclass(frozen=True)
class _Shrinker:
    engine: Engine
    advance: Advance

    def shrink(self, cases: Cases, fault: Fault) -> Fault:
        """A hang is shrunk under a short time limit, and confirmed under the real one."""
        started = time.monotonic()
        if fault.reason == "timeout" and self._fault_at_end(self.engine.cases(range(1))) is None:
            limit = min(max(4 * (time.monotonic() - started), _SHORTEST_LIMIT), self.engine.timeout)
            quick = replace(self, engine=replace(self.engine, timeout=limit))._shrink(cases, fault)
            if confirmed := self._fault_of(quick.cases):
                return replace(confirmed, cases=quick.cases, shrinking=quick.shrinking)
        return self._shrink(cases, fault)

    def _shrink(self, cases: Cases, fault: Fault) -> Fault:
        deadline = time.monotonic() + SHRINK_SECONDS

        def fault_after(kept: tuple[int, ...]) -> Fault | None:
            return self._fault_at_end(cases[[*kept, -1]])

        earlier = tuple(range(len(cases) - 1))
        earlier, fault = _minimize(
            earlier, fault, [_fewer_cases], _one_by_one(fault_after), deadline
        )

        ways: list[Callable[[Case], Iterable[Case]]]
        first_fault = _one_by_one(self._fault_of)
        if isinstance(self.engine, Solver):  # each board may cost a start of the program
            ways = [_removals]
        elif earlier:  # such sequences would disturb each other in a batch
            ways = [_with_fewer_puyos]
        else:
            ways, first_fault = [_with_fewer_puyos, _rearranged], partial(self._in_batch, deadline)
        trial = tuple(map(cases.case, [*earlier, -1]))
        variants = [partial(self._variants, way) for way in ways]
        trial, fault = _minimize(trial, fault, variants, first_fault, deadline)
        in_time = time.monotonic() <= deadline
        return replace(fault, cases=trial, shrinking="done" if in_time else "out of time")

    def _variants(self, way: Callable[[Case], Iterable[Case]], trial: Trial) -> Iterator[Trial]:
        for place in range(len(trial))[-_FEW:]:
            case, options = trial[place], self.engine.options
            if options.moves and case.is_in_reach():
                options = replace(options, moves="legal")  # or a fault of reach could take over
            if smaller := list(way(case)):
                for other in compress(smaller, options.allow(Cases.of(smaller, ROWS))):
                    yield (*trial[:place], other, *trial[place + 1 :])

    def _in_batch(self, deadline: float, trials: Iterator[Trial]) -> tuple[Trial, Fault] | None:
        """The first that fails, of trials of one case each."""
        left = list(trials)
        while left and time.monotonic() <= deadline:
            self.advance(len(left))
            batch = Cases.of([case for (case,) in left], self.engine.options.rows)
            found = self.engine.check(batch)
            if isinstance(found, Passed):
                break
            if alone := self._fault_of(left[found.index]):
                return left[found.index], alone
            del left[: found.index + 1]
        return None

    def _fault_of(self, trial: Trial) -> Fault | None:
        return self._fault_at_end(Cases.of(trial, self.engine.options.rows))

    def _fault_at_end(self, cases: Cases) -> Fault | None:
        """An answer of the wrong form would take the place of the fault, so it does not count."""
        self.advance(1)
        found = self.engine.check(cases)
        if isinstance(found, Fault) and found.index == len(cases) - 1 and found.reason != "form":
            return found
        return None


def _minimize(
    item: Item,
    fault: Fault,
    ways: Sequence[Callable[[Item], Iterable[Item]]],
    first_fault: Callable[[Iterator[Item]], tuple[Item, Fault] | None],
    deadline: float,
) -> tuple[Item, Fault]:
    """Take a smaller item for as long as one fails.

    Each of the `ways` gives an item's candidates, and is tried only if those before it found
    nothing. `first_fault` gets them, and may take them one by one or all at once.
    """
    tried = {item}

    def untried(candidates: Iterable[Item]) -> Iterator[Item]:
        for candidate in candidates:
            if time.monotonic() > deadline:
                return
            if candidate not in tried:
                tried.add(candidate)
                yield candidate

    while found := next(filter(None, (first_fault(untried(way(item))) for way in ways)), None):
        item, fault = found
    return item, fault


def _one_by_one(
    fault_of: Callable[[Item], Fault | None],
) -> Callable[[Iterator[Item]], tuple[Item, Fault] | None]:
    return lambda items: next(((item, fault) for item in items if (fault := fault_of(item))), None)


# Smaller candidates


def _fewer_cases(earlier: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The last few, which mostly suffice. Then all but a half, all but a quarter, and so on."""
    for power in range(max(len(earlier) - 1, 0).bit_length()):
        yield earlier[-(1 << power) :]
    for pieces in (1, 2, 4, 8, 16):
        size = max(-(-len(earlier) // pieces), 1)
        for start in range(0, len(earlier), size):
            yield earlier[:start] + earlier[start + size :]


def _with_fewer_puyos(case: Case) -> Iterator[Case]:
    """Later steps of its chain, and then removals."""
    for step in trace(case.placed()).steps[-2::-1]:
        yield from _leading_to(_columns(step.board), case)
    yield from _removals(case)


def _removals(case: Case) -> list[Case]:
    return [case._replace(board=_board(columns)) for columns in _without_some(case.board)]


def _without_some(board: Board) -> list[Columns]:
    """Smallest first: a pass is cheap, but every time-out costs the whole time limit."""
    columns = _columns(board)
    found = [tuple(column.replace(letter, "") for column in columns) for letter in LETTERS[1:]]
    bands = [(0, ROWS), (0, 8), (4, ROWS), (0, 4), (4, 8), (8, ROWS)]
    for low, high in [*bands, *((y, y + 1) for y in range(ROWS))]:
        found.append(tuple(column[:low] + column[high:] for column in columns))
    found += [(*columns[:3], "", "", ""), ("", "", "", *columns[3:])]
    for x, column in enumerate(columns):
        cuts = [column[:y] + column[y + 1 :] for y in range(len(column))]
        for cut in ("", column[: len(column) // 2], *cuts):
            found.append((*columns[:x], cut, *columns[x + 1 :]))
    return sorted(found, key=lambda smaller: sum(map(len, smaller)))


def _rearranged(case: Case) -> list[Case]:
    """For when no puyo can be removed: those that are smaller once puyos move or change color.

    None has a longer chain, or colors that pop anew, where another fault could take over.
    """
    placed = case.placed()
    boards = dict.fromkeys([_columns(placed), *_without_some(placed), *_gathered(placed)])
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
    """The puyos, and then each feature for which a rule could be named."""
    board, pair, move = case
    letters = str(board) + (pair or "")
    loses_a_puyo = move is not None and move < COLUMNS and board.heights[move] == VISIBLE_ROWS
    has_all = all(color in letters for color in COLOR_LETTERS)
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
    popping = [(x, ROWS - 1 - row) for group in groups for row, x in group.cells]
    tops = [(x, len(column) - 1) for x, column in enumerate(columns) if column]
    for (x, y), growth in product(popping or tops, (-3, -2, -1, 1, 2, 3)):
        column, (low, high) = columns[x], sorted((y, y + growth))
        if low < 0 or high >= len(column):
            continue
        grown = column[:low] + column[y] * (high - low + 1) + column[high + 1 :]
        yield tuple(grown if at == x else "" for at in range(COLUMNS))
        for other in (at for at in range(COLUMNS) if at != x and columns[at]):
            for rest in ("", columns[other][abs(growth) :]):
                yield tuple({x: grown, other: rest}.get(at, columns[at]) for at in range(COLUMNS))


def _moved(case: Case) -> Iterator[Case]:
    """Mirror it, or take a column out and close the gap. The move goes along, or it alone moves."""
    columns, (column, rotation) = _columns(case.board), MOVES[case.move or 0]
    layouts = [(columns[::-1], (COLUMNS - 1 - column, -rotation % 4))]
    for x in range(COLUMNS):
        rest = columns[:x] + columns[x + 1 :]
        layouts.append(((*rest, ""), (column - (column > x), rotation)))
        layouts.append((("", *rest), (column + (column < x), rotation)))
    for layout, move in layouts + [(columns, move) for move in MOVES]:
        if move in MOVES:
            yield Case(_board(layout), case.pair, MOVES.index(move) if case.pair else None)


def _recolored(case: Case) -> Iterator[Case]:
    """A whole color, or one puyo of garbage or purple. Purple is never added: it may be unknown."""
    letters = "".join(rows_of(case.board)) + (case.pair or "")
    for new in COLOR_LETTERS.replace("P", ""):
        wholly = [letters.replace(old, new) for old in COLOR_LETTERS + "#"]
        singly = [
            letters[:at] + new + letters[at + 1 :] for at, old in enumerate(letters) if old in "P#"
        ]
        for text in wholly + singly:
            yield Case(Board(text[:CELLS]), text[CELLS:] or None, case.move)


def _columns(board: Board) -> Columns:
    return as_columns(rows_of(board))


def _board(columns: Columns) -> Board:
    return Board(as_rows(columns))
