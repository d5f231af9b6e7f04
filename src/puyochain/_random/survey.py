"""The chain lengths of very many random boards."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from puyochain._batch.threads import run_blocks, thread_count
from puyochain._board.board import Board
from puyochain._formats.pickles import Record
from puyochain._formats.progress import progress_bar
from puyochain._random import block_size, check_range, random_boards
from puyochain._random.streams import CHAIN_LENGTHS, Stream

_BLOCKS_A_TASK = 64
_TASKS_AHEAD = 512  # enough to feed a cluster, in constant memory

Tally = tuple[list[int], int]  # a histogram, and the index of the first longest chain
Report = Callable[[list[int], int], None]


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


def survey(
    n: int,
    *,
    seed: int,
    start: int = 0,
    kind: str = "ragged",
    colors: int = 4,
    workers: int = 1,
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
        only ranges of indexes, and its workers need puyochain installed.
    progress
        Whether to show a progress bar on standard error.
    """
    Stream(seed, kind, colors)  # bad arguments are refused here, not on a distant worker
    thread_count(workers)
    indexes = check_range(start, n)
    with progress_bar(n, "boards", progress) as advance:
        total = _Total(advance)
        if executor is None:
            _tally_here(seed, kind, colors, workers, indexes, total.add)
        else:
            task = partial(tally_range, seed, kind, colors, workers)
            _tally_there(executor, task, indexes, block_size(kind), total.add)

    histogram, index = np.array(total.histogram, np.int64), total.longest_index
    if not indexes:
        return Survey(histogram, None, None)
    longest = random_boards(1, seed=seed, start=index, kind=kind, colors=colors)[0]
    return Survey(histogram, Board(longest), index)


def tally_range(seed: int, kind: str, colors: int, workers: int, indexes: range) -> Tally:
    """An executor's task."""
    total = _Total()
    _tally_here(seed, kind, colors, workers, indexes, total.add)
    return total.histogram, total.longest_index


class _Total:
    """Sums tallies that arrive in any order, from any thread."""

    def __init__(self, on_add: Callable[[int], object] = lambda boards: None) -> None:
        self.histogram = [0] * CHAIN_LENGTHS
        self.longest_index = 0
        self._longest = -1
        self._on_add = on_add
        self._lock = threading.Lock()

    def add(self, histogram: list[int], index: int) -> None:
        longest = max(chains for chains, boards in enumerate(histogram) if boards)
        with self._lock:
            self.histogram = [a + b for a, b in zip(self.histogram, histogram, strict=True)]
            if (longest, -index) > (self._longest, -self.longest_index):
                self._longest, self.longest_index = longest, index
            self._on_add(sum(histogram))


def _tally_here(
    seed: int, kind: str, colors: int, workers: int, indexes: range, report: Report
) -> None:
    stream, first = Stream(seed, kind, colors), indexes.start

    def work(part: slice) -> None:
        report(*stream.tally(first + part.start, first + part.stop))

    run_blocks(indexes.stop - first, work, workers, block_size(kind))


def _tally_there(
    executor: Executor, task: Callable[[range], Tally], indexes: range, block: int, report: Report
) -> None:
    n = indexes.stop - indexes.start
    size = min(max(n // _TASKS_AHEAD, block), _BLOCKS_A_TASK * block)
    pending: deque[Future[Tally]] = deque()

    def wait_until(left: int) -> None:
        while len(pending) > left:
            report(*pending[0].result())
            pending.popleft()

    try:
        for at in range(0, n, size):
            pending.append(executor.submit(task, indexes[at : at + size]))
            wait_until(_TASKS_AHEAD)
        wait_until(0)
    finally:
        for future in pending:
            future.cancel()
