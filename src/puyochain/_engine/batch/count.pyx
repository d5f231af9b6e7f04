"""Counts or packs a batch as users hold it: a NumPy array, an iterable of boards, or a file."""

from collections.abc import Iterable, Mapping, Set
from os import PathLike

import numpy as np

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.arguments cimport IntegerArray, from_array_like, plain_array, view_integers
from puyochain._engine.batch.job cimport (
    INT32, LIGHT, UINT16, Block, Job, PackedBoards, data_of, new_job, new_words,
)
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, NO_CELL, ROWS, VISIBLE_ROWS, WORDS, Packed, prefetch,
)
from puyochain._engine.kernels.table cimport BLOCK, Results
from puyochain._engine.rules.trials cimport resolve_block

from puyochain._engine.arguments import read_workers
from puyochain._engine.forms import letter_codes, pack_each
from puyochain._errors import BoardError
from puyochain._names import public

# An array with one cell in each element.
cdef struct CellArray:
    int rows
    const char* items  # NULL unless each board's are integers in one run
    int item_size
    Py_ssize_t stride  # from board to board
    bint is_counted  # or else it is packed

cdef object CODE_OF_LETTER = np.frombuffer(letter_codes(), np.uint8)


def count_chains_batch(boards, *, workers=1):
    """Return the length of each board's chain, as an int32 array.

    Parameters
    ----------
    boards
        An (N, 12, 6) or (N, 13, 6) array of codes or letters, a `Boards`, an iterable
        of anything that `count_chains` takes, or the `Path` of a file that the command would
        count. A contiguous uint8 array is read in place.
    workers
        The number of threads, or -1 for one on every core.

    Raises
    ------
    BoardError, TypeError
        As `count_chains` does, naming the board's index.
    """
    read_workers(workers)
    cdef CellArray cells
    cdef Job job = job_on_cells(boards, &cells)
    cdef bint has_cells = job is not None
    if not has_cells:
        words = pack(boards, False)
        job = new_job(len(words))
        job.source, job.boards = words, <const Packed*>data_of(words)
    job.needs_scratch = cells.is_counted = True
    job.output(INT32)
    return job.run(read_cells if has_cells else count_packed, LIGHT, workers)


public(count_chains_batch)


cpdef object pack(object boards, bint short_forms):
    """Return the words of a batch in any form."""
    if isinstance(boards, PackedBoards):
        return (<PackedBoards>boards).words
    cdef CellArray cells
    boards = from_array_like(boards)
    cdef Job job = job_on_cells(boards, &cells)
    if job is not None:
        cells.is_counted = False
        job.output(UINT16, WORDS)
        return job.run(read_cells)
    if type(boards) is not list and (
        not isinstance(boards, Iterable) or isinstance(boards, (str, bytes, Set, Mapping))
    ):
        if isinstance(boards, PathLike):
            return pack_file(boards)
        forms = "an array, an iterable of boards in order or a file's Path"
        raise TypeError(f"boards must be {forms}, not {type(boards).__name__}")
    cdef bytearray packed = pack_each(boards, 0, short_forms)
    words = new_words(len(packed) // sizeof(Packed))
    memcpy(data_of(words), <char*>packed, len(packed))
    return words


cdef object pack_file(object path):
    from puyochain._formats.text import read_file

    return np.concatenate([
        pack(np.frombuffer(codes, np.uint8).reshape(-1, rows, COLUMNS), False)
        for codes, rows in read_file(path)
    ])


cdef int count_packed(Job job, Block block) except -1 nogil:
    resolve_block(block.boards, block.n, Results(<int32_t*>block.out, NULL, NULL), block.scratch)


# Arrays with one cell in each element

cdef Job job_on_cells(object boards, CellArray* cells):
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
    cdef Job job = new_job(shape[0])
    cdef IntegerArray view
    job.source, job.context, cells.rows, cells.items = boards, cells, shape[1], NULL
    if view_integers(boards, &view) and boards.strides[1:] == (COLUMNS * size, size):
        cells.items, cells.item_size, cells.stride = view.data, size, view.strides[0]
        job.needs_scratch, job.extra_bytes = True, BLOCK * CELLS
    else:
        job.block_size = LIGHT  # NumPy converts it, and is slow to call
    return job


cdef int read_cells(Job job, Block block) except -1 nogil:
    cdef const CellArray* cells = <const CellArray*>job.context
    cdef int size = cells.rows * COLUMNS, i
    if cells.items == NULL:
        return convert_and_read(job, block)
    cdef const char* items = cells.items + block.start * cells.stride
    if cells.item_size == 1 and cells.stride == size:
        return read_codes(job, block, <const uint8_t*>items)
    for i in range(block.n):
        narrow(items + i * cells.stride, cells.item_size, size, <uint8_t*>block.extra + i * size)
    return read_codes(job, block, <const uint8_t*>block.extra)


cdef int convert_and_read(Job job, Block block) except -1 with gil:
    converted = to_codes(job.source[block.start:block.start + block.n])
    cdef const uint8_t* codes = <const uint8_t*>data_of(converted)
    with nogil:
        return read_codes(job, block, codes)


cdef int read_codes(Job job, Block block, const uint8_t* codes) except -1 nogil:
    cdef const CellArray* cells = <const CellArray*>job.context
    cdef bint are_cells = (
        dispatch.active.count_cells(codes, cells.rows, block.n, <int32_t*>block.out, block.scratch)
        if cells.is_counted
        else dispatch.active.pack_cells(codes, cells.rows, block.n, <Packed*>block.out)
    )
    return 0 if are_cells else refuse(job, block)


cdef int refuse(Job job, Block block) except -1 with gil:
    highest = to_codes(job.source[block.start:block.start + block.n]).max(axis=(1, 2))
    index = block.start + int(np.argmax(highest >= NO_CELL))
    pack_each([job.source[index]], first_index=index)  # raises, with the cell's place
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
