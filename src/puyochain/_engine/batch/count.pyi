import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import BoardsLike, Integer

def count_chains_batch(boards: BoardsLike, *, workers: Integer = 1) -> NDArray[np.int32]: ...
