"""Calls puyochain from a Numba `njit` function. capi.pxd lists the functions and their types."""

import ctypes
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import get_cython_function_address
from numpy.typing import NDArray

from puyochain import MOVES, Board


def bind(name: str, *argument_types: Any) -> Any:
    address = get_cython_function_address("puyochain.capi", name)
    return ctypes.CFUNCTYPE(ctypes.c_int, *argument_types)(address)


POINTER, INT = ctypes.c_void_p, ctypes.c_int
from_cells = bind("from_cells", POINTER, POINTER, INT)
play = bind("play", POINTER, INT, INT, INT, POINTER)


# The C function sees only an address. With a signature, Numba refuses any array that is not
# contiguous bytes, instead of compiling a second version that would misread it.
CELLS = types.Array(types.uint8, 2, "C", readonly=True)


@njit((CELLS, types.int64, types.int64), nogil=True)
def best_move(cells: NDArray[np.uint8], axis: int, child: int) -> tuple[int, int]:
    """Return the move that scores most at once, and its score. Pass `Board(...).to_array()`."""
    start, board = np.empty(6, np.uint64), np.empty(6, np.uint64)  # each is a board_t
    score = np.zeros(1, np.intc)
    if cells.shape[1] != 6 or from_cells(start.ctypes, cells.ctypes, len(cells)) < 0:
        raise ValueError("cells must be 12 or 13 rows of 6 codes, each 0 to 6")
    if not (1 <= axis <= 5 and 1 <= child <= 5):  # a C int would wrap a huge one
        raise ValueError("a pair's colors are 1 to 5")
    best, best_score = -1, -1
    for move in range(22):
        board[:] = start
        legal = play(board.ctypes, axis, child, move, score.ctypes) >= 0
        if legal and score[0] > best_score:
            best, best_score = move, score[0]
    if best < 0:
        raise ValueError("there is no move: the board is dead, or has floating puyos")
    return best, best_score


if __name__ == "__main__":
    move, score = best_move(Board("R...../GG..../GRRR..").to_array(), 2, 3)
    print(f"column and rotation {MOVES[move]} score {score}")
