cimport cython


@cython.final
@cython.no_gc
cdef class Scratch:
    cdef void* kernel  # SCRATCH_BYTES, for an entry of the kernel table
    cdef void* extra  # for the borrower
    cdef void* allocation
    cdef size_t extra_bytes


cdef Scratch borrow(size_t extra_bytes)
cdef int give_back(Scratch scratch) except -1
