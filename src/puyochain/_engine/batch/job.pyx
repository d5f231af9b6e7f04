"""A job is one call on a batch: its checked arguments, its output arrays, and a loop to run.

The job cuts the batch into parts, which threads share and between which Ctrl-C is checked, and
each part into blocks. The loop is a `nogil` function that works on one block.
"""

cimport cython
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, uint64_t

from puyochain._engine.board cimport floating_error
from puyochain._engine.kernels.layout cimport WORDS, Packed
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._engine.rules.moves cimport is_settled

from puyochain._engine.arguments import read_workers
from puyochain._threads import run_parts

cnp.import_array()

cdef enum:
    BRIEF = 16  # boards; releasing the GIL would cost more than it gives
    HEADER = 16  # bytes before an allocation, which point to the one made before it

cdef int[5] DTYPES = [cnp.NPY_BOOL, cnp.NPY_UINT8, cnp.NPY_UINT16, cnp.NPY_INT32, cnp.NPY_UINT64]


cdef class PackedBoards:
    """Boards that are packed already: what jobs know of `Boards`."""


@cython.final
@cython.no_gc
cdef class Job:
    def __dealloc__(self):
        cdef void* last
        while self.allocations != NULL:
            last, self.allocations = self.allocations, (<void**>self.allocations)[0]
            PyMem_Free(last)

    cdef void* allocate(self, size_t size) except NULL:
        """Return memory that lasts as long as the job."""
        cdef void** memory = <void**>PyMem_Malloc(HEADER + size)
        if memory == NULL:
            raise MemoryError
        memory[0], self.allocations = self.allocations, memory
        return <char*>memory + HEADER

    cdef int output(self, Kind kind, Py_ssize_t a=0, Py_ssize_t b=0, Py_ssize_t c=0) except -1:
        """Make the result one array of shape (n, a, b, c), less the zeros."""
        cdef Py_ssize_t[4] shape = [self.n, a, b, c]
        self.result = new_array(kind, 1 + (a > 0) + (b > 0) + (c > 0), shape)
        self.out = <char*>data_of(self.result)
        self.out_stride = cnp.PyArray_STRIDE(<cnp.ndarray>self.result, 0)
        return 0

    cdef void* field(self, str name, Kind kind, Py_ssize_t n, Py_ssize_t a=0) except NULL:
        """Add an array of shape (n,) or (n, a) to a result that is a record."""
        cdef Py_ssize_t[2] shape = [n, a]
        if self.result is None:
            self.result = {}
        (<dict>self.result)[name] = array = new_array(kind, 1 + (a > 0), shape)
        return data_of(array)

    cdef int32_t* numbers_field(self, str name, Py_ssize_t n) except NULL:
        return <int32_t*>self.field(name, INT32, n)

    cdef object run(self, Loop loop, Py_ssize_t part_size=LIGHT, object workers=1):
        """Run a loop over the whole batch, and return the result."""
        self.loop = loop
        if self.n > part_size:
            run_parts(self.n, self.run_part, read_workers(workers), part_size)
            return self.result
        if type(workers) is not int or workers != 1:
            read_workers(workers)
        if self.n:
            self.run_blocks(0, self.n)
        return self.result

    cdef Py_ssize_t count_branches(self, Loop loop, object workers) except -1:
        """The first pass where a board has many results, so that outputs have their exact size.

        The loop sets each board's `branches`, and puts their number in `starts`. This turns those
        numbers into indexes, and returns their total.
        """
        cdef Py_ssize_t total = 0, i
        self.branches = <uint64_t*>self.allocate(self.n * (sizeof(uint64_t) + sizeof(Py_ssize_t)))
        self.starts = <Py_ssize_t*>(self.branches + self.n)
        self.run(loop, LIGHT, workers)
        for i in range(self.n):
            self.starts[i], total = total, total + self.starts[i]
        return total

    def run_part(self, part):
        self.run_blocks(part.start, part.stop)

    cdef int run_blocks(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Scratch scratch = borrow(self.extra_bytes) if self.needs_scratch else None
        cdef Block block = Block(NULL, 0, start, NULL, NULL, NULL)
        if self.needs_scratch:
            block.scratch, block.extra = scratch.kernel, scratch.extra
        if stop - start <= BRIEF:
            loop_until(self, block, stop)
        else:
            with nogil:
                loop_until(self, block, stop)
        return give_back(scratch) if self.needs_scratch else 0


cdef inline int loop_until(Job job, Block block, Py_ssize_t stop) except -1 nogil:
    while block.start < stop:
        block.n = min(stop - block.start, job.block_size)
        if job.boards != NULL:
            block.boards = job.boards + block.start
        if job.out != NULL:
            block.out = job.out + block.start * job.out_stride
        job.loop(job, block)
        block.start += block.n
    return 0


cdef Job new_job(Py_ssize_t n):
    cdef Job job = Job.__new__(Job)
    job.n, job.block_size = n, BLOCK
    return job


cdef Job job_on(PackedBoards source):
    cdef Job job = new_job(source.n)
    job.source, job.boards = source, source.boards
    return job


cdef int require_settled(const Packed* boards, Py_ssize_t n, Py_ssize_t start) except -1 nogil:
    """`start` is the first board's index, for the message."""
    cdef Py_ssize_t i
    for i in range(n):
        if not is_settled(boards + i):
            with gil:
                raise floating_error(boards + i, f"board {start + i}: ")
    return 0


# NumPy's C API makes an array in a third of the time of `np.empty`.

cdef object new_array(Kind kind, int ndim, const Py_ssize_t* shape):
    return cnp.PyArray_SimpleNew(ndim, <cnp.npy_intp*>shape, DTYPES[<int>kind])


cdef object new_words(Py_ssize_t n):
    cdef Py_ssize_t[2] shape = [n, WORDS]
    return new_array(UINT16, 2, shape)


cdef void* data_of(object array) noexcept:
    return cnp.PyArray_DATA(<cnp.ndarray>array)
