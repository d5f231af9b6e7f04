"""Runs a job a block at a time, so that threads can share it and Ctrl-C can stop it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from puyochain._input.integers import as_integer

if TYPE_CHECKING:
    from puyochain._input.aliases import Integer
    from puyochain._rules.tree import Tree

_MOVES = 22
_NODES_A_TASK = 250_000  # about a millisecond


def thread_count(workers: Integer) -> int:
    """Check a `workers` argument, and turn -1 into the number of usable cores."""
    count = as_integer(workers, "workers")
    if count == -1:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if count < 1:
        raise ValueError(f"workers must be at least 1, or -1 for every core, not {count}")
    return count


def run_blocks(
    n: int,
    work: Callable[[slice], object],
    workers: Integer,
    block: int,
    stop: threading.Event | None = None,
) -> None:
    """Call `work` on slices that cover range(n). Of several errors, the earliest is raised.

    Work that takes long can watch `stop`, which is set when one thread fails or is interrupted.
    """
    threads = min(thread_count(workers), -(-n // block))
    starts = iter(range(0, n, block))
    if threads <= 1:
        for start in starts:
            work(slice(start, min(start + block, n)))
        return

    lock, stop = threading.Lock(), stop or threading.Event()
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
        for helper in helpers:
            helper.join()
    finally:
        stop.set()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors.pop(min(errors))


def walk_tree(tree: Tree, workers: Integer) -> None:
    """Share a tree's roots among threads or, if there are too few, each root's first moves."""
    threads, nodes = thread_count(workers), _MOVES**tree.pair_count
    if threads == 1:
        tree.walk(0, tree.root_count, b"")
    elif tree.root_count >= 8 * threads or tree.pair_count < 4:
        roots = max(_NODES_A_TASK // nodes, 1)
        tree.stop = threading.Event()

        def walk(part: slice) -> None:
            tree.walk(part.start, part.stop, b"")

        run_blocks(tree.root_count, walk, threads, roots, tree.stop)
    else:
        walk_prefixes(tree, threads, lambda: None)


def prefix_count(tree: Tree) -> int:
    """Into how many parts `walk_prefixes` divides the tree."""
    parts: int = _MOVES ** _prefix_length(tree)
    return tree.root_count * parts


def walk_prefixes(tree: Tree, workers: Integer, on_part: Callable[[], object]) -> None:
    """Walk each root once for each way to make its first moves, starting them in order."""
    length = _prefix_length(tree)
    tree.stop = threading.Event()

    def walk(part: slice) -> None:
        root, moves = divmod(part.start, _MOVES**length)
        prefix = bytes(moves // _MOVES**later % _MOVES for later in reversed(range(length)))
        tree.walk(root, root + 1, prefix)
        on_part()

    run_blocks(prefix_count(tree), walk, workers, 1, tree.stop)


def _prefix_length(tree: Tree) -> int:
    """Longer prefixes share more evenly, but each part should still be worth a Python call."""
    return 0 if tree.pair_count < 4 else 1 if tree.pair_count < 6 else 2
