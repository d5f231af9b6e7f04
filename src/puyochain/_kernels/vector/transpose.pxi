# Between LANES boards that lie one after another in memory and one board a lane (span = MANY).


cdef inline void transpose(vec* rows) noexcept nogil:
    """Transpose the 8x8 words in each part of eight vectors."""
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


cdef inline void gather_eight(
    const uint8_t* records, int size, int first, int skip, vec* words
) noexcept nogil:
    cdef vec eight[8]
    cdef int i
    for i in range(8):
        eight[i] = v_load_parts(records + 2 * (i * size + first), 16 * size)
    transpose(eight)
    for i in range(skip, 8):
        words[first + i] = eight[i]


cdef inline void gather(const uint8_t* records, int size, vec* words) noexcept nogil:
    """Set lane i of words[w] to word w of record i. A record has `size` words."""
    cdef int group
    for group in range(size // 8):
        gather_eight(records, size, 8 * group, 0, words)
    # The last eight overlap the ones before, so that nothing past the end is read.
    gather_eight(records, size, size - 8, 8 - size % 8, words)


cdef inline void load_boards(Field* field, const Packed* boards) noexcept nogil:
    gather(<const uint8_t*>boards, WORDS, <vec*>field)


cdef inline void store_boards(const Field* field, Packed* boards) noexcept nogil:
    cdef vec eight[8]
    cdef int group, first, i
    for group in range(3):
        first = min(8 * group, WORDS - 8)
        for i in range(8):
            eight[i] = (<const vec*>field)[first + i]
        transpose(eight)
        for i in range(8):
            v_store_parts(<uint8_t*>(boards + i) + 2 * first, 8 * sizeof(Packed), eight[i])


cdef inline void swap_bits(vec* a, vec* b, int distance, uint16_t low_bits) noexcept nogil:
    """Exchange the `low_bits` of b with the bits `distance` higher in a."""
    cdef vec changes = only(v_xor(v_shr(a[0], distance), b[0]), low_bits)
    b[0] = v_xor(b[0], changes)
    a[0] = v_xor(a[0], v_shl(changes, distance))


cdef inline void nibbles_to_planes(vec* four) noexcept nogil:
    """Nibble n of four[i] is a code; make bit 4n + i of four[p] that code's bit p."""
    cdef int i
    for i in range(2):
        swap_bits(&four[i], &four[i + 2], 2, 0x3333)
    for i in range(0, 4, 2):
        swap_bits(&four[i], &four[i + 1], 1, 0x5555)


cdef inline vec load_cells(Field* field, const uint8_t* cells, int rows) noexcept nogil:
    """Pack LANES boards of codes. The result is nonzero if a code is above 6."""
    cdef vec words[3 * ROWS]  # each has the codes of two neighbors in a row
    cdef vec codes[16]
    cdef vec nibbles[2][4]
    cdef vec highest = v_zero()
    cdef int pair, row, side, i, plane
    gather(cells, rows * COLUMNS // 2, words)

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
