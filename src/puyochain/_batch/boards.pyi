from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from puyochain._board.board import Board
from puyochain._input.aliases import BoardsLike, Integer, Integers, Pair, Pairs

_Numbers: TypeAlias = NDArray[np.int32]
_Mask: TypeAlias = Sequence[bool | np.bool_] | NDArray[np.bool_]

class Boards:
    """Many positions, at 36 bytes each. Immutable and picklable."""

    def __new__(cls, boards: BoardsLike) -> Boards: ...
    @staticmethod
    def concatenate(parts: Iterable[Boards]) -> Boards: ...
    @staticmethod
    def where(mask: _Mask, a: Boards | Board, b: Boards | Board) -> Boards: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: Integer) -> Board: ...
    @overload
    def __getitem__(self, index: slice | Sequence[Integer] | NDArray[Any]) -> Boards: ...
    @property
    def _words(self) -> NDArray[np.uint16]: ...
    def __iter__(self) -> Iterator[Board]: ...
    def unique_indexes(self, keys: Integers | None = None) -> _Numbers: ...
    @property
    def heights(self) -> _Numbers: ...
    @property
    def dead(self) -> NDArray[np.bool_]: ...
    def to_array(self) -> NDArray[np.uint8]: ...
    def one_hot(self, dtype: DTypeLike = ...) -> NDArray[Any]: ...
    def hashes(self) -> NDArray[np.uint64]: ...
    def group_sizes(self) -> NDArray[np.uint8]: ...
    def group_counts(self) -> _Numbers: ...
    def color_counts(self) -> _Numbers: ...
    def canonical_codes(self) -> _Numbers: ...
    def mirror(self) -> Boards: ...
    def canonical(self) -> Boards: ...
    def settle(self) -> Boards: ...
    def place(self, pairs: Pairs, moves: Integers) -> Boards: ...
    def drop(self, columns: Integers, colors: Integers | Sequence[str]) -> Boards: ...
    def drop_garbage(
        self,
        counts: Integers,
        columns: _Mask | Sequence[_Mask] | None = None,
        *,
        rng: np.random.Generator | None = None,
    ) -> Boards: ...
    def legal_moves(self, pairs: Pairs | None = None) -> NDArray[np.bool_]: ...
    def resolve(self, *, workers: Integer = 1) -> Outcomes: ...
    def steps(self, *, workers: Integer = 1) -> Steps: ...
    def play(
        self,
        pairs: Pairs,
        moves: Integers,
        *,
        where: _Mask | bool | None = None,
        workers: Integer = 1,
    ) -> Outcomes: ...
    def expand(self, pairs: Pairs, *, workers: Integer = 1) -> Children: ...
    def triggers(self, max_added: Integer = 3, *, workers: Integer = 1) -> Triggers: ...
    def potential(self, max_added: Integer = 3, *, workers: Integer = 1) -> Potentials: ...
    def lookahead(
        self,
        queues: Sequence[Sequence[Pair] | NDArray[Any]] | NDArray[Any],
        *,
        workers: Integer = 1,
    ) -> Lines: ...

@dataclass(frozen=True, eq=False)
class Outcomes:
    boards: Boards
    chains: _Numbers
    score: _Numbers
    all_clear: NDArray[np.bool_]

@dataclass(frozen=True, eq=False)
class Children(Outcomes):
    parent: _Numbers
    move: _Numbers

@dataclass(frozen=True, eq=False)
class Steps:
    parent: _Numbers
    puyos: _Numbers
    groups: _Numbers
    colors: _Numbers
    garbage: _Numbers
    score: _Numbers

@dataclass(frozen=True, eq=False)
class Potentials:
    chains: _Numbers
    score: _Numbers
    column: _Numbers
    color: _Numbers
    added: _Numbers
    boards: Boards

@dataclass(frozen=True, eq=False)
class Triggers(Potentials):
    parent: _Numbers

@dataclass(frozen=True, eq=False)
class Lines:
    chains: _Numbers
    score: _Numbers
    moves: _Numbers

def boards_of_words(words: NDArray[np.uint16]) -> Boards: ...
