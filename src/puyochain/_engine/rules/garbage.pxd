# Garbage falling on a settled board.

from libc.stdint cimport uint64_t

from puyochain._engine.kernels.layout cimport (
    COLUMNS, GARBAGE, ROWS, Packed, count_bits, occupied, put,
)

cdef struct Garbage:
    unsigned char counts[COLUMNS]  # each at most ROWS + 1


cdef inline int limit_garbage(uint64_t count) noexcept nogil:
    """Take off the whole rows beyond a full board, which make no difference."""
    return min(count // COLUMNS, <uint64_t>ROWS) * COLUMNS + count % COLUMNS


cdef inline bint can_share(uint64_t count, unsigned columns) noexcept nogil:
    """Whether `columns` has a bit for each of the count % 6 that get one more."""
    return columns >> COLUMNS == 0 and count_bits(columns) == <int>(count % COLUMNS)


cdef inline Garbage share_garbage(int count, unsigned columns) noexcept nogil:
    cdef Garbage garbage
    cdef int column
    for column in range(COLUMNS):
        garbage.counts[column] = count // COLUMNS + (columns >> column & 1)
    return garbage


cdef inline void drop_garbage(const Packed* before, Garbage garbage, Packed* after) noexcept nogil:
    """What would rest above the hidden row is lost.

                         floor ... top
        surface            0 1 0 0 0 0      the topmost puyo, or the ground
        surface >> 3       0 0 0 0 1 0
        difference         0 0 1 1 1 0      three cells
    """
    cdef unsigned surface
    cdef int column
    after[0] = before[0]
    for column in range(COLUMNS):
        surface = occupied(after, column) | 1 << ROWS
        surface &= 0 - surface
        put(after, column, surface - max(surface >> garbage.counts[column], 1U), GARBAGE)
