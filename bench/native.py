"""The rivals at a search that users compile themselves, and at what their evaluations ask for."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from puyochain import Board, Boards, trace
from searching import tree_size
from timing import SMOKE, Rival, size
from workloads import Cells

QUEUE = np.array([(1, 2), (3, 4), (2, 3)], np.intc)
Search = Callable[[Board, NDArray[np.intc]], int]  # the best score within some pairs


@njit
def by_expand(board: Board, pairs: NDArray[np.intc]) -> int:
    best = 0
    for outcome in board.expand(pairs[0]).values():
        if not outcome.board.dead:
            best = max(best, outcome.score)
            if len(pairs) > 1:
                best = max(best, by_expand(outcome.board, pairs[1:]))
    return best


@njit
def by_play(board: Board, pairs: NDArray[np.intc]) -> int:
    best, pair = 0, pairs[0]
    for move in board.legal_moves(pair):
        outcome = board.play(pair, move)
        if not outcome.board.dead:
            best = max(best, outcome.score)
            if len(pairs) > 1:
                best = max(best, by_play(outcome.board, pairs[1:]))
    return best


@cache
def by_capi() -> Search:
    """Build native_search.pyx, as a user would, and return its search."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = shutil.copy(Path(__file__).with_name("native_search.pyx"), folder)
        command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "-q", source]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        sys.path.append(folder)
        module = import_module("native_search")
        sys.path.remove(folder)
    return module.best_score


def searches() -> dict[str, Search]:
    return {"njit, Board.play": by_play, "njit, Board.expand": by_expand, "capi.expand": by_capi()}


def node_count(roots: Cells) -> int:
    """How many moves each search plays from `roots`."""
    return tree_size(roots, QUEUE.tolist())


def compiled_searches(boards: Cells) -> list[Rival]:
    cells = boards[: size(64)]
    roots, nodes = list(Boards(cells)), node_count(cells)
    expected = Boards(cells).lookahead([QUEUE]).score

    def run(search: Search) -> list[int]:
        return [search(root, QUEUE) for root in roots]

    return [Rival(name, partial(run, each), nodes, expected) for name, each in searches().items()]


def sizing(boards: Cells) -> list[Rival]:
    packed, n = Boards(boards), len(boards)
    cells = np.pad(boards, ((0, 0), (1, 0), (0, 0)))
    planes = cells[:, None] == np.arange(1, 7)[:, None, None]
    return [
        Rival("to_array", packed.to_array, n, cells),
        Rival("group_sizes", packed.group_sizes, n, [board.group_sizes() for board in packed]),
        Rival("one_hot, uint8", partial(packed.one_hot, "uint8"), n, planes),
    ]


def asking(boards: Cells) -> list[Rival]:
    """What an evaluation asks of each board, with the loop over a `Boards`."""
    packed = Boards(boards)

    def rival(name: str, ask: Callable[[Board], int]) -> Rival:
        compiled = njit(ask)

        @njit
        def total(boards: Boards) -> int:
            return sum([compiled(board) for board in boards])

        return Rival(name, partial(total, packed), len(packed), sum(map(ask, packed)))

    def all_triggers(board: Board) -> int:
        points = 0
        for trigger, left in board.triggers():
            points += trigger.score + left.dead
        return points

    return [
        rival("potential", lambda board: board.potential().score),
        rival("triggers", all_triggers),
        rival("heights", lambda board: board.heights[2]),
        rival("cell", lambda board: board.cell(-1, 2)),
    ]


def stepping(boards: Cells) -> list[Rival]:
    packed = Boards(boards[: size(4_096)])
    each, n = list(packed), len(packed)

    def scores(traces: Any) -> list[int]:
        return [step.score for chain in traces for step in chain.steps]

    expected = scores(map(trace, each))
    return [
        Rival("trace", lambda: [trace(board) for board in each], n, expected, scores),
        Rival("Boards.steps", packed.steps, n, expected, lambda steps: steps.score),
    ]


def first_call(name: str) -> float:
    """Return the seconds that this process's first compilation takes."""
    start = time.perf_counter()
    if name == "empty":
        njit(lambda: None)()
    else:
        by_expand(Board(), QUEUE)
    return time.perf_counter() - start


def main() -> None:
    """Print the first compilation's time, each in fresh processes. speed.py has the other rows."""
    folder = str(Path(__file__).parent)
    for name in ("empty", "search"):
        code = f"import sys; sys.path.append({folder!r}); import native"
        command = [sys.executable, "-c", f"{code}; print(native.first_call({name!r}))"]
        times = [float(subprocess.check_output(command)) for _ in range(1 if SMOKE else 5)]
        print(f"{name:<7} {min(times):.2f} s to compile")


if __name__ == "__main__":
    main()
