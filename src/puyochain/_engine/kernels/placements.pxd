# A placement: up to three puyos piled on one column, and one more on the column to its right.
# Every move and every trigger is one, so an engine needs only this way to add puyos.
#
#     nibble      3         2          1          0
#              column    plane 2    plane 1    plane 0
#
# A plane's nibble has that bit of the codes in four slots. Slots that are not used hold EMPTY.

from libc.stdint cimport uint16_t

from puyochain._engine.kernels.layout cimport COLUMNS, PLANES, ROWS, Packed, occupied

ctypedef uint16_t Placement

cdef enum:
    BESIDE = 0b1000
    PILE = 0b0111
    LOWEST = 0b0100  # of the pile
    SECOND = 0b0010

    # A pair lies upright on one of 6 columns, or flat on one of 5. Moves 0 to 10 are these places
    # with the axis as the lower or left puyo, and moves 11 to 21 have the child there.
    PLACES = 11


cdef inline Placement on_column(int column) noexcept nogil:
    return column << 12


cdef inline Placement in_slots(int slots, int code) noexcept nogil:
    return slots * (code & 1 | (code & 2) << 3 | (code & 4) << 6)


cdef inline Placement pile_of(int column, int code, int puyos) noexcept nogil:
    return on_column(column) | in_slots(PILE << (3 - puyos) & PILE, code)


cdef inline unsigned landing_cell(const Packed* board, int column) noexcept nogil:
    """0 for a full column: a puyo that lands above the hidden row is lost."""
    cdef unsigned puyos = occupied(board, column) | 1 << ROWS
    return (puyos & (0 - puyos)) >> 1


cdef inline void add_placement(
    const Packed* before, Placement placement, Packed* after
) noexcept nogil:
    """Multiplying by the landing cell moves a plane's slots there. What passes the top is lost.

                        floor ... top
        column            1 1 0 0 0
        landing           0 0 1 0 0
        slots                 1 0 1      lowest, second, third
        product >> 2      0 0 1 0 1
    """
    cdef int column = placement >> 12, right = min(column + 1, COLUMNS - 1), plane
    cdef unsigned landing = landing_cell(before, column), beside = landing_cell(before, right)
    after[0] = before[0]
    for plane in range(PLANES):
        after.planes[plane][column] |= landing * (placement >> 4 * plane & PILE) >> 2
        after.planes[plane][right] |= beside * (placement >> 4 * plane & BESIDE) >> 3
