# Whether a turn meets a goal. docs/puzzles.md defines the kinds.
#
# A goal over all turns gathers a count of puyos, or a bit for each color.

from libc.stdint cimport int32_t, uint32_t

cimport puyochain._engine.kernels.flood as flood
from puyochain._engine.kernels.drops cimport Drop, add_drop
from puyochain._engine.kernels.layout cimport (
    COLUMNS, GARBAGE, MIN_GROUP, Packed, count_bits, height, is_empty,
)
from puyochain._engine.rules.colors cimport CODES, Cells, count_colors, split_by_code
from puyochain._engine.rules.garbage cimport Garbage, drop_garbage

cdef enum Kind:
    CLEAR, COLORS_IN_TOTAL, COUNT_IN_TOTAL, CHAIN, CHAIN_AND_CLEAR
    COLORS_AT_ONCE, COUNT_AT_ONCE, PLACES, CONNECTION

# A `Goal`, in numbers.
cdef struct Condition:
    Kind kind
    int number
    bint at_least
    unsigned codes  # a bit for each code that counts
    int fewest_chains  # of a turn that meets the goal, or gathers something

cdef struct Turn:
    const Packed* before
    const Garbage* garbage  # NULL if the turn is a pair's, and so a `drop`
    Drop drop
    const Packed* after  # its chain
    int chains


cdef inline bint can_be_met_quietly(const Condition* goal, int turns) noexcept:
    """By a last move that fires nothing. A board that was clear before it had ended the line."""
    return turns == 1 if goal.kind == CLEAR else goal.fewest_chains == 0


cdef inline bint reaches(const Condition* goal, int number) noexcept nogil:
    return number == goal.number or goal.at_least and number > goal.number


cdef inline bint counts(const Condition* goal, int code) noexcept nogil:
    return goal.codes >> code & 1


cdef inline bint is_met(const Condition* goal, const Turn* turn, uint32_t* gathered) noexcept nogil:
    """Also brings `gathered` up to date."""
    if goal.kind == CLEAR:
        return is_clear(goal, turn.after)
    if goal.kind == CHAIN:
        return reaches(goal, turn.chains)
    if goal.kind == CHAIN_AND_CLEAR:
        return reaches(goal, turn.chains) and is_clear(goal, turn.after)
    if goal.kind in (COLORS_IN_TOTAL, COUNT_IN_TOTAL):
        if turn.chains:
            gathered[0] = gather(goal, turn, gathered[0])
        return reaches(goal, total_of(goal, gathered[0]))
    return some_step_meets(goal, turn)


cdef inline bint is_clear(const Condition* goal, const Packed* board) noexcept nogil:
    cdef Cells by_code[CODES]
    cdef bint left = False
    cdef int code
    if goal.codes == (1 << CODES) - 2:
        return is_empty(board)
    split_by_code(board, by_code)
    for code in range(1, CODES):
        left |= counts(goal, code) & (by_code[code].halves[0] | by_code[code].halves[1] != 0)
    return not left


cdef inline void before_chain(const Turn* turn, Packed* board) noexcept nogil:
    """Puyos that were lost above the hidden row are not on it, so they never count as popped."""
    if turn.garbage == NULL:
        add_drop(turn.before, turn.drop, board)
    else:
        drop_garbage(turn.before, turn.garbage[0], board)


# Goals over all turns

cdef inline uint32_t gather(
    const Condition* goal, const Turn* turn, uint32_t gathered
) noexcept nogil:
    cdef Packed board
    cdef int32_t before[CODES]
    cdef int32_t after[CODES]
    cdef int code
    before_chain(turn, &board)
    count_colors(&board, before)
    count_colors(turn.after, after)
    for code in range(1, CODES):
        if goal.kind == COUNT_IN_TOTAL:
            gathered += counts(goal, code) * (before[code] - after[code])
        elif code != GARBAGE:
            gathered |= (before[code] > after[code]) << code
    return gathered


cdef inline int total_of(const Condition* goal, uint32_t gathered) noexcept nogil:
    return gathered if goal.kind == COUNT_IN_TOTAL else count_bits(gathered)


# Goals for one step. They need its groups, from the slow flood engine, so a count of what the
# whole chain cleared rules most chains out first.

cdef inline bint some_step_meets(const Condition* goal, const Turn* turn) noexcept nogil:
    cdef Packed board
    cdef flood.Grid grid
    cdef flood.Cleared step
    cdef int cleared = 0, column
    cdef int needed = goal.number * (MIN_GROUP if goal.kind in (COLORS_AT_ONCE, PLACES) else 1)
    before_chain(turn, &board)
    for column in range(COLUMNS):
        cleared += height(&board, column) - height(turn.after, column)
    if cleared - MIN_GROUP * (turn.chains - 1) < needed:  # every other step clears four or more
        return False
    flood.load(&grid, &board)
    while flood.advance(&grid, &step):
        if step_meets(goal, &step):
            return True
    return False


cdef inline bint step_meets(const Condition* goal, const flood.Cleared* step) noexcept nogil:
    cdef int puyos = counts(goal, GARBAGE) * (step.cleared - step.popped)
    cdef int colors = 0, places = 0, group, size
    for group in range(step.groups):
        size = step.group_ends[group] - (step.group_ends[group - 1] if group else 0)
        if counts(goal, step.group_colors[group]):
            if goal.kind == CONNECTION and reaches(goal, size):
                return True
            colors, places, puyos = colors | 1 << step.group_colors[group], places + 1, puyos + size
    if goal.kind == COLORS_AT_ONCE:
        return reaches(goal, count_bits(colors))
    return goal.kind != CONNECTION and reaches(goal, places if goal.kind == PLACES else puyos)
