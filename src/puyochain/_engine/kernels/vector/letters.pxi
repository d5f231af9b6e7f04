# One board's letters to its planes.
#
# Each of the seven letters has its own slot in a table of 16, which holds letter ^ code. So a
# letter ^ its entry is its code, and any other character ^ its entry is 8 or more.

cdef enum:
    HALF = 6  # rows r and r + HALF share a vector, as the low and the high byte of each lane

cdef uint8_t LETTER_TABLE[16]


cdef inline vec slot_of(vec text) noexcept nogil:
    return only(v_sub(text, only(v_shr(text, 4), 0x0F0F)), 0x0F0F)


cdef void fill_letter_table() noexcept:
    cdef int slot, code
    for slot in range(16):  # characters 0 to 15 are in their own slots, and must not pass
        LETTER_TABLE[slot] = ~slot & 8
    for code in range(GARBAGE + 1):
        slot = v_low(slot_of(v_from_low(letter_of_code(code))))
        LETTER_TABLE[slot] = letter_of_code(code) ^ code


fill_letter_table()


cdef inline vec codes_of(uint64_t upper_row, uint64_t lower_row) noexcept nogil:
    cdef vec text = v_zip_low8(v_from_low(upper_row), v_from_low(lower_row))
    cdef vec codes = v_splat(0x0808)
    cdef vec found
    cdef int code
    if CAN_LOOK_UP:
        return v_xor(text, v_look_up(LETTER_TABLE, slot_of(text)))
    for code in range(GARBAGE + 1):
        found = v_equal_bytes(text, v_splat(0x0101 * letter_of_code(code)))
        codes = v_xor(codes, only(found, 0x0101 * (8 ^ code)))
    return codes


cdef inline bint load_letters(Field* field, const Letters* letters) noexcept nogil:
    cdef vec codes[8]
    cdef vec nibbles[4]
    cdef vec columns = from_halves(0xFFFFFFFFFFFFFFFFULL, 0xFFFFFFFFULL)
    cdef vec any_code = v_zero()
    cdef int plane, row
    codes[0] = codes[7] = v_zero()
    if letters.has_hidden_row:
        codes[0] = only(codes_of(letters.rows[0], 0), 0x00FF)
    for row in range(1, HALF + 1):
        codes[row] = codes_of(letters.rows[row], letters.rows[row + HALF])
    for row in range(4):
        any_code = or3(any_code, codes[row], codes[row + 4])
        nibbles[row] = v_and(v_or(codes[row], v_shl(codes[row + 4], 4)), columns)
    nibbles_to_planes(nibbles)
    for plane in range(PLANES):
        # Rows 0 to 6 are in place, and rows 7 to 12 are at bits 9 to 14.
        field.planes[plane][0] = v_or(
            only(nibbles[plane], 0x007F), only(v_shr(nibbles[plane], 8 - HALF), 0x1F80)
        )
    return not v_any(only(v_and(any_code, columns), 0xF8F8))


cdef int count_letters(const Letters* letters) noexcept nogil:
    cdef Field field
    if not load_letters(&field, letters):
        return -1
    return run_chain(&field, 0, NULL)


cdef bint pack_letters(const Letters* letters, Packed* board) noexcept nogil:
    cdef Field field
    if not load_letters(&field, letters):
        return False
    store_board(&field, board)
    return True
