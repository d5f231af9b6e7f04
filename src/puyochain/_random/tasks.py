"""Shares a survey out to an executor, in tasks that each count a range of indexes."""

import contextlib
import logging
import math
import traceback
import uuid
from collections.abc import Reversible
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    ThreadPoolExecutor,
)
from queue import Empty, SimpleQueue

from puyochain._random.tally import Report, Tally, Total, tally_here

MAX_PENDING = 2048  # a task to run and one to follow it, for each of a thousand cores
_OVERHEAD_SECONDS = 0.004  # what Dask's client spends on a task
_MAX_TASK_SECONDS = 5  # enough to feed those cores, and a task cannot be interrupted
_CANCELLING_THREADS = 32  # on Dask, each cancellation waits for a turn of the client's loop
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait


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
    size, survey_id = task_size(n, kind, colors, workers), uuid.uuid4().hex
    pending: dict[Future[Tally], None] = {}  # a set in the order of submission
    completed: SimpleQueue[Future[Tally]] = SimpleQueue()

    def collect(left: int) -> None:
        """Report the completed tasks, and wait for more until at most `left` are pending."""
        while len(pending) > left or not completed.empty():
            try:
                future = completed.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            del pending[future]
            report(*future.result())

    try:
        for at in range(0, n, size):
            part = indexes[at : at + size]
            future = executor.submit(tally_range, seed, kind, colors, workers, part, survey_id)
            pending[future] = None
            future.add_done_callback(completed.put)
            collect(left=MAX_PENDING - 1)
        collect(left=0)
    except BaseException:
        _cancel(pending)
        _wait_for_scheduler(executor, survey_id, len(pending) * _OVERHEAD_SECONDS)
        raise


def task_size(n: int, kind: str, colors: int, workers: int) -> int:
    """How many of `n` boards make a task.

    On a large cluster, a survey takes the overhead of every task, and then the time of the last
    one. That sum is least when a task lasts the geometric mean of the overhead and the whole work.
    """
    threads = max(workers, 1)  # what -1 means on a distant worker is not known here
    rate = threads * _boards_a_second(kind, colors)
    seconds = min(math.sqrt(_OVERHEAD_SECONDS * n / rate), _MAX_TASK_SECONDS)
    return max(round(seconds * rate), 1)


def _boards_a_second(kind: str, colors: int) -> int:
    """Roughly, for one thread on a vector kernel. Only four colors need no redrawing."""
    if kind == "long":
        return 1_500
    return 40_000_000 if colors == 4 else 16_000_000


def tally_range(
    seed: int, kind: str, colors: int, workers: int, indexes: range, survey_id: str
) -> Tally:
    """A task. Dask merges equal calls, and cancels them together: `survey_id` keeps them apart."""
    total = Total()
    tally_here(seed, kind, colors, workers, indexes, total.add)
    return total.histogram, total.longest_index


def _cancel(futures: Reversible[Future[Tally]]) -> None:
    logging.getLogger("tornado.application").addFilter(_is_no_late_result)
    with ThreadPoolExecutor(_CANCELLING_THREADS) as pool:
        for future in reversed(futures):  # the oldest would free workers to start the next
            pool.submit(future.cancel)


def _wait_for_scheduler(executor: Executor, survey_id: str, seconds: float) -> None:
    """Wait for an empty task: closed with our messages unread, Dask's scheduler logs errors."""
    # A broken executor must not hide the error that ended the survey.
    with contextlib.suppress(Exception):
        executor.submit(str, survey_id).result(timeout=seconds)


def _is_no_late_result(record: logging.LogRecord) -> bool:
    """Dask logs a traceback for each future that is cancelled while its result is on the way.

    We cannot spare those futures, as Dask never marks one as running. It logs from its own
    thread, maybe after the survey has returned, so the filter stays.
    """
    _, error, trace = record.exc_info or (None, None, None)
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(trace))
    is_cancellation = isinstance(error, CancelledError | InvalidStateError)
    return not (is_cancellation and "distributed.cfexecutor" in modules)
