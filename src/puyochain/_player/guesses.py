"""Guesses at the pairs to come, in colors that are numbered from 1 as they were first seen."""

from functools import cache
from itertools import combinations, cycle, islice

import numpy as np
from numpy.typing import NDArray

from puyochain._input.moves import MAX_DEPTH

_DROUGHTS = 8
_DRY_PAIRS = 3


@cache
def steady_guesses(colors: int) -> NDArray[np.uint8]:
    """Each starts with another pair, and then deals the colors in turn: RG BY RG BY..."""
    every = range(1, colors + 1)
    orders = [[*pair, *sorted({*every} - {*pair})] for pair in combinations(every, 2)]
    return _as_pairs([list(islice(cycle(order), 2 * MAX_DEPTH)) for order in orders])


@cache
def droughts(colors: int) -> NDArray[np.uint8]:
    """Random guesses in which one color is slow to come.

    On steady guesses alone, a player waits for its trigger's color until the board is full.
    """
    state, guesses = 1, []
    for missing in islice(cycle(range(1, colors + 1)), -(-_DROUGHTS // colors) * colors):
        guess: list[int] = []
        while len(guess) < 2 * MAX_DEPTH:
            state = state * 48271 % (2**31 - 1)  # Park and Miller's: the same in every release
            color = state % colors + 1
            if color != missing or len(guess) >= 2 * _DRY_PAIRS:
                guess.append(color)
        guesses.append(guess)
    return _as_pairs(guesses)


def _as_pairs(guesses: list[list[int]]) -> NDArray[np.uint8]:
    return np.array(guesses, np.uint8).reshape(-1, MAX_DEPTH, 2)
