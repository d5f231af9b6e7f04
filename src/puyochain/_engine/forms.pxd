from puyochain._engine.kernels.layout cimport Packed


cdef class Position:
    cdef Packed packed


cdef int read_board(object board, bint may_be_short, Packed* packed) except -1
cdef int read_any(object board, bint may_be_short, Packed* packed) except -1
