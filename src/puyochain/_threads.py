"""Runs a job a part at a time, so that threads can share it and Ctrl-C can stop it."""

import threading
from collections.abc import Callable
from contextvars import ContextVar, copy_context

_STOP: ContextVar[threading.Event] = ContextVar("stop")  # of the job that this thread shares


class _StoppedError(Exception):
    """This thread gave up, as another has an error to report."""


def check_signals() -> None:
    """For a long part to call now and then. Raises after a Ctrl-C, or if another thread failed."""
    if (stop := _STOP.get(None)) and stop.is_set():
        raise _StoppedError


def run_parts(n: int, work: Callable[[slice], object], threads: int, size: int) -> None:
    """Call `work` on slices of `size` that cover range(n). The earliest error is raised."""
    threads = min(threads, -(-n // size))
    starts = iter(range(0, n, size))
    if threads <= 1:
        for start in starts:
            work(slice(start, min(start + size, n)))
        return

    lock, stop = threading.Lock(), threading.Event()
    errors: dict[int, Exception] = {}

    def take_parts() -> None:
        _STOP.set(stop)
        while not stop.is_set():
            with lock:
                start = next(starts, None)
            if start is None:
                return
            try:
                work(slice(start, min(start + size, n)))
            except _StoppedError:
                return
            except Exception as error:
                errors[start] = error
                stop.set()

    # Threads live for one call: a pool would not survive a fork.
    helpers = [threading.Thread(target=take_parts) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        copy_context().run(take_parts)  # so that `stop` does not outlast the call
        for helper in helpers:
            helper.join()
    finally:
        stop.set()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors.pop(min(errors))
