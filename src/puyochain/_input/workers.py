"""Reads a `workers` argument."""

import os

from puyochain._input.integers import read_integer


def read_workers(workers: object) -> int:
    """Check a `workers` argument, and turn -1 into the number of usable cores."""
    count = read_integer(workers, "workers")
    if count == -1:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if count < 1:
        raise ValueError(f"workers must be at least 1, or -1 for every core, not {count}")
    return count
