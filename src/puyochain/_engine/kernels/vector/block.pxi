# A block of boards, one in each lane, going through each step together.
#
# Only the boards whose chain may go on are kept, moved to the front, so no vector waits for
# its longest chain. The first step writes every board's results in order, and later steps
# correct those that went on.
#
# `counting` is a constant: that nothing but the lengths is wanted.

cdef struct BlockState:
    LaneBuffer live
    LaneBuffer done  # unless counting: the boards whose chain ended after the first step
    LargePops large_pops
    uint16_t chains[BLOCK]
    uint16_t scores[BLOCK]  # in tens
    Results out
    int size
    bint garbage  # whether any board has some
    bint shallow  # whether the first step often pops only at the surface


cdef inline bint is_counting(Results out) noexcept nogil:
    return out.scores == NULL and out.finals == NULL


cdef inline void start_block(BlockState* block, int size, Results out) noexcept nogil:
    block.live.count = block.done.count = block.large_pops.count = 0
    block.size, block.out, block.garbage = size, out, False
    block.shallow = not is_counting(out)
    block.large_pops.scores = block.scores


cdef vec score_lanes(
    LargePops* large_pops, const Lanes* lanes, const vec* popping, uint32_t in_use, int step
) noexcept nogil:
    if large_pops.count > BLOCK - COLORS * LANES:
        split_large_pops(large_pops)
    large_pops.origins, large_pops.in_use = lanes.origins, in_use
    return score_step(&lanes.field, popping, step, large_pops)


cdef inline uint32_t pop_lanes(
    BlockState* block, Lanes* lanes, uint32_t in_use, int step, bint counting
) noexcept nogil:
    """Return the lanes whose chain may go on."""
    cdef Bonds bonds
    cdef vec popping[COLUMNS]
    cdef vec holes[COLUMNS]
    cdef vec tens
    cdef int x
    find_bonds(&lanes.field, &bonds)
    cdef vec cores = find_popping(&bonds, popping)
    lanes.popped = one_if(cores)
    if not v_any(cores):
        return 0
    if not counting and block.out.scores != NULL:
        tens = score_lanes(&block.large_pops, lanes, popping, in_use, step)
        lanes.scores = v_add(lanes.scores, tens)
    clear(&lanes.field, popping, block.garbage)
    if step > 1 or not block.shallow:
        return v_nonzero_lanes(cores) & in_use
    # A move often pops only at the surface. Where nothing will fall, the chain is over.
    for x in range(COLUMNS):
        holes[x] = holes_in(&lanes.field, x)
    return v_nonzero_lanes(v_mul(union_of(holes), lanes.popped)) & in_use


cdef inline void first_step(BlockState* block, Lanes* lanes, int at, bint counting) noexcept nogil:
    """Pop the block's boards from `at` on, which the caller has loaded into lanes.field."""
    block.garbage |= has_garbage(&lanes.field)
    lanes.origins, lanes.scores = v_add(lane_indexes(), v_splat(at)), v_zero()
    cdef uint32_t going_on = pop_lanes(block, lanes, first_lanes(block.size - at), 1, counting)
    v_store(block.chains + at, lanes.popped)
    if not counting:
        v_store(block.scores + at, lanes.scores)
        lanes.scores = v_zero()
        if block.out.finals != NULL:
            put_boards(&lanes.field, block.out.finals + at, block.size - at)
    if going_on:
        append_lanes(&block.live, lanes, going_on, FIELDS if counting else FIELDS | SCORES)


cdef inline void later_steps(BlockState* block, bint counting) noexcept nogil:
    cdef Lanes lanes
    cdef uint32_t in_use, going_on
    cdef int step = 1, live, at
    while block.live.count:
        live, block.live.count = block.live.count, 0
        for at in range(live if step > 1 else 0):  # the first step wrote its own
            block.chains[block.live.origins[at]] = step
        step, at = step + 1, 0
        while at < live:
            load_field(&block.live, at, &lanes.field)
            fall(&lanes.field)
            lanes.origins, in_use = v_load(&block.live.origins[at]), first_lanes(live - at)
            if not counting:
                lanes.scores = v_load(&block.live.scores[at])
            going_on = pop_lanes(block, &lanes, in_use, step, counting)
            if not counting and going_on != in_use:
                if block.out.finals != NULL:
                    append_lanes(&block.done, &lanes, in_use ^ going_on, SCORES | FIELDS)
                elif step > 2:  # or it has nothing to add to the first step's score
                    append_lanes(&block.done, &lanes, in_use ^ going_on, SCORES)
            if going_on:
                append_lanes(&block.live, &lanes, going_on, FIELDS if counting else FIELDS | SCORES)
            at += LANES


cdef inline void write_chains(BlockState* block) noexcept nogil:
    cdef int32_t* chains = block.out.chains
    cdef int size = block.size, i
    for i in range(size):
        chains[i] = block.chains[i]


cdef inline void write_scores(BlockState* block) noexcept nogil:
    cdef int32_t* scores = block.out.scores
    cdef int done = block.done.count, size = block.size, i
    split_large_pops(&block.large_pops)
    for i in range(done):
        block.scores[block.done.origins[i]] += block.done.scores[i]
    for i in range(size):
        scores[i] = 10 * block.scores[i]


cdef inline void write_finals(const LaneBuffer* done, Packed* finals) noexcept nogil:
    cdef Field field
    cdef Packed boards[LANES]
    cdef int count = done.count, at = 0, lane
    while at < count:
        load_field(done, at, &field)
        store_boards(&field, boards)
        for lane in range(min(count - at, LANES)):
            finals[done.origins[at + lane]] = boards[lane]
        at += LANES


cdef void start_counting(BlockState* block, Lanes* lanes, int at) noexcept nogil:
    first_step(block, lanes, at, True)


cdef void start_resolving(BlockState* block, Lanes* lanes, int at) noexcept nogil:
    first_step(block, lanes, at, False)


cdef void finish_counting(BlockState* block) noexcept nogil:
    later_steps(block, True)
    write_chains(block)


cdef void finish_resolving(BlockState* block) noexcept nogil:
    later_steps(block, False)
    write_chains(block)
    if block.out.scores != NULL:
        write_scores(block)
    if block.out.finals != NULL:
        write_finals(&block.done, block.out.finals)


cdef inline void start_lanes(BlockState* block, Lanes* lanes, int at) noexcept nogil:
    if is_counting(block.out):
        start_counting(block, lanes, at)
    else:
        start_resolving(block, lanes, at)


cdef inline void finish_block(BlockState* block) noexcept nogil:
    if is_counting(block.out):
        finish_counting(block)
    else:
        finish_resolving(block)
