# Clean boards: bare rows, a line each or all in one line, with nothing else in those lines.
#
# Each `gather` fills the 78 codes of `board`, and returns the length of its text with the last line
# end. Or it declines with 0, and may have left anything in `board`.
# `text` is a str's own bytes, so that there is one more to read after `size`.

cdef enum:
    IS_CELL = 0x80

# For two letters that are both cells, their codes, each with IS_CELL. For any other two, 0.
cdef uint16_t TWO_CODES[1 << 16]


cdef inline uint16_t two_at(const uint8_t* text) noexcept:
    cdef uint16_t two
    memcpy(&two, text, 2)
    return two


cdef int fill_two_codes() except -1:
    cdef bytes letters = bytes([point for point in range(128) if ASCII_ROLES[point] < NO_CELL])
    cdef uint8_t two[2]
    cdef uint8_t codes[2]
    for two[0] in letters:
        for two[1] in letters:
            codes[0], codes[1] = ASCII_ROLES[two[0]] | IS_CELL, ASCII_ROLES[two[1]] | IS_CELL
            TWO_CODES[two_at(two)] = two_at(codes)
    return 0


fill_two_codes()


cdef inline int line_end_at(const uint8_t* text) noexcept:
    """Its length, or 0."""
    return 1 if text[0] == b"\n" else 2 * (text[0] == b"\r" and text[1] == b"\n")


cdef inline Py_ssize_t gather_lines(
    const uint8_t* text, Py_ssize_t size, int rows, uint8_t* board
) noexcept:
    cdef int gap = line_end_at(text + COLUMNS) if size > COLUMNS else 0
    if gap == 1:  # constants, so that each gets a loop of its own
        return gather(text, size, rows, 1, board)
    return gather(text, size, rows, 2, board) if gap else 0


cdef inline Py_ssize_t gather_one_line(
    const uint8_t* text, Py_ssize_t size, int rows, uint8_t* board
) noexcept:
    if size <= COLUMNS:
        return 0
    if text[COLUMNS] in b"/ ":
        return gather(text, size, rows, 1, board)
    if memcmp(text, b"######", COLUMNS) == 0:  # it may be a banner
        return 0
    return gather(text, size, rows, 0, board)


cdef inline Py_ssize_t gather(
    const uint8_t* text, Py_ssize_t size, int rows, int gap, uint8_t* board
) noexcept:
    """Rows with the same `gap` bytes between them, and then a line end."""
    cdef Py_ssize_t length = rows * (COLUMNS + gap) - gap
    cdef int stride = COLUMNS + gap, row, at
    cdef const uint8_t* visible = text + (rows - VISIBLE_ROWS) * stride
    cdef uint8_t valid = IS_CELL
    cdef bint uneven = False
    if length >= size or not line_end_at(text + length):
        return 0
    look_up_row(text if rows == ROWS else <const uint8_t*>b"......", board)
    for row in range(VISIBLE_ROWS):
        look_up_row(visible + row * stride, board + (row + 1) * COLUMNS)
    for row in range(VISIBLE_ROWS - 1):
        uneven |= memcmp(visible + row * stride + COLUMNS, text + COLUMNS, gap) != 0
    for at in range(CELLS):
        valid &= board[at]
        board[at] &= ~IS_CELL
    return length + line_end_at(text + length) if valid and not uneven else 0


cdef inline void look_up_row(const uint8_t* letters, uint8_t* cells) noexcept:
    cdef int column
    for column in range(0, 6, 2):
        memcpy(cells + column, &TWO_CODES[two_at(letters + column)], 2)
