from cpython.unicode cimport PyUnicode_READ
from libc.stdint cimport uint8_t

from puyochain._kernels.layout cimport CELLS, COLUMNS, NO_CELL

cdef enum:
    MAX_LINE = 4096  # characters

cdef struct TextLine:
    uint8_t cells[CELLS]  # the first of its cells
    Py_ssize_t count  # how many cells it has
    Py_ssize_t rows  # how many rows they form; 0 if they form none
    Py_ssize_t commas  # and semicolons; or else the five tabs between six fields
    bint foreign  # whether it has anything but cells and separators

cdef uint8_t ASCII_ROLES[128]  # a cell's code, or NO_CELL and above

cdef void scan(str text, Py_ssize_t start, Py_ssize_t stop, TextLine* line) noexcept
cdef int scan_fields(str text, Py_ssize_t start, Py_ssize_t stop, uint8_t* cells) noexcept
cdef bint is_banner(str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line) except -1
cdef bint is_short_form(str text, const TextLine* line) except -1
cdef str describe_fault(str text)


cdef inline bint scan_bare_row(int width, void* data, Py_ssize_t start, TextLine* line) noexcept:
    """Six cells in ASCII, which is nearly every line of a large file."""
    cdef unsigned letter
    cdef int column
    for column in range(COLUMNS):
        letter = PyUnicode_READ(width, data, start + column)
        if letter >= 128 or ASCII_ROLES[letter] >= NO_CELL:
            return False
        line.cells[column] = ASCII_ROLES[letter]
    line.count, line.foreign, line.commas, line.rows = COLUMNS, False, 0, 1
    return True
