"""Runs tasks in this thread, on threads of its own, or on the user's executor."""

import math
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from threading import Event
from typing import TypeVar
from weakref import WeakValueDictionary

MAX_PENDING = 2048  # a task to run and one to follow it, for each of a thousand cores
_OVERHEAD_SECONDS = 0.004  # what Dask's client spends on a task
_MAX_TASK_SECONDS = 5  # enough to feed those cores, and a task cannot be interrupted
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each call of `run_tasks` has an id, by which its tasks in this process learn that it has ended.
_ended: WeakValueDictionary[str, Event] = WeakValueDictionary()
_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


@contextmanager
def run_tasks(
    task: Callable[[Item], Result],
    items: Iterable[Item],
    runner: futures.Executor | int,
    in_order: bool = True,
) -> Iterator[Iterator[Result]]:
    """Yield the results, in the items' order or else as they come. A task's error is raised there.

    `runner` is an executor, or a number of threads. The end of the block cancels what is left.
    """
    if runner == 1:
        yield map(task, items)
        return

    executor = futures.ThreadPoolExecutor(runner) if isinstance(runner, int) else runner
    pending: deque[futures.Future[Result]] = deque()
    call_id = uuid.uuid4().hex  # also keeps Dask from merging the equal tasks of two callers
    ended = _ended[call_id] = Event()

    def take() -> Iterator[Result]:
        stop_if_cancelled()  # the caller may be a task itself
        watched = [pending[0]] if in_order else pending
        futures.wait(watched, _WAKE_SECONDS, futures.FIRST_COMPLETED)
        for future in [each for each in watched if each.done()]:  # `wait` misses a cancelled one
            pending.remove(future)
            yield future.result()

    def results() -> Iterator[Result]:
        for item in items:
            pending.append(executor.submit(partial(_run_task, task), item, call_id))
            while pending and (len(pending) == MAX_PENDING or pending[0].done()):
                yield from take()
        while pending:
            yield from take()

    try:
        yield results()
    finally:
        ended.set()
        for future in reversed(pending):  # cancelling the oldest would let the next one start
            future.cancel()
        if isinstance(runner, int):
            executor.shutdown()


def _run_task(task: Callable[[Item], Result], item: Item, call_id: str) -> Result:
    context = copy_context()
    context.run(_cancelled.set, _ended.get(call_id))
    return context.run(task, item)


def stop_if_cancelled() -> None:
    """A long task calls this now and then. It does nothing in another process than the caller's."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise futures.CancelledError


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        kinds = "None or a concurrent.futures.Executor"
        raise TypeError(f"executor must be {kinds}, not {executor!r}; for threads, set workers")


def items_a_task(n: int, rate: int) -> int:
    """How many of `n` items make a task, if a task does `rate` a second.

    On a large cluster, a run takes the overhead of every task, and then the time of the last
    one. That sum is least when a task lasts the geometric mean of the overhead and the whole work.
    """
    seconds = min(math.sqrt(_OVERHEAD_SECONDS * n / rate), _MAX_TASK_SECONDS)
    return max(round(seconds * rate), 1)
