"""The rivals at a beam search, at the width, depth and guesses of ama's."""

import runpy
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from puyochain import Board, Boards, Weights, beam_search, kernels
from timing import SMOKE, Rival
from workloads import Cells

VISIBLE = [(1, 2), (3, 3)]
QUEUES = [
    [*VISIBLE, *[pair, sorted({1, 2, 3, 4} - {*pair})] * 7]
    for pair in combinations((1, 2, 3, 4), 2)
]


def roots_of(boards: Cells) -> list[Board]:
    return list(Boards(boards[: 1 if SMOKE else 4]))


@cache
def example() -> dict[str, Any]:
    """The evaluation and the reward of examples/beam_player.py. An older build gets none."""
    if not hasattr(Board, "frames"):  # it came with `min_chains`, which the example uses
        return {}
    names = runpy.run_path(str(Path(__file__).parent.parent / "examples" / "beam_player.py"))
    return {name: names[name] for name in ("evaluate", "reward")}


def search(roots: list[Board], **options: Any) -> list[np.ndarray]:
    options |= {"width": 4 if SMOKE else 250, "stop_at": 95_000}
    return [beam_search(root, QUEUES, **options).score for root in roots]


def searching(boards: Cells) -> list[Rival]:
    roots, weights = roots_of(boards), Weights()
    run = partial(search, roots)
    rival = partial(Rival, items=len(roots) * 1_000_000, expected=run())
    rivals = [
        *(rival(f"Weights, {name}", run, kernel=name) for name in kernels()[:-1] or kernels()),
        rival("the same as a Python function", partial(run, evaluate=lambda layer: weights(layer))),
        rival("Weights, workers=2", partial(run, workers=2)),
    ]
    if example():
        own = partial(run, **example())
        rivals.append(rival("the example's, under njit", own, expected=own()))
    return rivals


def in_numpy(boards: Boards) -> np.ndarray:
    """The evaluation of docs/writing-an-ai.md."""
    return 10 * boards.potential().chains + boards.group_counts() @ [0, 1, 2]


def evaluating(boards: Cells) -> list[Rival]:
    """The whole search's time, over the number of boards that it values."""
    roots = roots_of(boards)

    def rival(name: str, evaluate: Any, **options: Any) -> Rival:
        sizes: list[int] = []

        def counting(layer: Boards) -> Any:
            sizes.append(len(layer))
            return evaluate(layer)

        expected = search(roots, evaluate=counting, **options)
        run = partial(search, roots, evaluate=evaluate, **options)
        return Rival(name, run, sum(sizes), expected)

    rivals = [rival("Weights", Weights()), rival("NumPy", in_numpy)]
    return [*rivals, rival("njit", **example())] if example() else rivals
