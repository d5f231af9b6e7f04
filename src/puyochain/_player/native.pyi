import threading

import numpy as np
from numpy.typing import NDArray

from puyochain._batch.boards import Boards
from puyochain._board.board import Board
from puyochain._player.arguments import Moves
from puyochain._player.beam import Plans
from puyochain._search.beam import Beam

class Search:
    def __init__(
        self,
        root: Board,
        queues: NDArray[np.uint16],
        limits: dict[str, int],
        plans: Plans,
        stop: threading.Event,
    ) -> None: ...
    def run(self, terms: dict[str, int], queue: int) -> None: ...
    def beam(self, queue: int, rewarded: bool) -> Beam: ...

def weigh(weights: dict[str, int], boards: Boards) -> NDArray[np.int32]: ...
def expand(beam: Beam) -> None: ...
def children_of(beams: list[Beam]) -> Boards: ...
def moves_to_children(beams: list[Beam]) -> tuple[Moves, NDArray[np.float64]]: ...
def keep(
    beams: list[Beam], values: NDArray[np.float64], totals: NDArray[np.float64] | None
) -> None: ...
