# Between LANES boards in memory and one board a lane.

cdef struct Records:
    const uint8_t* start
    int size  # of each, in words
    bint in_order  # if not, `chosen` has their indexes
    const uint16_t* chosen


cdef inline void transpose(vec* rows) noexcept nogil:
    """Transpose the 8x8 words in each segment of eight vectors."""
    cdef vec pairs[8]
    cdef vec quads[8]
    cdef int i, j
    for i in range(0, 8, 2):
        pairs[i] = v_zip_low16(rows[i], rows[i + 1])
        pairs[i + 1] = v_zip_high16(rows[i], rows[i + 1])
    for i in range(0, 8, 4):
        for j in range(2):
            quads[i + 2 * j] = v_zip_low32(pairs[i + j], pairs[i + j + 2])
            quads[i + 2 * j + 1] = v_zip_high32(pairs[i + j], pairs[i + j + 2])
    for i in range(4):
        rows[2 * i] = v_zip_low64(quads[i], quads[i + 4])
        rows[2 * i + 1] = v_zip_high64(quads[i], quads[i + 4])


cdef inline void gather_eight(Records records, int first, int skip, vec* words) noexcept nogil:
    cdef const uint8_t* start = records.start + 2 * first
    cdef vec eight[8]
    cdef int i
    for i in range(8):
        if records.in_order:
            eight[i] = v_load_segments(start + 2 * records.size * i, 16 * records.size)
        else:
            eight[i] = v_gather_segments(start, 2 * records.size, records.chosen + i)
    transpose(eight)
    for i in range(skip, 8):
        words[first + i] = eight[i]


cdef inline void gather(Records records, vec* words) noexcept nogil:
    """Set lane i of words[w] to word w of the i-th record."""
    cdef int group
    for group in range(records.size // 8):
        gather_eight(records, 8 * group, 0, words)
    # The last eight overlap the ones before, so that nothing past the end is read.
    gather_eight(records, records.size - 8, 8 - records.size % 8, words)


cdef void load_boards(Field* field, const Packed* boards) noexcept nogil:
    gather(Records(<const uint8_t*>boards, WORDS, True, NULL), <vec*>field)


cdef void load_chosen(Field* field, const Packed* boards, const uint16_t* chosen) noexcept nogil:
    gather(Records(<const uint8_t*>boards, WORDS, False, chosen), <vec*>field)


cdef void store_boards(const Field* field, Packed* boards) noexcept nogil:
    cdef vec eight[8]
    cdef int group, first, i
    for group in range(3):
        first = min(8 * group, WORDS - 8)
        for i in range(8):
            eight[i] = (<const vec*>field)[first + i]
        transpose(eight)
        for i in range(8):
            v_store_segments(<uint8_t*>(boards + i) + 2 * first, 8 * sizeof(Packed), eight[i])


cdef inline vec load_cells(Field* field, const uint8_t* cells, int rows) noexcept nogil:
    """Pack LANES boards of codes. The result is nonzero if a code is above 6."""
    if CAN_PACK:
        return pack_and_transpose(field, cells, rows)
    return transpose_and_pack(field, cells, rows)


cdef inline vec pack_and_transpose(Field* field, const uint8_t* cells, int rows) noexcept nogil:
    cdef vec pairs[3]
    cdef vec eights[3][8]
    cdef vec faults = v_zero()
    cdef int size = rows * COLUMNS, pair, i, x, plane
    for i in range(8):
        faults = v_or(faults, v_pack_segments(cells + i * size, size, 8 * size, pairs))
        for pair in range(COLUMNS // 2):
            eights[pair][i] = pairs[pair]
    faults = only(faults, 0xF8F8)
    for pair in range(COLUMNS // 2):
        transpose(eights[pair])
    for x in range(COLUMNS):
        for plane in range(PLANES):
            field.planes[plane][x] = v_shl(eights[x // 2][4 * (x % 2) + plane], ROWS - rows)
        faults = v_or(faults, v_and(field.planes[0][x], garbage_in(field, x)))  # code 7
    return faults


cdef inline vec transpose_and_pack(Field* field, const uint8_t* cells, int rows) noexcept nogil:
    cdef vec words[3 * ROWS]  # each has the codes of two neighbors in a row
    cdef vec codes[16]
    cdef vec nibbles[2][4]
    cdef vec highest = v_zero()
    cdef int pair, row, side, i, plane
    gather(Records(cells, rows * COLUMNS // 2, True, NULL), words)

    for pair in range(COLUMNS // 2):
        for row in range(16):
            if ROWS - rows <= row < ROWS:
                codes[row] = words[(row - (ROWS - rows)) * (COLUMNS // 2) + pair]
                highest = v_max_bytes(highest, codes[row])
            else:
                codes[row] = v_zero()

        # Make nibble n of nibbles[side][i] the code in row 4n + i of the pair's column `side`.
        for i in range(4):
            nibbles[0][i] = v_or(codes[i], v_shl(codes[i + 4], 4))
            nibbles[1][i] = v_or(codes[i + 8], v_shl(codes[i + 12], 4))
            swap_bits(&nibbles[0][i], &nibbles[1][i], 8, 0x00FF)

        for side in range(2):
            nibbles_to_planes(nibbles[side])
            for plane in range(PLANES):
                field.planes[plane][2 * pair + side] = nibbles[side][plane]

    cdef vec limit = v_splat(0x0101 * GARBAGE)
    return v_xor(v_max_bytes(highest, limit), limit)
