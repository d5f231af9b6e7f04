"""The records of a game."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import puyochain
from puyochain._board.board import Board
from puyochain._formats.pickles import Record
from puyochain._input.integers import read_bounded
from puyochain._input.moves import in_order
from puyochain._names import public

_MAX_GARBAGE = 13  # in one column


@public
@dataclass(frozen=True)
class GarbageDrop(Record):
    """A turn in which garbage falls: `counts` has 0 to 13 puyos for each of the six columns."""

    counts: tuple[int, ...]

    def __init__(self, counts: "Iterable[puyochain.Integer]") -> None:
        given = list(islice(in_order(counts, "counts"), 7))
        if len(given) != 6:
            raise ValueError("a garbage drop has six counts, one for each column")
        checked = [
            read_bounded(count, f"the count for column {column}", 0, _MAX_GARBAGE)
            for column, count in enumerate(given)
        ]
        object.__setattr__(self, "counts", tuple(checked))


@public
@dataclass(frozen=True)
class Game(Record):
    """A starting `board`, and `plays` of (pair, move) with None for a pair not yet placed.

    From an Ishikawa link, a play may also be a `GarbageDrop`.
    """

    board: Board
    plays: tuple[tuple[str, int | None] | GarbageDrop, ...]
