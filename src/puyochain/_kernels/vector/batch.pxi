# Many boards at a time, one in each lane (span = MANY).
#
# A block of boards goes through each step together. After a step only the boards that
# popped are kept, moved to the front, so no vector waits for its longest chain.

cdef enum:
    BLOCK = 512  # boards; their words fit the first-level cache
    PITCH = BLOCK + 32  # a selected store may run one vector past the last board

cdef struct Block:
    vec alignment
    uint16_t planes[PLANES][COLUMNS][PITCH]
    uint16_t origins[PITCH]  # each live board's index in the block
    int live

# Where a block's answers go. `scores` and `finals` are used only when scoring.
cdef struct Answers:
    int32_t* chains
    int32_t* scores
    Packed* finals

cdef uint16_t LANE_INDEXES[32]
LANE_INDEXES[:] = list(range(32))


cdef inline uint32_t first_lanes(int count) noexcept nogil:
    return <uint32_t>((1ULL << min(count, LANES)) - 1)


cdef inline vec count_cells_by_lane(const vec* mask) noexcept nogil:
    cdef vec total = v_zero()
    cdef vec twos, fours
    cdef int x, half
    for half in range(2):
        fours = v_zero()  # three columns' counts fit a nibble
        for x in range(3 * half, 3 * half + 3):
            twos = v_sub(mask[x], only(v_shr(mask[x], 1), 0x5555))
            fours = v_add(fours, v_add(only(twos, 0x3333), only(v_shr(twos, 2), 0x3333)))
        total = v_add(total, v_add(only(fours, 0x0F0F), only(v_shr(fours, 4), 0x0F0F)))
    return only(v_add(total, v_shr(total, 8)), 0x00FF)


cdef void score_lanes(
    const Field* field, const vec* popping, vec origins, uint32_t lanes, int step, int32_t* scores
) noexcept nogil:
    """Add the step's score for each of `lanes`."""
    cdef uint16_t counts[LANES]
    cdef uint16_t indexes[LANES]
    cdef Packed boards[LANES]
    cdef Field popped, one
    cdef vec puyos = count_cells_by_lane(popping)
    cdef uint32_t several = v_nonzero_lanes(v_shr(puyos, 3)) & lanes  # eight puyos or more
    cdef int lane, plane, x
    v_store(counts, puyos)
    v_store(indexes, origins)

    lanes ^= several
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        scores[indexes[lane]] += step_score(step, counts[lane], 1, group_bonus(counts[lane]))
    if not several:
        return

    for plane in range(PLANES):
        for x in range(COLUMNS):
            popped.planes[plane][x] = v_and(field.planes[plane][x], popping[x])
    store_boards(&popped, boards)
    while several:
        lane = lowest_bit(several)
        several &= several - 1
        load_board(&one, boards + lane)
        scores[indexes[lane]] += score_popping(&one, puyos_in(&one, 0), step)


cdef void keep_finals(
    const Field* field, const uint16_t* origins, uint32_t lanes, Packed* finals
) noexcept nogil:
    cdef Packed boards[LANES]
    cdef int lane
    store_boards(field, boards)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        finals[origins[lane]] = boards[lane]


cdef inline void pop_lanes(
    Block* block, Field* field, vec origins, uint32_t lanes, int step, bint garbage,
    const Answers* answers, bint scoring,
) noexcept nogil:
    """Pop the boards in `lanes`, and append to the block those on which something popped."""
    cdef Links links
    cdef vec popping[COLUMNS]
    cdef uint16_t indexes[LANES]
    cdef int plane, x
    find_links(field, &links, MANY)
    cdef uint32_t popped = v_nonzero_lanes(find_popping(&links, popping, MANY)) & lanes
    if scoring and step > 1 and popped != lanes:
        v_store(indexes, origins)
        keep_finals(field, indexes, lanes ^ popped, answers.finals)
    if not popped:
        return
    if scoring:
        score_lanes(field, popping, origins, popped, step, answers.scores)
    clear(field, popping, garbage, MANY)

    cdef selection chosen = v_select(popped)
    cdef int live = block.live
    for plane in range(PLANES):
        for x in range(COLUMNS):
            v_store_selected(&block.planes[plane][x][live], field.planes[plane][x], chosen)
    v_store_selected(&block.origins[live], origins, chosen)
    block.live = live + count_bits(popped)


cdef inline bint first_step(
    Block* block, Field* field, int at, int n, const Answers* answers, bint scoring
) noexcept nogil:
    """Pop boards `at` onward of the block's n. Return whether they hold any garbage."""
    cdef vec garbage = v_zero()
    cdef int x
    for x in range(COLUMNS):
        garbage = v_or(garbage, garbage_in(field, x))
    cdef bint found = v_any(garbage)
    cdef vec origins = v_add(v_load(LANE_INDEXES), v_splat(at))
    pop_lanes(block, field, origins, first_lanes(n - at), 1, found, answers, scoring)
    return found


cdef inline void later_steps(
    Block* block, int n, bint garbage, const Answers* answers, bint scoring
) noexcept nogil:
    """Finish the chains of the boards that `first_step` left in the block."""
    cdef Field field
    cdef int32_t* chains = answers.chains
    cdef int step = 1, live, at, first, plane, x
    memset(chains, 0, n * sizeof(int32_t))
    while block.live:
        live = block.live
        for at in range(live):
            chains[block.origins[at]] = step
        step += 1
        block.live = 0
        at = 0
        while at < live:
            for first in range(0, COLUMNS, 3):  # three columns and their holes fill 16 registers
                for x in range(first, first + 3):
                    for plane in range(PLANES):
                        field.planes[plane][x] = v_load(&block.planes[plane][x][at])
                fall(&field, first, first + 3, 3)
            pop_lanes(
                block, &field, v_load(&block.origins[at]), first_lanes(live - at), step, garbage,
                answers, scoring,
            )
            at += LANES


cdef void finish_counts(Block* block, int n, bint garbage, const Answers* answers) noexcept nogil:
    later_steps(block, n, garbage, answers, False)


# A batch's last boards are copied, so that a whole vector of them can be read.

cdef inline const uint8_t* padded(
    const void* records, Py_ssize_t left, int size, uint8_t* spare
) noexcept nogil:
    if left >= LANES:
        return <const uint8_t*>records
    memset(spare, 0, LANES * size)
    memcpy(spare, records, left * size)
    return spare


cdef inline void fetch_boards(Field* field, const Packed* boards, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * WORDS * 2]
    load_boards(field, <const Packed*>padded(boards, left, sizeof(Packed), spare))


cdef bint fetch_cells(Field* field, const uint8_t* cells, int rows, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * CELLS]
    cdef int size = rows * COLUMNS, line
    if left >= BLOCK + LANES:
        for line in range(LANES * CELLS // 64):
            prefetch(cells + BLOCK * size + 64 * line)
    cells = padded(cells, left, size, spare)
    if rows == ROWS:
        return not v_any(load_cells(field, cells, ROWS))
    return not v_any(load_cells(field, cells, VISIBLE_ROWS))


# The kernel table; table.pxd says what each entry does.

cdef bint count_cells(const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains) noexcept nogil:
    cdef Block block
    cdef Field field
    cdef Answers answers
    cdef Py_ssize_t start = 0
    cdef int size, at
    cdef bint garbage
    while start < n:
        size, at, garbage, block.live = min(n - start, BLOCK), 0, False, 0
        answers.chains = chains + start
        while at < size:
            if not fetch_cells(&field, cells + (start + at) * rows * COLUMNS, rows, n - start - at):
                return False
            garbage |= first_step(&block, &field, at, size, &answers, False)
            at += LANES
        finish_counts(&block, size, garbage, &answers)
        start += size
    return True


cdef inline void run_packed(
    const Packed* boards, Py_ssize_t n, int32_t* chains, int32_t* scores, bint scoring
) noexcept nogil:
    cdef Block block
    cdef Field field
    cdef Answers answers
    cdef Py_ssize_t start = 0
    cdef int size, at
    cdef bint garbage
    while start < n:
        size, at, garbage, block.live = min(n - start, BLOCK), 0, False, 0
        answers.chains = chains + start
        if scoring:
            answers.scores, answers.finals = scores + start, <Packed*>boards + start
            memset(answers.scores, 0, size * sizeof(int32_t))
        while at < size:
            fetch_boards(&field, boards + start + at, size - at)
            garbage |= first_step(&block, &field, at, size, &answers, scoring)
            at += LANES
        if scoring:
            later_steps(&block, size, garbage, &answers, True)
        else:
            finish_counts(&block, size, garbage, &answers)
        start += size


cdef void count_many(const Packed* boards, Py_ssize_t n, int32_t* chains) noexcept nogil:
    run_packed(boards, n, chains, NULL, False)


cdef void resolve_many(
    Packed* boards, Py_ssize_t n, int32_t* chains, int32_t* scores
) noexcept nogil:
    run_packed(boards, n, chains, scores, True)


cdef bint pack_cells(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil:
    cdef Field field
    cdef Packed last[LANES]
    cdef Py_ssize_t at = 0
    while at < n:
        if not fetch_cells(&field, cells + at * rows * COLUMNS, rows, n - at):
            return False
        store_boards(&field, boards + at if n - at >= LANES else &last[0])
        if n - at < LANES:
            memcpy(boards + at, last, (n - at) * sizeof(Packed))
        at += LANES
    return True


cdef void count_groups(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil:
    cdef Field field
    cdef Links links
    cdef vec popping[COLUMNS]
    cdef vec marks[3][COLUMNS]  # one cell of each group of size 1, 2 and 3
    cdef vec in_pairs
    cdef uint16_t totals[3][LANES]
    cdef Py_ssize_t at = 0
    cdef int x, size, lane
    while at < n:
        fetch_boards(&field, boards + at, n - at)
        find_links(&field, &links, MANY)
        find_popping(&links, popping, MANY)
        for x in range(COLUMNS):
            in_pairs = v_without(
                v_or(links.down[x], links.right[x]),
                v_or(links.two[x], linked_to(&links, links.two, x, MANY)),
            )
            marks[0][x] = v_without(visible_colors_in(&field, x), with_any_link(&links, x, MANY))
            marks[1][x] = in_pairs
            marks[2][x] = v_without(links.two[x], popping[x])
        for size in range(3):
            v_store(totals[size], count_cells_by_lane(marks[size]))
        for lane in range(min(n - at, LANES)):
            for size in range(3):
                counts[3 * (at + lane) + size] = totals[size][lane]
        at += LANES
