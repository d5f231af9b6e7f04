# A shelf keeps chosen lanes side by side until there are enough to fill vectors again.

cdef enum:
    PITCH = BLOCK + 32  # a selected store may run one vector past the last entry

# What a shelf may keep of its lanes, besides their origins.
cdef enum:
    FIELDS = 1
    SCORES = 2

cdef struct Lanes:
    Field field
    vec origins  # each board's index in the block
    vec popped  # 1 or 0
    vec scores  # in tens

cdef struct Shelf:
    vec alignment
    uint16_t planes[PLANES][COLUMNS][PITCH]
    uint16_t origins[PITCH]
    uint16_t scores[PITCH]
    int count

# Splitting a crowd (see score.pxi) is slow, and few lanes of a vector have one.
cdef struct Crowd:
    vec cells[COLUMNS]
    vec size
    vec origins
    vec puyos  # that popped in its step
    vec bonus  # of its groups so far, plus 1

cdef enum:
    CROWD_WORDS = COLUMNS + 4

cdef struct Crowds:
    vec origins  # of the vector that is being scored
    uint16_t words[CROWD_WORDS][PITCH]
    uint32_t in_use  # which of those lanes are boards
    int count
    uint16_t* scores  # by origin, in tens


cdef inline uint32_t first_lanes(int count) noexcept nogil:
    return <uint32_t>((1ULL << min(count, LANES)) - 1)


cdef inline void shelve(Shelf* shelf, const Lanes* lanes, uint32_t chosen, int kept) noexcept nogil:
    """`kept` is a constant."""
    cdef selection those = v_select(chosen)
    cdef int at = shelf.count, plane, x
    v_store_selected(&shelf.origins[at], lanes.origins, those)
    if kept & FIELDS:
        for plane in range(PLANES):
            for x in range(COLUMNS):
                v_store_selected(&shelf.planes[plane][x][at], lanes.field.planes[plane][x], those)
    if kept & SCORES:
        v_store_selected(&shelf.scores[at], lanes.scores, those)
    shelf.count = at + count_bits(chosen)


cdef inline void take_down(const Shelf* shelf, int at, Field* field) noexcept nogil:
    cdef int plane, x
    for x in range(COLUMNS):
        for plane in range(PLANES):
            field.planes[plane][x] = v_load(&shelf.planes[plane][x][at])


cdef inline void shelve_crowd(Crowds* crowds, const Crowd* crowd, uint32_t chosen) noexcept nogil:
    cdef selection those = v_select(chosen)
    cdef int word
    for word in range(CROWD_WORDS):
        v_store_selected(&crowds.words[word][crowds.count], (<const vec*>crowd)[word], those)
    crowds.count += count_bits(chosen)


cdef inline vec leave_for_later(
    Crowds* later, const vec* cells, vec size, vec puyos, int step
) noexcept nogil:
    """Shelve the crowds among the `cells` of a color, and return the size of the rest."""
    cdef Crowd crowd
    cdef vec small = v_equal(excess(size, ONE_GROUP), v_zero())
    cdef uint32_t crowded = v_nonzero_lanes(excess(size, ONE_GROUP)) & later.in_use
    cdef int x
    if not crowded:
        return v_and(size, small)
    for x in range(COLUMNS):
        crowd.cells[x] = cells[x]
    crowd.size, crowd.origins, crowd.puyos = size, later.origins, puyos
    # A first step of one color has no other bonus, so its minimum of 1 is counted already.
    crowd.bonus = one_if(v_sub(puyos, size)) if step == 1 else v_splat(1)
    shelve_crowd(later, &crowd, crowded)
    return v_and(size, small)


cdef void split_crowds(Crowds* crowds) noexcept nogil:
    """Take a group off each crowd in every round, and score those that are crowds no longer."""
    cdef Crowd crowd
    cdef vec taken, bonus, in_use, crowded
    cdef uint16_t tens[LANES]
    cdef uint16_t origins[LANES]
    cdef int count, at, word, lane
    while crowds.count:
        count, crowds.count, at = crowds.count, 0, 0
        while at < count:
            in_use = v_sub(v_zero(), one_if(v_sub_to_zero(v_splat(count - at), lane_indexes())))
            for word in range(CROWD_WORDS):
                (<vec*>&crowd)[word] = v_and(v_load(&crowds.words[word][at]), in_use)
            taken = take_group(crowd.cells)
            crowd.size = v_sub(crowd.size, taken)
            crowd.bonus = v_add(crowd.bonus, group_bonus(taken))
            crowded = excess(crowd.size, ONE_GROUP)

            bonus = excess(v_add(crowd.bonus, group_bonus(crowd.size)), 1)
            v_store(tens, v_and(v_mul(crowd.puyos, bonus), v_equal(crowded, v_zero())))
            v_store(origins, crowd.origins)
            for lane in range(LANES):
                crowds.scores[origins[lane]] += tens[lane]
            shelve_crowd(crowds, &crowd, v_nonzero_lanes(crowded))
            at += LANES


cdef uint16_t LANE_INDEXES[32]
LANE_INDEXES[:] = list(range(32))


cdef inline vec lane_indexes() noexcept nogil:
    return v_load(LANE_INDEXES)
