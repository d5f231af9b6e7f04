from puyochain._kernels.layout cimport Packed

cdef int read_text(str text, bint may_be_short, Packed* board) except -1
