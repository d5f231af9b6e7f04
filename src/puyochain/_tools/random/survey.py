"""The chain lengths of very many random boards."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import Integer
from puyochain._engine.arguments import read_integer, read_workers
from puyochain._engine.board import Board
from puyochain._formats.pickles import Record
from puyochain._formats.progress import progress_bar
from puyochain._names import public
from puyochain._tasks import check_executor, items_a_task, run_tasks
from puyochain._threads import run_parts
from puyochain._tools.random import part_size, random_boards, read_range
from puyochain._tools.random.streams import CHAIN_LENGTHS, Stream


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
    check_executor(executor)
    indexes = read_range(read_integer(start, "start"), n)
    with progress_bar(n, "boards", progress) as advance:
        counts = _Sum(advance)
        if executor is None:
            counts.count(seed, kind, colors, workers, indexes)
        else:
            size = task_size(n, kind, colors, workers)
            ranges = (indexes[at : at + size] for at in range(0, n, size))
            task = partial(_tally, seed, kind, colors, workers)
            with run_tasks(task, ranges, executor, in_order=False) as tallies:
                for tally in tallies:
                    counts.add(*tally)

    histogram, index = np.array(counts.histogram, np.int64), counts.longest_index
    if not indexes:
        return Survey(histogram, None, None)
    longest = random_boards(1, seed=seed, start=index, kind=kind, colors=colors)[0]
    return Survey(histogram, Board(longest), index)


def task_size(n: int, kind: str, colors: int, workers: int) -> int:
    # Boards a second, roughly, on a vector kernel. Only four colors need no redrawing.
    rate = 1_500 if kind == "long" else 40_000_000 if colors == 4 else 16_000_000
    return items_a_task(n, max(workers, 1) * rate)  # a distant worker's cores are not known here


def _tally(
    seed: int, kind: str, colors: int, workers: int, indexes: range
) -> tuple[list[int], int]:
    counts = _Sum()
    counts.count(seed, kind, colors, workers, indexes)
    return counts.histogram, counts.longest_index


class _Sum:
    """Sums tallies, each a histogram and the index of its first longest chain, in any order."""

    def __init__(self, advance: Callable[[int], object] = lambda boards: None) -> None:
        self.histogram = [0] * CHAIN_LENGTHS
        self._longest, self.longest_index = -1, 0
        self._advance = advance
        self._lock = threading.Lock()

    def count(self, seed: int, kind: str, colors: int, workers: int, indexes: range) -> None:
        stream, first = Stream(seed, kind, colors), indexes.start

        def work(part: slice) -> None:
            self.add(*stream.tally(first + part.start, first + part.stop))

        run_parts(indexes.stop - first, work, read_workers(workers), part_size(kind))

    def add(self, histogram: list[int], index: int) -> None:
        longest = max(chains for chains, boards in enumerate(histogram) if boards)
        with self._lock:
            self.histogram = [a + b for a, b in zip(self.histogram, histogram, strict=True)]
            if (longest, -index) > (self._longest, -self.longest_index):
                self._longest, self.longest_index = longest, index
            self._advance(sum(histogram))
