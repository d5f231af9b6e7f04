cimport cython
from cpython.unicode cimport PyUnicode_READ
from libc.stdint cimport uint8_t

from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, NO_CELL

cdef enum:
    MAX_LINE = 4096  # characters

cdef uint8_t ASCII_ROLES[128]  # a cell's code, or NO_CELL and above


@cython.final
cdef class TextLine:
    cdef str source  # the line is source[start:stop]; slicing would cost more than reading it
    cdef Py_ssize_t start, stop
    cdef Py_ssize_t number  # from 1
    cdef uint8_t cells[CELLS]  # the first of its cells
    cdef readonly Py_ssize_t count  # how many cells it has
    cdef readonly Py_ssize_t rows  # how many rows they form; 0 if they form none
    cdef Py_ssize_t commas  # and semicolons; or else the five tabs between six fields
    cdef Py_ssize_t margin  # the characters before its first cell
    cdef bint had_bars  # before it came through a table
    cdef bint foreign  # whether it has anything but cells and separators

    cdef str text(self)
    cdef TextLine copy(self)
    cdef void scan(self, str source, Py_ssize_t start, Py_ssize_t stop) noexcept
    cdef int scan_fields(self, uint8_t* cells) noexcept
    cdef bint is_banner(self) except -1
    cdef bint is_short_form(self) except -1


cdef inline bint is_blank(TextLine line) noexcept:
    return line.count == 0 and not line.foreign


cdef inline bint scan_bare_row(int width, void* data, Py_ssize_t start, TextLine line) noexcept:
    """Six cells in ASCII, which is nearly every line of a large file."""
    cdef unsigned letter
    cdef int column
    for column in range(COLUMNS):
        letter = PyUnicode_READ(width, data, start + column)
        if letter >= 128 or ASCII_ROLES[letter] >= NO_CELL:
            return False
        line.cells[column] = ASCII_ROLES[letter]
    line.count, line.foreign, line.commas, line.rows = COLUMNS, False, 0, 1
    line.margin = 0
    return True
