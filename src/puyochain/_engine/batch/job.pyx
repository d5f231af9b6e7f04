"""A loop over a batch. A subclass holds its pointers, and defines `work` on a block."""

cimport cython
from libc.stdint cimport int32_t

from puyochain._engine.batch.arrays cimport INT32, UINT16, Kind, PackedBoards, data_of, new_array
from puyochain._engine.board cimport floating_error
from puyochain._engine.kernels.layout cimport WORDS, Packed
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.table cimport BLOCK
from puyochain._engine.rules.moves cimport is_settled

from puyochain._engine.arguments import read_workers
from puyochain._threads import run_parts

cdef enum:
    BRIEF = 16  # items; releasing the GIL would cost more than it gives


@cython.no_gc
cdef class Job:
    cdef int read_from(self, PackedBoards source) except -1:
        self.source, self.boards = source, source.boards
        return 0

    cdef void* output(
        self, Kind kind, Py_ssize_t n, Py_ssize_t a=0, Py_ssize_t b=0, Py_ssize_t c=0
    ) except NULL:
        """Make the result an array of n items, each of shape (a, b, c) less the zeros."""
        cdef Py_ssize_t[4] shape = [n, a, b, c]
        self.result = new_array(kind, 1 + (a > 0) + (b > 0) + (c > 0), shape)
        return data_of(self.result)

    cdef int32_t* output_numbers(self, Py_ssize_t n) except NULL:
        return <int32_t*>self.output(INT32, n)

    cdef Packed* output_boards(self, Py_ssize_t n) except NULL:
        return <Packed*>self.output(UINT16, n, WORDS)

    cdef void* field(self, str name, Kind kind, Py_ssize_t n, Py_ssize_t a=0) except NULL:
        """As `output`, for one array of a record."""
        cdef Py_ssize_t[2] shape = [n, a]
        if self.result is None:
            self.result = {}
        (<dict>self.result)[name] = array = new_array(kind, 1 + (a > 0), shape)
        return data_of(array)

    cdef int32_t* field_of_numbers(self, str name, Py_ssize_t n) except NULL:
        return <int32_t*>self.field(name, INT32, n)

    cdef Packed* field_of_boards(self, Py_ssize_t n) except NULL:
        return <Packed*>self.field("boards", UINT16, n, WORDS)

    cdef object run(self, Py_ssize_t n, object workers, Py_ssize_t part_size):
        """Work on n items, and return the result. Ctrl-C is heard between parts."""
        if n > part_size:
            run_parts(n, self.run_part, read_workers(workers), part_size)
            return self.result
        if type(workers) is not int or workers != 1:
            read_workers(workers)
        if n:
            self.run_here(0, n)
        return self.result

    def run_part(self, part):
        self.run_here(part.start, part.stop)

    cdef int run_here(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Scratch scratch = borrow(self.extra_bytes) if self.needs_scratch else None
        cdef Py_ssize_t size = self.block_size if self.block_size else BLOCK
        if stop - start <= BRIEF:
            self.work(start, stop, scratch)
        else:
            with nogil:
                while start < stop:
                    self.work(start, min(start + size, stop), scratch)
                    start += size
        return give_back(scratch) if self.needs_scratch else 0

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int require_settled(self, Py_ssize_t start, Py_ssize_t stop) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(start, stop):
            if not is_settled(self.boards + i):
                with gil:
                    raise floating_error(self.boards + i, f"board {i}: ")
        return 0
