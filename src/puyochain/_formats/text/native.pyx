"""The hot loops of counting a file. They know nothing of the grammar, and keep no state."""

from cpython.bytearray cimport (
    PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_Resize,
)
from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.string cimport memcmp, memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, EMPTY, NO_CELL, ROWS, code_of_letter
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back

cdef enum:
    MAX_SHAPE = 2048  # bytes
    VECTOR = 16  # bytes. Shapes are compared in whole vectors

# The codes of two letters or one, each XOR NO_CELL, so that an entry that is not set is no cell.
cdef uint16_t TWO_CODES[1 << 16]
cdef uint8_t ONE_CODE[256]
cdef uint8_t left, right
cdef bytes letters = bytes([point for point in range(128) if code_of_letter(chr(point)) != NO_CELL])
for left in letters:
    ONE_CODE[left] = code_of_letter(left) ^ NO_CELL
    for right in letters:
        TWO_CODES[left << 8 | right] = ONE_CODE[left] << 8 | code_of_letter(right) ^ NO_CELL


def read_repeats(bytes text not None, Py_ssize_t start, bytes shape not None):
    """Return the codes of the boards from `start` on that have this shape, but for the last.

    In `shape`, byte 0 stands for a cell, byte 1 for a digit, and any other for itself.
    """
    cdef uint8_t lowest[MAX_SHAPE]
    cdef uint8_t spread[MAX_SHAPE]  # a byte matches if it is at most this far above `lowest`
    cdef int places[CELLS]
    cdef Py_ssize_t size = len(shape), padded = (size + VECTOR - 1) // VECTOR * VECTOR
    cdef Py_ssize_t cells = shape.count(0), found = 0, at, n = 0
    cdef int stride = 0  # from each cell to the next in its row, if that is always 1 or always 2
    if size > MAX_SHAPE or cells not in (CELLS - COLUMNS, CELLS):
        return bytearray()
    if not 0 <= start <= len(text) - padded:
        return bytearray()
    memset(lowest, 0, padded)
    memset(spread, 255, padded)
    for at in range(size):
        if shape[at] == 0:
            places[found] = at
            found += 1
        elif shape[at] == 1:
            lowest[at], spread[at] = ord("0"), 9
        else:
            lowest[at], spread[at] = shape[at], 0
    strides = {places[at] - places[at - 1] for at in range(cells) if at % COLUMNS}
    if strides in ({1}, {2}):
        stride = strides.pop()

    cdef Py_ssize_t most = (len(text) - start - padded) // size + 1
    cdef bytearray boards = PyByteArray_FromStringAndSize(NULL, most * cells)
    cdef uint8_t* codes = <uint8_t*>PyByteArray_AS_STRING(boards)
    cdef const uint8_t* board = <const uint8_t*>text + start
    cdef uint8_t wrong = 0
    while n < most:
        for at in range(padded):
            wrong |= <uint8_t>(board[at] - lowest[at]) > spread[at]
        wrong |= not read_cells(board, places, cells, stride, codes)
        if wrong or memcmp(board + places[0], b"######", COLUMNS) == 0:  # it may be a banner
            break
        board, codes, n = board + size, codes + cells, n + 1
    PyByteArray_Resize(boards, max(n - 1, 0) * cells)
    return boards


cdef inline bint read_cells(
    const uint8_t* text, const int* places, Py_ssize_t cells, int stride, uint8_t* codes
) noexcept:
    """Return whether all are cells."""
    cdef Py_ssize_t at
    cdef uint8_t highest = 0
    if stride == 1:  # a constant lets the compiler join the loads
        read_rows(text, places, cells, 1, codes)
    elif stride == 2:
        read_rows(text, places, cells, 2, codes)
    else:
        for at in range(cells):
            codes[at] = ONE_CODE[text[places[at]]]
    for at in range(cells):
        codes[at] ^= NO_CELL
        highest = max(highest, codes[at])
    return highest != NO_CELL


cdef inline void read_rows(
    const uint8_t* text, const int* places, Py_ssize_t cells, int stride, uint8_t* codes
) noexcept:
    cdef Py_ssize_t at, column
    cdef const uint8_t* row
    cdef uint8_t letters[2]
    cdef uint16_t two
    for at in range(0, cells, 6):
        row = text + places[at]
        for column in range(0, 6, 2):
            letters[0], letters[1] = row[stride * column], row[stride * (column + 1)]
            memcpy(&two, letters, 2)
            memcpy(codes + at + column, &TWO_CODES[two], 2)


def find_overhangs(cells, Py_ssize_t width):
    """For each row but the first, give 1 if it has an empty cell under a puyo, and otherwise 0."""
    cdef const uint8_t* codes = cells
    cdef Py_ssize_t rows = max(len(cells) // max(width, 1) - 1, 0), row, at
    cdef bytearray flags = bytearray(rows)
    cdef uint8_t has_any = 0
    for at in range(rows * width):  # a file of full boards has none, and this loop is vectorized
        has_any |= (codes[at] != EMPTY) & (codes[at + width] == EMPTY)
    for row in range(rows if has_any else 0):
        for at in range(row * width, (row + 1) * width):
            if codes[at + width] == EMPTY and codes[at] != EMPTY:
                flags[row] = 1
    return flags


def count_each(cells, int rows=ROWS):
    """Count boards that are given as the bytes of their codes. Return one byte for each."""
    cdef Py_ssize_t n = len(cells) // (rows * COLUMNS), i
    cdef bytearray wide = bytearray(n * sizeof(int32_t)), counts = bytearray(n)
    cdef int32_t* chains = <int32_t*>PyByteArray_AS_STRING(wide)
    cdef const uint8_t* codes = cells
    cdef Scratch scratch = borrow(0)
    dispatch.active.count_cells(codes, rows, n, chains, scratch.kernel)
    give_back(scratch)
    for i in range(n):
        counts[i] = chains[i]
    return counts
