# Pruning by counting colors. A color's supply is its puyos on the board and in the turns to come.
#
# The board is counted afresh, and supply is only ever an upper bound: a puyo to come may be lost
# above the hidden row, so a clear does not need it to pop.

from libc.stdint cimport int32_t, uint32_t

from puyochain._engine.kernels.layout cimport COLORS, GARBAGE, MIN_GROUP, Packed, count_bits
from puyochain._tools.puzzles.judge cimport (
    CHAIN, CHAIN_AND_CLEAR, CLEAR, COLORS_AT_ONCE, COLORS_IN_TOTAL, COUNT_AT_ONCE, COUNT_IN_TOTAL,
    PLACES, Condition, counts,
)
from puyochain._engine.rules.colors cimport CODES, count_colors


cdef inline bint is_in_reach(
    const Condition* goal, const Packed* board, const int32_t* to_come, uint32_t gathered
) noexcept nogil:
    """False only if no line from here can meet the goal."""
    cdef int32_t on_board[CODES]
    cdef unsigned poppable = 0  # a bit for each color with enough for a group
    cdef bint stranded = False  # whether a puyo that counts can never leave the board
    cdef int groups = 0, counted_groups = 0, counted = 0, largest = 0, color, supply
    count_colors(board, on_board)
    for color in range(1, COLORS + 1):
        supply = on_board[color] + to_come[color]
        if supply < MIN_GROUP:
            stranded |= counts(goal, color) and on_board[color] > 0
            continue
        poppable, groups = poppable | 1 << color, groups + supply // MIN_GROUP
        supply *= counts(goal, color)
        counted, largest = counted + supply, max(largest, supply)
        counted_groups += supply // MIN_GROUP
    if counts(goal, GARBAGE) and poppable:
        counted += on_board[GARBAGE] + to_come[GARBAGE]
    elif counts(goal, GARBAGE):
        stranded |= on_board[GARBAGE] > 0

    if goal.kind == CLEAR:
        return not stranded
    if goal.kind in (CHAIN, CHAIN_AND_CLEAR):
        return groups >= goal.number and not (goal.kind == CHAIN_AND_CLEAR and stranded)
    if goal.kind == COLORS_IN_TOTAL:  # a color that has popped counts, however few are left
        return count_bits(gathered) < goal.number <= count_bits(gathered | poppable)
    if goal.kind == COUNT_IN_TOTAL:
        return <int>gathered < goal.number <= <int>gathered + counted
    if goal.kind == COLORS_AT_ONCE:
        return count_bits(poppable) >= goal.number
    if goal.kind == COUNT_AT_ONCE:
        return counted >= goal.number
    return (counted_groups if goal.kind == PLACES else largest) >= goal.number
