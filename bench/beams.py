"""The rivals at a beam search, at the width, depth and guesses of ama's."""

from functools import partial
from itertools import combinations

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


def searching(boards: Cells) -> list[Rival]:
    roots, weights = roots_of(boards), Weights()

    def run(evaluate: object, workers: int = 1) -> list[np.ndarray]:
        options = {"width": 4 if SMOKE else 250, "stop_at": 95_000, "workers": workers}
        return [beam_search(root, QUEUES, evaluate, **options).score for root in roots]

    rival = partial(Rival, items=len(roots) * 1_000_000, expected=run(weights))
    return [
        *(
            rival(f"Weights, {name}", partial(run, weights), kernel=name)
            for name in kernels()[:-1] or kernels()
        ),
        rival("the same as a Python function", partial(run, lambda layer: weights(layer))),
        rival("Weights, workers=2", partial(run, weights, 2)),
    ]
