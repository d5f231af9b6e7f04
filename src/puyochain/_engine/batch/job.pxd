cimport cython
from libc.stdint cimport int32_t

from puyochain._engine.batch.arrays cimport Kind, PackedBoards
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.scratch cimport Scratch

# Boards in a part, so that one takes a fraction of a second on the slowest kernel.
cdef enum:
    LIGHT = 32768  # where each is resolved once, or not at all
    HEAVY = 2048  # where each has up to 30 trials


@cython.no_gc
cdef class Job:
    cdef object result  # an array, or a dict of the arrays of a record
    cdef PackedBoards source
    cdef const Packed* boards
    cdef bint needs_scratch
    cdef size_t extra_bytes  # of that
    cdef Py_ssize_t block_size  # the most that `work` gets at once, if not BLOCK

    cdef int read_from(self, PackedBoards source) except -1
    cdef void* output(
        self, Kind kind, Py_ssize_t n, Py_ssize_t a=*, Py_ssize_t b=*, Py_ssize_t c=*
    ) except NULL
    cdef int32_t* output_numbers(self, Py_ssize_t n) except NULL
    cdef Packed* output_boards(self, Py_ssize_t n) except NULL
    cdef void* field(self, str name, Kind kind, Py_ssize_t n, Py_ssize_t a=*) except NULL
    cdef int32_t* field_of_numbers(self, str name, Py_ssize_t n) except NULL
    cdef Packed* field_of_boards(self, Py_ssize_t n) except NULL
    cdef object run(self, Py_ssize_t n, object workers, Py_ssize_t part_size)
    cdef int run_here(self, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil
    cdef int require_settled(self, Py_ssize_t start, Py_ssize_t stop) except -1 nogil
