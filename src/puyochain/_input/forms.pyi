from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from puyochain._types import BoardLike

class Position: ...

def count_chains(board: BoardLike) -> int:
    """Return how many times groups pop on `board`, one step after another."""

def pack_each(boards: Iterable[BoardLike], first_index: int = 0) -> bytearray: ...
def letter_codes() -> bytes: ...
def plain_array(array: NDArray[Any]) -> NDArray[Any]: ...
