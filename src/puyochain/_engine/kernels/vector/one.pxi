# A kernel's entries for one board, whose six columns are lanes 0 to 5 of one 128-bit vector.
# A number about the board is in every lane. setup.py builds this as NAME_one for each kernel.

cdef enum:
    SPAN = 1

ctypedef void LargePops  # one board's are split at once

include "algorithm.pxi"
include "letters.pxi"


# The arrangement

cdef inline vec from_halves(uint64_t low, uint64_t high) noexcept nogil:
    return v_zip_low64(v_from_low(low), v_from_low(high))


cdef inline vec at_left(const vec* mask, int x) noexcept nogil:
    return v_from_lane_before(mask[0])


cdef inline vec at_right(const vec* mask, int x) noexcept nogil:
    return v_from_lane_after(mask[0])


cdef inline vec size_of(const vec* mask) noexcept nogil:
    return v_splat(count_bits(v_low(mask[0])) + count_bits(v_high(mask[0])))


cdef inline int number_of(vec number) noexcept nogil:
    return <uint16_t>v_low(number)


cdef inline vec columns_with(const vec* mask) noexcept nogil:
    return v_splat(v_nonzero_lanes(mask[0]) & (1 << COLUMNS) - 1)


cdef inline vec on_board(vec marks) noexcept nogil:
    return v_splat(v_any(marks))


cdef inline void first_cells(const vec* mask, vec* first) noexcept nogil:
    cdef uint64_t low = v_low(mask[0]), high = v_high(mask[0])
    first[0] = from_halves(low & (0 - low), high & (0 - high) if low == 0 else 0)


cdef inline vec leave_for_later(
    LargePops* later, const vec* cells, vec size, vec puyos, int step
) noexcept nogil:
    return size


cdef inline void load_board(Field* field, const Packed* board) noexcept nogil:
    cdef uint64_t low = 0
    cdef uint32_t high = 0
    cdef int plane
    for plane in range(PLANES):
        memcpy(&low, &board.planes[plane][0], 8)
        memcpy(&high, &board.planes[plane][4], 4)
        field.planes[plane][0] = from_halves(low, high)


cdef inline void store_board(const Field* field, Packed* board) noexcept nogil:
    cdef uint64_t low, high
    cdef int plane
    for plane in range(PLANES):
        low, high = v_low(field.planes[plane][0]), v_high(field.planes[plane][0])
        memcpy(&board.planes[plane][0], &low, 8)
        memcpy(&board.planes[plane][4], &high, 4)


cdef inline void store_cells(const Field* field, int rows, uint8_t* cells) noexcept nogil:
    """`rows` is a constant. Once a byte is a column, the transpose of nibbles.pxi gives rows:

                          low half                high half
        four[i]      row i | row 4 + i << 4    row 8 + i | row 12 + i << 4
    """
    cdef vec four[4]
    cdef vec codes
    cdef uint64_t row_bytes
    cdef int plane, row
    for plane in range(PLANES):
        four[plane] = v_unzip8(v_shr(field.planes[plane][0], ROWS - rows))
    four[PLANES] = v_zero()
    nibbles_to_planes(four)
    for row in range(rows):  # the next row overwrites two spare bytes
        codes = only(v_shr(four[row % 4], row & 4), 0x0F0F)
        row_bytes = v_high(codes) if row >= 8 else v_low(codes)
        memcpy(cells + row * COLUMNS, &row_bytes, 8 if row < rows - 1 else COLUMNS)


# Chains, which stay in registers

cdef inline bint take_step(Field* field, int step, bint garbage, vec* tens) noexcept nogil:
    """Pop and fall, and add to the score unless it is NULL. Return whether anything popped."""
    cdef Bonds bonds
    cdef vec popping
    find_bonds(field, &bonds)
    if not v_any(find_popping(&bonds, &popping)):
        return False
    if tens != NULL:
        tens[0] = v_add(tens[0], score_step(field, &popping, step, NULL))
    clear(field, &popping, garbage)
    fall(field)
    return True


cdef inline int run_chain(Field* field, int steps, vec* tens) noexcept nogil:
    """Go on after some `steps`, and return the chain's whole length."""
    cdef bint garbage = has_garbage(field)
    while take_step(field, steps + 1, garbage, tens):
        steps += 1
    return steps


# From index 5 - x on, these pick a placement's slots for columns x and x + 1, and line them up.
cdef uint16_t[13] SLOTS = [0, 0, 0, 0, 0, PILE, BESIDE, 0, 0, 0, 0, 0, 0]
cdef uint16_t[13] FACTORS = [0, 0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0]


cdef inline void place(Field* field, Placement placement) noexcept nogil:
    """As `add_placement` in placements.pxd."""
    cdef int start = COLUMNS - 1 - (placement >> 12), plane
    cdef vec landing = v_mul(landing_on(puyos_in(field, 0)), v_load(FACTORS + start))
    cdef vec slots
    for plane in range(PLANES):
        slots = v_and(v_shr(v_splat(placement), 4 * plane), v_load(SLOTS + start))
        field.planes[plane][0] = v_or(field.planes[plane][0], v_shr(v_mul(landing, slots), 3))


cdef inline void write_results(
    const Field* field, int chains, vec tens, Results out, int at
) noexcept nogil:
    out.chains[at] = chains
    if out.scores != NULL:
        out.scores[at] = 10 * number_of(tens)
    if out.finals != NULL:
        store_board(field, out.finals + at)


# The entries; table.pxd says what each does.

cdef int count(const Packed* board) noexcept nogil:
    cdef Field field
    load_board(&field, board)
    return run_chain(&field, 0, NULL)


cdef int resolve(Packed* board, int32_t* score) noexcept nogil:
    cdef Field field
    cdef vec tens = v_zero()
    load_board(&field, board)
    cdef int chains = run_chain(&field, 0, &tens)
    store_board(&field, board)
    score[0] = 10 * number_of(tens)
    return chains


cdef void run_few_trials(const Packed* boards, const Trials* trials, Results out) noexcept nogil:
    """All take their first step before any goes on, as the CPU can overlap those."""
    cdef Field fields[FEW]
    cdef vec scores[FEW]
    cdef int going_on[FEW]
    cdef Field field
    cdef Bonds bonds
    cdef vec tens, popping
    cdef int count = 0, chains, i
    cdef bint popped
    for i in range(trials.count):
        load_board(&field, boards + trials.parents[i])
        place(&field, trials.placements[i])
        tens = v_zero()
        popped = take_step(&field, 1, True, &tens)
        write_results(&field, popped, tens, out, i)
        if popped:
            fields[count], scores[count], going_on[count] = field, tens, i
            find_bonds(&field, &bonds)
            count += v_any(find_popping(&bonds, &popping))
    for i in range(count):
        field, tens = fields[i], scores[i]
        chains = run_chain(&field, 1, &tens)
        write_results(&field, chains, tens, out, going_on[i])


cdef void settle(const Packed* before, Packed* after) noexcept nogil:
    cdef Field field
    load_board(&field, before)
    fall(&field)
    store_board(&field, after)


cdef void count_groups(const Packed* board, int32_t* counts) noexcept nogil:
    cdef Field field
    cdef vec totals[3]
    cdef int size
    load_board(&field, board)
    count_small_groups(&field, totals)
    for size in range(3):
        counts[size] = number_of(totals[size])


cdef inline Piles join_columns(vec columns) noexcept nogil:
    cdef Piles piles = 0
    cdef uint64_t four
    cdef int column
    for column in range(COLUMNS):
        four = v_low(columns) if column < 4 else v_high(columns)
        piles |= (four >> 16 * (column % 4) & 0xFFFF) << 2 * COLORS * column
    return piles


cdef FoundPiles find_piles(const Packed* board, int max_added, Wanted wanted) noexcept nogil:
    cdef Field field
    cdef vec every, chosen
    load_board(&field, board)
    if v_any(mark_piles(&field, max_added, wanted, &every, &chosen)):
        return FoundPiles(0, 0)
    return FoundPiles(join_columns(every), join_columns(chosen))


cdef uint32_t filter_moves(const Packed* board, uint16_t pair) noexcept nogil:
    cdef Field field
    cdef vec places[2]
    load_board(&field, board)
    filter_places(&field, v_splat(pair), places)
    return number_of(places[0]) | number_of(places[1]) << PLACES


cdef void place_each(
    const Packed* board, const Packed* templates, uint32_t moves, char* children, int stride
) noexcept nogil:
    cdef Field field
    cdef vec planes[PLANES]
    cdef vec landing, added
    cdef uint64_t low, high
    cdef int plane
    load_board(&field, board)
    landing = landing_on(puyos_in(&field, 0))
    while moves:
        prefetch(<const void*>(<size_t>children + 2048))  # harmless past the end
        for plane in range(PLANES):
            added = v_mul(v_load(templates[lowest_bit(moves)].planes[plane]), landing)
            planes[plane] = v_or(field.planes[plane][0], v_shr(added, 1))
        for plane in range(PLANES - 1):  # the next plane overwrites the two spare lanes
            v_store((<Packed*>children).planes[plane], planes[plane])
        low, high = v_low(planes[PLANES - 1]), v_high(planes[PLANES - 1])
        memcpy(&(<Packed*>children).planes[PLANES - 1][0], &low, 8)
        memcpy(&(<Packed*>children).planes[PLANES - 1][4], &high, 4)
        children, moves = children + stride, moves & (moves - 1)


cdef void unpack_cells(const Packed* boards, int rows, Py_ssize_t n, uint8_t* cells) noexcept nogil:
    cdef Field field
    cdef Py_ssize_t i
    for i in range(n):
        load_board(&field, boards + i)
        if rows == ROWS:
            store_cells(&field, ROWS, cells + i * CELLS)
        else:
            store_cells(&field, VISIBLE_ROWS, cells + i * VISIBLE_ROWS * COLUMNS)


include "one_groups.pxi"
include "../one_entries.pxi"
capsule = PyCapsule_New(<void*>install_one, "puyochain.Install", NULL)
