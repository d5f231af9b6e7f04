from libc.stdint cimport uint8_t

from puyochain._kernels.layout cimport CELLS

cdef enum:
    MAX_LINE = 4096  # characters

cdef struct TextLine:
    uint8_t cells[CELLS]  # the first of its cells
    Py_ssize_t count  # how many cells it has
    Py_ssize_t rows  # how many rows they form; 0 if they form none
    Py_ssize_t commas  # and semicolons; or else the five tabs between six fields
    bint foreign  # whether it has anything but cells and separators

cdef void scan(str text, Py_ssize_t start, Py_ssize_t stop, TextLine* line) noexcept
cdef int scan_fields(str text, Py_ssize_t start, Py_ssize_t stop, uint8_t* cells) noexcept
cdef bint is_banner(str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line) except -1
cdef bint is_short_form(str text, const TextLine* line) except -1
cdef str describe_fault(str text)
