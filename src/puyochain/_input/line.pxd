from libc.stdint cimport uint8_t

from puyochain._kernels.layout cimport CELLS

cdef enum:
    MAX_LINE = 4096  # characters

cdef struct Line:
    uint8_t cells[CELLS]  # the first of its cells
    Py_ssize_t count  # how many cells it has
    Py_ssize_t rows  # how many rows they form; 0 if they form none
    bint foreign  # whether it has anything but cells and separators

cdef void scan(str text, Py_ssize_t start, Py_ssize_t stop, Line* line) noexcept
cdef bint is_title(str text) except -1
cdef str describe_fault(str text)
