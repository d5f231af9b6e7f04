"""The pair sequences of Puyo Puyo eSports."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from puyochain._input.integers import check_integer

_PUYOS = 256


def pair_sequence(seed: int) -> NDArray[np.int32]:
    """Return the 128 pairs that a seed from 0 to 65535 deals, after which they repeat.

    The result has shape (128, 2): the axis's color, then the child's, as codes 1 to 4.
    """
    draws = _draws(check_integer(seed, "seed", 0, 65535))
    for _ in range(5):
        next(draws)
    three_colors = _shuffled(3, draws)
    four_colors = _shuffled(4, draws)
    four_colors[:4] = three_colors[:4]  # a game opens with at most three colors
    return np.array(four_colors, np.int32).reshape(-1, 2)


def _draws(state: int) -> Iterator[int]:
    while True:
        state = (state * 0x5D588B65 + 0x269EC3) % 2**32
        yield state


def _shuffled(colors: int, draws: Iterator[int]) -> list[int]:
    puyos = [1 + index % colors for index in range(_PUYOS)]
    for block in (16, 32, 64):
        for start in range(0, _PUYOS - block, block):
            for _ in range(block // 2):
                a = start + (next(draws) * block >> 32)
                b = start + block + (next(draws) * block >> 32)
                puyos[a], puyos[b] = puyos[b], puyos[a]
    return puyos
