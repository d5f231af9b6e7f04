"""`Weights`, the built-in evaluation. terms.pxd computes it."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import BoardsLike
from puyochain._engine.arguments import read_bounded
from puyochain._engine.batch.boards import Boards
from puyochain._formats.pickles import Record
from puyochain._names import public
from puyochain._tools.player.native import weigh

# The terms of any board add up to less than 3,000, so a value fits 32 bits.
MAX_WEIGHT = 100_000


@public
@dataclass(frozen=True, kw_only=True)
class Weights(Record):
    """An evaluation: a settled board's value is the sum of its terms, each times its weight.

    A weight is an integer within 100,000 of 0. The defaults may be fitted again in a later
    release. The terms of the shape are:

        puyos      the sum of the heights
        edges      the heights of the two outer columns
        lean       the heights of the left half, less those of the right
        high       the puyos above the lowest 9 rows
        roughness  the squares of the differences between neighbors' heights
        wells      how far each column lies below both its neighbors, or its only one
        twos       the groups of two
        threes     the groups of three
        garbage    the garbage puyos

    The others are of one trigger that fires two steps or more and is not behind a full column.
    They are 0 if there is none. It is the one with the highest value by the first four terms, and
    then by the last three:

        chains          the length of its chain
        added           the puyos that it needs
        trigger_height  the height of its column
        room            the columns that are no higher than that one, itself included
        score           its points, in whole thousands
        ones_left       the single puyos that its chain leaves
        threes_left     the groups of three that its chain leaves
    """

    puyos: int = -200
    edges: int = 290
    lean: int = 50
    high: int = -150
    roughness: int = -43
    wells: int = -330
    twos: int = 140
    threes: int = 310
    garbage: int = -250
    chains: int = 1000
    added: int = 0
    trigger_height: int = 540
    room: int = 340
    score: int = 143
    ones_left: int = -290
    threes_left: int = 470

    def __post_init__(self) -> None:
        for name in _TERMS:
            weight = read_bounded(getattr(self, name), name, -MAX_WEIGHT, MAX_WEIGHT)
            object.__setattr__(self, name, weight)

    def __call__(self, boards: BoardsLike) -> NDArray[np.int32]:
        """Return each board's value."""
        values: NDArray[np.int32] = weigh(vars(self), Boards(boards))
        return values


_TERMS = [term.name for term in fields(Weights)]


def terms_if_plain(evaluate: object) -> dict[str, int] | None:
    """None unless its terms are all there is to `evaluate`, so that it need not be called."""
    if isinstance(evaluate, Weights) and type(evaluate).__call__ is Weights.__call__:
        return vars(evaluate)
    return None
