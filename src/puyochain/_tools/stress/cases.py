"""The cases of a stress test: drawn ones, then random ones without end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import cycle
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import MOVES, Board, codes_of
from puyochain._engine.constants import CELLS, COLUMNS, LETTERS, ROWS, START_COLUMN, VISIBLE_ROWS
from puyochain._tools.random import random_boards
from puyochain._tools.stress import drawings
from puyochain._tools.stress.bulk import mix_cases, write_lines

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Integers = NDArray[np.integer[Any]]

UNREACHABLE, SKIPPED = -1, -2  # in place of a chain's length

_LONG_CHAINS, _CASES_FOR_LONG_CHAINS = 8, 1 << 20  # each takes a millisecond to build
# A solver's random boards come in rounds: one of each of these streams, then eight of an engine's.
_STREAMS = list(zip(cycle(["ragged", "full"]), [4, 5, 3, 4, 5, 3, 2]))  # kinds, and colors
_ROUNDS = 64  # that are made at once


class Case(NamedTuple):
    board: Board
    pair: str | None = None
    move: int | None = None

    def is_in_reach(self) -> bool:
        return self.move is None or self.move in self.board.legal_moves()

    def placed(self) -> Board:
        """The board that is resolved: with any pair in place, if its move is in reach."""
        if self.pair is None or self.move is None or not self.is_in_reach():
            return self.board
        return self.board.place(self.pair, self.move)


@dataclass(frozen=True)
class Options:
    """All that a case depends on, besides its index."""

    seed: int
    rows: int
    colors: int
    garbage: bool
    moves: str | None

    def allow(self, cases: "Cases") -> Mask:
        """Which of these settled cases, of 13 rows, an engine may be given."""
        codes = [*range(self.colors + 1), *([LETTERS.index("#")] if self.garbage else [])]
        allowed = np.asarray(np.isin(cases.cells, codes).all((1, 2)))
        allowed &= ~cases.cells[:, : ROWS - self.rows].any((1, 2))
        if cases.plays is not None:
            allowed &= np.isin(cases.pairs, codes).all(1)
            allowed &= Boards(cases.cells).resolve().chains == 0
            if self.moves == "legal":
                allowed &= cases.in_reach()
        return allowed

    def select(self, cases: Sequence[Case]) -> "Cases":
        """Those that an engine may be given."""
        whole = Cases.of(cases, ROWS)
        kept = whole[self.allow(whole)]
        return Cases(np.ascontiguousarray(kept.cells[:, -self.rows :]), kept.plays)


@dataclass(frozen=True, eq=False)
class Cases:
    cells: Bytes  # (N, rows, 6)
    plays: Bytes | None  # (N, 3): a pair's two colors, and a move

    @classmethod
    def of(cls, cases: Sequence[Case], rows: int) -> "Cases":
        codes = bytearray().join(codes_of(case.board)[-COLUMNS * rows :] for case in cases)
        plays = [(*map(LETTERS.index, pair), move) for _, pair, move in cases if pair]
        cells = np.frombuffer(codes, np.uint8).reshape(-1, rows, COLUMNS)
        return cls(cells, np.array(plays, np.uint8) if plays else None)

    @property
    def pairs(self) -> Bytes:
        assert self.plays is not None
        return self.plays[:, :2].copy()

    @property
    def moves(self) -> NDArray[np.int32]:
        assert self.plays is not None
        return self.plays[:, 2].astype(np.int32)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, chosen: slice | list[int] | Mask) -> "Cases":
        return Cases(self.cells[chosen], None if self.plays is None else self.plays[chosen])

    def __add__(self, later: "Cases") -> "Cases":
        plays = [cases.plays for cases in (self, later) if cases.plays is not None]
        return Cases(np.vstack([self.cells, later.cells]), np.vstack(plays) if plays else None)

    def case(self, index: int) -> Case:
        if self.plays is None:
            return Case(Board(self.cells[index]))
        axis, child, move = self.plays[index].tolist()
        return Case(Board(self.cells[index]), LETTERS[axis] + LETTERS[child], move)

    def text(self) -> bytearray:
        """A line for each case."""
        plays = b"" if self.plays is None else self.plays.tobytes()
        text: bytearray = write_lines(self.cells.tobytes(), COLUMNS * self.cells.shape[1], plays)
        return text

    def in_reach(self, boards: Boards | None = None) -> Mask:
        """Whether each move is. `boards` saves reading the cells again."""
        return (boards or Boards(self.cells)).legal_moves()[np.arange(len(self)), self.moves]

    def right_answers(self) -> tuple[Integers, Integers, Boards]:
        """The chains, the scores and the final boards."""
        boards = Boards(self.cells)
        if self.plays is None:
            outcomes = boards.resolve()
            return outcomes.chains, outcomes.score, outcomes.boards
        in_reach = self.in_reach(boards)
        outcomes = boards.play(self.pairs, self.moves, where=in_reach)
        return np.where(in_reach, outcomes.chains, UNREACHABLE), outcomes.score, outcomes.boards


def engine_cases(options: Options, indexes: range) -> Cases:
    """Case 0 is the empty board."""
    drawn = _first_cases(options)
    random = split_range(
        range(max(indexes.start, len(drawn)), indexes.stop), _CASES_FOR_LONG_CHAINS
    )
    pieces = [_random_cases(options, piece.start, len(piece)) for piece in random]
    return reduce(add, filter(None, [drawn[indexes.start : indexes.stop], *pieces]))


def solver_cases(options: Options, indexes: range) -> Cases:
    """Case 0 is the empty board. The options are the judge's: 12 rows and no garbage."""
    drawn, size = _solver_drawings(options), _ROUNDS * (len(_STREAMS) + 8)
    random = split_range(range(max(indexes.start - len(drawn), 0), indexes.stop - len(drawn)), size)
    pieces = [_solver_block(options, r.start // size)[r.start % size :][: len(r)] for r in random]
    return reduce(add, filter(None, [drawn[indexes.start : indexes.stop], *pieces]))


def split_range(indexes: range, size: int) -> Iterator[range]:
    """Split at each multiple of `size`."""
    for start in range(indexes.start - indexes.start % size, indexes.stop, size):
        if piece := range(max(start, indexes.start), min(start + size, indexes.stop)):
            yield piece


@lru_cache(8)
def _solver_drawings(options: Options) -> Cases:
    return read_drawings(options, drawings.count_drawings())


@lru_cache(2)
def _solver_block(options: Options, block: int) -> Cases:
    start = block * _ROUNDS
    uniform = [
        random_boards(_ROUNDS, seed=options.seed, start=start, kind=kind, colors=colors)
        for kind, colors in _STREAMS
    ]
    mixed = _random_cases(options, 8 * start, 8 * _ROUNDS).cells
    rounds = np.hstack([np.stack(uniform, 1), mixed.reshape(_ROUNDS, 8, VISIBLE_ROWS, COLUMNS)])
    return Cases(rounds.reshape(-1, VISIBLE_ROWS, COLUMNS), None)


@lru_cache(8)
def _first_cases(options: Options) -> Cases:
    """The drawn ones, and some that show a narrow rule where no wider one can hide it."""
    drawn = _drawn_cases(options)
    if options.moves:
        tall = [Case(Board(board), "RG", column) for board, column in drawings.tall_moves()]
        drawn = drawn[:2] + options.select([*tall, _lift_pair(drawings.TWO_FOURS[1])]) + drawn[2:]
    return drawn + read_drawings(options, [drawings.LARGE_SCORE])


@lru_cache(8)
def _drawn_cases(options: Options) -> Cases:
    return read_drawings(options, [*drawings.count_drawings(), *drawings.rule_drawings()])


def read_drawings(options: Options, drawn: Iterable[str]) -> Cases:
    """Those that the options allow. With moves, a drawing needs a pair."""
    if options.moves:
        return options.select([_lift_pair(text) for text in drawn if text != text.upper()])
    return options.select([Case(Board(_letters_of(text).upper())) for text in drawn])


def _letters_of(drawing: str) -> str:
    return drawing.replace("/", "").rjust(CELLS, ".")


def _lift_pair(drawing: str) -> Case:
    letters = _letters_of(drawing)
    places = [at for at in reversed(range(CELLS)) if letters[at].islower()]
    axis, child = sorted(places, key=lambda at: at % COLUMNS)  # the left one, or else the lower
    board = Board("".join("." if letter.islower() else letter for letter in letters))
    move = MOVES.index((axis % COLUMNS, child % COLUMNS - axis % COLUMNS))
    return Case(board, (letters[axis] + letters[child]).upper(), move)


def _random_cases(options: Options, start: int, n: int) -> Cases:
    """The cases must lie in one block of `_CASES_FOR_LONG_CHAINS`."""
    templates = _templates(options, start // _CASES_FOR_LONG_CHAINS)
    shape = options.rows, options.colors, options.garbage, options.moves
    cells, plays = mix_cases(options.seed, start, n, *shape, *templates)
    return Cases(
        np.frombuffer(cells, np.uint8).reshape(n, options.rows, COLUMNS),
        np.frombuffer(plays, np.uint8).reshape(n, 3) if options.moves else None,
    )


@lru_cache(8)
def _templates(options: Options, block: int) -> tuple[bytes, bytes]:
    """The cases that random ones are variations of: drawn ones, and long chains."""
    drawn = _drawn_cases(options)
    longest = read_drawings(options, [drawings.CHAIN_OF_18, drawings.CHAIN_OF_19])
    if options.colors >= 4:
        seed, start = options.seed, block * _LONG_CHAINS
        built = random_boards(
            _LONG_CHAINS, seed=seed, start=start, kind="long", colors=options.colors
        )
        cases = [_best_firing(board) if options.moves else Case(board) for board in Boards(built)]
        longest += options.select(cases)
    return _as_templates(drawn), _as_templates(longest or drawn)


def _best_firing(board: Board) -> Case:
    """Cut two columns down so that a pair can fire as much of the board's chain as possible."""
    heights = np.full((COLUMNS, VISIBLE_ROWS, COLUMNS), VISIBLE_ROWS)
    heights[:, :, START_COLUMN] = VISIBLE_ROWS - 1
    for column in range(COLUMNS):
        heights[column, :, column] = range(VISIBLE_ROWS)
    is_kept = np.arange(ROWS, 0, -1)[:, None] <= heights.reshape(-1, 1, COLUMNS)
    cuts = Boards(board.to_array() * is_kept).resolve().boards
    found = cuts.triggers(2)
    # Take no trigger behind a full column: a case for long chains should not test reach too.
    left, right = np.sort([found.column, np.full_like(found.column, START_COLUMN)], 0)[..., None]
    on_the_way = (left <= np.arange(COLUMNS)) & (np.arange(COLUMNS) <= right)
    is_behind = (on_the_way & (cuts.heights[found.parent] >= VISIBLE_ROWS)).any(1)
    order = np.lexsort((found.added, -found.score, found.parent, -found.chains, is_behind))
    for best in order[:1].tolist():
        pair = LETTERS[found.color[best]] * 2
        return Case(cuts[int(found.parent[best])], pair, int(found.column[best]))
    return Case(cuts[0], "RR", 0)


def _as_templates(cases: Cases) -> bytes:
    boards = Boards(cases.cells)
    plays = np.zeros((len(cases), 3), np.uint8) if cases.plays is None else cases.plays
    fields = [boards.to_array().reshape(-1, CELLS), plays, boards.heights.astype(np.uint8)]
    return np.hstack(fields).tobytes()
