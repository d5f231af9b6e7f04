# The beam of one of `suggest`'s guesses. outlook.py explains risk, and sets the stakes.

cdef enum:
    ROOM = COLUMNS * VISIBLE_ROWS
    SURE = 1 << 16  # a chance of 1
    HOPELESS = SURE // 16
    NARROWEST_TURN = 16  # by here the beam has half its width, as later turns decide less
    SHORTLISTED = 8  # children for each place in the beam

cdef struct Stakes:
    int32_t by_room[ROOM + 1]  # the chance that a plan outlasts a board
    int32_t by_start[ROWS + 1]  # the same, by the start column
    int32_t by_time  # and what is left of it after any move
    int safe_turns  # whose boards run no risk
    int64_t goal_gain  # any lesser chain gains its score


@cython.final
cdef class WaryBeam(Beam):
    """A move's plan is the chain of most worth: its gain, times the chance of getting to it."""

    cdef const Stakes* stakes
    cdef const uint8_t* falls  # for each turn, a bit for each column on which garbage falls
    cdef int64_t* worths  # of the plans
    cdef int32_t* chances  # of getting to each board
    cdef int32_t* next_chances
    cdef object memory

    cdef int allocate(self, Limits limits, bint rewarded) except -1:
        self.memory = np.full(2 * limits.width, SURE, np.int32)
        self.chances = <int32_t*>data_of(self.memory)
        self.next_chances = self.chances + limits.width
        return Beam.allocate(self, limits, rewarded)

    cdef Py_ssize_t expand(self, void* scratch) except -1 nogil:
        Beam.expand(self, scratch)
        if self.turn + 1 == self.limits.depth:  # no plan comes of the last boards
            self.child_count = 0
        return self.child_count

    cdef void note_chain(self, Route route, Chain chain) noexcept nogil:
        cdef bint is_goal = chain.score >= self.limits.stop_at
        cdef int64_t gain = self.stakes.goal_gain if is_goal else chain.score
        cdef int64_t worth = gain * self.chances[parent_of(route)]
        if worth > self.worths[first_move_of(route)]:
            self.worths[first_move_of(route)] = worth
            self.note_plan(route, chain)

    cdef int keep(self, const double* values, const double* totals) except -1 nogil:
        cdef int turn = self.turn, best = 0, rank
        cdef const Route* routes = routes_kept(self, turn)
        cdef int64_t chance
        Beam.keep(self, values, totals)
        for rank in range(self.size):
            chance = <int64_t>self.chances[parent_of(routes[rank])] * self.stakes.by_time // SURE
            if turn >= self.stakes.safe_turns:
                chance = chance * chance_on(self.boards + rank, self.stakes) // SURE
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


cdef inline int64_t chance_on(const Packed* board, const Stakes* stakes) noexcept nogil:
    cdef int room = 0, column
    for column in range(COLUMNS):
        room += max(VISIBLE_ROWS - height(board, column), 0)
    return <int64_t>stakes.by_room[room] * stakes.by_start[height(board, START_COLUMN)] // SURE


# With `Weights`, triggers are most of the work. So only the likeliest children are asked for
# theirs: those that would be best if they had the trigger of their parent.

cdef int keep_likeliest(
    Beam beam, const TermWeights* weights, double* values, Scratch scratch
) except -1 nogil:
    """`values` has room for twice the children. A board's total is its trigger's value."""
    cdef double* of_triggers = values + beam.child_count
    cdef int32_t numbers[BLOCK]
    cdef Py_ssize_t at = 0
    cdef int size, i
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        measure_heights(beam.children + at, size, scratch)
        value_shapes(weights, beam.children + at, size, numbers, scratch)
        for i in range(size):
            values[at + i] = numbers[i]
        listen(beam, size)
        at += size
    shortlist(beam, values, <int32_t*>of_triggers)
    at = 0
    while at < beam.child_count:
        size = min(beam.child_count - at, BLOCK)
        measure_heights(beam.children + at, size, scratch)
        value_triggers(weights, beam.children + at, size, numbers, scratch)
        for i in range(size):
            of_triggers[at + i] = numbers[i]
            values[at + i] += numbers[i]
        listen(beam, size)
        at += size
    return beam.keep(values, of_triggers)


cdef void shortlist(Beam beam, double* shapes, int32_t* estimates) noexcept nogil:
    """Close up the likeliest children, and the values of their `shapes`."""
    cdef int n = beam.child_count, kept = 0, child
    for child in range(n):
        estimates[child] = <int32_t>(shapes[child] + beam.totals[parent_of(beam.routes[child])])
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
