from puyochain._engine.kernels.layout cimport Packed

cdef enum Kind:
    BOOL, UINT8, UINT16, INT32, INTP, UINT64


cdef class PackedBoards:
    cdef object words  # an (n, WORDS) array that nothing writes to
    cdef const Packed* boards
    cdef Py_ssize_t n


cdef object new_array(Kind kind, int ndim, const Py_ssize_t* shape)
cdef object new_words(Py_ssize_t n)
cdef void* data_of(object array) noexcept
cdef Py_ssize_t stride_of(object array) noexcept
