"""Counts a range of a stream on this machine, and sums such counts."""

import threading
from collections.abc import Callable

from puyochain._input.workers import read_workers
from puyochain._random import part_size
from puyochain._random.streams import CHAIN_LENGTHS, Stream
from puyochain._threads import run_parts

Tally = tuple[list[int], int]  # a histogram, and the index of the first longest chain
Report = Callable[[list[int], int], None]


class Total:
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


def tally_here(
    seed: int, kind: str, colors: int, workers: int, indexes: range, report: Report
) -> None:
    stream, first = Stream(seed, kind, colors), indexes.start

    def work(part: slice) -> None:
        report(*stream.tally(first + part.start, first + part.stop))

    run_parts(indexes.stop - first, work, read_workers(workers), part_size(kind))
