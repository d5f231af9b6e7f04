"""Counts or packs a batch as users hold it: a NumPy array, or an iterable of boards."""

from collections.abc import Iterable, Mapping, Set

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.batch.arrays cimport PackedBoards, data_of, new_words
from puyochain._engine.batch.job cimport LIGHT, Job
from puyochain._engine.arguments cimport IntegerArray, view_integers
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, NO_CELL, ROWS, VISIBLE_ROWS, Packed, prefetch,
)
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.kernels.table cimport BLOCK, Results
from puyochain._engine.rules.trials cimport resolve_block

from puyochain._errors import BoardError
from puyochain._engine.arguments import plain_array, read_workers
from puyochain._engine.forms import letter_codes, pack_each
from puyochain._names import public

cdef object CODE_OF_LETTER = np.frombuffer(letter_codes(), np.uint8)


def count_chains_batch(boards, *, workers=1):
    """Return the length of each board's chain, as an int32 array.

    Parameters
    ----------
    boards
        An (N, 12, 6) or (N, 13, 6) array of codes or letters, a `Boards`, or an iterable
        of anything that `count_chains` takes. A contiguous uint8 array is read in place.
    workers
        The number of threads, or -1 for one on every core.

    Raises
    ------
    BoardError, TypeError
        As `count_chains` does, naming the board's index.
    """
    read_workers(workers)
    cdef ReadCells cells = cells_of(boards)
    if cells is not None:
        cells.chains, cells.needs_scratch = cells.output_numbers(cells.n), True
        return cells.run(cells.n, workers, LIGHT)
    cdef Count job = Count.__new__(Count)
    job.words = pack(boards, False)
    job.boards, job.needs_scratch = <const Packed*>data_of(job.words), True
    job.chains = job.output_numbers(len(job.words))
    return job.run(len(job.words), workers, LIGHT)


public(count_chains_batch)


cdef object pack(object boards, bint short_forms):
    """Return the words of a batch in any form."""
    if isinstance(boards, PackedBoards):
        return (<PackedBoards>boards).words
    cdef ReadCells cells = cells_of(boards)
    if cells is not None:
        cells.packed = cells.output_boards(cells.n)
        return cells.run(cells.n, 1, LIGHT)
    if type(boards) is not list and (
        not isinstance(boards, Iterable) or isinstance(boards, (str, bytes, Set, Mapping))
    ):
        kind = type(boards).__name__
        raise TypeError(f"boards must be an array or an iterable of boards in order, not {kind}")
    cdef bytearray packed = pack_each(boards, 0, short_forms)
    words = new_words(len(packed) // sizeof(Packed))
    memcpy(data_of(words), <char*>packed, len(packed))
    return words


@cython.final
cdef class Count(Job):
    cdef object words
    cdef int32_t* chains

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Results out = Results(self.chains + start, NULL, NULL)
        resolve_block(self.boards + start, stop - start, out, scratch.kernel)
        return 0


# Arrays with one cell in each element

cdef ReadCells cells_of(object boards):
    """None for any other form."""
    if not isinstance(boards, np.ndarray):
        return None
    boards = plain_array(boards)
    kind, size = boards.dtype.kind, boards.dtype.itemsize
    if kind not in "iu" and (kind, size) not in (("S", 1), ("U", 4)):
        return None  # rows, boards or objects: read one board at a time
    shape = boards.shape
    if shape[1:] not in ((VISIBLE_ROWS, COLUMNS), (ROWS, COLUMNS)):
        raise BoardError(f"shape {shape}, where (N, 12, 6) or (N, 13, 6) is expected")
    cdef ReadCells job = ReadCells.__new__(ReadCells)
    cdef IntegerArray view
    job.cells, job.n, job.rows = boards, shape[0], shape[1]
    if view_integers(boards, &view) and boards.strides[1:] == (COLUMNS * size, size):
        job.items, job.item_size, job.stride = view.data, size, view.strides[0]
        job.needs_scratch, job.extra_bytes = True, BLOCK * CELLS
    else:
        job.block_size = LIGHT  # NumPy converts it, and is slow to call
    return job


@cython.final
cdef class ReadCells(Job):
    cdef object cells
    cdef Py_ssize_t n
    cdef int rows
    cdef const char* items  # NULL unless each board's are integers in one run
    cdef int item_size
    cdef Py_ssize_t stride  # from board to board
    cdef int32_t* chains  # one of these two is the output
    cdef Packed* packed

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef int size = self.rows * COLUMNS
        cdef Py_ssize_t i
        if self.items == NULL:
            with gil:
                return self.convert_and_read(start, stop, scratch)
        if self.item_size == 1 and self.stride == size:
            return self.read(<const uint8_t*>self.items + start * size, start, stop, scratch)
        cdef uint8_t* codes = <uint8_t*>scratch.extra
        for i in range(start, stop):
            narrow(self.items + i * self.stride, self.item_size, size, codes + (i - start) * size)
        return self.read(codes, start, stop, scratch)

    cdef int convert_and_read(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1:
        converted = to_codes(self.cells[start:stop])
        cdef const uint8_t* codes = <const uint8_t*>data_of(converted)
        with nogil:
            return self.read(codes, start, stop, scratch)

    cdef int read(
        self, const uint8_t* codes, Py_ssize_t start, Py_ssize_t stop, Scratch scratch
    ) except -1 nogil:
        cdef Py_ssize_t n = stop - start
        if (
            dispatch.active.count_cells(codes, self.rows, n, self.chains + start, scratch.kernel)
            if self.chains != NULL
            else dispatch.active.pack_cells(codes, self.rows, n, self.packed + start)
        ):
            return 0
        with gil:
            return self.refuse(start, stop)

    cdef int refuse(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        highest = to_codes(self.cells[start:stop]).max(axis=(1, 2))
        index = start + int(np.argmax(highest >= NO_CELL))
        pack_each([self.cells[index]], first_index=index)  # raises, with the cell's place
        raise BoardError(f"board {index}: the array changed while it was read")


ctypedef fused wide:
    uint16_t
    uint32_t
    uint64_t


cdef inline void copy_low_bytes(const wide* items, int n, uint8_t* codes) noexcept nogil:
    cdef wide item, every = 0
    cdef int i
    for i in range(n):
        item = items[i]
        codes[i], every = <uint8_t>item, every | item
    if every > 0xFF:  # seen as unsigned, a negative number is a large one
        codes[0] = NO_CELL


cdef inline void narrow(const char* items, int item_size, int n, uint8_t* codes) noexcept nogil:
    """Copy a board's integers to bytes. If one does not fit, some byte is no cell."""
    cdef int line
    for line in range(0, n * item_size, 64):  # memory bounds this. Past the end it is harmless
        prefetch(<const void*>(<size_t>items + 4096 + line))
    if item_size == 1:
        memcpy(codes, items, n)
    elif item_size == 2:
        copy_low_bytes(<const uint16_t*>items, n, codes)
    elif item_size == 4:
        copy_low_bytes(<const uint32_t*>items, n, codes)
    else:
        copy_low_bytes(<const uint64_t*>items, n, codes)


cdef object to_codes(object cells):
    """Convert to contiguous bytes. What is no cell stays above 6; it never wraps."""
    if cells.dtype == np.uint8:
        return np.ascontiguousarray(cells)
    # Seen as unsigned, a negative number is a large one, and a letter is its code point.
    unsigned = cells.view(np.dtype(f"u{cells.itemsize}").newbyteorder(cells.dtype.byteorder))
    codes = np.empty(cells.shape, np.uint8)
    np.minimum(unsigned, 255, out=codes, casting="unsafe")
    return codes if cells.dtype.kind in "iu" else CODE_OF_LETTER[codes]
