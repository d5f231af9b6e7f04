# cython: boundscheck=True
"""The search for a puzzle's solutions. A line is bytes: a label for each of its turns."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp, memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.board cimport Board
from puyochain._engine.arguments cimport read_bounded
from puyochain._engine.arguments cimport read_pair
from puyochain._engine.kernels.layout cimport COLUMNS, GARBAGE, ROWS, Packed, code_of_letter
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._tools.puzzles.bounds cimport is_in_reach
from puyochain._tools.puzzles.judge cimport (
    CHAIN, CHAIN_AND_CLEAR, CLEAR, COLORS_AT_ONCE, COLORS_IN_TOTAL, CONNECTION, COUNT_AT_ONCE,
    COUNT_IN_TOTAL, PLACES, Condition, Turn, can_be_met_quietly, is_met,
)
from puyochain._engine.rules.colors cimport CODES
from puyochain._engine.rules.garbage cimport Garbage
from puyochain._engine.rules.moves cimport Pair, is_dead
from puyochain._engine.search.tree cimport MAX_TURNS, NO_MOVE, Level, Tree, Walk, mark_fruitful, path_to

cdef enum:
    TRIALS_A_FIND = 64  # about what keeping a line costs

cdef dict KINDS = {
    "clear": CLEAR,
    "colors": COLORS_IN_TOTAL,
    "count": COUNT_IN_TOTAL,
    "chain": CHAIN,
    "chain_and_clear": CHAIN_AND_CLEAR,
    "colors_at_once": COLORS_AT_ONCE,
    "count_at_once": COUNT_AT_ONCE,
    "places": PLACES,
    "connection": CONNECTION,
}


cdef Condition read_goal(object given) except *:
    cdef Condition goal
    goal.kind, goal.number = KINDS[given.kind], given.number
    goal.at_least = given.at_least
    goal.codes = sum([1 << code_of_letter(letter) for letter in given.puyos])
    if goal.kind in (CHAIN, CHAIN_AND_CLEAR):
        goal.fewest_chains = goal.number
    elif goal.kind in (CLEAR, COLORS_IN_TOTAL, COUNT_IN_TOTAL):
        goal.fewest_chains = goal.number > 0
    else:
        goal.fewest_chains = 1
    return goal


@cython.final
cdef class Solver(Tree):
    cdef Condition goal
    cdef Packed board
    cdef Pair turn_pairs[MAX_TURNS]
    cdef Garbage turn_garbage[MAX_TURNS]
    cdef int32_t to_come[MAX_TURNS + 1][CODES]  # the puyos of the turns from each depth on
    # A short line is found again under each longer prefix. Unlike a set, this stays nearly sorted.
    cdef dict lines
    cdef Py_ssize_t limit, most
    cdef uint8_t last_wanted[MAX_TURNS]  # no later line can be among the first `limit`
    cdef int last_wanted_length

    def __cinit__(self, puzzle, limit, most):
        """Keep the first `limit` solutions, and refuse to keep more than `most`."""
        board = puzzle.board
        if not isinstance(board, Board):
            raise TypeError(f"a puzzle's board must be a Board, not {type(board).__name__}")
        dispatch.active.settle(&(<Board>board).packed, &self.board)
        self.roots, self.root_count, self.garbage = &self.board, 1, self.turn_garbage
        self.read_turns(tuple(puzzle.turns))

        self.goal = read_goal(puzzle.goal)
        self.needs_finals = self.goal.kind != CHAIN
        self.may_end_quietly = can_be_met_quietly(&self.goal, self.turns)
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
                self.to_come[depth][GARBAGE] += self.turn_garbage[depth].counts[column]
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
        cdef uint32_t* gathered
        cdef int turns_left = self.turns - depth, found = 0, kept = 0, node
        turn.garbage = self.garbage + depth - 1 if self.pairs[depth - 1] == 0 else NULL
        for node in range(level.trials.count):
            if not turns_left and level.chains[node] < goal.fewest_chains:
                continue
            turn.before = above.boards + level.trials.parents[node]
            turn.drop = level.trials.drops[node]
            turn.after, turn.chains = level.boards + node, level.chains[node]
            level.pasts[node] = above.pasts[level.trials.parents[node]]
            gathered = &level.pasts[node].gathered
            if turn.chains >= goal.fewest_chains and is_met(&goal, &turn, gathered):
                mark_fruitful(walk, depth, node)
                solved[found] = node
                found += 1
            elif turns_left and not is_dead(turn.after):
                level.open.indexes[kept] = node
                # Just before the last turn, counting is only worth it where puyos have popped.
                kept += (turns_left == 1 and not turn.chains) or is_in_reach(
                    &goal, turn.after, self.to_come[depth], gathered[0]
                )
        level.open.count = kept
        walk.unheard += found * TRIALS_A_FIND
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
            # Sorting after every find would take a time that grows with the square of the limit.
            if self.limit and len(self.lines) >= self.limit + self.limit // 8 * self.is_full():
                self.drop_later_lines()
        return 0

    cdef inline bint is_full(self) noexcept nogil:
        return self.last_wanted_length > 0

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
