"""Shares work out to an executor, in tasks that each take a range of indexes."""

import contextlib
import logging
import math
import traceback
import uuid
from collections.abc import Callable, Iterable, Iterator, Reversible
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    ThreadPoolExecutor,
)
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from puyochain._random.tally import Report, Tally, Total, tally_here

MAX_PENDING = 2048  # a task to run and one to follow it, for each of a thousand cores
_OVERHEAD_SECONDS = 0.004  # what Dask's client spends on a task
_MAX_TASK_SECONDS = 5  # enough to feed those cores, and a task cannot be interrupted
_CANCELLING_THREADS = 32  # on Dask, each cancellation waits for a turn of the client's loop
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait

Result = TypeVar("Result")


@contextlib.contextmanager
def share_out(
    executor: Executor, task: Callable[[range, str], Result], parts: Iterable[range], job_id: str
) -> Iterator[Iterator[tuple[range, Future[Result]]]]:
    """Yield the tasks as they complete. Those that are left when the block ends are cancelled.

    Dask merges equal calls, and cancels them together. So each task gets `job_id` too, which no
    other job may have.
    """
    pending: dict[Future[Result], range] = {}  # in the order of submission
    completed: SimpleQueue[Future[Result]] = SimpleQueue()

    def collect(left: int) -> Iterator[tuple[range, Future[Result]]]:
        """Yield the completed tasks, and wait for more until at most `left` are pending."""
        while len(pending) > left or not completed.empty():
            try:
                future = completed.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            yield pending.pop(future), future

    def submit_all() -> Iterator[tuple[range, Future[Result]]]:
        for part in parts:
            future = executor.submit(task, part, job_id)
            pending[future] = part
            future.add_done_callback(completed.put)
            yield from collect(left=MAX_PENDING - 1)
        yield from collect(left=0)

    try:
        yield submit_all()
    finally:
        if pending:
            _cancel(pending)
            _wait_for_scheduler(executor, job_id, len(pending) * _OVERHEAD_SECONDS)


def items_a_task(n: int, rate: int) -> int:
    """How many of `n` items make a task, if a task does `rate` a second.

    On a large cluster, a job takes the overhead of every task, and then the time of the last
    one. That sum is least when a task lasts the geometric mean of the overhead and the whole work.
    """
    seconds = min(math.sqrt(_OVERHEAD_SECONDS * n / rate), _MAX_TASK_SECONDS)
    return max(round(seconds * rate), 1)


def tally_on_executor(
    executor: Executor,
    seed: int,
    kind: str,
    colors: int,
    workers: int,
    indexes: range,
    report: Report,
) -> None:
    n = indexes.stop - indexes.start
    size = task_size(n, kind, colors, workers)
    parts = (indexes[at : at + size] for at in range(0, n, size))
    task = partial(tally_range, seed, kind, colors, workers)
    with share_out(executor, task, parts, uuid.uuid4().hex) as completed:
        for _, future in completed:
            report(*future.result())


def task_size(n: int, kind: str, colors: int, workers: int) -> int:
    threads = max(workers, 1)  # what -1 means on a distant worker is not known here
    return items_a_task(n, threads * _boards_a_second(kind, colors))


def _boards_a_second(kind: str, colors: int) -> int:
    """Roughly, for one thread on a vector kernel. Only four colors need no redrawing."""
    if kind == "long":
        return 1_500
    return 40_000_000 if colors == 4 else 16_000_000


def tally_range(
    seed: int, kind: str, colors: int, workers: int, indexes: range, job_id: str
) -> Tally:
    total = Total()
    tally_here(seed, kind, colors, workers, indexes, total.add)
    return total.histogram, total.longest_index


def _cancel(futures: Reversible[Future[Result]]) -> None:
    logging.getLogger("tornado.application").addFilter(_is_no_late_result)
    with ThreadPoolExecutor(_CANCELLING_THREADS) as pool:
        for future in reversed(futures):  # the oldest would free workers to start the next
            pool.submit(future.cancel)


def _wait_for_scheduler(executor: Executor, job_id: str, seconds: float) -> None:
    """Wait for an empty task: closed with our messages unread, Dask's scheduler logs errors."""
    # A broken executor must not hide the error that ended the job.
    with contextlib.suppress(Exception):
        executor.submit(str, job_id).result(timeout=seconds)


def _is_no_late_result(record: logging.LogRecord) -> bool:
    """Dask logs a traceback for each future that is cancelled while its result is on the way.

    We cannot spare those futures, as Dask never marks one as running. It logs from its own
    thread, maybe after the job has returned, so the filter stays.
    """
    _, error, trace = record.exc_info or (None, None, None)
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(trace))
    is_cancellation = isinstance(error, CancelledError | InvalidStateError)
    return not (is_cancellation and "distributed.cfexecutor" in modules)
