"""`prange` loops that refuse a board, and what must become of the error. It runs as a script."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit, prange, threading_layer

from puyochain import Board, BoardError, Boards

SETTLED = Board("R...../GG..../GRRR..")
CHAINS = SETTLED.potential().chains


@njit(cache=True)
def chains_of(board):
    return board.potential().chains


@njit(cache=True, parallel=True, nogil=True)
def potentials(boards):
    found = np.full(len(boards), -1)
    for i in prange(len(boards)):
        found[i] = chains_of(boards[i])
    return found


@njit(cache=True)
def chains_or_zero(board):
    try:
        return chains_of(board)
    except Exception:
        return 0


@njit(cache=True, parallel=True)
def caught_inside(boards):
    total = 0
    for i in prange(len(boards)):
        total += chains_or_zero(boards[i])
    return total


@njit(cache=True)
def caught_outside(boards):
    try:
        return potentials(boards).sum()
    except Exception:
        return -1


@njit(cache=True, parallel=True)
def total_in_rounds(boards, indexes):
    """Two loops, run again and again. Only the second can fail, and not in native code."""
    total, moves = 0, boards[0].legal_moves()
    for index in indexes:
        for i in prange(len(boards)):
            total += chains_of(boards[i])
        for i in prange(len(boards)):
            total += moves[index + i]
    return total


def eight_with_one_floating(place):
    """The error names the floating puyo's column, so each of six places has its own."""
    cells = np.array([SETTLED.to_array()] * 8)
    cells[place, 1, place % 6] = 1
    return Boards(cells)


def check_refusal(place, rounds=1):
    boards = eight_with_one_floating(place)
    for _ in range(rounds):
        with pytest.raises(BoardError, match=rf"index \[1, {place % 6}\] is floating"):
            potentials(boards)


def check_settled(rounds=1):
    for _ in range(rounds):
        assert potentials(Boards([SETTLED] * 8)).tolist() == [CHAINS] * 8


def main(source):
    for place in range(8):
        check_refusal(place)
        assert caught_inside(eight_with_one_floating(place)) == 7 * CHAINS
        assert caught_outside(eight_with_one_floating(place)) == -1
        check_settled()
    with pytest.raises(BoardError, match="is floating"):
        potentials(Boards([Board("R...../......")] * 1000))

    eight = Boards([SETTLED] * 8)
    assert total_in_rounds(eight, np.array([0, 0])) == 2 * (8 * CHAINS + sum(range(8)))
    with pytest.raises(IndexError, match="out of range"):
        total_in_rounds(eight, np.array([0, 15, 0]))

    # Numba's workqueue takes only one caller at a time.
    with ThreadPoolExecutor(1 if threading_layer() == "workqueue" else 4) as pool:
        runs = [pool.submit(check_settled, 40)]
        runs += [pool.submit(check_refusal, place, 20) for place in (0, 3, 7)]
        for run in runs:
            run.result()
    assert bool(potentials.stats.cache_hits) == (source == "cached")


if __name__ == "__main__":
    main(sys.argv[1])
