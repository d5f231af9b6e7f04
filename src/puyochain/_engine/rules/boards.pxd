# A board as a whole.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp

from puyochain._engine.kernels.layout cimport COLUMNS, PLANES, ROWS, Packed, code_at, is_empty


cdef inline bint is_all_clear(const Packed* final, int chains) noexcept nogil:
    return (chains > 0) & is_empty(final)  # a branch would be mispredicted


cdef inline int cell(const Packed* board, int64_t row, int64_t column) noexcept nogil:
    """A negative index counts from the end. -1 for one that is outside."""
    if not (-ROWS <= row < ROWS and -COLUMNS <= column < COLUMNS):
        return -1
    return code_at(board, row + ROWS * (row < 0), column + COLUMNS * (column < 0))


cdef inline void mirror(const Packed* before, Packed* after) noexcept nogil:
    cdef int plane, column
    for plane in range(PLANES):
        for column in range(COLUMNS):
            after.planes[plane][column] = before.planes[plane][COLUMNS - 1 - column]


cdef inline bint are_equal(const Packed* a, const Packed* b) noexcept nogil:
    return memcmp(a, b, sizeof(Packed)) == 0


cdef inline uint64_t hash_of(const Packed* board) noexcept nogil:
    """Boards that differ in one column never collide, as each round is reversible."""
    cdef uint64_t state = 0x243F6A8885A308D3ULL
    cdef int column
    for column in range(COLUMNS):
        state ^= (
            board.planes[0][column]
            | <uint64_t>board.planes[1][column] << 13
            | <uint64_t>board.planes[2][column] << 26
        )
        state *= 0x9E3779B97F4A7C15ULL
        state ^= state >> 29
    return state


cdef inline int64_t positive_hash_of(const Packed* board) noexcept nogil:
    """For callers to whom -1 is an error."""
    return hash_of(board) >> 1
