"""The beam of one queue. Its driver calls `expand`, values the children, and calls `keep`."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from puyochain._kernels.layout cimport Packed
from puyochain._kernels.table cimport BLOCK, Results, Trials
from puyochain._rules.moves cimport MOVE_COUNT, Pair, distinct_moves, is_dead
from puyochain._rules.trials cimport list_moves, run_trials
from puyochain._search.duplicates cimport (
    SLOTS_A_BOARD, Seen, Slot, first_equal, hash_ahead, none_seen,
)

cdef enum:
    LISTEN_EVERY = 16384  # boards between looks for Ctrl-C


cdef inline Route make_route(int parent, int first_move, int move) noexcept nogil:
    return parent << 10 | first_move << 5 | move


cdef Beam new_beam(Limits limits, bint rewarded, object stop):
    cdef Beam beam = Beam.__new__(Beam)
    cdef size_t width = limits.width, most = MOVE_COUNT * width
    beam.limits, beam.stop = limits, stop
    beam.heap = <Ranked*>PyMem_RawMalloc(
        width * (sizeof(Ranked) + sizeof(double) + sizeof(Packed) + limits.depth * sizeof(Route))
        + most * (SLOTS_A_BOARD * sizeof(Slot) + sizeof(Route) + sizeof(Packed))
        + most * rewarded * sizeof(Fired)
    )
    if beam.heap == NULL:
        raise MemoryError
    beam.totals = <double*>(beam.heap + width)
    beam.slots = <Slot*>(beam.totals + width)
    beam.history = <Route*>(beam.slots + SLOTS_A_BOARD * most)
    beam.routes = beam.history + limits.depth * width
    beam.boards = <Packed*>(beam.routes + most)
    beam.children = beam.boards + width
    beam.fired = <Fired*>(beam.children + most) if rewarded else NULL
    return beam


@cython.final
cdef class Beam:
    def __dealloc__(self):
        PyMem_RawFree(self.heap)

    cdef void start(self, const Packed* root, const Pair* queue, PlanArrays plans) noexcept nogil:
        """`root` is settled."""
        self.queue, self.plans, self.turn = queue, plans, 0
        self.boards[0], self.totals[0], self.size = root[0], 0, 1

    cdef Py_ssize_t expand(self, void* scratch) except -1 nogil:
        """Note the next pair's chains. Return how many children go on: none, at the queue's end."""
        cdef Trials trials
        cdef Results out
        cdef int32_t chains[BLOCK]
        cdef int32_t scores[BLOCK]
        cdef int listed = 0, first, moves, move
        self.child_count = 0
        if self.turn == self.limits.depth:
            return 0
        cdef Pair pair = self.queue[self.turn]
        cdef Seen seen = none_seen(self.children, NULL, self.slots, MOVE_COUNT * self.size)
        while listed < self.size:
            first, trials.count = listed, 0
            while listed < self.size and trials.count <= BLOCK - MOVE_COUNT:
                moves = distinct_moves(self.boards + listed, pair)
                list_moves(&trials, listed - first, pair, moves)
                listed += 1
            out = Results(&chains[0], &scores[0], self.children + self.child_count)
            run_trials(self.boards + first, &trials, out, scratch)
            sift_children(self, &trials, first, out, &seen)
            self.listen(trials.count)
        for move in range(MOVE_COUNT):
            if self.plans.scores[move] >= self.limits.stop_at:
                self.child_count = 0
        return self.child_count

    cdef int keep(self, const double* values, const double* totals) except -1 nogil:
        """Make the best children the beam. Each has a value, not NaN, and a total unless NULL."""
        cdef Ranked* heap = self.heap
        cdef Route* routes = self.history + <Py_ssize_t>self.turn * self.limits.width
        cdef int size = min(self.child_count, self.limits.width), rank, move
        cdef Py_ssize_t child
        for child in range(size):
            heap[child] = Ranked(values[child], child)
        for rank in range(size // 2 - 1, -1, -1):
            sink(heap, size, rank, heap[rank])
        for child in range(size, self.child_count):
            if values[child] > heap[0].value:
                sink(heap, size, 0, Ranked(values[child], child))
                self.listen(1)

        for move in range(MOVE_COUNT):
            self.plans.values[move] = -INFINITY
        for rank in range(size - 1, -1, -1):  # the worst comes off first
            child = heap[0].child
            self.boards[rank], routes[rank] = self.children[child], self.routes[child]
            if totals != NULL:
                self.totals[rank] = totals[child]
            self.plans.values[first_move_of(routes[rank])] = heap[0].value
            sink(heap, rank, 0, heap[rank])
            self.listen(1)
        self.size, self.turn = size, self.turn + 1
        return 0

    cdef int listen(self, int boards) except -1 nogil:
        """After some work, raise if there was a Ctrl-C or another thread has failed."""
        self.unheard += boards
        if self.unheard >= LISTEN_EVERY:
            self.unheard = 0
            with gil:
                PyErr_CheckSignals()
                if self.stop.is_set():
                    raise Stopped
        return 0


class Stopped(Exception):
    """This thread gave up, as another has an error to report."""


# Children and plans

cdef inline void sift_children(
    Beam beam, const Trials* trials, int first, Results out, Seen* seen
) noexcept nogil:
    """Close up the boards that go on, of those that were just made behind the children."""
    cdef uint64_t hashes[BLOCK]
    cdef const Route* above = beam.history + <Py_ssize_t>max(beam.turn - 1, 0) * beam.limits.width
    cdef Py_ssize_t kept = beam.child_count
    cdef int trial, parent, move
    cdef Route route
    for trial in range(trials.count):
        hashes[trial] = hash_ahead(seen, kept + trial)
    for trial in range(trials.count):
        if is_dead(out.finals + trial):
            continue
        parent, move = first + trials.parents[trial], trials.labels[trial]
        route = make_route(parent, first_move_of(above[parent]) if beam.turn else move, move)
        if out.scores[trial] > beam.plans.scores[first_move_of(route)]:
            note_plan(beam, route, out.chains[trial], out.scores[trial])
        if out.scores[trial] < beam.limits.prune_at:
            beam.children[kept], beam.routes[kept] = out.finals[trial], route
            if beam.fired != NULL:
                beam.fired[kept] = Fired(out.chains[trial], out.scores[trial])
            kept += first_equal(seen, kept, hashes[trial]) == kept
    beam.child_count = kept


cdef void note_plan(Beam beam, Route route, int chains, int score) noexcept nogil:
    """A later plan is never shorter than the one that it replaces."""
    cdef int first_move = first_move_of(route), turn
    cdef int32_t* moves = beam.plans.moves + first_move * beam.limits.depth
    beam.plans.chains[first_move], beam.plans.scores[first_move] = chains, score
    moves[beam.turn] = last_move_of(route)
    for turn in range(beam.turn - 1, -1, -1):
        route = beam.history[<Py_ssize_t>turn * beam.limits.width + parent_of(route)]
        moves[turn] = last_move_of(route)


# A heap of the best children so far, with the worst of them on top

cdef inline bint is_worse(Ranked a, Ranked b) noexcept nogil:
    return (a.value < b.value) | (a.value == b.value) & (a.child > b.child)


cdef inline void sink(Ranked* heap, int size, int at, Ranked entry) noexcept nogil:
    """Put `entry` in the place of heap[at], or as far below it as it belongs."""
    cdef int below = 2 * at + 1
    while below < size:
        if below + 1 < size:
            below += is_worse(heap[below + 1], heap[below])
        if not is_worse(heap[below], entry):
            break
        heap[at], at, below = heap[below], below, 2 * below + 1
    heap[at] = entry
