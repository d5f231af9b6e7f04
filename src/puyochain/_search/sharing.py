"""Shares the walk of a tree among threads."""

import threading
from collections.abc import Callable

from puyochain._search.pacing import SECOND_THREAD, Pace
from puyochain._search.tree import Tree
from puyochain._threads import run_parts

_MOVES = 22
_NODES_A_PART = 250_000  # about a millisecond


def walk_tree(tree: Tree, threads: int) -> None:
    """Share a tree's roots among threads or, if there are too few, each root's first moves."""
    nodes = _MOVES**tree.pair_count
    if threads == 1:
        tree.walk(0, tree.root_count, b"")
    elif tree.root_count >= 8 * threads or tree.pair_count < 4:
        roots = max(_NODES_A_PART // nodes, 1)
        tree.stop = threading.Event()

        def walk(part: slice) -> None:
            tree.walk(part.start, part.stop, b"")

        run_parts(tree.root_count, walk, threads, roots, tree.stop)
    else:
        walk_prefixes(tree, threads, lambda: None)


def prefix_count(tree: Tree) -> int:
    """Into how many parts `walk_prefixes` divides the tree."""
    parts: int = _MOVES ** _prefix_length(tree)
    return tree.root_count * parts


def walk_prefixes(tree: Tree, threads: int, on_part: Callable[[], object]) -> int:
    """Walk each root once for each way to make its first moves, and return the trials made."""
    length = _prefix_length(tree)
    tree.stop = threading.Event()
    trials = [0] * prefix_count(tree)

    def walk(part: int, pace: Pace | None) -> int:
        root, moves = divmod(part, _MOVES**length)
        prefix = bytes(moves // _MOVES**later % _MOVES for later in reversed(range(length)))

        def go_on(made: int) -> None:
            trials[part] += made
            if pace:
                pace.go_on(part, made)

        go_on(0)
        rest = tree.walk(root, root + 1, prefix, go_on)
        trials[part] += rest
        if pace:
            pace.finish(part, rest)
        on_part()
        return trials[part]

    first, needed, pace = 0, 0, None
    if threads > 1 and tree.may_end_early:
        while first < len(trials) and needed < SECOND_THREAD:  # until then, others would only wait
            needed += walk(first, None)
            first += 1
        pace = Pace(tree.stop, first, needed)
    run_parts(len(trials) - first, lambda at: walk(first + at.start, pace), threads, 1, tree.stop)
    return sum(trials)


def _prefix_length(tree: Tree) -> int:
    """Longer prefixes share more evenly, but each part should still be worth a Python call."""
    return 0 if tree.pair_count < 4 else 1 if tree.pair_count < 6 else 2
