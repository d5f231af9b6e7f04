"""The cases of a stress test: drawn ones, then random ones without end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import MOVES, Board, codes_of
from puyochain._engine.constants import LETTERS
from puyochain._tools.random import random_boards
from puyochain._tools.stress import drawings
from puyochain._tools.stress.bulk import mix_cases, write_lines

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_LONG_CHAINS, _CASES_FOR_LONG_CHAINS = 8, 1 << 20  # each takes a millisecond to build
_GROWTH = 16  # from one batch to the next
LARGEST_BATCH = _GROWTH**4
_JUDGE_BLOCK = 64  # turns of the kinds of board
_UNIFORM_KINDS = [
    ("ragged", 4),
    ("full", 5),
    ("ragged", 3),
    ("full", 4),
    ("ragged", 5),
    ("full", 3),
    ("ragged", 2),
]


class Case(NamedTuple):
    board: Board
    pair: str | None = None
    move: int | None = None

    def placed(self) -> Board:
        """The board that is resolved: with any pair in place, if its move is in reach."""
        if self.pair is None or self.move is None or self.move not in self.board.legal_moves():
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
        codes = [*range(self.colors + 1), *[LETTERS.index("#")] * self.garbage]
        allowed = np.asarray(np.isin(cases.cells, codes).all((1, 2)))
        allowed &= ~cases.cells[:, : 13 - self.rows].any((1, 2))
        if cases.plays is not None:
            boards = Boards(cases.cells)
            allowed &= np.isin(cases.pairs, codes).all(1) & (boards.resolve().chains == 0)
            if self.moves == "legal":
                allowed &= is_in_reach(boards, cases.moves)
        return allowed

    def select(self, cases: Sequence[Case]) -> "Cases":
        """Those that an engine may be given."""
        whole = Cases.of(cases, 13)
        kept = whole[self.allow(whole)]
        return Cases(np.ascontiguousarray(kept.cells[:, -self.rows :]), kept.plays)


@dataclass(frozen=True, eq=False)
class Cases:
    cells: Bytes  # (N, rows, 6)
    plays: Bytes | None  # (N, 3): a pair's two colors, and a move

    @classmethod
    def of(cls, cases: Sequence[Case], rows: int) -> "Cases":
        codes = bytearray().join(codes_of(case.board)[-6 * rows :] for case in cases)
        plays = [(*map(LETTERS.index, pair), move) for _, pair, move in cases if pair]
        cells = np.frombuffer(codes, np.uint8).reshape(-1, rows, 6)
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
        return write_lines(self.cells.tobytes(), 6 * self.cells.shape[1], plays)


def is_in_reach(boards: Boards, moves: NDArray[np.int32]) -> Mask:
    return boards.legal_moves()[np.arange(len(boards)), moves]


def engine_cases(options: Options, indexes: range) -> Cases:
    """Case 0 is the empty board."""
    drawn = _first_cases(options)
    pieces = [drawn[indexes.start : indexes.stop]] if indexes.start < len(drawn) else []
    start = max(indexes.start, len(drawn))
    while start < indexes.stop:
        stop = min(start - start % _CASES_FOR_LONG_CHAINS + _CASES_FOR_LONG_CHAINS, indexes.stop)
        pieces.append(_random_cases(options, start, stop - start))
        start = stop
    return sum(pieces[1:], pieces[0])


def batch_of(index: int) -> range:
    """Batches start at 0, 1, 16, 256, 4,096 and every 65,536, so that a plain fault is quick."""
    if index >= LARGEST_BATCH:
        start = index - index % LARGEST_BATCH
        return range(start, start + LARGEST_BATCH)
    start, stop = 0, 1
    while stop <= index:
        start, stop = stop, stop * _GROWTH
    return range(start, stop)


def batches(indexes: range) -> Iterator[range]:
    start = indexes.start
    while start < indexes.stop:
        stop = min(batch_of(start).stop, indexes.stop)
        yield range(start, stop)
        start = stop


def judge_boards(seed: int) -> Iterator[list[str]]:
    """Boards of 12 rows and no garbage. Uniform ones alternate with those that engines get."""
    for drawing in drawings.count_drawings():
        yield _rows_of(drawing)[1:]
    options = Options(seed, rows=12, colors=5, garbage=False, moves=None)
    for start in count(0, _JUDGE_BLOCK):
        uniform = [
            random_boards(_JUDGE_BLOCK, seed=seed, start=start, kind=kind, colors=colors)
            for kind, colors in _UNIFORM_KINDS
        ]
        mixed = _random_cases(options, 8 * start, 8 * _JUDGE_BLOCK).cells
        turns = np.hstack([np.stack(uniform, 1), mixed.reshape(_JUDGE_BLOCK, 8, 12, 6)])
        letters = np.frombuffer(LETTERS.encode(), np.uint8)[turns]
        yield from letters.view("S6").astype("U6").reshape(-1, 12).tolist()


@lru_cache(8)
def _first_cases(options: Options) -> Cases:
    """The drawn ones, and some that show a narrow rule where no wider one can hide it."""
    drawn = _drawn_cases(options)
    if options.moves:
        tall = [Case(Board(board), "RG", column) for board, column in drawings.tall_moves()]
        drawn = drawn[:2] + options.select([*tall, _lift_pair(drawings.TWO_GROUPS)]) + drawn[2:]
    return drawn + read_drawings(options, [drawings.LARGE_SCORE])


@lru_cache(8)
def _drawn_cases(options: Options) -> Cases:
    return read_drawings(options, [*drawings.count_drawings(), *drawings.rule_drawings()])


def read_drawings(options: Options, drawn: list[str]) -> Cases:
    if options.moves:
        return options.select([_lift_pair(text) for text in drawn if text != text.upper()])
    return options.select([Case(Board(_rows_of(text))) for text in drawn])


def _rows_of(drawing: str) -> list[str]:
    rows = drawing.split("/")
    return ["......"] * (13 - len(rows)) + rows


def _lift_pair(drawing: str) -> Case:
    letters = "".join(_rows_of(drawing))
    places = [at for at in range(77, -1, -1) if letters[at].islower()]
    axis, child = sorted(places, key=lambda at: at % 6)  # the left one, or else the lower
    board = Board("".join("." if letter.islower() else letter for letter in letters))
    move = MOVES.index((axis % 6, child % 6 - axis % 6))
    return Case(board, (letters[axis] + letters[child]).upper(), move)


def _random_cases(options: Options, start: int, n: int) -> Cases:
    """The cases must share their long chains."""
    models = _models(options, start // _CASES_FOR_LONG_CHAINS)
    shape = options.rows, options.colors, options.garbage, options.moves
    cells, plays = mix_cases(options.seed, start, n, *shape, *models)
    return Cases(
        np.frombuffer(cells, np.uint8).reshape(n, options.rows, 6),
        np.frombuffer(plays, np.uint8).reshape(n, 3) if options.moves else None,
    )


@lru_cache(8)
def _models(options: Options, stretch: int) -> tuple[bytes, bytes]:
    """The cases that random ones are variations of: drawn ones, and long chains."""
    drawn = _drawn_cases(options)
    longest = read_drawings(options, [drawings.CHAIN_OF_18, drawings.CHAIN_OF_19])
    if options.colors >= 4:
        seed, start = options.seed, stretch * _LONG_CHAINS
        built = random_boards(
            _LONG_CHAINS, seed=seed, start=start, kind="long", colors=options.colors
        )
        cases = [_best_firing(board) if options.moves else Case(board) for board in Boards(built)]
        longest += options.select(cases)
    return _as_models(drawn), _as_models(longest or drawn)


def _best_firing(board: Board) -> Case:
    """Cut two columns down so that a pair can fire as much of the board's chain as possible."""
    heights = np.full((6, 12, 6), 12)
    heights[:, :, 2] = 11  # room to start in
    for column in range(6):
        heights[column, :, column] = range(12)
    cuts = Boards(board.to_array() * (np.arange(13, 0, -1)[:, None] <= heights.reshape(-1, 1, 6)))
    cuts = cuts.resolve().boards
    found = cuts.potential(2)
    best = int(found.chains.argmax())
    return Case(cuts[best], LETTERS[found.color[best] or 1] * 2, int(found.column[best]))


def _as_models(cases: Cases) -> bytes:
    boards = Boards(cases.cells)
    plays = np.zeros((len(cases), 3), np.uint8) if cases.plays is None else cases.plays
    fields = [boards.to_array().reshape(-1, 78), plays, boards.heights.astype(np.uint8)]
    return np.hstack(fields).tobytes()
