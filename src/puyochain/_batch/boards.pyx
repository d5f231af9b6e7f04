"""`Boards`: many positions that stay packed between calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from puyochain._batch import loops as batch
from puyochain._batch.arguments import read_indexes, read_moves, read_pairs
from puyochain._batch.count import WORDS, PackedBatch, pack
from puyochain._batch.results import Children, Numbers, Outcomes, Potentials, Triggers
from puyochain._batch.threads import run_blocks
from puyochain._board.board import MOVES, Board
from puyochain._errors import BoardError, IllegalMoveError
from puyochain._formats.pickles import reduce_words
from puyochain._input.aliases import BoardsLike, Integer, Integers, Pairs
from puyochain._input.integers import check_integer

_PARENTS = 2_048  # a block, where each board has up to 30 children or triggers


class Boards(PackedBatch):
    """Many positions, at 36 bytes each. Immutable and picklable.

    `boards` is anything that `count_chains_batch` takes. An integer index gives a `Board`;
    a slice, an array of indexes or a mask gives a `Boards`.

    `pairs` is one pair for all boards ("RG" or (1, 2), axis first) or one for each, as an
    (N, 2) array. `workers` is a number of threads, or -1 for every core.
    """

    __slots__ = ()
    __module__ = "puyochain"

    def __new__(cls, boards: BoardsLike) -> Boards:
        return _wrap(pack(boards))

    @staticmethod
    def concatenate(parts: Iterable[Boards]) -> Boards:
        """Join several `Boards` in order."""
        arrays = [np.empty((0, WORDS), np.uint16)]
        for part in parts:
            if not isinstance(part, Boards):
                raise TypeError(f"only Boards can be concatenated, not {type(part).__name__}")
            arrays.append(part._packed)
        return _wrap(np.concatenate(arrays))

    # As a sequence

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, index: Integer) -> Board: ...
    @overload
    def __getitem__(self, index: slice | Sequence[Integer] | NDArray[Any]) -> Boards: ...
    def __getitem__(self, index: Any) -> Board | Boards:
        if isinstance(index, slice):
            return _wrap(np.ascontiguousarray(self._packed[index]))
        chosen = self._packed.take(read_indexes(index, len(self)), axis=0)
        return batch.as_board(chosen) if chosen.ndim == 1 else _wrap(chosen)

    def __iter__(self) -> Iterator[Board]:
        return map(batch.as_board, self._packed)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Boards):
            return NotImplemented
        return np.array_equal(self._packed, other._packed)

    def __hash__(self) -> int:
        return hash(self._packed.tobytes())

    def __repr__(self) -> str:
        return f"<Boards of {len(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_words("Boards", self._packed.astype("<u2", copy=False).tobytes())

    @staticmethod
    def _from_words(words: bytes) -> Boards | None:
        packed = np.frombuffer(words, "<u2").astype(np.uint16).reshape(-1, WORDS)
        return _wrap(packed) if batch.all_well_formed(packed) else None

    # Features

    @property
    def heights(self) -> Numbers:
        """(N, 6): each column's height, from the floor to its topmost puyo."""
        return self._measure(batch.heights, np.int32, 6)

    @property
    def dead(self) -> NDArray[np.bool_]:
        """(N,): whether column 2 is 12 high or more."""
        return self._measure(batch.dead, np.uint8).view(np.bool_)

    def to_array(self) -> NDArray[np.uint8]:
        """Return the (N, 13, 6) codes, with the hidden row first."""
        return self._measure(batch.unpack_cells, np.uint8, 13, 6)

    def one_hot(self, dtype: DTypeLike = np.float32) -> NDArray[Any]:
        """Return (N, 6, 13, 6) zeros and ones: a plane for each of the codes 1 to 6."""
        planes = np.empty((len(self), 6, 13, 6), dtype)
        codes = np.arange(1, 7, dtype=np.uint8)[:, None].repeat(78, axis=1).reshape(6, 13, 6)

        def fill(part: slice) -> None:
            planes[part] = self[part].to_array()[:, None] == codes

        run_blocks(len(self), fill, 1, _PARENTS)
        return planes

    def hashes(self) -> NDArray[np.uint64]:
        """Return a uint64 for each board: the same on every kernel, but not in every release."""
        return self._measure(batch.hashes, np.uint64)

    def group_counts(self) -> Numbers:
        """Return (N, 3): how many visible groups have 1, 2 and 3 puyos."""
        return self._measure(batch.count_groups, np.int32, 3)

    def _measure(
        self, call: Callable[[Any, Any], None], dtype: type[np.generic], *shape: int
    ) -> NDArray[Any]:
        out = np.empty((len(self), *shape), dtype)
        run_blocks(len(self), lambda part: call(self._packed[part], out[part]), 1)
        return out

    # Moves

    def legal_moves(self, pairs: Pairs | None = None) -> NDArray[np.bool_]:
        """Return an (N, 22) mask over MOVES. A one-color pair has only moves 0 to 10."""
        masks = self._move_masks(read_pairs("RG" if pairs is None else pairs, len(self)))[0]
        bits = masks.astype("<u4", copy=False).view(np.uint8).reshape(-1, 4)
        return np.unpackbits(bits, axis=1, count=len(MOVES), bitorder="little").view(np.bool_)

    def resolve(self, *, workers: int = 1) -> Outcomes:
        """Run each board's chain. The result has .boards, .chains, .score and .all_clear."""
        return self._run_chains(lambda part, boards: None, workers)

    def play(self, pairs: Pairs, moves: Integers, *, workers: int = 1) -> Outcomes:
        """Play one move on each board and run its chain, giving what `resolve` gives.

        `moves` has an index into MOVES for each board, or is one index for all.
        """
        colors, chosen = read_pairs(pairs, len(self)), read_moves(moves, len(self))
        self._require_settled()

        def place(part: slice, boards: NDArray[np.uint16]) -> None:
            refused = batch.place_pairs(boards, colors[part], chosen[part])
            if refused >= 0:
                index = part.start + refused
                raise IllegalMoveError(f"board {index}: {self[index]._refusal(chosen[index])}")

        return self._run_chains(place, workers)

    def expand(self, pairs: Pairs, *, workers: int = 1) -> Children:
        """Play every legal move of every board, in that order, keeping dead children too.

        The result has what `resolve` gives, and each child's .parent and .move.
        """
        colors = read_pairs(pairs, len(self))
        masks, counts = self._move_masks(colors)
        starts = _starts(counts)
        boards, chains, score, all_clear = _empty_outcomes(starts[-1])
        parent, move = np.empty_like(chains), np.empty_like(chains)

        def work(part: slice) -> None:
            to = slice(starts[part.start], starts[part.stop])
            if to.start < to.stop:
                inputs = self._packed[part], colors[part], masks[part], part.start
                batch.make_children(*inputs, boards[to], parent[to], move[to])
                batch.resolve(boards[to], chains[to], score[to], all_clear[to])

        run_blocks(len(self), work, workers, _PARENTS // 4)
        return Children(_wrap(boards), chains, score, all_clear.view(np.bool_), parent, move)

    def _move_masks(self, colors: NDArray[np.uint8]) -> tuple[NDArray[np.uint32], Numbers]:
        self._require_settled()
        masks, counts = np.empty(len(self), np.uint32), np.empty(len(self), np.int32)

        def work(part: slice) -> None:
            batch.move_masks(self._packed[part], colors[part], masks[part], counts[part])

        run_blocks(len(self), work, 1)
        return masks, counts

    def _run_chains(
        self, prepare: Callable[[slice, NDArray[np.uint16]], None], workers: int
    ) -> Outcomes:
        boards, chains, score, all_clear = _empty_outcomes(len(self))

        def work(part: slice) -> None:
            boards[part] = self._packed[part]
            prepare(part, boards[part])
            batch.resolve(boards[part], chains[part], score[part], all_clear[part])

        run_blocks(len(self), work, workers, 4 * _PARENTS)
        return Outcomes(_wrap(boards), chains, score, all_clear.view(np.bool_))

    # Chain potential

    def triggers(self, max_added: int = 3, *, workers: int = 1) -> Triggers:
        """Find every stack of one color that fires a chain, by board, column and color.

        The result has .parent, .column, .color, .added, .chains, .score, and the .boards
        that the chains leave. `Board.potential` says which stacks are tried.
        """
        limit = check_integer(max_added, "max_added", 1, 3)
        self._require_settled()
        counts = np.empty(len(self), np.int32)

        def find(part: slice) -> None:
            batch.count_triggers(self._packed[part], limit, counts[part])

        run_blocks(len(self), find, workers, _PARENTS)
        starts = _starts(counts)
        boards, chains, score, all_clear = _empty_outcomes(starts[-1])
        parent, column, color, added = (np.empty_like(chains) for _ in range(4))

        def fire(part: slice) -> None:
            to = slice(starts[part.start], starts[part.stop])
            if to.start < to.stop:
                inputs = self._packed[part], limit, part.start
                batch.add_stacks(*inputs, boards[to], parent[to], column[to], color[to], added[to])
                batch.resolve(boards[to], chains[to], score[to], all_clear[to])

        run_blocks(len(self), fire, workers, _PARENTS)
        return Triggers(chains, score, column, color, added, _wrap(boards), parent)

    def potential(self, max_added: int = 3, *, workers: int = 1) -> Potentials:
        """Find each board's best trigger, as `Board.potential` does.

        The result has .chains, .score, .column, .color and .added, all 0 where there is none,
        and the .boards that the chains leave.
        """
        limit = check_integer(max_added, "max_added", 1, 3)
        self._require_settled()
        chains, score, column, color, added = (np.empty(len(self), np.int32) for _ in range(5))
        left = np.empty_like(self._packed)

        def work(part: slice) -> None:
            numbers = chains[part], score[part], column[part], color[part], added[part]
            batch.potential(self._packed[part], limit, *numbers, left[part])

        run_blocks(len(self), work, workers, _PARENTS)
        return Potentials(chains, score, column, color, added, _wrap(left))

    def _require_settled(self) -> None:
        index = batch.first_floating(self._packed)
        if index >= 0:
            raise BoardError(f"board {index}: {self[index]._floating()}")


def _wrap(packed: NDArray[np.uint16]) -> Boards:
    boards = object.__new__(Boards)
    boards._packed = packed
    return boards


def _starts(counts: Numbers) -> NDArray[np.int64]:
    """Where each board's results start, and then their total."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def _empty_outcomes(n: int) -> tuple[NDArray[np.uint16], Numbers, Numbers, NDArray[np.uint8]]:
    boards = np.empty((n, WORDS), np.uint16)
    return boards, np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.uint8)
