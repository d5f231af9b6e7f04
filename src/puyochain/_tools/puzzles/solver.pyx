# cython: boundscheck=True
"""Judges a turn by a goal, and searches for a puzzle's solutions."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp, memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
cimport puyochain._engine.kernels.flood as flood
from puyochain._engine.arguments cimport read_bounded, read_pair
from puyochain._engine.board cimport Board
from puyochain._engine.kernels.placements cimport Placement, add_placement
from puyochain._engine.kernels.layout cimport (
    COLORS, COLUMNS, GARBAGE, MIN_GROUP, ROWS, Packed, code_of_letter, count_bits, height, is_empty,
)
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._engine.rules.colors cimport CODES, Cells, count_colors, split_by_code
from puyochain._engine.rules.garbage cimport Garbage, drop_garbage, share_garbage
from puyochain._engine.rules.moves cimport Pair, is_dead
from puyochain._engine.search.tree cimport MAX_TURNS, NO_MOVE, Level, Tree, Walk, mark_find, path_to

from puyochain._tools.puzzles.goal import KINDS

cdef enum:
    TRIALS_PER_SOLUTION = 64  # keeping a solution takes about as long as trying so many moves

cdef enum Kind:  # in the order of KINDS
    CLEAR, COLORS_IN_TOTAL, COUNT_IN_TOTAL, CHAIN, CHAIN_AND_CLEAR
    COLORS_AT_ONCE, COUNT_AT_ONCE, PLACES, CONNECTION

# A `Goal`, in numbers.
cdef struct Condition:
    Kind kind
    int number
    bint at_least
    unsigned codes  # a bit for each code that counts
    int fewest_chains  # a shorter chain can neither meet the goal nor change the tally

cdef struct Turn:
    const Packed* before
    const Garbage* garbage  # NULL if the turn places a pair, as `drop` says
    Placement placement
    const Packed* after  # when its chain has ended
    int chains


cdef Condition read_goal(object given) except *:
    cdef Condition goal
    goal.kind = <Kind><int>list(KINDS).index(given.kind)
    goal.number, goal.at_least = given.number, given.at_least
    goal.codes = sum([1 << code_of_letter(letter) for letter in given.puyos])
    if goal.kind in (CHAIN, CHAIN_AND_CLEAR):
        goal.fewest_chains = goal.number
    elif goal.kind in (CLEAR, COLORS_IN_TOTAL, COUNT_IN_TOTAL):
        goal.fewest_chains = goal.number > 0
    else:
        goal.fewest_chains = 1
    return goal


# Whether a turn meets a goal. docs/puzzles.md defines the kinds.

cdef inline bint reaches(const Condition* goal, int number) noexcept nogil:
    return number == goal.number or goal.at_least and number > goal.number


cdef inline bint is_counted(const Condition* goal, int code) noexcept nogil:
    return goal.codes >> code & 1


cdef inline bint is_met(const Condition* goal, const Turn* turn, uint32_t* tally) noexcept nogil:
    """Also updates `tally`."""
    if goal.kind == CLEAR:
        return is_clear(goal, turn.after)
    if goal.kind == CHAIN:
        return reaches(goal, turn.chains)
    if goal.kind == CHAIN_AND_CLEAR:
        return reaches(goal, turn.chains) and is_clear(goal, turn.after)
    if goal.kind in (COLORS_IN_TOTAL, COUNT_IN_TOTAL):
        if turn.chains:
            tally[0] = new_tally(goal, turn, tally[0])
        return reaches(goal, tally[0] if goal.kind == COUNT_IN_TOTAL else count_bits(tally[0]))
    return some_step_meets(goal, turn)


cdef inline bint is_clear(const Condition* goal, const Packed* board) noexcept nogil:
    cdef Cells by_code[CODES]
    cdef bint left = False
    cdef int code
    if goal.codes == (1 << CODES) - 2:
        return is_empty(board)
    split_by_code(board, by_code)
    for code in range(1, CODES):
        left |= is_counted(goal, code) & (by_code[code].halves[0] | by_code[code].halves[1] != 0)
    return not left


cdef inline void before_chain(const Turn* turn, Packed* board) noexcept nogil:
    """Puyos that were lost above the hidden row are not on it, so they never count as popped."""
    if turn.garbage == NULL:
        add_placement(turn.before, turn.placement, board)
    else:
        drop_garbage(turn.before, turn.garbage[0], board)


# Goals over all turns. Their tally is a count of the puyos cleared, or a bit for each color popped.

cdef inline uint32_t new_tally(
    const Condition* goal, const Turn* turn, uint32_t tally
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
            tally += is_counted(goal, code) * (before[code] - after[code])
        elif code != GARBAGE:
            tally |= (before[code] > after[code]) << code
    return tally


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
    cdef int puyos = is_counted(goal, GARBAGE) * (step.cleared - step.popped)
    cdef int colors = 0, places = 0, group, size
    for group in range(step.groups):
        size = step.group_ends[group] - (step.group_ends[group - 1] if group else 0)
        if is_counted(goal, step.group_colors[group]):
            if goal.kind == CONNECTION and reaches(goal, size):
                return True
            colors, places, puyos = colors | 1 << step.group_colors[group], places + 1, puyos + size
    if goal.kind == COLORS_AT_ONCE:
        return reaches(goal, count_bits(colors))
    return goal.kind != CONNECTION and reaches(goal, places if goal.kind == PLACES else puyos)


def judge_turn(goal, Board placed not None, Board after not None, int chains, uint32_t tally):
    """Return whether a chain from `placed` to `after` meets a `Goal`, and the new tally."""
    cdef Condition condition = read_goal(goal)
    cdef Garbage nothing = share_garbage(0, 0)  # as the turn's puyos are in place already
    cdef Turn turn = Turn(&placed.packed, &nothing, 0, &after.packed, chains)
    met = chains >= condition.fewest_chains and is_met(&condition, &turn, &tally)
    return met, tally


# Pruning by counting colors. A color's supply is its puyos on the board and in the turns to come.
# That is only an upper bound: a puyo to come may be lost above the hidden row, so a clear does not
# need it to pop.

cdef inline bint is_possible(
    const Condition* goal, const Packed* board, const int32_t* to_come, uint32_t tally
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
            stranded |= is_counted(goal, color) and on_board[color] > 0
            continue
        poppable, groups = poppable | 1 << color, groups + supply // MIN_GROUP
        supply *= is_counted(goal, color)
        counted, largest = counted + supply, max(largest, supply)
        counted_groups += supply // MIN_GROUP
    if is_counted(goal, GARBAGE) and poppable:
        counted += on_board[GARBAGE] + to_come[GARBAGE]
    elif is_counted(goal, GARBAGE):
        stranded |= on_board[GARBAGE] > 0

    if goal.kind == CLEAR:
        return not stranded
    if goal.kind in (CHAIN, CHAIN_AND_CLEAR):
        return groups >= goal.number and not (goal.kind == CHAIN_AND_CLEAR and stranded)
    if goal.kind == COLORS_IN_TOTAL:  # a color that has popped counts, however few are left
        return count_bits(tally) < goal.number <= count_bits(tally | poppable)
    if goal.kind == COUNT_IN_TOTAL:
        return <int>tally < goal.number <= <int>tally + counted
    if goal.kind == COLORS_AT_ONCE:
        return count_bits(poppable) >= goal.number
    if goal.kind == COUNT_AT_ONCE:
        return counted >= goal.number
    return (counted_groups if goal.kind == PLACES else largest) >= goal.number


@cython.final
cdef class Solver(Tree):
    """It keeps each solution as a line: bytes with a move, or NO_MOVE, for each turn."""

    cdef Condition goal
    cdef Packed board
    cdef Pair turn_pairs[MAX_TURNS]
    cdef Garbage turn_garbage[MAX_TURNS]
    cdef int32_t to_come[MAX_TURNS + 1][CODES]  # the puyos of the turns from each depth on
    # Used as a set, as a short line is found by several threads. A dict stays nearly sorted.
    cdef dict lines
    cdef Py_ssize_t limit, most
    cdef uint8_t last_wanted[MAX_TURNS]  # no later line can be among the first `limit`
    cdef int last_wanted_length

    def __cinit__(self, puzzle, limit, most):
        """Keep the first `limit` solutions, and refuse to keep more than `most`."""
        cdef Board board = Board(puzzle.board)
        dispatch.active.settle(&board.packed, &self.board)
        self.roots, self.root_count, self.garbage = &self.board, 1, self.turn_garbage
        self.read_turns(tuple(puzzle.turns))

        self.goal = read_goal(puzzle.goal)
        self.needs_finals = self.goal.kind != CHAIN
        # A move that fires nothing leaves a board clear only if it was so before. That would have
        # ended the line a turn earlier, unless this is the only turn.
        is_clear_goal = self.goal.kind == CLEAR
        self.may_end_quietly = self.turns == 1 if is_clear_goal else self.goal.fewest_chains == 0
        self.may_end_early = limit is not None and limit <= most
        self.lines, self.limit, self.most = {}, limit if self.may_end_early else 0, most

    cdef int read_turns(self, tuple turns) except -1:
        cdef int depth, column
        if len(turns) > MAX_TURNS:
            cause = f"solve takes at most {MAX_TURNS} turns, not {len(turns)}"
            raise ValueError(f"{cause}; leave out the later ones")
        for depth in reversed(range(len(turns))):
            memcpy(self.to_come[depth], self.to_come[depth + 1], sizeof(self.to_come[0]))
            if isinstance(turns[depth], str):
                self.turn_pairs[depth] = read_pair(turns[depth])
                self.to_come[depth][self.turn_pairs[depth] & 0xFF] += 1
                self.to_come[depth][self.turn_pairs[depth] >> 8] += 1
                continue
            for column in range(COLUMNS):
                count = read_bounded(turns[depth].counts[column], "a garbage count", 0, ROWS)
                self.turn_garbage[depth].counts[column] = count
                self.to_come[depth][GARBAGE] += count
        self.set_turns(self.turn_pairs, len(turns))
        if not self.pair_count:
            raise ValueError("this puzzle has no pairs, so there is nothing to solve")
        return 0

    def take_solutions(self):
        cdef list lines = sorted(self.lines, reverse=True), solutions = []
        self.lines = {}
        while lines and (len(solutions) < self.limit or not self.limit):
            solutions.append(tuple(lines.pop().replace(bytes([NO_MOVE]), b"")))
        return solutions

    cdef int judge(self, Walk* walk, int depth) except -1 nogil:
        cdef Level* level = walk.levels + depth
        cdef const Level* above = level - 1
        cdef Condition goal = self.goal
        cdef uint16_t solved[BLOCK]
        cdef Turn turn
        cdef uint32_t* tally
        cdef int turns_left = self.turns - depth, found = 0, kept = 0, node
        turn.garbage = self.garbage + depth - 1 if self.pairs[depth - 1] == 0 else NULL
        for node in range(level.trials.count):
            if not turns_left and level.chains[node] < goal.fewest_chains:
                continue
            turn.before = above.boards + level.trials.parents[node]
            turn.placement = level.trials.placements[node]
            turn.after, turn.chains = level.boards + node, level.chains[node]
            level.pasts[node] = above.pasts[level.trials.parents[node]]
            tally = &level.pasts[node].gathered
            if turn.chains >= goal.fewest_chains and is_met(&goal, &turn, tally):
                mark_find(walk, depth, node)
                solved[found] = node
                found += 1
            elif turns_left and not is_dead(turn.after):
                level.open.indexes[kept] = node
                # Just before the last turn, pruning saves time only where puyos have popped.
                kept += (turns_left == 1 and not turn.chains) or is_possible(
                    &goal, turn.after, self.to_come[depth], tally[0]
                )
        level.open.count = kept
        walk.unchecked += found * TRIALS_PER_SOLUTION
        return self.collect(walk, depth, solved, found) if found else 0

    cdef int collect(
        self, const Walk* walk, int depth, const uint16_t* nodes, int count
    ) except -1 with gil:
        cdef uint8_t labels[MAX_TURNS]
        cdef int i
        with self.lock:
            for i in range(count):
                path_to(walk, depth, nodes[i], labels)
                self.lines[labels[:depth]] = None
            if not self.limit and len(self.lines) > self.most:
                cause = f"this puzzle has over {self.most:,} solutions"
                raise ValueError(f"{cause}; give a limit of at most that many")
            # Sorting after every solution would take time quadratic in the limit.
            slack = self.limit // 8 if self.last_wanted_length else 0
            if self.limit and len(self.lines) >= self.limit + slack:
                self.drop_later_lines()
        return 0

    cdef int drop_later_lines(self) except -1:
        cdef list first = sorted(self.lines)
        for line in first[self.limit:]:
            del self.lines[line]
        cdef bytes last = first[self.limit - 1]
        memcpy(self.last_wanted, <char*>last, len(last))
        self.last_wanted_length = len(last)
        return 0

    cdef bint is_past_end(self, const Walk* walk, int depth, int node) noexcept nogil:
        cdef uint8_t labels[MAX_TURNS]
        path_to(walk, depth, node, labels)
        with self.lock:
            return memcmp(labels, self.last_wanted, min(depth, self.last_wanted_length)) > 0
