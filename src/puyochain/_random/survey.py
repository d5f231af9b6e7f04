"""The chain lengths of very many random boards."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puyochain._board.board import Board
from puyochain._formats.pickles import Record
from puyochain._formats.progress import progress_bar
from puyochain._input.aliases import Integer
from puyochain._input.integers import read_integer
from puyochain._input.workers import read_workers
from puyochain._names import public
from puyochain._random import random_boards, read_range
from puyochain._random.streams import Stream
from puyochain._random.tally import Total, tally_here
from puyochain._random.tasks import tally_on_executor


@public
@dataclass(frozen=True, eq=False)
class Survey(Record):
    """`histogram[k]` boards have k chains; `longest`, at `longest_index`, is the first with most.

    The last two are None in a survey of no boards.
    """

    histogram: NDArray[np.int64]
    longest: Board | None
    longest_index: int | None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Survey):
            return NotImplemented
        same_longest = (self.longest, self.longest_index) == (other.longest, other.longest_index)
        return same_longest and np.array_equal(self.histogram, other.histogram)


@public
def survey(
    n: Integer,
    *,
    seed: Integer,
    start: Integer = 0,
    kind: str = "ragged",
    colors: Integer = 4,
    workers: Integer = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> Survey:
    """Count the boards that `random_boards` would give, in one pass and in constant memory.

    Parameters
    ----------
    workers
        The number of threads, or -1 for one on every core. With an executor, for each task.
    executor
        Any `concurrent.futures.Executor`, such as a Dask client's `get_executor()`. It is sent
        only ranges of indexes, of up to several seconds each. Its workers need puyochain installed.
    progress
        Whether to show a progress bar on standard error.
    """
    seed, colors = read_integer(seed, "seed"), read_integer(colors, "colors")
    n, workers = read_integer(n, "n"), read_integer(workers, "workers")
    Stream(seed, kind, colors)  # bad arguments are refused here, not on a distant worker
    read_workers(workers)
    indexes = read_range(read_integer(start, "start"), n)
    with progress_bar(n, "boards", progress) as advance:
        total = Total(advance)
        if executor is None:
            tally_here(seed, kind, colors, workers, indexes, total.add)
        else:
            tally_on_executor(executor, seed, kind, colors, workers, indexes, total.add)

    histogram, index = np.array(total.histogram, np.int64), total.longest_index
    if not indexes:
        return Survey(histogram, None, None)
    longest = random_boards(1, seed=seed, start=index, kind=kind, colors=colors)[0]
    return Survey(histogram, Board(longest), index)
