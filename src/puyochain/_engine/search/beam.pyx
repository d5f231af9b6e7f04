"""The beam of one queue. Its driver calls `expand`, values the children, and calls `keep`."""

from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t

from puyochain._engine.kernels.layout cimport Packed, lowest_bit
from puyochain._engine.kernels.table cimport Results
from puyochain._engine.rules.children cimport expand_block
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair, count_moves, distinct_moves, is_dead
from puyochain._engine.search.duplicates cimport (
    SLOTS_A_BOARD, Seen, Slot, first_equal, hash_ahead, none_seen,
)

from puyochain._threads import check_signals

cdef enum:
    CHECK_EVERY = 16384  # boards


cdef inline Route make_route(int parent, int first_move, int move) noexcept nogil:
    return parent << 10 | first_move << 5 | move


cdef class Beam:
    def __dealloc__(self):
        PyMem_RawFree(self.heap)

    cdef int allocate(self, BeamLimits limits, bint rewarded) except -1:
        cdef size_t width = limits.width, most = MOVE_COUNT * width
        self.limits = limits
        self.heap = <Ranked*>PyMem_RawMalloc(
            width * (sizeof(Ranked) + sizeof(double) + sizeof(Packed))
            + width * limits.depth * sizeof(Route)
            + most * (SLOTS_A_BOARD * sizeof(Slot) + sizeof(Route) + sizeof(Packed))
            + most * rewarded * sizeof(Chain)
        )
        if self.heap == NULL:
            raise MemoryError
        self.rewards = <double*>(self.heap + width)
        self.slots = <Slot*>(self.rewards + width)
        self.history = <Route*>(self.slots + SLOTS_A_BOARD * most)
        self.routes = self.history + limits.depth * width
        self.boards = <Packed*>(self.routes + most)
        self.children = self.boards + width
        self.fired = <Chain*>(self.children + most) if rewarded else NULL
        return 0

    cdef void start(self, const Packed* root, const Pair* queue, PlanArrays plans) noexcept nogil:
        """`root` is settled."""
        self.queue, self.plans, self.turn, self.width = queue, plans, 0, self.limits.width
        self.boards[0], self.rewards[0], self.size = root[0], 0, 1

    cdef Py_ssize_t expand(self, Scratch scratch) except -1 nogil:
        """Play the next pair, and note its chains. Return the number of children, or 0 to end."""
        cdef Expanding* work = <Expanding*>scratch.extra
        cdef Results out
        cdef int first = 0, n, i, move
        self.child_count = 0
        if self.turn == self.limits.depth:
            return 0
        cdef Seen seen = none_seen(self.children, NULL, self.slots, MOVE_COUNT * self.size)
        while first < self.size:
            n = min(self.size - first, PARENTS)
            for i in range(n):
                work.pairs[i] = self.queue[self.turn]
                work.moves[i] = distinct_moves(self.boards + first + i, work.pairs[i])
            out = Results(&work.chains[0], &work.scores[0], self.children + self.child_count)
            expand_block(
                self.boards + first, work.pairs, work.moves, n, out, work.all_clear, &work.firing,
                scratch.kernel,
            )
            sift_children(self, first, n, work, &seen)
            count_work(self, n * MOVE_COUNT)
            first += n
        for move in range(MOVE_COUNT):
            if self.plans.scores[move] >= self.limits.stop_at:
                self.child_count = 0
        return self.child_count

    cdef int keep(self, const double* values, const double* rewards) except -1 nogil:
        """Make the best children the beam. No value is NaN. `rewards` may be NULL."""
        cdef Ranked* heap = self.heap
        cdef Route* routes = routes_kept(self, self.turn)
        cdef int size = min(self.child_count, self.width), rank, move
        cdef Py_ssize_t child
        for child in range(size):
            heap[child] = Ranked(values[child], child)
        for rank in range(size // 2 - 1, -1, -1):
            sink(heap, size, rank, heap[rank])
        for child in range(size, self.child_count):
            if values[child] > heap[0].value:
                sink(heap, size, 0, Ranked(values[child], child))
                count_work(self, 1)

        for move in range(MOVE_COUNT):
            self.plans.values[move] = -INFINITY
        for rank in range(size - 1, -1, -1):  # the worst comes off first
            child = heap[0].child
            self.boards[rank], routes[rank] = self.children[child], self.routes[child]
            if rewards != NULL:
                self.rewards[rank] = rewards[child]
            self.plans.values[first_move_of(routes[rank])] = heap[0].value
            sink(heap, rank, 0, heap[rank])
            count_work(self, 1)
        self.size, self.turn = size, self.turn + 1
        return 0

    cdef void note_chain(self, Route route, Chain chain) noexcept nogil:
        """A move of this turn fired a chain, and lived."""
        if chain.score > self.plans.scores[first_move_of(route)]:
            self.note_plan(route, chain)

    cdef void note_plan(self, Route route, Chain chain) noexcept nogil:
        """A later plan is never shorter than the one that it replaces."""
        cdef int first_move = first_move_of(route), turn
        cdef int32_t* moves = self.plans.moves + first_move * self.limits.depth
        self.plans.chains[first_move], self.plans.scores[first_move] = chain.chains, chain.score
        moves[self.turn] = last_move_of(route)
        for turn in range(self.turn - 1, -1, -1):
            route = routes_kept(self, turn)[parent_of(route)]
            moves[turn] = last_move_of(route)


cdef int count_work(Beam beam, int boards) except -1 nogil:
    """Now and then, raise if there was a Ctrl-C or another thread has failed."""
    beam.unchecked += boards
    if beam.unchecked >= CHECK_EVERY:
        beam.unchecked = 0
        with gil:
            check_signals()
    return 0


cdef inline void sift_children(
    Beam beam, int first, int parents, Expanding* work, Seen* seen
) noexcept nogil:
    """The new boards lie just after the children. Append those that stay in the search."""
    cdef const Packed* made = beam.children + beam.child_count
    cdef const Route* above = routes_kept(beam, max(beam.turn - 1, 0))
    cdef Py_ssize_t kept = beam.child_count
    cdef int count = 0, at = -1, parent, move, i
    cdef uint32_t moves
    cdef Route route
    cdef Chain chain
    for i in range(parents):
        count += count_moves(work.moves[i])
    for i in range(count):
        work.hashes[i] = hash_ahead(seen, kept + i)
    for parent in range(first, first + parents):
        moves = work.moves[parent - first]
        while moves:
            at, move, moves = at + 1, lowest_bit(moves), moves & (moves - 1)
            if is_dead(made + at):
                continue
            route = make_route(parent, first_move_of(above[parent]) if beam.turn else move, move)
            chain = Chain(work.chains[at], work.scores[at])
            if chain.score:
                beam.note_chain(route, chain)
            if chain.score < beam.limits.prune_at:
                beam.children[kept], beam.routes[kept] = made[at], route
                if beam.fired != NULL:
                    beam.fired[kept] = chain
                kept += first_equal(seen, kept, work.hashes[at]) == kept
    beam.child_count = kept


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
