# cython: language_level=3
"""The search of native.py, by `capi.expand`."""

from puyochain cimport capi


cdef int search(const capi.board_t* board, const int* pairs, int depth) noexcept nogil:
    cdef capi.board_t children[22]
    cdef int scores[22]
    cdef int i, best = 0
    for i in range(capi.expand(board, pairs[0], pairs[1], children, NULL, NULL, scores)):
        # A dead board has no children, so only a score that would count needs the question.
        if scores[i] > best and not capi.is_dead(&children[i]):
            best = scores[i]
        if depth > 1:
            best = max(best, search(&children[i], pairs + 2, depth - 1))
    return best


def best_score(board, pairs):
    """Bytes, as memoryviews would make this take several times as long to build."""
    cdef bytes cells = board.to_array().tobytes(), colors = pairs.astype("intc").tobytes()
    cdef capi.board_t start
    capi.from_cells(&start, cells, 13)
    return search(&start, <const int*><const char*>colors, len(pairs))
