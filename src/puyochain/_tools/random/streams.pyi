import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import Integer

CHAIN_LENGTHS: int

class Stream:
    def __new__(cls, seed: Integer, kind: str, colors: Integer) -> Stream: ...
    def fill(self, start: int, cells: NDArray[np.uint8]) -> None: ...
    def tally(self, start: int, stop: int) -> tuple[list[int], int]: ...
