"""Runs a job a block at a time, so that threads can share it and Ctrl-C can stop it."""

import os
import threading
from collections.abc import Callable

from puyochain._input.integers import as_integer

BLOCK = 32_768  # boards: a fraction of a second on the slowest kernel


def thread_count(workers: int) -> int:
    """Check a `workers` argument, and turn -1 into the number of usable cores."""
    workers = as_integer(workers, "workers")
    if workers == -1:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if workers < 1:
        raise ValueError(f"workers must be at least 1, or -1 for every core, not {workers}")
    return workers


def run_blocks(n: int, work: Callable[[slice], object], workers: int, block: int = BLOCK) -> None:
    """Call `work` on slices that cover range(n). Of several errors, the earliest is raised."""
    threads = min(thread_count(workers), -(-n // block))
    starts = iter(range(0, n, block))
    if threads <= 1:
        for start in starts:
            work(slice(start, min(start + block, n)))
        return

    lock, stop = threading.Lock(), threading.Event()
    errors: dict[int, Exception] = {}

    def take_blocks() -> None:
        while not stop.is_set():
            with lock:
                start = next(starts, None)
            if start is None:
                return
            try:
                work(slice(start, min(start + block, n)))
            except Exception as error:
                errors[start] = error
                stop.set()

    # Threads live for one call: a pool would not survive a fork.
    helpers = [threading.Thread(target=take_blocks) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        take_blocks()
    finally:
        stop.set()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors.pop(min(errors))
