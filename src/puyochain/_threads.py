"""Runs a job a part at a time, so that threads can share it and Ctrl-C can stop it."""

import threading
from collections.abc import Callable


def run_parts(
    n: int,
    work: Callable[[slice], object],
    threads: int,
    size: int,
    stop: threading.Event | None = None,
) -> None:
    """Call `work` on slices of `size` that cover range(n).

    Of several errors, the earliest is raised. Work that takes long can watch `stop`, which is
    set when one thread fails or is interrupted.
    """
    threads = min(threads, -(-n // size))
    starts = iter(range(0, n, size))
    if threads <= 1:
        for start in starts:
            work(slice(start, min(start + size, n)))
        return

    lock, stop = threading.Lock(), stop or threading.Event()
    errors: dict[int, Exception] = {}

    def take_parts() -> None:
        while not stop.is_set():
            with lock:
                start = next(starts, None)
            if start is None:
                return
            try:
                work(slice(start, min(start + size, n)))
            except Exception as error:
                errors[start] = error
                stop.set()

    # Threads live for one call: a pool would not survive a fork.
    helpers = [threading.Thread(target=take_parts) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        take_parts()
        for helper in helpers:
            helper.join()
    finally:
        stop.set()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors.pop(min(errors))
