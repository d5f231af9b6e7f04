# The entries of the kernel table that take many boards; table.pxd says what each does.


cdef inline void prefetch_next_block(const void* records, int size) noexcept nogil:
    """Transposing skips about too much for the CPU to read ahead. Past the end this is harmless."""
    cdef int line
    for line in range((LANES * size + 63) // 64):
        prefetch(<const void*>(<size_t>records + BLOCK * size + 64 * line))


# A batch's last boards are copied, so that a whole vector of them can be read.

cdef inline const uint8_t* padded(
    const void* records, Py_ssize_t left, int size, void* spare
) noexcept nogil:
    if left >= LANES:
        return <const uint8_t*>records
    memset(spare, 0, LANES * size)
    memcpy(spare, records, left * size)
    return <const uint8_t*>spare


cdef inline void fetch_boards(Field* field, const Packed* boards, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * WORDS * 2]
    prefetch_next_block(boards, sizeof(Packed))
    load_boards(field, <const Packed*>padded(boards, left, sizeof(Packed), spare))


cdef bint fetch_cells(Field* field, const uint8_t* cells, int rows, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * CELLS]
    prefetch_next_block(cells, rows * COLUMNS)
    cells = padded(cells, left, rows * COLUMNS, spare)
    if rows == ROWS:
        return not v_any(load_cells(field, cells, ROWS))
    return not v_any(load_cells(field, cells, VISIBLE_ROWS))


cdef void put_boards(const Field* field, Packed* boards, Py_ssize_t left) noexcept nogil:
    cdef Packed last[LANES]
    prefetch_next_block(boards, sizeof(Packed))
    store_boards(field, boards if left >= LANES else &last[0])
    if left < LANES:
        memcpy(boards, last, left * sizeof(Packed))


# Cells

cdef bint count_cells(
    const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains, void* scratch
) noexcept nogil:
    cdef BlockState* block = <BlockState*>scratch
    cdef Lanes lanes
    cdef int size, at
    while n:
        size, at = min(n, BLOCK), 0
        start_block(block, size, Results(chains, NULL, NULL))
        while at < size:
            if not fetch_cells(&lanes.field, cells + at * rows * COLUMNS, rows, n - at):
                return False
            start_counting(block, &lanes, at)
            at += LANES
        finish_counting(block)
        cells, chains, n = cells + size * rows * COLUMNS, chains + size, n - size
    return True


cdef bint pack_cells(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil:
    cdef Field field
    cdef Py_ssize_t at = 0
    while at < n:
        if not fetch_cells(&field, cells + at * rows * COLUMNS, rows, n - at):
            return False
        put_boards(&field, boards + at, n - at)
        at += LANES
    return True


# Packed boards

cdef void resolve_many(const Packed* boards, int n, Results out, void* scratch) noexcept nogil:
    cdef BlockState* block = <BlockState*>scratch
    cdef Lanes lanes
    cdef int at = 0
    start_block(block, n, out)
    while at < n:
        fetch_boards(&lanes.field, boards + at, n - at)
        start_lanes(block, &lanes, at)
        at += LANES
    finish_block(block)


cdef void count_groups_many(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil:
    cdef Field field
    cdef vec totals[3]
    cdef uint16_t words[3][LANES]
    cdef Py_ssize_t at = 0
    cdef int size, lane
    while at < n:
        fetch_boards(&field, boards + at, n - at)
        count_small_groups(&field, totals)
        for size in range(3):
            v_store(words[size], totals[size])
        for lane in range(min(n - at, LANES)):
            for size in range(3):
                counts[3 * (at + lane) + size] = words[size][lane]
        at += LANES


cdef inline void store_piles(const vec* columns, Piles* piles) noexcept nogil:
    """Join each lane's six columns of ten bits into four words, and those into a `Piles`."""
    cdef vec words[4]
    cdef vec low, high
    cdef int half, quarter
    words[0] = v_or(columns[0], v_shl(columns[1], 10))
    words[1] = or3(v_shr(columns[1], 6), v_shl(columns[2], 4), v_shl(columns[3], 14))
    words[2] = v_or(v_shr(columns[3], 2), v_shl(columns[4], 8))
    words[3] = v_or(v_shr(columns[4], 8), v_shl(columns[5], 2))
    for half in range(2):
        low = v_zip_high16(words[0], words[1]) if half else v_zip_low16(words[0], words[1])
        high = v_zip_high16(words[2], words[3]) if half else v_zip_low16(words[2], words[3])
        for quarter in range(2):
            v_store_segments(
                <uint8_t*>(piles + 4 * half + 2 * quarter), 8 * sizeof(Piles),
                v_zip_high32(low, high) if quarter else v_zip_low32(low, high),
            )


cdef void find_piles_many(
    const Packed* boards, Py_ssize_t n, int max_added, Wanted wanted, FoundPiles* piles
) noexcept nogil:
    cdef Field field
    cdef vec columns[2][COLUMNS]
    cdef vec at_rest
    cdef Piles joined[2][LANES]
    cdef Py_ssize_t at = 0
    cdef int kind, x, lane
    while at < n:
        fetch_boards(&field, boards + at, n - at)
        at_rest = v_equal(mark_piles(&field, max_added, wanted, columns[0], columns[1]), v_zero())
        for kind in range(2):
            for x in range(COLUMNS):
                columns[kind][x] = v_and(columns[kind][x], at_rest)
            store_piles(columns[kind], joined[kind])
        for lane in range(min(n - at, LANES)):
            piles[at + lane] = FoundPiles(joined[0][lane], joined[1][lane])
        at += LANES


# Trials

cdef inline void add_placements(Field* field, vec placements) noexcept nogil:
    """As `add_placement` in placements.pxd, with a different column in each lane.

        lane            0   1   2
        column          1   0   1
        here[0]         -   x   -      a lane's puyos are picked from its column,
        here[1]         x   -   x      and its new cells are put back there

    Multiplying by the landing cell stands in for a shift by a different number in each lane:

                        floor ... top
        under_pile        1 1 0 0 0
        landing           0 0 1 0 0
        slots                 1 0 1      this plane's bit of the lowest, second and third puyo
        product >> 2      0 0 1 0 1
    """
    cdef vec here[COLUMNS]
    cdef vec under_pile = v_zero()
    cdef vec under_beside = v_zero()
    cdef vec slots, pile, beside
    cdef int x, plane
    for x in range(COLUMNS):
        here[x] = v_equal(v_shr(placements, 12), v_splat(x))
        under_pile = v_or(under_pile, v_and(puyos_in(field, x), here[x]))
        under_beside = v_or(under_beside, v_and(puyos_in(field, x), at_left(here, x)))
    for plane in range(PLANES):
        slots = v_shr(placements, 4 * plane)
        pile = v_shr(v_mul(landing_on(under_pile), only(slots, PILE)), 2)
        beside = v_shr(v_mul(landing_on(under_beside), only(slots, BESIDE)), 3)
        for x in range(COLUMNS):
            field.planes[plane][x] = or3(
                field.planes[plane][x], v_and(pile, here[x]), v_and(beside, at_left(here, x))
            )


cdef void load_trials(Field* field, const Packed* boards, Trials* trials, int at) noexcept nogil:
    cdef int spare
    for spare in range(trials.count, at + LANES):  # a lane that repeats another adds no work
        trials.parents[spare], trials.placements[spare] = trials.parents[at], trials.placements[at]
    load_chosen(field, boards, trials.parents + at)
    add_placements(field, v_load(trials.placements + at))


cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil:
    cdef BlockState* block = <BlockState*>scratch
    cdef Lanes lanes
    cdef int at = 0
    start_block(block, trials.count, out)
    block.shallow = True
    while at < trials.count:
        load_trials(&lanes.field, boards, trials, at)
        start_lanes(block, &lanes, at)
        at += LANES
    finish_block(block)


cdef void filter_moves_many(
    const Packed* boards, const uint16_t* chosen, const uint16_t* pairs, int n, uint32_t* moves
) noexcept nogil:
    cdef Field field
    cdef vec places[2]
    cdef uint16_t words[2][LANES]
    cdef uint16_t spare[LANES]
    cdef int at = 0, lane
    while at < n:
        load_chosen(&field, boards, <const uint16_t*>padded(chosen + at, n - at, 2, spare))
        filter_places(&field, v_load(pairs + at), places)
        v_store(words[0], places[0])
        v_store(words[1], places[1])
        for lane in range(min(n - at, LANES)):
            moves[at + lane] = words[0][lane] | <uint32_t>words[1][lane] << PLACES
        at += LANES
