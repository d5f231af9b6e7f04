cimport cython
from libc.stdint cimport uint16_t

ctypedef int (*Reader)(object value) except -1


@cython.final
@cython.no_gc
cdef class Values:
    cdef uint16_t* items
    cdef uint16_t few[8]  # where they are if they fit


cdef Values read_numbers(
    object values, Py_ssize_t n, str name, int lowest, int highest, Reader read, Values where
)
cdef Values read_pairs(object pairs, Py_ssize_t n, Values where)
cdef Values read_mask(object mask, Py_ssize_t n, str name)
cdef Values read_column_masks(object columns, Py_ssize_t n)
cdef Values new_values(Py_ssize_t n)
cdef int check_length(Py_ssize_t length, Py_ssize_t n, str name) except -1
