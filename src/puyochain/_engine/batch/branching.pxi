# The calls that give each board many results: one for each legal move, trigger or step.
# A first pass finds each board's branches, so that the outputs can be made at their exact size.
#
# From chains.pyx this needs `OutcomeArrays`, `PileArrays`, and the five functions that follow them.


cdef class Branching(Job):
    cdef uint64_t* branches  # of each board, as bits
    cdef Py_ssize_t* starts  # where each board's results start
    cdef Results out
    cdef int32_t* parents  # NULL during the first pass

    def __dealloc__(self):
        PyMem_Free(self.branches)

    cdef Py_ssize_t count_branches(self, PackedBoards source, object workers) except -1:
        cdef Py_ssize_t n = source.n, total = 0, i
        self.read_from(source)
        self.branches = <uint64_t*>PyMem_Malloc(n * (sizeof(uint64_t) + sizeof(Py_ssize_t)))
        if self.branches == NULL:
            raise MemoryError
        self.starts = <Py_ssize_t*>(self.branches + n)
        self.run(n, workers, LIGHT)
        for i in range(n):
            self.starts[i], total = total, total + self.starts[i]
        self.needs_scratch = total > FEW
        return total

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        if self.parents == NULL:
            return self.find(start, stop, scratch)
        self.follow(start, stop, scratch)
        return 0

    cdef int find(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        """Set a block's branches, and put their number in `starts`."""

    cdef void follow(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) noexcept nogil:
        """Write a block's results."""


cdef dict expand(PackedBoards source, object pairs, object workers):
    cdef Expand job = Expand.__new__(Expand)
    job.pairs, job.extra_bytes = read_pairs(pairs, source.n, None), sizeof(Firing)
    cdef Py_ssize_t total = job.count_branches(source, workers)
    job.needs_scratch = True
    job.outcomes = output_outcomes(job, total)
    job.out, job.parents = job.outcomes.results, job.field_of_numbers("parent", total)
    job.moves = job.field_of_numbers("move", total)
    return job.run(source.n, workers, HEAVY)


@cython.final
cdef class Expand(Branching):
    cdef Values pairs
    cdef OutcomeArrays outcomes
    cdef int32_t* moves

    cdef int find(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        self.require_settled(start, stop)
        for i in range(start, stop):
            self.branches[i] = distinct_moves(self.boards + i, self.pairs.items[i])
            self.starts[i] = count_bits(self.branches[i])
        return 0

    cdef void follow(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) noexcept nogil:
        cdef Py_ssize_t at = self.starts[start], i
        expand_block(
            self.boards + start, self.pairs.items + start, self.branches + start, stop - start,
            results_from(self.out, at), self.outcomes.all_clear + at, scratch,
        )
        for i in range(start, stop):
            at = self.starts[i]
            name_children(i, self.branches[i], self.parents + at, self.moves + at)


cdef inline void name_children(
    int32_t parent, uint32_t legal, int32_t* parents, int32_t* moves
) noexcept nogil:
    cdef int child = 0
    if legal == (1 << MOVE_COUNT) - 1:  # the usual case, which compiles to a few wide stores
        for child in range(MOVE_COUNT):
            parents[child] = parent
        for child in range(MOVE_COUNT):
            moves[child] = child
        return
    while legal:
        parents[child], moves[child] = parent, lowest_bit(legal)
        child, legal = child + 1, legal & (legal - 1)


cdef dict triggers(PackedBoards source, object max_added, object workers):
    cdef FindTriggers job = FindTriggers.__new__(FindTriggers)
    job.max_added = read_max_added(max_added)
    cdef Py_ssize_t total = job.count_branches(source, workers)
    output_potentials(job, total, &job.out, &job.piles)
    job.parents = job.field_of_numbers("parent", total)
    return job.run(source.n, workers, HEAVY)


@cython.final
cdef class FindTriggers(Branching):
    cdef int max_added
    cdef PileArrays piles

    cdef int find(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        self.require_settled(start, stop)
        find_triggers(self.boards + start, stop - start, self.max_added, self.branches + start)
        for i in range(start, stop):
            self.starts[i] = count_triggers(self.branches[i])
        return 0

    cdef void follow(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) noexcept nogil:
        cdef Trials trials
        cdef PileArrays piles = self.piles
        cdef Results out
        cdef Py_ssize_t at = self.starts[start]
        cdef int listed = 0, i
        while listed < stop - start:
            listed = list_triggers(&trials, listed, stop - start, self.branches + start)
            out = results_from(self.out, at)
            run_trials(self.boards + start, &trials, out, for_kernel(scratch))
            for i in range(trials.count):
                self.parents[at + i] = start + trials.parents[i]
                set_pile(piles, at + i, pile_of_label(trials.labels[i]))
            at += trials.count


cdef dict steps(PackedBoards source, object workers):
    cdef CountSteps job = CountSteps.__new__(CountSteps)
    job.needs_scratch = source.n > 1
    cdef Py_ssize_t total = job.count_branches(source, workers)
    job.needs_scratch = False
    job.parents = job.field_of_numbers("parent", total)
    job.puyos = job.field_of_numbers("puyos", total)
    job.groups = job.field_of_numbers("groups", total)
    job.colors = job.field_of_numbers("colors", total)
    job.garbage = job.field_of_numbers("garbage", total)
    job.scores = job.field_of_numbers("score", total)
    return job.run(source.n, workers, LIGHT // 4)


@cython.final
cdef class CountSteps(Branching):
    """A board's branches are its chain's length. They are no trials, and it may float."""

    cdef int32_t* puyos
    cdef int32_t* groups
    cdef int32_t* colors
    cdef int32_t* garbage
    cdef int32_t* scores

    cdef int find(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef int32_t chains[BLOCK]
        cdef Results out = Results(&chains[0], NULL, NULL)
        cdef Py_ssize_t i
        resolve_block(self.boards + start, stop - start, out, for_kernel(scratch))
        for i in range(start, stop):
            self.branches[i] = self.starts[i] = chains[i - start]
        return 0

    cdef void follow(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(start, stop):
            if self.branches[i]:
                self.write_steps(i)

    cdef void write_steps(self, Py_ssize_t index) noexcept nogil:
        cdef StepCounts counts[MAX_CHAINS]
        cdef Py_ssize_t at = self.starts[index]
        cdef StepCounts step
        for step in counts[:dispatch.active.count_steps(self.boards + index, counts)]:
            self.parents[at], self.puyos[at], self.groups[at] = index, step.puyos, step.groups
            self.colors[at], self.garbage[at] = step.colors, step.garbage
            self.scores[at] = step.score
            at += 1
