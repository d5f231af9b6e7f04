"""Names for the forms of argument that the API takes.

A module that must not load NumPy annotates with "puyochain.Pair", which loads on first use.
"""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.board import Board

Integer: TypeAlias = int | np.integer[Any]
Row: TypeAlias = str | bytes | Sequence[str] | Sequence[Integer] | NDArray[Any]
BoardLike: TypeAlias = Board | str | bytes | bytearray | Sequence[Row] | NDArray[Any]
BoardsLike: TypeAlias = NDArray[Any] | Iterable[BoardLike] | PathLike[str]
Pair: TypeAlias = str | Sequence[str] | Sequence[Integer] | NDArray[Any]
Pairs: TypeAlias = Pair | Sequence[Pair]
Integers: TypeAlias = Integer | Sequence[Integer] | NDArray[Any]
