"""`count_chains`. It is compiled itself, as a Python wrapper would cost as much as the work."""

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.forms cimport read_any
from puyochain._engine.plain_forms cimport find_letters
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport Letters

from puyochain._names import public


def count_chains(board):
    """Return how many times groups pop on `board`, one step after another.

    Parameters
    ----------
    board
        12 rows of 6 cells, top row first, or 13 with the hidden row: text (str or bytes),
        a sequence of row strings, rows as sequences of letters (.RGBYP#) or of codes
        (0 to 6), a 2-D NumPy array, or a `Board`.

    Raises
    ------
    BoardError
        If the content is wrong. The message names the value and its place.
    TypeError
        If the board, a row or a cell has the wrong type.
    """
    cdef Letters letters
    cdef Packed packed
    cdef int chains
    if find_letters(board, &letters):
        chains = dispatch.active.count_letters(&letters)
        if chains >= 0:
            return chains
    read_any(board, False, &packed)
    return dispatch.active.count(&packed)


public(count_chains)
