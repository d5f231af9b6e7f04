# Where a pair can go, and putting it there. Except for `is_settled`, boards must be settled.
#
#     move       0..5     6..10    11..16   17..21
#     rotation   0        1        2        3          the child is above, right, below, left
#     column     0..5     0..4     0..5     1..5       of the axis

from libc.stdint cimport int64_t, uint16_t, uint64_t

from puyochain._engine.kernels.placements cimport (
    BESIDE, LOWEST, PLACES, SECOND, Placement, add_placement, in_slots, on_column, pile_of,
)
from puyochain._engine.kernels.layout cimport (
    COLORS, COLUMNS, FIELD, GARBAGE, ROWS, Packed, count_bits, has_any, in_four, occupied,
    occupied_in_four,
)

ctypedef uint16_t Pair  # the axis's color | the child's << 8

cdef enum:
    MOVE_COUNT = 22
    ALL_MOVES = (1 << MOVE_COUNT) - 1  # a set of moves has a bit for each
    START_COLUMN = 2  # where a pair appears


# What is in range

cdef inline bint is_color(int64_t code) noexcept nogil:
    return 1 <= code <= COLORS


cdef inline bint is_puyo(int64_t code) noexcept nogil:
    return 1 <= code <= GARBAGE


cdef inline bint is_column(int64_t column) noexcept nogil:
    return 0 <= column < COLUMNS


cdef inline bint is_move(int64_t move) noexcept nogil:
    return 0 <= move < MOVE_COUNT


cdef inline Pair make_pair(int64_t axis, int64_t child) noexcept nogil:
    """0 if either is no color."""
    return <Pair>(axis | child << 8) if is_color(axis) and is_color(child) else 0


# Reach

cdef inline int rotation_of(int move) noexcept nogil:
    return (move >= 6) + (move >= 11) + (move >= 17)


cdef inline int column_of(int move) noexcept nogil:
    return move - 6 * (move >= 6) - 5 * (move >= 11) - 5 * (move >= 17)


cdef inline bint is_settled(const Packed* board) noexcept nogil:
    """Whether the cell under every puyo is filled, or is the ground."""
    cdef uint64_t left = occupied_in_four(board, 0), right = occupied_in_four(board, 2)
    return (left << 1 & ~left | right << 1 & ~right) & in_four(FIELD) == 0


cdef inline bint is_tall(const Packed* board) noexcept nogil:
    """Whether any column is 12 high. If not, everything is in reach."""
    return has_any(board, 1 << (ROWS - 12))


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


cdef inline unsigned reachable_columns(const Packed* board) noexcept nogil:
    """A bit for each column that a pair can reach."""
    cdef unsigned columns = run_between(columns_reaching(board, 12))
    cdef bint floor_kick = columns & columns_reaching(board, 11) != 0
    cdef bint quick_turn = columns == 1 << START_COLUMN
    return run_between(columns_reaching(board, 13)) if floor_kick or quick_turn else columns


cdef inline unsigned reachable_moves(const Packed* board) noexcept nogil:
    """A bit for each move that a pair can reach."""
    if not is_tall(board):
        return ALL_MOVES
    cdef unsigned columns = reachable_columns(board), sideways = columns & columns >> 1
    # The axis never rests above the hidden row.
    cdef unsigned axis_on_top = columns & ~columns_reaching(board, 12)
    return columns | sideways << 6 | axis_on_top << 11 | sideways << 17


cdef inline unsigned distinct_moves(const Packed* board, Pair pair) noexcept nogil:
    cdef bint one_color = pair & 0xFF == pair >> 8
    return reachable_moves(board) & ((1 << (PLACES if one_color else MOVE_COUNT)) - 1)


cdef inline int count_moves(unsigned moves) noexcept nogil:
    return MOVE_COUNT if moves == ALL_MOVES else count_bits(moves)


cdef inline bint can_play(const Packed* board, int move) noexcept nogil:
    return is_settled(board) and reachable_moves(board) >> move & 1


# Placing

cdef inline Placement placement_of(Pair pair, int move) noexcept nogil:
    cdef int exchanged = move >= PLACES, place = move - PLACES * exchanged, flat = place >= COLUMNS
    cdef int first = pair >> 8 * exchanged & 0xFF, second = pair >> 8 * (1 - exchanged) & 0xFF
    return (
        on_column(place - COLUMNS * flat)
        | in_slots(LOWEST, first)
        | in_slots(SECOND + (BESIDE - SECOND) * flat, second)
    )


cdef inline void place_pair(
    const Packed* before, Pair pair, int move, Packed* after
) noexcept nogil:
    add_placement(before, placement_of(pair, move), after)


cdef inline void drop_puyo(
    const Packed* before, int column, int code, Packed* after
) noexcept nogil:
    add_placement(before, pile_of(column, code, 1), after)
