# cython: boundscheck=True
"""Checks the arguments that hold one value for each board, or one for all.

Each becomes a private copy, as another thread may be changing the original. Arrays of integers
are read in place. Whatever else, and any value out of range, goes to the reader of one value.
"""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint16_t

from puyochain._engine.arguments cimport IntegerArray, item_at, view_integers
from puyochain._engine.arguments cimport holds_pairs, is_sequence, pair_at, read_pair
from puyochain._engine.kernels.layout cimport COLUMNS
from puyochain._engine.rules.moves cimport Pair

cnp.import_array()


@cython.final
@cython.no_gc
cdef class Values:
    def __dealloc__(self):
        if self.items != self.few:
            PyMem_Free(self.items)


cdef Values new_values(Py_ssize_t n):
    cdef Values values = Values.__new__(Values)
    values.items = &values.few[0] if n <= 8 else <uint16_t*>PyMem_Malloc(n * sizeof(uint16_t))
    if values.items == NULL:
        raise MemoryError
    return values


cdef Values one_for_all(uint16_t value, Py_ssize_t n):
    cdef Values values = new_values(n)
    cdef uint16_t* items = values.items
    cdef Py_ssize_t i
    for i in range(n):
        items[i] = value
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


cdef Values read_numbers(
    object values, Py_ssize_t n, str name, int lowest, int highest, Reader read, Values where
):
    """`read` keeps numbers from `lowest` to `highest`. Boards with a 0 in `where` are skipped."""
    cdef IntegerArray view
    cdef bint is_plain = view_integers(values, &view) and view.ndim == 1
    if not is_plain and not is_sequence(values):
        return one_for_all(read(values), n)
    check_length(view.shape[0] if is_plain else len(values), n, name)
    cdef Values checked = new_values(n)
    cdef int64_t number
    cdef Py_ssize_t i
    for i in range(n):
        number = item_at(&view, i * view.strides[0]) if is_plain else -1
        if not lowest <= number <= highest and (where is None or where.items[i]):
            number = read_item(read, values, i, name)
        checked.items[i] = <uint16_t>number
    return checked


# Pairs

cdef bint starts_with_blank(object pairs, Values where) except -1:
    """A board that is skipped may have None or "" for its pair."""
    return where is not None and is_sequence(pairs) and (pairs[0] is None or pairs[0] == "")


cdef Values read_pairs(object pairs, Py_ssize_t n, Values where):
    cdef IntegerArray view
    cdef bint is_plain = view_integers(pairs, &view) and view.ndim == 2 and view.shape[1] == 2
    if not is_plain and not holds_pairs(pairs) and not starts_with_blank(pairs, where):
        return one_for_all(read_pair(pairs), n)
    check_length(view.shape[0] if is_plain else len(pairs), n, "pairs")
    cdef Values checked = new_values(n)
    cdef Pair pair
    cdef Py_ssize_t i
    for i in range(n):
        pair = pair_at(&view, i * view.strides[0]) if is_plain else 0
        if not pair and (where is None or where.items[i]):
            pair = read_item(read_pair, pairs, i, "pairs")
        checked.items[i] = pair
    return checked


# Masks

cdef cnp.ndarray read_bools(object mask, str name):
    """Integers are refused: they may have been meant as indexes."""
    if not cnp.PyArray_CheckExact(mask) and hasattr(mask, "mask"):
        raise TypeError(f"{name} is a masked array; use its filled() method")
    if isinstance(mask, range) and mask:  # converting a long one would fill the memory
        raise TypeError(f"{name} must hold bools, not a range")
    # A subclass could lie about its shape.
    cdef int flags = cnp.NPY_ARRAY_C_CONTIGUOUS | cnp.NPY_ARRAY_ENSUREARRAY
    cdef cnp.ndarray bools = cnp.PyArray_FROM_OF(mask, flags)
    if cnp.PyArray_TYPE(bools) != cnp.NPY_BOOL and cnp.PyArray_SIZE(bools):
        raise TypeError(f"{name} must hold bools, not {bools.dtype}")
    return bools


cdef Values read_mask(object mask, Py_ssize_t n, str name):
    cdef cnp.ndarray bools = read_bools(mask, name)
    cdef const uint8_t* flags = <const uint8_t*>cnp.PyArray_DATA(bools)
    cdef Py_ssize_t i
    if cnp.PyArray_NDIM(bools) == 0:
        return one_for_all(flags[0] != 0, n)
    if cnp.PyArray_NDIM(bools) != 1 or cnp.PyArray_SIZE(bools) != n:
        raise ValueError(f"{name} has shape {np.shape(bools)}, where ({n},) is expected")
    cdef Values checked = new_values(n)
    for i in range(n):
        checked.items[i] = flags[i] != 0
    return checked


cdef Values read_column_masks(object columns, Py_ssize_t n):
    """Return a bit for each column that is True."""
    cdef cnp.ndarray bools = read_bools(columns, "columns")
    cdef const uint8_t* flags = <const uint8_t*>cnp.PyArray_DATA(bools)
    shape = (<object>bools).shape
    if shape != (n, COLUMNS) and shape != (COLUMNS,):
        raise ValueError(f"columns has shape {shape}, where ({n}, 6) or (6,) is expected")
    cdef Values masks = new_values(n)
    cdef Py_ssize_t step = COLUMNS * (len(shape) - 1), i
    cdef int column, bits
    for i in range(n):
        bits = 0
        for column in range(COLUMNS):
            bits |= (flags[i * step + column] != 0) << column
        masks.items[i] = bits
    return masks
