"""Picking boards: by index, by mask, or one of each kind."""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport INT64_MIN, UINT64_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from puyochain._engine.batch.arguments cimport Values, check_length, read_mask
from puyochain._engine.batch.arrays cimport INT32, PackedBoards, data_of, new_array
from puyochain._engine.batch.job cimport LIGHT, Job
from puyochain._engine.forms cimport Position
from puyochain._engine.arguments cimport (
    IntegerArray, read_integer, read_bounded, item_at, view_integers,
)
from puyochain._engine.arguments cimport is_sequence
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.search.duplicates cimport (
    SLOTS_A_BOARD, Seen, Slot, first_equal, hash_ahead, none_seen,
)

cnp.import_array()


# By index

cdef object take(PackedBoards source, object index):
    """Return the words that a sequence of indexes or a mask picks, or the index if it is one."""
    cdef Take job = Take.__new__(Take)
    job.read_from(source)
    job.indexes = index
    if not view_integers(index, &job.view) or job.view.ndim != 1:
        job.indexes = read_indexes(index, source.n)
        if not job.indexes.ndim:
            return int(job.indexes)
        view_integers(job.indexes, &job.view)
    job.after = job.output_boards(job.view.shape[0])
    return job.run(job.view.shape[0], 1, LIGHT)


cdef object read_indexes(object index, Py_ssize_t n):
    if not cnp.PyArray_CheckExact(index):
        if isinstance(index, (list, range)) and not index:
            return np.empty(0, np.intp)
        if cnp.PyArray_Check(index) and hasattr(index, "mask"):
            raise TypeError("a masked array is no index; use its compressed() or filled() method")
    cdef cnp.ndarray array = cnp.PyArray_FROM_OF(
        index, cnp.NPY_ARRAY_ALIGNED | cnp.NPY_ARRAY_NOTSWAPPED | cnp.NPY_ARRAY_ENSUREARRAY
    )
    if cnp.PyArray_ISBOOL(array) and array.ndim == 1:
        if len(array) != n:
            raise IndexError(f"a mask of {len(array)} entries for {n} boards")
        return array.nonzero()[0]
    if not cnp.PyArray_ISINTEGER(array) or array.ndim > 1 or isinstance(index, tuple):
        raise TypeError("Boards takes an integer, a slice, or a 1-D list or array of ints or bools")
    return array


@cython.final
cdef class Take(Job):
    cdef object indexes
    cdef IntegerArray view
    cdef Packed* after

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef IntegerArray view = self.view
        cdef Py_ssize_t n = self.source.n, i
        cdef int64_t index
        for i in range(start, stop):
            index = item_at(&view, i * view.strides[0])
            if not -n <= index < n:
                self.refuse(i)
            self.after[i] = self.boards[index + n * (index < 0)]
        return 0

    cdef int refuse(self, Py_ssize_t at) except -1 with gil:
        raise IndexError(f"index {self.indexes[at]} is out of range for {self.source.n} boards")


# By mask

cdef struct Side:
    const Packed* boards
    Py_ssize_t step  # 0 if one board stands for all


cdef object choose(object mask, object a, object b):
    if not is_sequence(mask):
        raise TypeError(f"mask must be a 1-D array of bools, not {type(mask).__name__}")
    cdef Py_ssize_t n = len(mask)
    cdef Choose job = Choose.__new__(Choose)
    job.mask, job.owners = read_mask(mask, n, "mask"), (a, b)
    job.sides[1], job.sides[0] = side_of(a, n, "a"), side_of(b, n, "b")
    job.after = job.output_boards(n)
    return job.run(n, 1, LIGHT)


cdef Side side_of(object boards, Py_ssize_t n, str name) except *:
    if isinstance(boards, Position):
        return Side(&(<Position>boards).packed, 0)
    if not isinstance(boards, PackedBoards):
        raise TypeError(f"{name} must be a Boards or a Board, not {type(boards).__name__}")
    cdef PackedBoards source = boards
    if source.n != n and source.n != 1:
        raise ValueError(f"{name} has {source.n} boards, for a mask of {n} entries")
    return Side(source.boards, source.n != 1)


@cython.final
cdef class Choose(Job):
    cdef object owners
    cdef Values mask
    cdef Side sides[2]
    cdef Packed* after

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef const Side* side
        cdef Py_ssize_t i
        for i in range(start, stop):
            side = &self.sides[self.mask.items[i]]
            self.after[i] = side.boards[i * side.step]
        return 0


# One of each kind

cdef enum:
    AHEAD = 16  # boards whose slots are being fetched


cdef object unique_indexes(PackedBoards source, object keys):
    cdef Unique job = Unique.__new__(Unique)
    cdef const void* key_bytes = NULL
    job.read_from(source)
    if keys is not None and is_sequence(keys):
        job.key_array = read_keys(keys, source.n)
        key_bytes = data_of(job.key_array)
    elif keys is not None:
        read_integer(keys, "a key")  # the same for all, so it tells none apart
    cdef Slot* slots = <Slot*>PyMem_Malloc(SLOTS_A_BOARD * source.n * sizeof(Slot))
    if slots == NULL:
        raise MemoryError
    job.seen = none_seen(source.boards, key_bytes, slots, source.n)
    job.firsts = job.output_numbers(source.n)
    job.run(source.n, 1, LIGHT)
    firsts = new_array(INT32, 1, &job.count)
    memcpy(data_of(firsts), job.firsts, job.count * sizeof(job.firsts[0]))
    return firsts


cdef object read_keys(object keys, Py_ssize_t n):
    """Return a contiguous copy in 64 bits. Signed and unsigned keys must not meet there."""
    cdef IntegerArray view
    cdef object lowest
    check_length(len(keys), n, "keys")
    if view_integers(keys, &view) and view.ndim == 1:
        return keys.astype(np.uint64, "C")
    numbers = [read_integer(key, f"board {i}: a key") for i, key in enumerate(keys)]
    check_length(len(numbers), n, "keys")
    lowest = INT64_MIN if min(numbers, default=0) < 0 else 0
    highest = UINT64_MAX + lowest
    return np.array(
        [
            read_bounded(key, f"board {i}: a key", lowest, highest) & UINT64_MAX
            for i, key in enumerate(numbers)
        ],
        np.uint64,
    )


@cython.final
cdef class Unique(Job):
    cdef object key_array
    cdef Seen seen
    cdef int32_t* firsts
    cdef Py_ssize_t count

    def __dealloc__(self):
        PyMem_Free(self.seen.slots)

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Seen seen = self.seen
        cdef uint64_t hashes[AHEAD]
        cdef int size, i
        while start < stop:
            size = min(stop - start, AHEAD)
            for i in range(size):
                hashes[i] = hash_ahead(&seen, start + i)
            for i in range(size):
                if first_equal(&seen, start + i, hashes[i]) == start + i:
                    self.firsts[self.count] = start + i
                    self.count += 1
            start += size
        return 0
