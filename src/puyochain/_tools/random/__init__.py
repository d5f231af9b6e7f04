"""Random boards that a seed and an index name, in every release."""

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import Integer
from puyochain._engine.arguments import read_bounded
from puyochain._engine.constants import COLUMNS, VISIBLE_ROWS
from puyochain._names import public
from puyochain._threads import run_parts
from puyochain._tools.random.streams import Stream

_INDEXES = 2**63 - 1


@public
def random_boards(
    n: Integer, *, seed: Integer, start: Integer = 0, kind: str = "ragged", colors: Integer = 4
) -> NDArray[np.uint8]:
    """Return boards `start` to `start + n - 1` of a random stream, as (n, 12, 6) codes.

    Board i depends only on `seed`, `kind`, `colors` and i, on every platform and in every release.

    Parameters
    ----------
    seed
        From 0 to 2**64 - 1.
    kind
        "ragged": each column's height is uniform in 0 to 12. "full": all 72 cells.
        "floating": each cell is empty one time in four. "long": a chain of 11 to 18, built
        on purpose.
    colors
        1 to 5, or 4 or 5 for "long". Except there, each puyo's color is uniform.
    """
    stream, indexes = Stream(seed, kind, colors), read_range(start, n)
    cells = np.empty((indexes.stop - indexes.start, VISIBLE_ROWS, COLUMNS), np.uint8)

    def fill(part: slice) -> None:
        stream.fill(indexes[part.start], cells[part])

    run_parts(len(cells), fill, 1, part_size(kind))
    return cells


def read_range(start: Integer, n: Integer) -> range:
    first = read_bounded(start, "start", 0, _INDEXES)
    return range(first, first + read_bounded(n, "n", 0, _INDEXES - first))


def part_size(kind: str) -> int:
    """As many boards as take a fraction of a second on the slowest kernel."""
    return 8 if kind == "long" else 65_536
