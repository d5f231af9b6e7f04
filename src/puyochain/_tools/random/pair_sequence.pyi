import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import Integers

def pair_sequence(seed: Integers) -> NDArray[np.int32]: ...
