# A block of boards, one in each lane (span = MANY), going through each step together.
#
# After a step only the boards that popped are kept, moved to the front, so no vector waits
# for its longest chain. `scoring` is always a constant.

cdef enum:
    BLOCK = 512  # boards; their words fit the first-level cache
    PITCH = BLOCK + 32  # a selected store may run one vector past the last board

cdef struct Shelf:
    vec alignment
    uint16_t planes[PLANES][COLUMNS][PITCH]
    uint16_t origins[PITCH]  # each board's index in the block
    uint16_t scores[PITCH]  # in tens
    int count

cdef struct Block:
    Shelf live
    Shelf done  # when scoring: the boards whose chain has ended
    bint garbage  # whether any board has some

cdef struct Lanes:
    Field field
    vec origins
    vec scores

cdef uint16_t LANE_INDEXES[32]
LANE_INDEXES[:] = list(range(32))


cdef inline uint32_t first_lanes(int count) noexcept nogil:
    return <uint32_t>((1ULL << min(count, LANES)) - 1)


cdef inline void shelve(
    Shelf* shelf, const Lanes* lanes, uint32_t chosen, bint scoring
) noexcept nogil:
    cdef selection those = v_select(chosen)
    cdef int at = shelf.count, plane, x
    for plane in range(PLANES):
        for x in range(COLUMNS):
            v_store_selected(&shelf.planes[plane][x][at], lanes.field.planes[plane][x], those)
    v_store_selected(&shelf.origins[at], lanes.origins, those)
    if scoring:
        v_store_selected(&shelf.scores[at], lanes.scores, those)
    shelf.count = at + count_bits(chosen)


cdef inline void take_down(const Shelf* shelf, int at, Field* field) noexcept nogil:
    cdef int plane, x
    for x in range(COLUMNS):
        for plane in range(PLANES):
            field.planes[plane][x] = v_load(&shelf.planes[plane][x][at])


cdef inline void pop(
    Block* block, Lanes* lanes, uint32_t in_use, int step, bint scoring
) noexcept nogil:
    cdef Links links
    cdef vec popping[COLUMNS]
    cdef vec score
    find_links(&lanes.field, &links, MANY)
    cdef uint32_t popped = v_nonzero_lanes(find_popping(&links, popping, MANY)) & in_use
    if scoring and step > 1 and popped != in_use:
        shelve(&block.done, lanes, in_use ^ popped, scoring)
    if popped:
        if scoring:
            score = score_step(&lanes.field, &links, popping, step, MANY)
            lanes.scores = v_add(lanes.scores, score)
        clear(&lanes.field, popping, block.garbage, MANY)
        shelve(&block.live, lanes, popped, scoring)


cdef inline void start_block(Block* block) noexcept nogil:
    block.live.count = block.done.count = 0
    block.garbage = False


cdef inline void first_step(Block* block, Lanes* lanes, int at, int n, bint scoring) noexcept nogil:
    """Pop boards `at` onward of the block's n, which the caller has loaded into lanes.field."""
    cdef vec garbage = v_zero()
    cdef int x
    for x in range(COLUMNS):
        garbage = v_or(garbage, garbage_in(&lanes.field, x))
    block.garbage |= v_any(garbage)
    lanes.origins, lanes.scores = v_add(v_load(LANE_INDEXES), v_splat(at)), v_zero()
    pop(block, lanes, first_lanes(n - at), 1, scoring)


cdef inline void later_steps(Block* block, int n, int32_t* chains, bint scoring) noexcept nogil:
    cdef Lanes lanes
    cdef int step = 1, live, at
    memset(chains, 0, n * sizeof(int32_t))
    while block.live.count:
        live, block.live.count = block.live.count, 0
        for at in range(live):
            chains[block.live.origins[at]] = step
        step, at = step + 1, 0
        while at < live:
            take_down(&block.live, at, &lanes.field)
            fall(&lanes.field, MANY)
            lanes.origins = v_load(&block.live.origins[at])
            if scoring:
                lanes.scores = v_load(&block.live.scores[at])
            pop(block, &lanes, first_lanes(live - at), step, scoring)
            at += LANES


cdef void finish_counting(Block* block, int n, int32_t* chains) noexcept nogil:
    later_steps(block, n, chains, False)


cdef void finish_resolving(
    Block* block, int n, Packed* boards, int32_t* chains, int32_t* scores
) noexcept nogil:
    cdef Field field
    cdef Packed finals[LANES]
    cdef int i
    later_steps(block, n, chains, True)
    memset(scores, 0, n * sizeof(int32_t))
    for i in range(block.done.count):
        if i % LANES == 0:
            take_down(&block.done, i, &field)
            store_boards(&field, finals)
        boards[block.done.origins[i]] = finals[i % LANES]
        scores[block.done.origins[i]] = 10 * block.done.scores[i]
