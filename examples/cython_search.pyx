"""A depth-first search without the GIL. Build it with `cythonize -i cython_search.pyx`."""

from puyochain cimport capi


cdef int search(const capi.board_t* board, const int[:, ::1] pairs, int turn) noexcept nogil:
    cdef capi.board_t children[22]
    cdef int chains[22]
    cdef int count, i, score = 0, best = 0
    if turn == pairs.shape[0]:
        capi.potential(board, 3, &score, NULL, NULL, NULL)
        return score
    count = capi.expand(board, pairs[turn, 0], pairs[turn, 1], children, NULL, chains, NULL)
    for i in range(count):
        if chains[i] == 0:
            best = max(best, search(&children[i], pairs, turn + 1))
    return best


def best_potential(board, const int[:, ::1] pairs):
    """Return the highest potential score that `pairs` can build on a Board, popping nothing."""
    cdef const unsigned char[:, ::1] cells = board.to_array()
    cdef capi.board_t start
    cdef int best
    if cells.shape[1] != 6 or capi.from_cells(&start, &cells[0, 0], cells.shape[0]) < 0:
        raise TypeError("board must be a Board")
    if pairs.shape[1] != 2 or capi.legal_moves(&start, 1, 1) < 0:
        raise ValueError("pairs must have shape (N, 2), and the board must be settled")
    for turn in range(pairs.shape[0]):
        if capi.legal_moves(&start, pairs[turn, 0], pairs[turn, 1]) < 0:
            raise ValueError(f"pair {turn} has a color that is not 1 to 5")
    with nogil:
        best = search(&start, pairs, 0)
    return best
