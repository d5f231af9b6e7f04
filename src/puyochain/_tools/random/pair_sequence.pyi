import numpy as np
from numpy.typing import NDArray

from puyochain._input.aliases import Integers

def pair_sequence(seed: Integers) -> NDArray[np.int32]: ...
