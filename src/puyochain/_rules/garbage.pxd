# Garbage falling on a settled board.

from libc.stdint cimport uint64_t

from puyochain._kernels.layout cimport COLUMNS, GARBAGE, ROWS, Packed, occupied, put

# As much garbage as makes any difference.
cdef struct Garbage:
    unsigned char rows  # in every column
    unsigned char columns  # a bit for each column that gets one more


cdef inline int garbage_rows(uint64_t count) noexcept nogil:
    return min(count // COLUMNS, <uint64_t>ROWS)


cdef inline void drop_garbage(const Packed* before, Garbage garbage, Packed* after) noexcept nogil:
    """What would rest above the hidden row is lost.

                         floor ... top
        surface            0 1 0 0 0 0      the topmost puyo, or the ground
        surface >> 3       0 0 0 0 1 0
        difference         0 0 1 1 1 0      three cells
    """
    cdef unsigned surface
    cdef int column, count
    after[0] = before[0]
    for column in range(COLUMNS):
        count = garbage.rows + (garbage.columns >> column & 1)
        surface = occupied(after, column) | 1 << ROWS
        surface &= 0 - surface
        put(after, column, surface - max(surface >> count, 1U), GARBAGE)
