# One board at a time, with its columns in the lanes (span = ONE).


cdef inline vec from_halves(uint64_t low, uint64_t high) noexcept nogil:
    return v_zip_low64(v_from_low(low), v_from_low(high))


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


cdef inline int count_cells_in(vec cells) noexcept nogil:
    return count_bits(v_low(cells)) + count_bits(v_high(cells))


cdef inline vec first_group(vec cells) noexcept nogil:
    """One of the connected groups among `cells`."""
    cdef uint64_t low = v_low(cells), high = v_high(cells)
    cdef vec group = from_halves(low & (0 - low), high & (0 - high) if low == 0 else 0)
    cdef vec before
    cdef int _
    while True:
        for _ in range(4):
            before = group
            group = v_and(cells, or3(
                or3(group, at_above(group), at_below(group)),
                at_left(&before, 0, ONE),
                at_right(&before, 0, ONE),
            ))
        if not v_any(v_xor(group, before)):
            return group


cdef inline int score_popping(const Field* field, vec popping, int step) noexcept nogil:
    # Fewer than eight popping cells, in all or of one color, must be a single group.
    cdef int puyos = count_cells_in(popping)
    if puyos < 2 * MIN_GROUP:
        return step_score(step, puyos, 1, group_bonus(puyos))

    cdef vec cells, group
    cdef int color, count, size, colors = 0, bonuses = 0
    for color in range(1, COLORS + 1):
        cells = with_code(field, popping, color)
        count = count_cells_in(cells)
        colors += count > 0
        while count >= 2 * MIN_GROUP:
            group = first_group(cells)
            size = count_cells_in(group)
            bonuses += group_bonus(size)
            cells = v_xor(cells, group)
            count -= size
        bonuses += group_bonus(count)
    return step_score(step, puyos, colors, bonuses)


cdef inline int run_chain(Field* field, int32_t* score) noexcept nogil:
    """Return the chain's length, and add to `score` unless it is NULL."""
    cdef Links links
    cdef vec popping
    cdef bint garbage = v_any(garbage_in(field, 0))
    cdef int chains = 0
    while True:
        find_links(field, &links, ONE)
        if not v_any(find_popping(&links, &popping, ONE)):
            return chains
        chains += 1
        if score != NULL:
            score[0] += score_popping(field, popping, chains)
        clear(field, &popping, garbage, ONE)
        fall(field, 0, ONE, 4)


cdef int count(const Packed* board) noexcept nogil:
    cdef Field field
    load_board(&field, board)
    return run_chain(&field, NULL)


cdef int resolve(Packed* board, int32_t* score) noexcept nogil:
    cdef Field field
    cdef int32_t total = 0
    load_board(&field, board)
    cdef int chains = run_chain(&field, &total)
    store_board(&field, board)
    score[0] = total
    return chains
