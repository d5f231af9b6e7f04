# Stream compaction: a buffer collects chosen lanes side by side, so that they fill vectors again.

cdef enum:
    PITCH = BLOCK + 32  # a selected store may run one vector past the last entry

# What a buffer may keep of its lanes, besides their origins.
cdef enum:
    FIELDS = 1
    SCORES = 2

cdef struct Lanes:
    Field field
    vec origins  # each board's index in the block
    vec popped  # 1 or 0
    vec scores  # in tens

cdef struct LaneBuffer:
    vec alignment
    uint16_t planes[PLANES][COLUMNS][PITCH]
    uint16_t origins[PITCH]
    uint16_t scores[PITCH]
    int count

# Splitting a large pop (see score.pxi) is slow, and few lanes of a vector have one. So they wait
# in a buffer of their own.
cdef struct LargePop:
    vec cells[COLUMNS]
    vec size
    vec origins
    vec puyos  # that popped in its step
    vec bonus  # of its groups so far, plus 1

cdef enum:
    POP_WORDS = COLUMNS + 4

cdef struct LargePops:
    vec origins  # of the vector that is being scored
    uint16_t words[POP_WORDS][PITCH]
    uint32_t in_use  # which of those lanes are boards
    int count
    uint16_t* scores  # by origin, in tens


cdef inline uint32_t first_lanes(int count) noexcept nogil:
    return <uint32_t>((1ULL << min(count, LANES)) - 1)


cdef inline void append_lanes(
    LaneBuffer* buffer, const Lanes* lanes, uint32_t chosen, int kept
) noexcept nogil:
    """`kept` is a constant."""
    cdef selection those = v_select(chosen)
    cdef int at = buffer.count, plane, x
    v_store_selected(&buffer.origins[at], lanes.origins, those)
    if kept & FIELDS:
        for plane in range(PLANES):
            for x in range(COLUMNS):
                v_store_selected(&buffer.planes[plane][x][at], lanes.field.planes[plane][x], those)
    if kept & SCORES:
        v_store_selected(&buffer.scores[at], lanes.scores, those)
    buffer.count = at + count_bits(chosen)


cdef inline void load_field(const LaneBuffer* buffer, int at, Field* field) noexcept nogil:
    cdef int plane, x
    for x in range(COLUMNS):
        for plane in range(PLANES):
            field.planes[plane][x] = v_load(&buffer.planes[plane][x][at])


cdef inline void append_large_pop(
    LargePops* large_pops, const LargePop* pop, uint32_t chosen
) noexcept nogil:
    cdef selection those = v_select(chosen)
    cdef int word
    for word in range(POP_WORDS):
        v_store_selected(&large_pops.words[word][large_pops.count], (<const vec*>pop)[word], those)
    large_pops.count += count_bits(chosen)


cdef inline vec leave_for_later(
    LargePops* later, const vec* cells, vec size, vec puyos, int step
) noexcept nogil:
    """Buffer the lanes in which a color's `cells` are a large pop. Return the others' sizes."""
    cdef LargePop pop
    cdef vec small = v_equal(excess(size, ONE_GROUP), v_zero())
    cdef uint32_t large = v_nonzero_lanes(excess(size, ONE_GROUP)) & later.in_use
    cdef int x
    if not large:
        return v_and(size, small)
    for x in range(COLUMNS):
        pop.cells[x] = cells[x]
    pop.size, pop.origins, pop.puyos = size, later.origins, puyos
    # A first step of one color has no other bonus, so its minimum of 1 is counted already.
    pop.bonus = one_if(v_sub(puyos, size)) if step == 1 else v_splat(1)
    append_large_pop(later, &pop, large)
    return v_and(size, small)


cdef void split_large_pops(LargePops* large_pops) noexcept nogil:
    """In each round, take a group off every large pop, and score those that are one group now."""
    cdef LargePop pop
    cdef vec taken, bonus, in_use, large
    cdef uint16_t tens[LANES]
    cdef uint16_t origins[LANES]
    cdef int count, at, word, lane
    while large_pops.count:
        count, large_pops.count, at = large_pops.count, 0, 0
        while at < count:
            in_use = v_sub(v_zero(), one_if(v_sub_to_zero(v_splat(count - at), lane_indexes())))
            for word in range(POP_WORDS):
                (<vec*>&pop)[word] = v_and(v_load(&large_pops.words[word][at]), in_use)
            taken = take_group(pop.cells)
            pop.size = v_sub(pop.size, taken)
            pop.bonus = v_add(pop.bonus, group_bonus(taken))
            large = excess(pop.size, ONE_GROUP)

            bonus = excess(v_add(pop.bonus, group_bonus(pop.size)), 1)
            v_store(tens, v_and(v_mul(pop.puyos, bonus), v_equal(large, v_zero())))
            v_store(origins, pop.origins)
            for lane in range(LANES):
                large_pops.scores[origins[lane]] += tens[lane]
            append_large_pop(large_pops, &pop, v_nonzero_lanes(large))
            at += LANES


cdef uint16_t LANE_INDEXES[32]
LANE_INDEXES[:] = list(range(32))


cdef inline vec lane_indexes() noexcept nogil:
    return v_load(LANE_INDEXES)
