# The fast paths for the commonest spellings of one board.
#
# Nothing here runs Python code or raises. Whatever is declined goes to the general reader.

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, GARBAGE, NO_CELL, ROWS, VISIBLE_ROWS, code_of_letter, letter_of_code,
)
from puyochain._engine.kernels.table cimport Letters

cdef extern from "Python.h":
    """
    #ifdef Py_GIL_DISABLED
    #define LISTS_CAN_CHANGE 1
    #else
    #define LISTS_CAN_CHANGE 0
    #endif
    """
    const bint LISTS_CAN_CHANGE  # while a reader runs no Python code

    bint is_str "PyUnicode_CheckExact"(PyObject* item)
    bint is_ascii "PyUnicode_IS_COMPACT_ASCII"(PyObject* text)
    bint is_list "PyList_CheckExact"(PyObject* item)
    bint is_tuple "PyTuple_CheckExact"(PyObject* item)
    bint is_int "PyLong_CheckExact"(PyObject* item)
    long int_value "PyLong_AsLongAndOverflow"(PyObject* item, int* overflow)
    Py_ssize_t item_count "Py_SIZE"(PyObject* sequence)
    PyObject** items_of "PySequence_Fast_ITEMS"(PyObject* sequence)

    ctypedef struct PyASCIIObject:
        Py_ssize_t length


cdef inline const uint8_t* ascii_of(PyObject* text) noexcept:
    return <const uint8_t*>(<PyASCIIObject*>text + 1)


cdef inline bint is_ascii_of_length(PyObject* item, Py_ssize_t length) noexcept:
    return is_str(item) and is_ascii(item) and (<PyASCIIObject*>item).length == length


cdef inline uint64_t row_at(const uint8_t* text) noexcept:
    # Compilers turn this into two loads.
    cdef uint32_t left = text[0] | text[1] << 8 | text[2] << 16 | <uint32_t>text[3] << 24
    cdef uint16_t right = text[4] | text[5] << 8
    return left | <uint64_t>right << 32


cdef inline bint letters_of_text(const uint8_t* text, Py_ssize_t size, Letters* letters) noexcept:
    """All cells in one run, or rows with the same line end, slash or space between them."""
    cdef int row, stride = COLUMNS + 1
    cdef uint8_t separator, unlike = 0
    size -= size > 0 and text[size - 1] == b"\n"
    if size == VISIBLE_ROWS * COLUMNS or size == CELLS:
        stride = COLUMNS
    elif size != VISIBLE_ROWS * stride - 1 and size != ROWS * stride - 1:
        return False
    letters.has_hidden_row = size > VISIBLE_ROWS * stride

    if stride == COLUMNS:
        letters.rows[0] = row_at(text)
        for row in range(1, ROWS):
            letters.rows[row] = row_at(text + size - (ROWS - row) * COLUMNS)
        return True

    separator = text[COLUMNS]
    if letters.has_hidden_row:
        letters.rows[0] = row_at(text)
        text += COLUMNS + 1
    for row in range(VISIBLE_ROWS):
        letters.rows[row + 1] = row_at(text + row * (COLUMNS + 1))
    for row in range(1, VISIBLE_ROWS):
        unlike |= text[row * (COLUMNS + 1) - 1] ^ separator
    return unlike == 0 and separator in b"\n/ "


cdef inline uint64_t row_of_items(PyObject* row) noexcept:
    """A list or tuple of six letters or codes. 0, which is no letter, declines it."""
    cdef PyObject** items = items_of(row)
    cdef uint64_t letters = 0, letter
    cdef unsigned long code
    cdef int column, overflow
    if item_count(row) != COLUMNS:
        return 0
    for column in range(COLUMNS):
        if is_ascii_of_length(items[column], 1):
            letter = ascii_of(items[column])[0]
        elif is_int(items[column]):
            code = int_value(items[column], &overflow)
            letter = letter_of_code(code) if code <= GARBAGE else 0
        else:
            return 0
        letters |= letter << 8 * column
    return letters


cdef inline bint letters_of_rows(PyObject* board, Letters* letters) noexcept:
    cdef Py_ssize_t rows = item_count(board), index
    cdef PyObject** items = items_of(board)
    cdef uint64_t* out = letters.rows + (rows == VISIBLE_ROWS)
    cdef PyObject* row
    if rows != VISIBLE_ROWS and rows != ROWS:
        return False
    letters.has_hidden_row = rows == ROWS
    for index in range(rows):
        row = items[index]
        if is_ascii_of_length(row, COLUMNS):
            out[index] = row_at(ascii_of(row))
        elif is_tuple(row) or is_list(row) and not LISTS_CAN_CHANGE:
            out[index] = row_of_items(row)
        else:
            return False
    return True


cdef inline bint find_letters(object board, Letters* letters) noexcept:
    cdef PyObject* item = <PyObject*>board
    if is_str(item):
        return is_ascii(item) and letters_of_text(
            ascii_of(item), (<PyASCIIObject*>item).length, letters
        )
    if is_tuple(item) or is_list(item) and not LISTS_CAN_CHANGE:
        return letters_of_rows(item, letters)
    if type(board) is bytes:
        return letters_of_text(<bytes>board, item_count(item), letters)
    return False


cdef inline int read_bare_rows(str text, uint8_t* cells) noexcept:
    """Rows in either case, all with the same gap between them. Return how many, or 0."""
    cdef int count = 0, code
    cdef uint32_t gap = 0, first_gap = 0  # the last four characters since a row, but for spaces
    cdef Py_UCS4 letter
    if len(text) > 1024:  # the general reader has the limits
        return 0
    for letter in text:
        code = code_of_letter(letter)
        if code == NO_CELL:
            if count % COLUMNS or letter not in u" \r\n/":
                return 0
            gap = gap if letter == u" " else gap << 8 | <uint32_t>letter
            continue
        if count == COLUMNS:
            first_gap = gap
        if count == CELLS or count and count % COLUMNS == 0 and gap != first_gap:
            return 0
        cells[count], count, gap = code, count + 1, 0
    if count % COLUMNS or first_gap not in (0, 0x0A, 0x0D0A, 0x2F):  # nothing, LF, CRLF, "/"
        return 0
    return count // COLUMNS
