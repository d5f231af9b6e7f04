"""Runs a job's tasks in this thread, on threads of its own, or on the user's executor."""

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
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar
from weakref import WeakValueDictionary

MAX_PENDING = 2048  # a task to run and one to follow it, for each of a thousand cores
_OVERHEAD_SECONDS = 0.004  # what Dask's client spends on a task
_MAX_TASK_SECONDS = 5  # enough to feed those cores, and a task cannot be interrupted
_CANCELLING_THREADS = 32  # on Dask, each cancellation waits for a turn of the client's loop
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Job:
    def __init__(self) -> None:
        self.ended = False
        self.outer = _current_job.get()  # a task may run a job of its own


# A task that runs in this process finds its job here, and so can tell when to stop.
_jobs: WeakValueDictionary[str, _Job] = WeakValueDictionary()
_current_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def run_tasks(
    task: Callable[[Item], Result],
    items: Iterable[Item],
    runner: Executor | int,
    in_order: bool = True,
) -> Iterator[Iterator[Result]]:
    """Yield the results, in the items' order or else as they come. A task's error is raised there.

    `runner` is an executor, or a number of threads. The end of the block cancels what is left.
    """
    if runner == 1:
        yield map(task, items)
        return

    # Dask merges equal calls, and cancels them together. The job's id keeps ours apart.
    job_id, job = uuid.uuid4().hex, _Job()
    _jobs[job_id] = job
    executor = ThreadPoolExecutor(runner) if isinstance(runner, int) else runner
    pending: dict[Future[Result], int] = {}  # their numbers, in the order of submission
    futures = (executor.submit(partial(_run_task, task), item, job_id) for item in items)
    done = _as_completed(futures, pending)
    try:
        yield (future.result() for _, future in (_in_order(done) if in_order else done))
    finally:
        job.ended = True
        if isinstance(runner, int):
            executor.shutdown(cancel_futures=True)
        elif pending:
            _cancel(pending)
            _wait_for_scheduler(executor, job_id, len(pending) * _OVERHEAD_SECONDS)


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        kinds = "None or a concurrent.futures.Executor"
        raise TypeError(f"executor must be {kinds}, not {executor!r}; for threads, set workers")


def stop_if_cancelled() -> None:
    """A long task calls this now and then. In another process than its job, it hears nothing."""
    job = _current_job.get()
    while job:
        if job.ended:
            raise CancelledError
        job = job.outer


def items_a_task(n: int, rate: int) -> int:
    """How many of `n` items make a task, if a task does `rate` a second.

    On a large cluster, a job takes the overhead of every task, and then the time of the last
    one. That sum is least when a task lasts the geometric mean of the overhead and the whole work.
    """
    seconds = min(math.sqrt(_OVERHEAD_SECONDS * n / rate), _MAX_TASK_SECONDS)
    return max(round(seconds * rate), 1)


def _run_task(task: Callable[[Item], Result], item: Item, job_id: str) -> Result:
    token = _current_job.set(_jobs.get(job_id))
    try:
        return task(item)
    finally:
        _current_job.reset(token)


def _as_completed(
    futures: Iterator[Future[Result]], pending: dict[Future[Result], int]
) -> Iterator[tuple[int, Future[Result]]]:
    """Taking a future submits it, so one is taken only while there is room in `pending`."""
    completed: SimpleQueue[Future[Result]] = SimpleQueue()

    def collect(left: int) -> Iterator[tuple[int, Future[Result]]]:
        while len(pending) > left or not completed.empty():
            try:
                future = completed.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            yield pending.pop(future), future

    for number, future in enumerate(futures):
        pending[future] = number
        future.add_done_callback(completed.put)
        yield from collect(left=MAX_PENDING - 1)
    yield from collect(left=0)


def _in_order(numbered: Iterator[tuple[int, Item]]) -> Iterator[tuple[int, Item]]:
    early, turn = {}, 0
    for number, item in numbered:
        early[number] = item
        while turn in early:
            yield turn, early.pop(turn)
            turn += 1


# The user's executor may be Dask's


def _cancel(futures: Reversible[Future[Result]]) -> None:
    logging.getLogger("tornado.application").addFilter(_is_no_late_result)
    with ThreadPoolExecutor(_CANCELLING_THREADS) as pool:
        for future in reversed(futures):  # the oldest would free workers to start the next
            pool.submit(future.cancel)


def _wait_for_scheduler(executor: Executor, job_id: str, seconds: float) -> None:
    """Wait for an empty task: closed with our messages unread, Dask's scheduler logs errors."""
    # A broken executor must not hide the error that ended the job.
    with suppress(Exception):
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
