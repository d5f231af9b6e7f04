# A block of boards, one in each lane, going through each step together.
#
# After a step only the boards that popped are kept, moved to the front, so no vector waits
# for its longest chain. `counting` is a constant: that nothing but the lengths is wanted.

cdef struct Block:
    Shelf live
    Shelf done  # unless counting: the boards whose chain has ended
    Crowds crowds
    Results out
    int size
    bint garbage  # whether any board has some


cdef inline bint is_counting(Results out) noexcept nogil:
    return out.scores == NULL and out.finals == NULL


cdef inline void start_block(Block* block, int size, Results out) noexcept nogil:
    block.live.count = block.done.count = block.crowds.count = 0
    block.size, block.out, block.garbage = size, out, False
    block.crowds.scores = out.scores
    memset(out.chains, 0, size * sizeof(int32_t))
    if out.scores != NULL:
        memset(out.scores, 0, size * sizeof(int32_t))


cdef void add_scores(
    Crowds* crowds, Lanes* lanes, const vec* popping, uint32_t popped, int step
) noexcept nogil:
    if crowds.count > BLOCK - COLORS * LANES:
        split_crowds(crowds)
    crowds.origins, crowds.in_use = lanes.origins, popped
    lanes.scores = v_add(lanes.scores, score_step(&lanes.field, popping, step, crowds))


cdef inline void pop(
    Block* block, Lanes* lanes, uint32_t in_use, int step, bint counting
) noexcept nogil:
    cdef Bonds bonds
    cdef vec popping[COLUMNS]
    find_bonds(&lanes.field, &bonds)
    cdef uint32_t popped = v_nonzero_lanes(find_popping(&bonds, popping)) & in_use
    if not counting and step > 1 and popped != in_use:
        if block.out.finals != NULL:
            shelve(&block.done, lanes, in_use ^ popped, True)
        else:
            shelve_scores(&block.done, lanes, in_use ^ popped)
    if popped:
        if not counting and block.out.scores != NULL:
            add_scores(&block.crowds, lanes, popping, popped, step)
        clear(&lanes.field, popping, block.garbage)
        shelve(&block.live, lanes, popped, not counting)


cdef inline void first_step(Block* block, Lanes* lanes, int at, bint counting) noexcept nogil:
    """Pop the block's boards from `at` on, which the caller has loaded into lanes.field."""
    block.garbage |= has_garbage(&lanes.field)
    lanes.origins, lanes.scores = v_add(lane_indexes(), v_splat(at)), v_zero()
    pop(block, lanes, first_lanes(block.size - at), 1, counting)


cdef inline void later_steps(Block* block, bint counting) noexcept nogil:
    cdef Lanes lanes
    cdef int32_t* chains = block.out.chains
    cdef int step = 1, live, at
    while block.live.count:
        live, block.live.count = block.live.count, 0
        for at in range(live):
            chains[block.live.origins[at]] = step
        step, at = step + 1, 0
        while at < live:
            take_down(&block.live, at, &lanes.field)
            fall(&lanes.field)
            lanes.origins = v_load(&block.live.origins[at])
            if not counting:
                lanes.scores = v_load(&block.live.scores[at])
            pop(block, &lanes, first_lanes(live - at), step, counting)
            at += LANES


cdef void start_counting(Block* block, Lanes* lanes, int at) noexcept nogil:
    first_step(block, lanes, at, True)


cdef void start_resolving(Block* block, Lanes* lanes, int at) noexcept nogil:
    first_step(block, lanes, at, False)


cdef void finish_counting(Block* block) noexcept nogil:
    later_steps(block, True)


cdef void finish_resolving(Block* block) noexcept nogil:
    """Only the boards that popped are written to `finals`."""
    cdef Field field
    cdef Packed finals[LANES]
    cdef Results out = block.out
    cdef int i, count
    later_steps(block, False)
    count = block.done.count
    if out.scores != NULL:
        split_crowds(&block.crowds)
        for i in range(count):
            out.scores[block.done.origins[i]] += 10 * block.done.scores[i]
    if out.finals != NULL:
        for i in range(count):
            if i % LANES == 0:
                take_down(&block.done, i, &field)
                store_boards(&field, finals)
            out.finals[block.done.origins[i]] = finals[i % LANES]


cdef inline void start_lanes(Block* block, Lanes* lanes, int at) noexcept nogil:
    if is_counting(block.out):
        start_counting(block, lanes, at)
    else:
        start_resolving(block, lanes, at)


cdef inline void finish_block(Block* block) noexcept nogil:
    if is_counting(block.out):
        finish_counting(block)
    else:
        finish_resolving(block)
