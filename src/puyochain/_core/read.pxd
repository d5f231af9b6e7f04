from puyochain._kernels.layout cimport Packed


cdef class Position:
    cdef Packed packed


cdef int read_board(object board, bint may_be_short, Packed* packed) except -1
cpdef object as_integer(object value, str name)
cpdef object check_integer(object value, str name, object lowest, object highest)
cdef str show_integer(object number)
cdef tuple as_items(object sequence, Py_ssize_t limit)
