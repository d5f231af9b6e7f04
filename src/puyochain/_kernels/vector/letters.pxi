# One board's letters to its planes, two rows at a time.

cdef enum:
    HALF = 6  # rows r and r + HALF share a vector, as the low and the high byte of each lane


cdef inline vec is_letter(vec text, int code) noexcept nogil:
    return v_equal_bytes(text, v_splat(0x0101 * letter_of_code(code)))


cdef inline vec read_two_rows(Field* field, uint64_t upper, uint64_t lower, int bit) noexcept nogil:
    """Set `bit` of each plane's low and high bytes. Return 0xFF where there was a letter."""
    cdef vec text = v_zip_low8(v_from_low(upper), v_from_low(lower))
    cdef vec known = is_letter(text, EMPTY)
    cdef vec in_plane
    cdef int plane, code
    for plane in range(PLANES):
        in_plane = v_zero()
        for code in range(1, GARBAGE + 1):
            if code >> plane & 1:
                in_plane = v_or(in_plane, is_letter(text, code))
        known = v_or(known, in_plane)
        field.planes[plane][0] = v_or(field.planes[plane][0], only(in_plane, 0x0101 << bit))
    return known


cdef inline bint load_letters(Field* field, const Letters* letters) noexcept nogil:
    cdef vec columns = from_halves(0xFFFFFFFFFFFFFFFFULL, 0xFFFFFFFFULL)
    cdef vec known = columns
    cdef vec word
    cdef int plane, row
    for plane in range(PLANES):
        field.planes[plane][0] = v_zero()
    if letters.has_hidden_row:
        known = v_and(known, read_two_rows(field, letters.rows[0], letters.rows[0], 0))
    for row in range(1, HALF + 1):
        known = v_and(known, read_two_rows(field, letters.rows[row], letters.rows[row + HALF], row))
    for plane in range(PLANES):
        # Bits 0 to 6 are in place. Rows 7 to 12 are at bits 9 to 14.
        word = v_and(field.planes[plane][0], columns)
        field.planes[plane][0] = v_or(only(word, 0x007F), only(v_shr(word, 8 - HALF), 0x1F80))
    return not v_any(v_xor(known, columns))


cdef int count_letters(const Letters* letters) noexcept nogil:
    cdef Field field
    if not load_letters(&field, letters):
        return -1
    return run_chain(&field, NULL)


cdef bint pack_letters(const Letters* letters, Packed* board) noexcept nogil:
    cdef Field field
    if not load_letters(&field, letters):
        return False
    store_board(&field, board)
    return True
