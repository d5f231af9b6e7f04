"""Finds the first case that an engine fails: on this thread, on several, or on an executor."""

import math
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from weakref import WeakValueDictionary

from puyochain._input.workers import read_workers
from puyochain._random.tasks import Result, items_a_task, share_out
from puyochain._stress.cases import Options, engine_cases
from puyochain._stress.engine.answers import Fault, Passed
from puyochain._stress.engine.asking import Engine, Function, examine
from puyochain._stress.process import NEVER_CANCELLED

_GROWTH = 16
LARGEST_BATCH = _GROWTH**4
_CASES_A_SECOND = 1_000_000  # a guess, as the engine is not ours

Advance = Callable[[int], object]


class _Cancellation(threading.Event):
    """Also counts as set once the job that this one is a task of is cancelled."""

    def __init__(self, outer: threading.Event) -> None:
        super().__init__()
        self._outer = outer

    def is_set(self) -> bool:
        return super().is_set() or self._outer.is_set()


# By job. A task that runs in this process finds its event here, and so can end its program.
_CANCELLATIONS: WeakValueDictionary[str, threading.Event] = WeakValueDictionary()


def batch_of(index: int) -> range:
    """Batches start at 0, 1, 16, 256, 4,096 and every 65,536, so that a plain fault is quick."""
    if index >= LARGEST_BATCH:
        start = index - index % LARGEST_BATCH
        return range(start, start + LARGEST_BATCH)
    start, stop = 0, 1
    while stop <= index:
        start, stop = stop, stop * _GROWTH
    return range(start, stop)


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
        return _search_here(engine, options, workers, advance, range(n), NEVER_CANCELLED)
    size = items_a_task(n, max(workers, 1) * _CASES_A_SECOND)
    size += -size % LARGEST_BATCH
    parts = (range(start, min(start + size, n)) for start in range(0, n, size))
    task = partial(_search_here, engine, options, workers, ignore)
    return _first_of_tasks(executor, task, parts, advance, NEVER_CANCELLED)


def ignore(done: int) -> None:
    """Stands for the progress bar, in a task."""


@contextmanager
def tasks_of(
    executor: Executor,
    task: Callable[[range, threading.Event], Result],
    parts: Iterable[range],
    outer: threading.Event = NEVER_CANCELLED,
) -> Iterator[Iterator[tuple[range, Future[Result]]]]:
    """As `share_out`. The end of the block also ends the programs of tasks in this process."""
    job_id, cancelled = uuid.uuid4().hex, _Cancellation(outer)
    _CANCELLATIONS[job_id] = cancelled
    with share_out(executor, partial(_run_task, task), parts, job_id) as completed:
        try:
            yield completed
        finally:
            cancelled.set()


def _run_task(task: Callable[[range, threading.Event], Result], part: range, job_id: str) -> Result:
    return task(part, _CANCELLATIONS.get(job_id, NEVER_CANCELLED))


def _search_here(
    engine: Engine,
    options: Options,
    workers: int,
    advance: Advance,
    indexes: range,
    cancelled: threading.Event,
) -> Passed | Fault:
    threads = 1 if isinstance(engine, Function) else read_workers(workers)
    task = partial(_examine_batch, engine, options)
    if threads > 1:
        with ThreadPoolExecutor(threads) as pool:
            return _first_of_tasks(pool, task, batches(indexes), advance, cancelled)
    passed = Passed()
    for batch in batches(indexes):
        found = task(batch, cancelled)
        if isinstance(found, Fault):
            return found
        passed += found
        advance(found.cases)
    return passed


def batches(indexes: range) -> Iterator[range]:
    start = indexes.start
    while start < indexes.stop:
        stop = min(batch_of(start).stop, indexes.stop)
        yield range(start, stop)
        start = stop


def _examine_batch(
    engine: Engine, options: Options, batch: range, cancelled: threading.Event
) -> Passed | Fault:
    if cancelled.is_set():
        raise CancelledError
    found = examine(engine, engine_cases(options, batch), cancelled)
    return found._replace(at=batch.start + found.at) if isinstance(found, Fault) else found


def _first_of_tasks(
    executor: Executor,
    task: Callable[[range, threading.Event], Passed | Fault],
    parts: Iterator[range],
    advance: Advance,
    cancelled: threading.Event,
) -> Passed | Fault:
    """Tasks end in any order. A fault or an error stands once all the tasks before it passed."""
    passed, unfinished = Passed(), set[int]()
    failed: dict[int, Future[Passed | Fault]] = {}

    def needed_parts() -> Iterator[range]:
        for part in takewhile(lambda _: not failed, parts):
            unfinished.add(part.start)
            yield part

    with tasks_of(executor, task, needed_parts(), cancelled) as completed:
        for part, future in completed:
            unfinished.remove(part.start)
            if future.exception() is None and isinstance(found := future.result(), Passed):
                passed += found
                advance(found.cases)
            else:
                failed[part.start] = future
            if failed and min(failed) < min(unfinished, default=math.inf):
                return failed[min(failed)].result()
    return passed
