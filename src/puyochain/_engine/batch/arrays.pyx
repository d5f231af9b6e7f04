"""Makes NumPy arrays through its C API, which takes a third of the time of `np.empty`."""

cimport numpy as cnp

from puyochain._engine.kernels.layout cimport WORDS

cnp.import_array()

cdef int[6] TYPE_NUMBERS = [
    cnp.NPY_BOOL, cnp.NPY_UINT8, cnp.NPY_UINT16, cnp.NPY_INT32, cnp.NPY_INTP, cnp.NPY_UINT64
]


cdef class PackedBoards:
    """Boards that are packed already: what jobs know of `Boards`."""


cdef object new_array(Kind kind, int ndim, const Py_ssize_t* shape):
    return cnp.PyArray_SimpleNew(ndim, <cnp.npy_intp*>shape, TYPE_NUMBERS[<int>kind])


cdef object new_words(Py_ssize_t n):
    cdef Py_ssize_t[2] shape = [n, WORDS]
    return new_array(UINT16, 2, shape)


cdef void* data_of(object array) noexcept:
    return cnp.PyArray_DATA(<cnp.ndarray>array)


cdef Py_ssize_t stride_of(object array) noexcept:
    return cnp.PyArray_STRIDE(<cnp.ndarray>array, 0)
