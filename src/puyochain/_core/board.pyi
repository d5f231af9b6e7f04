from collections.abc import Iterable
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from puyochain._core.read import Position
from puyochain._types import BoardLike, Integer, Pair

MOVES: tuple[tuple[int, int], ...]

@final
class Board(Position):
    """One position. Immutable, hashable and picklable."""

    def __new__(cls, board: BoardLike = "") -> Board: ...
    @property
    def heights(self) -> tuple[int, int, int, int, int, int]: ...
    @property
    def dead(self) -> bool: ...
    def to_array(self) -> NDArray[np.uint8]: ...
    def mirror(self) -> Board: ...
    def settle(self) -> Board: ...
    def resolve(self) -> Outcome: ...
    def legal_moves(self, pair: Pair | None = None) -> tuple[int, ...]: ...
    def play(self, pair: Pair, move: Integer) -> Outcome: ...
    def drop_garbage(
        self,
        count: Integer,
        columns: Iterable[Integer] | None = None,
        *,
        rng: np.random.Generator | None = None,
    ) -> Board: ...
    def potential(self, max_added: int = 3) -> Trigger: ...
    def _rows(self) -> list[str]: ...
    def _floating(self) -> str: ...
    def _refusal(self, move: Integer) -> str: ...

@final
@dataclass(frozen=True)
class Outcome:
    board: Board
    chains: int
    score: int
    all_clear: bool

@final
@dataclass(frozen=True)
class Trigger:
    chains: int
    score: int
    column: int
    color: int
    added: int

def read_pair(pair: Pair) -> tuple[int, int]: ...
def read_move(move: Integer) -> int: ...
