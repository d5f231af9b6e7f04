"""Working memory, which is too large for a small thread's stack and too slow to get afresh."""

cimport cython
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc

from puyochain._engine.kernels.table cimport SCRATCH_BYTES

cdef enum:
    CACHE_LINE = 64
    MAX_SPARE = 8

# Its pop and append are atomic, with or without a GIL.
cdef list spare = []
cdef object take_spare = spare.pop, add_spare = spare.append


@cython.final
@cython.no_gc
cdef class Scratch:
    def __dealloc__(self):
        PyMem_RawFree(self.allocation)


cdef Scratch borrow(size_t extra_bytes):
    cdef Scratch scratch
    try:
        scratch = take_spare()
        if scratch.extra_bytes >= extra_bytes:
            return scratch
    except IndexError:
        pass
    scratch = Scratch.__new__(Scratch)
    scratch.allocation = PyMem_RawMalloc(CACHE_LINE + SCRATCH_BYTES + extra_bytes)
    if scratch.allocation == NULL:
        raise MemoryError
    scratch.kernel = <char*>scratch.allocation + (0 - <size_t>scratch.allocation) % CACHE_LINE
    scratch.extra, scratch.extra_bytes = <char*>scratch.kernel + SCRATCH_BYTES, extra_bytes
    return scratch


cdef int give_back(Scratch scratch) except -1:
    """After an error this may be left out: the memory is then freed."""
    if len(spare) < MAX_SPARE:
        add_spare(scratch)
    return 0
