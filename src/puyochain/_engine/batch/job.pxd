cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport Results

# Boards in a part, so that one takes a fraction of a second on the slowest kernel.
cdef enum:
    LIGHT = 32768  # where each is only counted, or no chain runs
    MEDIUM = 8192  # where each is resolved
    HEAVY = 2048  # where each has up to 30 trials

cdef enum Kind:
    BOOL, UINT8, UINT16, INT32, UINT64

# What a loop gets at a time: up to BLOCK boards, and memory to work in.
cdef struct Block:
    const Packed* boards
    int n
    Py_ssize_t start  # the first board's index in the batch
    void* out  # their part of the output array, if the result is one array
    void* scratch  # for the kernel, or NULL if the job did not ask for any
    void* extra  # the job's `extra_bytes`

# The arrays of a result record. A job sets those that its record has.
cdef struct Fields:
    Results results
    uint8_t* all_clear
    int32_t* parents
    int32_t* moves
    int32_t* columns
    int32_t* colors
    int32_t* added
    int32_t* puyos
    int32_t* groups
    int32_t* garbage

ctypedef int (*Loop)(Job job, Block block) except -1 nogil


cdef class PackedBoards:
    cdef object words  # an (n, WORDS) array that nothing writes to
    cdef const Packed* boards
    cdef Py_ssize_t n


@cython.final
@cython.no_gc
cdef class Job:
    cdef object source  # keeps the input alive
    cdef const Packed* boards
    cdef Py_ssize_t n

    # Checked arguments, with a value for each board. NULL where the call has none.
    cdef const uint16_t* pairs
    cdef const uint16_t* moves
    cdef const uint16_t* where
    cdef const uint16_t* columns
    cdef const uint16_t* numbers
    cdef void* context  # whatever else the loop needs

    cdef object result  # an array, or a dict of a record's arrays
    cdef char* out
    cdef Py_ssize_t out_stride
    cdef Fields fields

    # Where a board has many results: which, as bits, and the index of its first.
    cdef uint64_t* branches
    cdef Py_ssize_t* starts

    cdef bint needs_scratch
    cdef size_t extra_bytes
    cdef int block_size
    cdef Loop loop
    cdef void* allocations

    cdef void* allocate(self, size_t size) except NULL
    cdef int output(self, Kind kind, Py_ssize_t a=*, Py_ssize_t b=*, Py_ssize_t c=*) except -1
    cdef void* field(self, str name, Kind kind, Py_ssize_t n, Py_ssize_t a=*) except NULL
    cdef int32_t* numbers_field(self, str name, Py_ssize_t n) except NULL
    cdef object run(self, Loop loop, Py_ssize_t part_size=*, object workers=*)
    cdef Py_ssize_t count_branches(self, Loop loop, object workers) except -1
    cdef int run_blocks(self, Py_ssize_t start, Py_ssize_t stop) except -1


cdef Job new_job(Py_ssize_t n)
cdef Job job_on(PackedBoards source)
cdef int require_settled(const Packed* boards, Py_ssize_t n, Py_ssize_t start) except -1 nogil
cdef object new_array(Kind kind, int ndim, const Py_ssize_t* shape)
cdef object new_words(Py_ssize_t n)
cdef void* data_of(object array) noexcept
