"""Finds the first case that an engine fails: on this thread, on several, or on an executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from puyochain._input.workers import read_workers
from puyochain._stress.answers import Fault, Passed
from puyochain._stress.asking import Engine, Function, examine
from puyochain._stress.cases import Options, engine_cases
from puyochain._stress.shrink import Advance
from puyochain._tasks import items_a_task, run_tasks, stop_if_cancelled

_GROWTH = 16
LARGEST_BATCH = _GROWTH**4
_CASES_A_SECOND = 1_000_000  # a guess, as the engine is not ours


def batch_of(index: int) -> range:
    """Batches start at 0, 1, 16, 256, 4,096 and every 65,536, so that a plain fault is quick."""
    if index >= LARGEST_BATCH:
        start = index - index % LARGEST_BATCH
        return range(start, start + LARGEST_BATCH)
    start, stop = 0, 1
    while stop <= index:
        start, stop = stop, stop * _GROWTH
    return range(start, stop)


def batches(indexes: range) -> Iterator[range]:
    start = indexes.start
    while start < indexes.stop:
        stop = min(batch_of(start).stop, indexes.stop)
        yield range(start, stop)
        start = stop


def search(
    engine: Engine,
    options: Options,
    n: int,
    workers: int,
    executor: Executor | None,
    advance: Advance,
) -> Passed | Fault:
    """The fault's `at` is its index among all cases."""
    if executor is None:
        return _search_here(engine, options, workers, advance, range(n))
    size = items_a_task(n, max(workers, 1) * _CASES_A_SECOND)
    size += -size % LARGEST_BATCH
    ranges = (range(start, min(start + size, n)) for start in range(0, n, size))
    task = partial(_search_here, engine, options, workers, ignore)
    return _first_fault(task, ranges, executor, advance)


def ignore(done: int) -> None:
    """Stands for the progress bar, in a task."""


def _search_here(
    engine: Engine, options: Options, workers: int, advance: Advance, indexes: range
) -> Passed | Fault:
    threads = 1 if isinstance(engine, Function) else read_workers(workers)
    task = partial(_examine_batch, engine, options)
    return _first_fault(task, batches(indexes), threads, advance)


def _examine_batch(engine: Engine, options: Options, batch: range) -> Passed | Fault:
    stop_if_cancelled()
    found = examine(engine, engine_cases(options, batch))
    return replace(found, at=batch.start + found.at) if isinstance(found, Fault) else found


def _first_fault(
    task: Callable[[range], Passed | Fault],
    ranges: Iterable[range],
    runner: Executor | int,
    advance: Advance,
) -> Passed | Fault:
    passed = Passed()
    with run_tasks(task, ranges, runner) as results:
        for found in results:
            if isinstance(found, Fault):
                return found
            passed += found
            advance(found.cases)
    return passed
