"""Runs beams for `beam_search` and `suggest`. Its callers have checked every argument."""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from puyochain._engine.batch.job cimport (
    HEAVY, INT32, Block, Job, PackedBoards, data_of, job_on, new_words, require_settled,
)
from puyochain._engine.board cimport floating_error
from puyochain._engine.kernels.layout cimport COLUMNS, ROWS, VISIBLE_ROWS, Packed, height
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._engine.rules.colors cimport count_garbage
from puyochain._engine.rules.garbage cimport drop_garbage, share_garbage
from puyochain._engine.rules.moves cimport MOVE_COUNT, START_COLUMN, Pair, is_settled
from puyochain._engine.search.beam cimport (
    Beam, BeamLimits, Chain, Expanding, PlanArrays, Route, count_work, first_move_of, last_move_of,
    parent_of, routes_kept,
)
from puyochain._tools.player.terms cimport (
    TermWeights, Workspace, evaluate, measure_heights, value_shapes, value_triggers,
)

from puyochain._engine.batch.boards import boards_of_words

cdef enum:
    VISIBLE_CELLS = COLUMNS * VISIBLE_ROWS
    SURE = 1 << 16  # a chance of 1
    HOPELESS = SURE // 16
    NARROWEST_TURN = 16  # by here `suggest`'s beam has half its width, as later turns decide less
    SHORTLISTED = 8  # children for each place in the beam

# What `suggest` stands to gain and to lose. outlook.py explains these and sets them.
cdef struct Risks:
    int32_t by_free_cells[VISIBLE_CELLS + 1]  # the chance that a plan survives a board
    int32_t by_start_height[ROWS + 1]  # the same, by the height of the start column
    int32_t by_move  # the same for any move, whatever the board
    int safe_turns  # the first turns, whose boards run no risk
    int64_t goal_gain  # for a chain that reaches the goal. A lesser one gains its score


def weigh(dict terms, PackedBoards boards not None):
    cdef TermWeights weights = terms
    cdef Job job = job_on(boards)
    job.context, job.needs_scratch, job.extra_bytes = &weights, True, sizeof(Workspace)
    job.output(INT32)
    return job.run(weigh_block, HEAVY)


cdef int weigh_block(Job job, Block block) except -1 nogil:
    require_settled(block.boards, block.n, block.start)
    evaluate(
        <TermWeights*>job.context, block.boards, block.n, <int32_t*>block.out,
        <Workspace*>block.extra, block.scratch,
    )


@cython.final
cdef class BeamSearch:
    """Queues, their roots, and the arrays that receive their plans."""

    cdef PackedBoards roots  # one for each queue, or one for all
    cdef BeamLimits limits
    cdef readonly tuple results  # the fields of `Plans`
    cdef list owners
    cdef const Pair* queues
    cdef PlanArrays plans
    cdef Risks risks  # these three are for `suggest`
    cdef const uint8_t* falls
    cdef int64_t* expected_scores
    cdef list beams  # that go a layer at a time
    cdef Py_ssize_t child_count  # of them all

    def __cinit__(self, PackedBoards roots not None, queues, int width, int stop_at, int prune_at):
        if roots.n == 1 and not is_settled(roots.boards):
            raise floating_error(roots.boards, "")
        require_settled(roots.boards, roots.n, 0)
        count, depth = queues.shape
        self.roots, self.limits = roots, BeamLimits(width, depth, stop_at, prune_at)
        self.owners, self.queues = [queues], <const Pair*>data_of(queues)
        chains, scores, moves, values = self.results = (
            np.zeros((count, MOVE_COUNT), np.int32),
            np.zeros((count, MOVE_COUNT), np.int32),
            np.full((count, MOVE_COUNT, depth), -1, np.int32),
            np.full((count, MOVE_COUNT), -np.inf),
        )
        self.plans.chains, self.plans.scores = <int32_t*>data_of(chains), <int32_t*>data_of(scores)
        self.plans.moves, self.plans.values = <int32_t*>data_of(moves), <double*>data_of(values)

    def weigh_risks(self, dict risks, falls):
        """Search as `suggest` does. Return the array that receives each plan's expected score."""
        expected_scores = np.zeros((len(falls), MOVE_COUNT), np.int64)
        self.risks, self.owners = risks, [*self.owners, falls, expected_scores]
        self.falls = <const uint8_t*>data_of(falls)
        self.expected_scores = <int64_t*>data_of(expected_scores)
        return expected_scores

    cdef Beam new_beam(self, Py_ssize_t queue, bint rewarded):
        cdef Py_ssize_t first_move = queue * MOVE_COUNT, first_turn = queue * self.limits.depth
        cdef PlanArrays plans = self.plans
        cdef RiskyBeam risky
        cdef Beam beam
        if self.expected_scores == NULL:
            beam = Beam.__new__(Beam)
        else:
            beam = risky = RiskyBeam.__new__(RiskyBeam)
            risky.risks, risky.falls = &self.risks, self.falls + first_turn
            risky.expected_scores = self.expected_scores + first_move
        plans.chains += first_move
        plans.scores += first_move
        plans.values += first_move
        plans.moves += first_move * self.limits.depth
        beam.allocate(self.limits, rewarded)
        cdef const Packed* root = self.roots.boards + (queue if self.roots.n > 1 else 0)
        beam.start(root, self.queues + first_turn, plans)
        return beam

    # With `Weights`: a queue at a time, from start to end

    def run(self, dict terms, Py_ssize_t queue):
        cdef TermWeights weights = terms
        cdef Beam beam = self.new_beam(queue, False)
        if not count_garbage(beam.boards):  # then no board has any, so none is counted
            weights.garbage = 0
        cdef Scratch scratch = borrow(max(sizeof(Expanding), sizeof(Workspace)))
        cdef bint shortlists = self.expected_scores != NULL
        memory = np.empty((2 if shortlists else 1, MOVE_COUNT, self.limits.width))
        cdef double* values = <double*>data_of(memory)
        with nogil:
            while beam.expand(scratch):
                if shortlists:
                    keep_shortlisted(beam, &weights, values, scratch)
                else:
                    keep_best(beam, &weights, values, scratch)
        give_back(scratch)

    # With any other evaluation, or a reward: a layer of all queues at a time

    def start_beams(self, Py_ssize_t count, bint rewarded):
        self.beams = [self.new_beam(queue, rewarded) for queue in range(count)]

    def expand(self, Py_ssize_t index):
        cdef Beam beam = self.beams[index]
        cdef Scratch scratch = borrow(sizeof(Expanding))
        with nogil:
            beam.expand(scratch)
        give_back(scratch)

    def drop_finished(self):
        """Return how many beams go on."""
        cdef Beam beam
        self.beams = [beam for beam in self.beams if beam.child_count]
        self.child_count = sum([beam.child_count for beam in self.beams])
        return len(self.beams)

    def children(self):
        cdef Beam beam
        words = new_words(self.child_count)
        cdef Packed* at = <Packed*>data_of(words)
        for beam in self.beams:
            memcpy(at, beam.children, beam.child_count * sizeof(Packed))
            at += beam.child_count
        return boards_of_words(words)

    def queue_of_children(self):
        cdef Beam beam
        queues = [(beam.queue - self.queues) // self.limits.depth for beam in self.beams]
        return np.repeat(np.array(queues, np.int32), [beam.child_count for beam in self.beams])

    def moves(self):
        """Return the four arguments of a reward, and the rewards on the way to each parent."""
        cdef Py_ssize_t n = self.child_count, at = 0, child
        arrays = new_words(n), *[np.empty(n, np.int32) for _ in range(3)], np.empty(n)
        cdef Packed* parents = <Packed*>data_of(arrays[0])
        cdef int32_t* moves = <int32_t*>data_of(arrays[1])
        cdef int32_t* chains = <int32_t*>data_of(arrays[2])
        cdef int32_t* scores = <int32_t*>data_of(arrays[3])
        cdef double* rewards = <double*>data_of(arrays[4])
        cdef Beam beam
        cdef int parent
        for beam in self.beams:
            for child in range(beam.child_count):
                parent, moves[at] = parent_of(beam.routes[child]), last_move_of(beam.routes[child])
                parents[at], rewards[at] = beam.boards[parent], beam.rewards[parent]
                chains[at], scores[at] = beam.fired[child].chains, beam.fired[child].score
                at += 1
        return (boards_of_words(arrays[0]), *arrays[1:4]), arrays[4]

    def keep(self, values, rewards):
        """Both are contiguous arrays of a double for each child. `rewards` may be None."""
        cdef double* all_values = <double*>data_of(values)
        cdef double* all_rewards = NULL if rewards is None else <double*>data_of(rewards)
        cdef Py_ssize_t at = 0
        cdef Beam beam
        for beam in self.beams:
            with nogil:
                beam.keep(all_values + at, NULL if all_rewards == NULL else all_rewards + at)
            at += beam.child_count


cdef int keep_best(
    Beam beam, const TermWeights* weights, double* values, Scratch scratch
) except -1 nogil:
    cdef int32_t numbers[BLOCK]
    cdef Py_ssize_t at = 0
    cdef int size, i
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        evaluate(
            weights, beam.children + at, size, numbers, <Workspace*>scratch.extra, scratch.kernel
        )
        for i in range(size):
            values[at + i] = numbers[i]
        count_work(beam, size)
        at += size
    return beam.keep(values, NULL)


# The beam of one of `suggest`'s guesses

@cython.final
cdef class RiskyBeam(Beam):
    """A move's plan is the chain of the highest expected score: its gain times its chance."""

    cdef const Risks* risks
    cdef const uint8_t* falls  # for each turn, a bit for each column on which garbage falls
    cdef int64_t* expected_scores  # of the plans
    cdef int32_t* chances  # of getting to each board
    cdef int32_t* next_chances
    cdef object memory

    cdef int allocate(self, BeamLimits limits, bint rewarded) except -1:
        self.memory = np.full(2 * limits.width, SURE, np.int32)
        self.chances = <int32_t*>data_of(self.memory)
        self.next_chances = self.chances + limits.width
        return Beam.allocate(self, limits, rewarded)

    cdef Py_ssize_t expand(self, Scratch scratch) except -1 nogil:
        Beam.expand(self, scratch)
        if self.turn + 1 == self.limits.depth:  # no plan comes of the last boards
            self.child_count = 0
        return self.child_count

    cdef void note_chain(self, Route route, Chain chain) noexcept nogil:
        cdef bint is_goal = chain.score >= self.limits.stop_at
        cdef int64_t gain = self.risks.goal_gain if is_goal else chain.score
        cdef int64_t expected = gain * self.chances[parent_of(route)]
        if expected > self.expected_scores[first_move_of(route)]:
            self.expected_scores[first_move_of(route)] = expected
            self.note_plan(route, chain)

    cdef int keep(self, const double* values, const double* rewards) except -1 nogil:
        cdef int turn = self.turn, best = 0, rank
        cdef const Route* routes = routes_kept(self, turn)
        cdef int64_t chance
        Beam.keep(self, values, rewards)
        for rank in range(self.size):
            chance = <int64_t>self.chances[parent_of(routes[rank])] * self.risks.by_move // SURE
            if turn >= self.risks.safe_turns:
                chance = chance * chance_on(self.boards + rank, self.risks) // SURE
            self.next_chances[rank], best = chance, max(best, chance)
            if self.falls[turn]:
                drop_garbage(
                    self.boards + rank, share_garbage(0, self.falls[turn]), self.boards + rank
                )
        self.chances, self.next_chances = self.next_chances, self.chances
        if best < HOPELESS:
            self.size = 0
        turn = min(self.turn, NARROWEST_TURN)
        self.width = self.limits.width - self.limits.width * turn // (2 * NARROWEST_TURN)
        return 0


cdef inline int64_t chance_on(const Packed* board, const Risks* risks) noexcept nogil:
    cdef int free_cells = 0, column
    for column in range(COLUMNS):
        free_cells += max(VISIBLE_ROWS - height(board, column), 0)
    cdef int64_t chance = risks.by_start_height[height(board, START_COLUMN)]
    return chance * risks.by_free_cells[free_cells] // SURE


# With `Weights`, triggers are most of the work. So `suggest` finds them only for a shortlist: the
# children that would be best if each had its parent's trigger.

cdef int keep_shortlisted(
    Beam beam, const TermWeights* weights, double* values, Scratch scratch
) except -1 nogil:
    """`values` has room for twice the children. `beam.rewards` holds the values of the triggers."""
    cdef double* of_triggers = values + beam.child_count
    cdef Workspace* work = <Workspace*>scratch.extra
    cdef int32_t numbers[BLOCK]
    cdef Py_ssize_t at = 0
    cdef int size, i
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        measure_heights(beam.children + at, size, work)
        value_shapes(weights, beam.children + at, size, numbers, work)
        for i in range(size):
            values[at + i] = numbers[i]
        count_work(beam, size)
        at += size
    shortlist(beam, values, <int32_t*>of_triggers)
    at = 0
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        measure_heights(beam.children + at, size, work)
        value_triggers(weights, beam.children + at, size, numbers, work, scratch.kernel)
        for i in range(size):
            of_triggers[at + i] = numbers[i]
            values[at + i] += numbers[i]
        count_work(beam, size)
        at += size
    return beam.keep(values, of_triggers)


cdef void shortlist(Beam beam, double* shapes, int32_t* estimates) noexcept nogil:
    """Move the likeliest children to the front, with the values of their `shapes`."""
    cdef int n = beam.child_count, kept = 0, child
    for child in range(n):
        estimates[child] = <int32_t>(shapes[child] + beam.rewards[parent_of(beam.routes[child])])
    cdef int32_t least = least_of_best(estimates, n, SHORTLISTED * beam.width)
    for child in range(n):
        beam.children[kept], beam.routes[kept] = beam.children[child], beam.routes[child]
        shapes[kept] = shapes[child]
        kept += estimates[child] >= least
    beam.child_count = kept


cdef int32_t least_of_best(const int32_t* numbers, int n, int wanted) noexcept nogil:
    """By bisection, as counting compiles to vector code, where sorting would mispredict."""
    cdef int32_t low = INT32_MAX, high = INT32_MIN, middle
    cdef int count, i
    for i in range(n):
        low, high = min(low, numbers[i]), max(high, numbers[i])
    while low < high:
        middle, count = high - (high - low) // 2, 0
        for i in range(n):
            count += numbers[i] >= middle
        if count >= wanted:
            low = middle
        else:
            high = middle - 1
    return low
