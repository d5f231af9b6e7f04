"""What the calls of `Boards` return: parallel arrays, int32 unless they say otherwise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.batch.boards import Boards
from puyochain._formats.pickles import Record
from puyochain._names import public


@public
@dataclass(frozen=True, eq=False)
class Outcomes(Record):
    """What each chain leaves, its length, its score, and whether it emptied the board."""

    boards: Boards
    chains: NDArray[np.int32]
    score: NDArray[np.int32]
    all_clear: NDArray[np.bool_]


@public
@dataclass(frozen=True, eq=False)
class Children(Outcomes):
    """The outcome of each `move` (an index into MOVES) on the board at index `parent`."""

    parent: NDArray[np.int32]
    move: NDArray[np.int32]


@public
@dataclass(frozen=True, eq=False)
class Steps(Record):
    """How many of each vanish in a step of the board at index `parent`, and the step's `score`."""

    parent: NDArray[np.int32]
    puyos: NDArray[np.int32]
    groups: NDArray[np.int32]
    colors: NDArray[np.int32]
    garbage: NDArray[np.int32]
    score: NDArray[np.int32]


@public
@dataclass(frozen=True, eq=False)
class Potentials(Record):
    """The chain that `added` puyos of `color` fire on `column`, and the `boards` that it leaves."""

    chains: NDArray[np.int32]
    score: NDArray[np.int32]
    column: NDArray[np.int32]
    color: NDArray[np.int32]
    added: NDArray[np.int32]
    boards: Boards


@public
@dataclass(frozen=True, eq=False)
class Triggers(Potentials):
    """Each trigger of the board at index `parent`."""

    parent: NDArray[np.int32]


@public
@dataclass(frozen=True, eq=False)
class Lines(Record):
    """The `chains` and `score` of each board's best line, and its `moves`, padded with -1."""

    chains: NDArray[np.int32]
    score: NDArray[np.int32]
    moves: NDArray[np.int32]
