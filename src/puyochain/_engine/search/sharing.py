"""Shares the walk of a tree among threads."""

import time
from collections.abc import Callable

from puyochain._engine.constants import MOVE_COUNT
from puyochain._engine.search.tree import Tree
from puyochain._threads import run_parts

_NODES_A_PART = 250_000  # about a millisecond
_SECONDS_ALONE = 0.01  # starting threads would cost a shorter search more than it gains


def walk_tree(tree: Tree, threads: int) -> None:
    """Share a tree's roots among threads or, if there are too few, each root's first moves."""
    nodes = MOVE_COUNT**tree.pair_count
    if threads == 1:
        tree.walk(0, tree.root_count, b"")
    elif tree.root_count >= 8 * threads or tree.pair_count < 4:
        roots = max(_NODES_A_PART // nodes, 1)
        run_parts(tree.root_count, lambda at: tree.walk(at.start, at.stop, b""), threads, roots)
    else:
        walk_prefixes(tree, threads, lambda: None)


def prefix_count(tree: Tree) -> int:
    """Into how many parts `walk_prefixes` divides the tree."""
    return int(tree.root_count * MOVE_COUNT ** _prefix_length(tree))


def walk_prefixes(tree: Tree, threads: int, on_part: Callable[[], object]) -> None:
    """Walk each root once for each way to make its first moves.

    If the search may end early, the parts after that are wasted. So they are then taken in
    rounds, each of about as many parts as were needed before it.
    """
    length, count, done = _prefix_length(tree), prefix_count(tree), 0

    def walk(part: slice) -> None:
        root, moves = divmod(done + part.start, MOVE_COUNT**length)
        prefix = bytes(moves // MOVE_COUNT**later % MOVE_COUNT for later in reversed(range(length)))
        tree.walk(root, root + 1, prefix)
        on_part()

    size = 1 if tree.may_end_early and threads > 1 else count
    alone_until = time.monotonic() + _SECONDS_ALONE
    while done < count:
        run_parts(min(size, count - done), walk, threads, 1)
        done, size = done + size, size * 2 if time.monotonic() > alone_until else 1


def _prefix_length(tree: Tree) -> int:
    """Longer prefixes share more evenly, but each part should still be worth a Python call."""
    return 0 if tree.pair_count < 4 else 1 if tree.pair_count < 6 else 2
