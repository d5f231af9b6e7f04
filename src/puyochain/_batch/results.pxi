"""What the batch calls of `Boards` return: parallel arrays, int32 unless they say otherwise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from puyochain._formats.pickles import Record

if TYPE_CHECKING:
    from puyochain._batch.boards import Boards

Numbers = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Outcomes(Record):
    """What each chain leaves, its length, its score, and whether it emptied the board."""

    boards: Boards
    chains: Numbers
    score: Numbers
    all_clear: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Children(Outcomes):
    """The outcome of each `move` (an index into MOVES) on the board at index `parent`."""

    parent: Numbers
    move: Numbers


@dataclass(frozen=True, eq=False)
class Potentials(Record):
    """The chain that `added` puyos of `color` fire on `column`, and the `boards` that it leaves."""

    chains: Numbers
    score: Numbers
    column: Numbers
    color: Numbers
    added: Numbers
    boards: Boards


@dataclass(frozen=True, eq=False)
class Triggers(Potentials):
    """Each trigger of the board at index `parent`."""

    parent: Numbers
