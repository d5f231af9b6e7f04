# One board at a time, with its columns in the lanes (span = ONE).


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
            score[0] += 10 * <uint16_t>v_low(score_step(field, &links, &popping, chains, ONE))
        clear(field, &popping, garbage, ONE)
        fall(field, ONE)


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
