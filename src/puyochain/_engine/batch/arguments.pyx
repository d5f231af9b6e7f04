# cython: boundscheck=True
"""Checks the arguments that hold one value for each board, or one for all.

Each is copied into the job, as another thread may be changing the original. Arrays of integers
are read directly. Anything else, and any value out of range, goes to the reader of one value.
"""

import numpy as np

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MIN, UINT64_MAX, int64_t, uint8_t, uint16_t

from puyochain._engine.arguments cimport (
    IntegerArray, check_garbage_source, from_array_like, holds_pairs, is_masked, is_sequence,
    item_at, pair_at, read_bounded, read_garbage_count, read_integer, read_move, read_pair,
    view_integers,
)
from puyochain._engine.batch.job cimport data_of
from puyochain._engine.kernels.layout cimport COLUMNS, ROWS, count_bits
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair

cnp.import_array()


cdef uint16_t* new_values(Job job) except NULL:
    return <uint16_t*>job.allocate(job.n * sizeof(uint16_t))


cdef uint16_t* one_for_all(Job job, uint16_t value) except NULL:
    cdef uint16_t* values = new_values(job)
    cdef Py_ssize_t i
    for i in range(job.n):
        values[i] = value
    return values


cdef int check_length(Py_ssize_t length, Py_ssize_t n, str name) except -1:
    if length != n:
        raise ValueError(f"{length} {name} for {n} boards")
    return 0


cdef int read_item(Reader read, object values, Py_ssize_t index, str name) except -1:
    if index % 1024 == 0:
        PyErr_CheckSignals()
    try:
        return read(values[index])
    except (ValueError, TypeError) as error:
        place = "index" if name == "seeds" else "board"
        raise type(error)(f"{place} {index}: {error}") from None


cdef uint16_t* read_numbers(
    Job job, object values, str name, int lowest, int highest, Reader read
) except NULL:
    """`read` accepts the numbers from `lowest` to `highest`. `job.where` may skip some boards."""
    cdef IntegerArray view
    values = from_array_like(values)
    cdef bint is_plain = view_integers(values, &view) and view.ndim == 1
    if not is_plain and not is_sequence(values):
        return one_for_all(job, read(values))
    check_length(view.shape[0] if is_plain else len(values), job.n, name)
    cdef uint16_t* checked = new_values(job)
    cdef int64_t number
    cdef Py_ssize_t i
    for i in range(job.n):
        number = item_at(&view, i * view.strides[0]) if is_plain else -1
        if not lowest <= number <= highest and (job.where == NULL or job.where[i]):
            number = read_item(read, values, i, name)
        checked[i] = <uint16_t>number
    return checked


# Pairs and moves

cdef bint starts_with_blank(Job job, object pairs) except -1:
    """A board that is skipped may have None or "" for its pair."""
    return job.where != NULL and is_sequence(pairs) and (pairs[0] is None or pairs[0] == "")


cdef uint16_t* read_pairs(Job job, object pairs) except NULL:
    cdef IntegerArray view
    pairs = from_array_like(pairs)
    cdef bint is_plain = view_integers(pairs, &view) and view.ndim == 2 and view.shape[1] == 2
    if not is_plain and not holds_pairs(pairs) and not starts_with_blank(job, pairs):
        return one_for_all(job, read_pair(pairs))
    check_length(view.shape[0] if is_plain else len(pairs), job.n, "pairs")
    cdef uint16_t* checked = new_values(job)
    cdef Pair pair
    cdef Py_ssize_t i
    for i in range(job.n):
        pair = pair_at(&view, i * view.strides[0]) if is_plain else 0
        if not pair and (job.where == NULL or job.where[i]):
            pair = read_item(read_pair, pairs, i, "pairs")
        checked[i] = pair
    return checked


cdef int read_one_move(object move) except -1:
    """`read_move` is also a Python function, so its address is no `Reader`."""
    return read_move(move)


cdef int read_moves(Job job, object pairs, object moves, object where) except -1:
    if where is not None:
        job.where = read_mask(job, where, "where")
    job.pairs = read_pairs(job, pairs)
    job.moves = read_numbers(job, moves, "moves", 0, MOVE_COUNT - 1, read_one_move)
    return 0


# Masks

cdef cnp.ndarray read_bools(object mask, str name):
    """Integers are refused: they may have been meant as indexes."""
    if is_masked(mask):
        raise TypeError(f"{name} is a masked array; use its filled() method")
    if isinstance(mask, range) and mask:  # converting a long one would fill the memory
        raise TypeError(f"{name} must hold bools, not a range")
    cdef int flags = cnp.NPY_ARRAY_C_CONTIGUOUS | cnp.NPY_ARRAY_ENSUREARRAY
    cdef cnp.ndarray bools = cnp.PyArray_FROM_OF(mask, flags)
    if cnp.PyArray_TYPE(bools) != cnp.NPY_BOOL and cnp.PyArray_SIZE(bools):
        raise TypeError(f"{name} must hold bools, not {bools.dtype}")
    return bools


cdef uint16_t* read_mask(Job job, object mask, str name) except NULL:
    cdef cnp.ndarray bools = read_bools(mask, name)
    cdef const uint8_t* flags = <const uint8_t*>cnp.PyArray_DATA(bools)
    cdef Py_ssize_t i
    if cnp.PyArray_NDIM(bools) == 0:
        return one_for_all(job, flags[0] != 0)
    if cnp.PyArray_NDIM(bools) != 1 or cnp.PyArray_SIZE(bools) != job.n:
        raise ValueError(f"{name} has shape {np.shape(bools)}, where ({job.n},) is expected")
    cdef uint16_t* checked = new_values(job)
    for i in range(job.n):
        checked[i] = flags[i] != 0
    return checked


# Garbage

cdef enum:
    CHOICES = 60  # a multiple of the number of sets of columns of each size: 1, 6, 15 and 20

cdef uint8_t COLUMN_SETS[COLUMNS][CHOICES]  # by their size


cdef void fill_column_sets():
    for size in range(COLUMNS):
        sets = [columns for columns in range(1 << COLUMNS) if count_bits(columns) == size]
        COLUMN_SETS[size][:] = sets * (CHOICES // len(sets))


fill_column_sets()


cdef int read_falls(Job job, object counts, object columns, object rng) except -1:
    """Set `job.numbers`, and in `job.columns` a bit for each column that gets one puyo more."""
    job.numbers = read_numbers(job, counts, "counts", 0, COLUMNS * ROWS, read_garbage_count)
    check_garbage_source(columns, rng)
    if columns is None:
        job.columns = one_for_all(job, 0) if rng is None else draw_columns(job, rng)
        return 0
    try:
        job.columns = read_column_masks(job, read_bools(columns, "columns"))
    except TypeError as error:
        difference = "Boards.drop_garbage takes a mask, and Board.drop_garbage column numbers"
        raise TypeError(f"{error}; {difference}") from None
    return 0


cdef uint16_t* read_column_masks(Job job, object bools) except NULL:
    cdef const uint8_t* flags = <const uint8_t*>data_of(bools)
    shape = bools.shape
    if shape != (job.n, COLUMNS) and shape != (COLUMNS,):
        raise ValueError(f"columns has shape {shape}, where ({job.n}, 6) or (6,) is expected")
    cdef uint16_t* masks = new_values(job)
    cdef Py_ssize_t step = COLUMNS * (len(shape) - 1), i
    cdef int column, bits
    for i in range(job.n):
        bits = 0
        for column in range(COLUMNS):
            bits |= (flags[i * step + column] != 0) << column
        masks[i] = bits
    return masks


cdef uint16_t* draw_columns(Job job, object rng) except NULL:
    """One random number for each board picks its columns."""
    drawn = np.random.Generator.random(rng, job.n)  # a subclass's method might give fewer
    cdef const double* fractions = <const double*>data_of(drawn)
    cdef uint16_t* columns = new_values(job)
    cdef Py_ssize_t i
    for i in range(job.n):
        columns[i] = COLUMN_SETS[job.numbers[i] % COLUMNS][<int>(fractions[i] * CHOICES)]
    return columns


# Indexes and keys

cdef object read_indexes(object index, Py_ssize_t n):
    """Return an integer array of at most one dimension, given one or a mask."""
    if isinstance(index, (list, range)) and not index:
        return np.empty(0, np.intp)
    if is_masked(index):
        raise TypeError("a masked array is no index; use its compressed() or filled() method")
    cdef cnp.ndarray array = cnp.PyArray_FROM_OF(index, cnp.NPY_ARRAY_ENSUREARRAY)
    if cnp.PyArray_ISBOOL(array) and array.ndim == 1:
        if len(array) != n:
            raise IndexError(f"a mask of {len(array)} entries for {n} boards")
        return cnp.PyArray_Nonzero(array)[0]
    if not cnp.PyArray_ISINTEGER(array) or array.ndim > 1 or isinstance(index, tuple):
        raise TypeError("Boards takes an integer, a slice, or a 1-D list or array of ints or bools")
    if cnp.PyArray_ISUNSIGNED(array) and array.itemsize == 8:  # the largest would turn negative
        return np.asarray(np.minimum(array, np.uint64(n)), np.intp)
    return array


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
