# Where a pair can go, and putting it there. Except for `is_settled`, boards must be settled.
#
#     move       0..5     6..10    11..16   17..21
#     rotation   0        1        2        3          the child is above, right, below, left
#     column     0..5     0..4     0..5     1..5       of the axis

from puyochain._kernels.layout cimport COLUMNS, FIELD, ROWS, Packed, occupied, put

cdef enum:
    MOVE_COUNT = 22
    ONE_COLOR_MOVES = 11  # the others repeat these when both puyos are alike
    START_COLUMN = 2  # where a pair appears


cdef inline int rotation_of(int move) noexcept nogil:
    return (move >= 6) + (move >= 11) + (move >= 17)


cdef inline int column_of(int move) noexcept nogil:
    return move - 6 * (move >= 6) - 5 * (move >= 11) - 5 * (move >= 17)


cdef inline unsigned floating_cells(const Packed* board, int column) noexcept nogil:
    """Nonzero if there is a gap: adding the top puyo carries through a solid column."""
    cdef unsigned puyos = occupied(board, column)
    return (puyos + (puyos & (0 - puyos))) & FIELD


cdef inline bint is_settled(const Packed* board) noexcept nogil:
    cdef unsigned gaps = 0
    cdef int column
    for column in range(COLUMNS):
        gaps |= floating_cells(board, column)
    return gaps == 0


cdef inline bint is_dead(const Packed* board) noexcept nogil:
    return occupied(board, START_COLUMN) & 3 != 0


cdef inline unsigned columns_reaching(const Packed* board, int height) noexcept nogil:
    cdef unsigned columns = 0
    cdef int column
    for column in range(COLUMNS):
        columns |= (occupied(board, column) >> (ROWS - height) & 1) << column
    return columns


cdef inline unsigned run_between(unsigned walls) noexcept nogil:
    """The unbroken run of columns around the start column that are not `walls`."""
    cdef unsigned beyond = (walls | 1 << COLUMNS) >> START_COLUMN
    cdef unsigned right = ((beyond & (0 - beyond)) - 1) << START_COLUMN
    cdef unsigned left = 0 if walls & 0b110 else 0b011 & ~walls
    return left | right


cdef inline unsigned reachable_moves(const Packed* board) noexcept nogil:
    """A bit for each move that a pair can reach."""
    cdef unsigned high = columns_reaching(board, 12)
    if not high:
        return (1 << MOVE_COUNT) - 1
    cdef unsigned columns = run_between(high)
    cdef bint floor_kick = columns & columns_reaching(board, 11) != 0
    cdef bint quick_turn = columns == 1 << START_COLUMN
    if floor_kick or quick_turn:
        columns = run_between(columns_reaching(board, 13))
    cdef unsigned sideways = columns & columns >> 1
    # The axis never rests above the hidden row.
    return columns | sideways << 6 | (columns & ~high) << 11 | sideways << 17


cdef inline unsigned distinct_moves(const Packed* board, int axis, int child) noexcept nogil:
    return reachable_moves(board) & ((1 << (ONE_COLOR_MOVES if axis == child else MOVE_COUNT)) - 1)


cdef inline unsigned landing_cell(const Packed* board, int column) noexcept nogil:
    """0 for a full column: a puyo that lands above the hidden row is lost."""
    cdef unsigned puyos = occupied(board, column) | 1 << ROWS
    return (puyos & (0 - puyos)) >> 1


cdef inline void place_pair(
    const Packed* before, int axis, int child, int move, Packed* after
) noexcept nogil:
    cdef int rotation = rotation_of(move), column = column_of(move)
    cdef int child_column = column + (rotation == 1) - (rotation == 3)
    cdef unsigned axis_cell = landing_cell(before, column) >> (rotation == 2)
    cdef unsigned child_cell = landing_cell(before, child_column) >> (rotation == 0)
    after[0] = before[0]
    put(after, column, axis_cell, axis)
    put(after, child_column, child_cell, child)
