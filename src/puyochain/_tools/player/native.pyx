"""Joins the beam and the terms to Python. Its callers have checked every argument."""

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from puyochain._engine.batch.arrays cimport PackedBoards, data_of, new_words
from puyochain._engine.batch.job cimport HEAVY, Job
from puyochain._engine.board cimport Board, floating_error
from puyochain._engine.kernels.layout cimport COLUMNS, ROWS, VISIBLE_ROWS, Packed, height
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._tools.player.terms cimport (
    TermWeights, Workspace, evaluate, measure_heights, value_shapes, value_triggers,
)
from puyochain._engine.rules.colors cimport count_garbage
from puyochain._engine.rules.garbage cimport drop_garbage, share_garbage
from puyochain._engine.rules.moves cimport MOVE_COUNT, START_COLUMN, Pair, is_settled
from puyochain._engine.search.beam cimport (
    Beam, Chain, Limits, PlanArrays, Route, first_move_of, last_move_of, listen, parent_of,
    routes_kept,
)

import numpy as np

from puyochain._engine.batch.boards import boards_of_words

include "wary.pxi"


def weigh(dict weights, PackedBoards boards not None):
    cdef Weigh job = Weigh.__new__(Weigh)
    job.read_from(boards)
    job.weights, job.needs_scratch, job.extra_bytes = weights, True, sizeof(Workspace)
    job.values = job.output_numbers(boards.n)
    return job.run(boards.n, 1, HEAVY)


@cython.final
cdef class Weigh(Job):
    cdef TermWeights weights
    cdef int32_t* values

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        self.require_settled(start, stop)
        evaluate(&self.weights, self.boards + start, stop - start, self.values + start, scratch)
        return 0


@cython.final
cdef class Search:
    """A board, its queues, and the arrays that receive their plans."""

    cdef Packed root
    cdef Limits limits
    cdef readonly tuple results  # the fields of `Plans`
    cdef list owners
    cdef const Pair* queues
    cdef PlanArrays plans
    cdef Stakes stakes  # these three are for a wary search
    cdef const uint8_t* falls
    cdef int64_t* worths
    cdef list beams  # that go a layer at a time
    cdef Py_ssize_t child_count  # of them all

    def __cinit__(self, Board root not None, queues, int width, int stop_at, int prune_at):
        if not is_settled(&root.packed):
            raise floating_error(&root.packed, "")
        count, depth = queues.shape
        self.root, self.limits = root.packed, Limits(width, depth, stop_at, prune_at)
        self.owners, self.queues = [queues], <const Pair*>data_of(queues)
        chains, scores, moves, values = self.results = (
            np.zeros((count, MOVE_COUNT), np.int32),
            np.zeros((count, MOVE_COUNT), np.int32),
            np.full((count, MOVE_COUNT, depth), -1, np.int32),
            np.full((count, MOVE_COUNT), -np.inf),
        )
        self.plans.chains, self.plans.scores = <int32_t*>data_of(chains), <int32_t*>data_of(scores)
        self.plans.moves, self.plans.values = <int32_t*>data_of(moves), <double*>data_of(values)

    def be_wary(self, dict stakes, falls):
        """Search as `suggest` does. Return the array that receives each plan's worth."""
        worths = np.zeros((len(falls), MOVE_COUNT), np.int64)
        self.stakes, self.owners = stakes, [*self.owners, falls, worths]
        self.falls, self.worths = <const uint8_t*>data_of(falls), <int64_t*>data_of(worths)
        return worths

    cdef Beam new_beam(self, Py_ssize_t queue, bint rewarded):
        cdef Py_ssize_t first_move = queue * MOVE_COUNT, first_turn = queue * self.limits.depth
        cdef PlanArrays plans = self.plans
        cdef WaryBeam wary
        cdef Beam beam
        if self.worths == NULL:
            beam = Beam.__new__(Beam)
        else:
            beam = wary = WaryBeam.__new__(WaryBeam)
            wary.stakes, wary.falls = &self.stakes, self.falls + first_turn
            wary.worths = self.worths + first_move
        plans.chains += first_move
        plans.scores += first_move
        plans.values += first_move
        plans.moves += first_move * self.limits.depth
        beam.allocate(self.limits, rewarded)
        beam.start(&self.root, self.queues + first_turn, plans)
        return beam

    # With `Weights`: a queue at a time, from start to end

    def run(self, dict terms, Py_ssize_t queue):
        cdef TermWeights weights = terms
        if not count_garbage(&self.root):  # then no board has any, so none is counted
            weights.garbage = 0
        cdef Beam beam = self.new_beam(queue, False)
        cdef Scratch scratch = borrow(sizeof(Workspace))
        cdef bint wary = self.worths != NULL
        memory = np.empty((1 + wary, MOVE_COUNT, self.limits.width))
        cdef double* values = <double*>data_of(memory)
        with nogil:
            while beam.expand(scratch.kernel):
                if wary:
                    keep_likeliest(beam, &weights, values, scratch)
                else:
                    keep_best(beam, &weights, values, scratch)
        give_back(scratch)

    # With any other evaluation, or a reward: a layer of all queues at a time

    def start_beams(self, Py_ssize_t count, bint rewarded):
        self.beams = [self.new_beam(queue, rewarded) for queue in range(count)]

    def expand(self, Py_ssize_t index):
        cdef Beam beam = self.beams[index]
        cdef Scratch scratch = borrow(0)
        with nogil:
            beam.expand(scratch.kernel)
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

    def moves(self):
        """Return the four arguments of a reward, and the total of each child's parent."""
        cdef Py_ssize_t n = self.child_count, at = 0, child
        arrays = new_words(n), *[np.empty(n, np.int32) for _ in range(3)], np.empty(n)
        cdef Packed* parents = <Packed*>data_of(arrays[0])
        cdef int32_t* moves = <int32_t*>data_of(arrays[1])
        cdef int32_t* chains = <int32_t*>data_of(arrays[2])
        cdef int32_t* scores = <int32_t*>data_of(arrays[3])
        cdef double* totals = <double*>data_of(arrays[4])
        cdef Beam beam
        cdef int parent
        for beam in self.beams:
            for child in range(beam.child_count):
                parent, moves[at] = parent_of(beam.routes[child]), last_move_of(beam.routes[child])
                parents[at], totals[at] = beam.boards[parent], beam.totals[parent]
                chains[at], scores[at] = beam.fired[child].chains, beam.fired[child].score
                at += 1
        return (boards_of_words(arrays[0]), *arrays[1:4]), arrays[4]

    def keep(self, values, totals):
        """Both are contiguous arrays of a double for each child. `totals` may be None."""
        cdef double* all_values = <double*>data_of(values)
        cdef double* all_totals = NULL if totals is None else <double*>data_of(totals)
        cdef Py_ssize_t at = 0
        cdef Beam beam
        for beam in self.beams:
            with nogil:
                beam.keep(all_values + at, NULL if all_totals == NULL else all_totals + at)
            at += beam.child_count


cdef int keep_best(
    Beam beam, const TermWeights* weights, double* values, Scratch scratch
) except -1 nogil:
    cdef int32_t numbers[BLOCK]
    cdef Py_ssize_t at = 0
    cdef int size, i
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        evaluate(weights, beam.children + at, size, numbers, scratch)
        for i in range(size):
            values[at + i] = numbers[i]
        listen(beam, size)
        at += size
    return beam.keep(values, NULL)
