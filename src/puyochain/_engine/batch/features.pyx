"""What follows from each board alone."""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint64_t

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.batch.arrays cimport BOOL, INT32, UINT8, UINT64, PackedBoards, data_of
from puyochain._engine.batch.job cimport LIGHT, Job
from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, GARBAGE, ROWS, Packed, height
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.rules.boards cimport hash_of, mirror
from puyochain._engine.rules.colors cimport CODES, count_colors, find_canonical_codes, make_canonical
from puyochain._engine.rules.moves cimport is_dead

cdef enum:
    CONVERTED_AT_ONCE = 256  # boards, whose planes stay in the cache
    UNPACKED_AT_ONCE = 32


cdef object measure(PackedBoards source, Feature feature):
    cdef Measure job = Measure.__new__(Measure)
    cdef Py_ssize_t n = source.n
    job.read_from(source)
    job.feature = feature
    if feature == HEIGHTS:
        job.out = job.output(INT32, n, COLUMNS)
    elif feature == DEAD:
        job.out = job.output(BOOL, n)
    elif feature in (CELL_CODES, GROUP_SIZES):
        job.out = job.output(UINT8, n, ROWS, COLUMNS)
    elif feature == HASHES:
        job.out = job.output(UINT64, n)
    elif feature == GROUP_COUNTS:
        job.out = job.output(INT32, n, 3)
    elif feature in (COLOR_COUNTS, CANONICAL_CODES):
        job.out = job.output(INT32, n, CODES)
    else:
        job.out = job.output_boards(n)
    return job.run(n, 1, LIGHT)


cdef object one_hot(PackedBoards source, object dtype):
    """The planes are made as bytes. A wider type is filled from those, a few boards at a time."""
    cdef Measure job = Measure.__new__(Measure)
    cdef Py_ssize_t n = source.n, start, size
    job.read_from(source)
    job.feature = ONE_HOT
    if n <= CONVERTED_AT_ONCE:
        job.out = job.output(UINT8, n, GARBAGE, ROWS, COLUMNS)
        return job.run(n, 1, LIGHT).astype(dtype, copy=False)
    planes = np.empty((n, GARBAGE, ROWS, COLUMNS), dtype)
    if planes.dtype.char in "?bB":
        job.out, job.result = data_of(planes), planes
        return job.run(n, 1, LIGHT)
    job.out = job.output(UINT8, CONVERTED_AT_ONCE, GARBAGE, ROWS, COLUMNS)
    for start in range(0, n, CONVERTED_AT_ONCE):
        job.boards, size = source.boards + start, min(n - start, CONVERTED_AT_ONCE)
        planes[start:start + size] = job.run(size, 1, LIGHT)[:size]
        PyErr_CheckSignals()
    return planes


@cython.final
cdef class Measure(Job):
    cdef Feature feature
    cdef void* out

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef const Packed* boards = self.boards
        cdef Feature feature = self.feature
        cdef void* out = self.out
        cdef Py_ssize_t n = stop - start, i
        if feature == GROUP_COUNTS and n > 1:
            dispatch.active.count_groups_many(boards + start, n, <int32_t*>out + 3 * start)
        elif feature == CELL_CODES:
            dispatch.active.unpack_cells(boards + start, ROWS, n, <uint8_t*>out + CELLS * start)
        elif feature == ONE_HOT:
            spread_codes(boards + start, n, <uint8_t*>out + GARBAGE * CELLS * start)
        elif feature == DEAD:  # so little work that choosing it for each board would show
            for i in range(start, stop):
                measure_one(boards + i, DEAD, out, i)
        else:
            for i in range(start, stop):
                measure_one(boards + i, feature, out, i)
        return 0


cdef inline void measure_one(
    const Packed* board, Feature feature, void* out, Py_ssize_t i
) noexcept nogil:
    cdef int column
    if feature == HEIGHTS:
        for column in range(COLUMNS):
            (<int32_t*>out)[COLUMNS * i + column] = height(board, column)
    elif feature == DEAD:
        (<uint8_t*>out)[i] = is_dead(board)
    elif feature == HASHES:
        (<uint64_t*>out)[i] = hash_of(board)
    elif feature == GROUP_SIZES:
        dispatch.active.size_groups(board, <uint8_t*>out + CELLS * i)
    elif feature == GROUP_COUNTS:
        dispatch.active.count_groups(board, <int32_t*>out + 3 * i)
    elif feature == COLOR_COUNTS:
        count_colors(board, <int32_t*>out + CODES * i)
    elif feature == CANONICAL_CODES:
        find_canonical_codes(board, <int32_t*>out + CODES * i)
    elif feature == MIRRORED:
        mirror(board, <Packed*>out + i)
    elif feature == SETTLED:
        dispatch.active.settle(board, <Packed*>out + i)
    elif feature == CANONICAL:
        make_canonical(board, <Packed*>out + i)


cdef void spread_codes(const Packed* boards, Py_ssize_t n, uint8_t* planes) noexcept nogil:
    """A few are unpacked at once, as reading what was just written stalls the CPU."""
    cdef uint8_t cells[UNPACKED_AT_ONCE][CELLS]
    cdef uint8_t code
    cdef int i, place
    for i in range(n):
        if i % UNPACKED_AT_ONCE == 0:
            dispatch.active.unpack_cells(boards + i, ROWS, min(n - i, UNPACKED_AT_ONCE), cells[0])
        for code in range(1, GARBAGE + 1):
            for place in range(CELLS):
                planes[place] = cells[i % UNPACKED_AT_ONCE][place] == code
            planes += CELLS
