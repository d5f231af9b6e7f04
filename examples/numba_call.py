"""Calls puyochain from a Numba `njit` function. capi.pxd lists the functions and their types."""

import ctypes
from typing import Any

import numpy as np
from numba import njit
from numba.extending import get_cython_function_address
from numpy.typing import NDArray

from puyochain import MOVES, Board


def bind(name: str, *argument_types: Any) -> Any:
    address = get_cython_function_address("puyochain.capi", name)
    return ctypes.CFUNCTYPE(ctypes.c_int, *argument_types)(address)


POINTER, INT = ctypes.c_void_p, ctypes.c_int
from_cells = bind("from_cells", POINTER, POINTER, INT)
play = bind("play", POINTER, INT, INT, INT, POINTER)


@njit(nogil=True)
def best_move(cells: NDArray[np.uint8], axis: int, child: int) -> tuple[int, int]:
    """Return the move that scores most at once, and its score."""
    board = np.empty(6, np.uint64)  # a board_t
    score = np.zeros(1, np.intc)
    best, best_score = -1, -1
    for move in range(22):
        from_cells(board.ctypes.data, cells.ctypes.data, len(cells))
        legal = play(board.ctypes.data, axis, child, move, score.ctypes.data) >= 0
        if legal and score[0] > best_score:
            best, best_score = move, score[0]
    return best, best_score


if __name__ == "__main__":
    move, score = best_move(Board("R...../GG..../GRRR..").to_array(), 2, 3)
    print(f"column and rotation {MOVES[move]} score {score}")
