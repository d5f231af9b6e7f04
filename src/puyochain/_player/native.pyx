"""Joins the beam and the terms to Python. Its callers have checked every argument."""

cimport cython
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from puyochain._batch.arrays cimport PackedBoards, data_of, new_words
from puyochain._batch.job cimport HEAVY, Job
from puyochain._board.board cimport Board, floating_error
from puyochain._kernels.layout cimport Packed
from puyochain._kernels.scratch cimport Scratch, borrow, give_back
from puyochain._kernels.table cimport BLOCK
from puyochain._player.terms cimport TermWeights, Workspace, evaluate
from puyochain._rules.moves cimport MOVE_COUNT, Pair, is_settled
from puyochain._search.beam cimport Beam, Limits, PlanArrays, last_move_of, new_beam, parent_of

from contextlib import suppress

import numpy as np

from puyochain._batch.boards import boards_of_words
from puyochain._search.beam import Stopped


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
        cdef Py_ssize_t size
        self.require_settled(start, stop)
        while start < stop:
            size = min(stop - start, BLOCK)
            evaluate(&self.weights, self.boards + start, size, self.values + start, scratch)
            start += size
        return 0


@cython.final
cdef class Search:
    """A board, its queues, and the arrays that receive their plans."""

    cdef Packed root
    cdef Limits limits
    cdef object stop, owners
    cdef const Pair* queues
    cdef PlanArrays plans
    cdef list beams  # that go a layer at a time
    cdef Py_ssize_t child_count  # of them all

    def __cinit__(self, Board root not None, queues, dict limits, plans, stop):
        if not is_settled(&root.packed):
            raise floating_error(&root.packed, "")
        self.root, self.limits, self.stop, self.owners = root.packed, limits, stop, (queues, plans)
        self.queues = <const Pair*>data_of(queues)
        self.plans.chains = <int32_t*>data_of(plans.chains)
        self.plans.scores = <int32_t*>data_of(plans.score)
        self.plans.moves = <int32_t*>data_of(plans.moves)
        self.plans.values = <double*>data_of(plans.value)

    cdef void start(self, Beam beam, Py_ssize_t queue) noexcept nogil:
        cdef PlanArrays plans = self.plans
        plans.chains += queue * MOVE_COUNT
        plans.scores += queue * MOVE_COUNT
        plans.values += queue * MOVE_COUNT
        plans.moves += queue * MOVE_COUNT * self.limits.depth
        beam.start(&self.root, self.queues + queue * self.limits.depth, plans)

    # With `Weights`: a queue at a time, from start to end

    def run(self, dict terms, Py_ssize_t queue):
        cdef TermWeights weights = terms
        cdef Beam beam = new_beam(self.limits, False, self.stop)
        cdef Scratch scratch = borrow(sizeof(Workspace))
        cdef double* values = <double*>PyMem_RawMalloc(
            <size_t>MOVE_COUNT * self.limits.width * sizeof(double)
        )
        if values == NULL:
            raise MemoryError
        try:
            with suppress(Stopped), nogil:
                self.start(beam, queue)
                while beam.expand(scratch.kernel):
                    weigh_children(beam, &weights, values, scratch)
                    beam.keep(values, NULL)
        finally:
            PyMem_RawFree(values)
        give_back(scratch)

    # With any other evaluation, or a reward: a layer of all queues at a time

    def start_beams(self, Py_ssize_t count, bint rewarded):
        self.beams = [new_beam(self.limits, rewarded, self.stop) for _ in range(count)]
        for queue in range(count):
            self.start(self.beams[queue], queue)

    def expand(self, Py_ssize_t index):
        cdef Beam beam = self.beams[index]
        cdef Scratch scratch = borrow(0)
        with suppress(Stopped), nogil:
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


cdef int weigh_children(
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
        beam.listen(size)
        at += size
    return 0
