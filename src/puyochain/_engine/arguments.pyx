# cython: boundscheck=True
"""Checks and converts arguments other than boards: integers, pairs, moves, queues and garbage."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice

from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_TYPE
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy, strncmp

from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, MAX_CHAINS, code_of_letter
from puyochain._engine.rules.garbage cimport Garbage, limit_garbage, share_garbage
from puyochain._engine.rules.moves cimport Pair, is_column, is_move, is_puyo, make_pair
from puyochain._engine.rules.triggers cimport MAX_ADDED, is_max_added, is_min_chains

from puyochain._errors import BoardError, IllegalMoveError

MAX_DEPTH = LONGEST_QUEUE

# These only read an array's fields, so they need no import of NumPy.
cdef extern from "numpy/ndarrayobject.h":
    ctypedef struct PyArrayObject
    bint PyArray_ISINTEGER(PyArrayObject* array)
    bint PyArray_ISSIGNED(PyArrayObject* array)
    bint PyArray_ISBEHAVED_RO(PyArrayObject* array)  # aligned, in this machine's byte order
    int PyArray_NDIM(PyArrayObject* array)
    int PyArray_TYPE(PyArrayObject* array)
    Py_ssize_t PyArray_DIM(PyArrayObject* array, int axis)
    Py_ssize_t PyArray_STRIDE(PyArrayObject* array, int axis)
    char* PyArray_BYTES(PyArrayObject* array)
    enum: NPY_BYTE

cdef dict modules = sys.modules
cdef void* ndarray = NULL  # the type, once somebody has imported NumPy
# NumPy numbers its integer types in this order, each signed and then unsigned.
cdef int[5] ITEM_SIZES = [1, sizeof(short), sizeof(int), sizeof(long), sizeof(long long)]


# Integers

cpdef object read_integer(object value, str name):
    if type(value) is int:
        return value
    # NumPy's bool is no subclass of bool, and passes for an index before NumPy 2.3.
    is_bool = type(value) is bool or strncmp(Py_TYPE(value).tp_name, "numpy.bool", 10) == 0
    if not is_bool:
        try:
            return PyNumber_Index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {type(value).__name__}")


cpdef object read_bounded(object value, str name, object lowest, object highest):
    """Return an integer argument as an int, if it lies in the range."""
    number = read_integer(value, name)
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {show_integer(number)}")
    return number


def read_flag(value, str name):
    if value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def read_workers(workers):
    """Return a number of threads. -1 stands for every usable core."""
    count = read_integer(workers, "workers")
    if count == -1:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if count < 1:
        raise ValueError(f"workers must be at least 1, or -1 for every core, not {count}")
    return count


cdef int64_t read_int64(object value, str name) except? -1:
    """For a range check in C. An integer that does not fit gives the nearest that does."""
    cdef int overflow
    cdef int64_t number = PyLong_AsLongLongAndOverflow(read_integer(value, name), &overflow)
    return overflow * INT64_MAX if overflow else number


cdef str show_integer(object number):
    return str(number) if number.bit_length() <= 128 else "a huge number"


cdef bint view_integers(object array, IntegerArray* view) except -1:
    """False for anything but a plain array of native integers, of up to 3 dimensions."""
    global ndarray
    cdef PyArrayObject* fields = <PyArrayObject*>array
    cdef int axis
    if ndarray == NULL and "numpy" in modules and hasattr(modules["numpy"], "ndarray"):
        found = modules["numpy"].ndarray
        ndarray = <void*>found
    if <void*>Py_TYPE(array) != ndarray:
        return False
    if not PyArray_ISINTEGER(fields) or not PyArray_ISBEHAVED_RO(fields):
        return False
    view.data, view.ndim = PyArray_BYTES(fields), PyArray_NDIM(fields)
    view.size = ITEM_SIZES[(PyArray_TYPE(fields) - NPY_BYTE) // 2]
    view.size *= -1 if PyArray_ISSIGNED(fields) else 1
    for axis in range(min(view.ndim, 3)):
        view.shape[axis] = PyArray_DIM(fields, axis)
        view.strides[axis] = PyArray_STRIDE(fields, axis)
    return view.ndim <= 3


# Sequences

cdef object from_array_like(object value):
    """Convert what has `__array__`, such as a pandas Series, whose [0] may not be its first item.

    NumPy's own types, and all others, are returned as they are.
    """
    if <void*>Py_TYPE(value) == ndarray or isinstance(value, (int, str, list, tuple)):
        return value
    if value is None or not hasattr(type(value), "__array__"):
        return value
    import numpy

    return value if isinstance(value, (numpy.ndarray, numpy.generic)) else numpy.asarray(value)


cdef bint is_masked(object value) except -1:
    masked = None if <void*>Py_TYPE(value) == ndarray else modules.get("numpy.ma")
    return masked is not None and isinstance(value, masked.MaskedArray)


cpdef plain_array(array):
    """Return a view whose shape is true, as a subclass's may not be, and that nobody else has."""
    if is_masked(array):
        raise TypeError("a masked array cannot be read; use its filled() method")
    view = modules["numpy"].asarray(array).view()
    if view.dtype.kind not in "iuSUTO":
        raise TypeError(f"an array of {view.dtype} holds no puyos; use integers or letters")
    return view


cdef tuple read_items(object sequence, Py_ssize_t limit):
    """Copy a sequence or an array, which its owner may go on changing. None for other types."""
    sequence = from_array_like(sequence)
    numpy = sys.modules.get("numpy")  # nobody has an array before NumPy is imported
    if numpy is not None and isinstance(sequence, numpy.ndarray):
        sequence = plain_array(sequence)
        if not 1 <= sequence.ndim <= 2 or sequence.size > 2 * CELLS or len(sequence) > limit:
            raise BoardError(f"an array of shape {sequence.shape}; a board has 12 or 13 rows of 6")
        return tuple(sequence.tolist())
    if not isinstance(sequence, (list, tuple, Sequence)) or isinstance(sequence, memoryview):
        return None
    cdef tuple items = tuple(islice(sequence, limit + 1))
    if len(items) > limit:
        raise BoardError(f"a sequence of over {limit} items; a board has 12 or 13 rows of 6")
    return items


cdef bint is_sequence(object value) except -1:
    if isinstance(value, (list, tuple)):
        return True
    if value is None or isinstance(value, (int, str, bytes)):
        return False
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, numpy.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence)


def in_order(values, str name):
    """Return an iterable, unless it would give its items in an order that nobody chose."""
    if isinstance(values, (Set, Mapping)) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a sequence, not {type(values).__name__}")
    return from_array_like(values)


cdef bint holds_pairs(object value) except -1:
    """Tell ["RG", "BY"] and [(1, 2), (3, 4)] from the single pairs ["R", "G"] and [1, 2]."""
    cdef IntegerArray view
    if view_integers(value, &view):
        return view.ndim > 1 or view.ndim == 1 and view.shape[0] == 0
    if not is_sequence(value):
        return False
    if len(value) == 0:
        return True
    first = value[0]
    return len(first) > 1 if isinstance(first, str) else is_sequence(first)


# Pairs and moves

cdef int64_t read_code(object puyo, str name) except? -1:
    """A letter's code, or any integer."""
    if isinstance(puyo, str):
        return code_of_letter(puyo[0]) if len(puyo) == 1 else 0
    return read_int64(puyo, name)


cdef int read_pair(object pair) except -1:
    cdef IntegerArray view
    cdef Pair colors = 0
    if type(pair) is str and len(<str>pair) == 2:
        colors = make_pair(code_of_letter((<str>pair)[0]), code_of_letter((<str>pair)[1]))
    elif type(pair) is tuple:
        colors = pair_of_items(pair)
    elif view_integers(pair, &view) and view.ndim == 1 and view.shape[0] == 2:
        colors = pair_at(&view, 0)
    elif type(pair) is list and len(<list>pair) == 2:
        colors = pair_of_items(tuple(pair))
    else:
        try:
            puyos = read_items(pair, 2)
        except BoardError:
            puyos = ()
        if puyos is None:
            raise TypeError(f'a pair is "RG" or (1, 2), not {type(pair).__name__}')
        colors = pair_of_items(puyos)
    if not colors:
        raise BoardError(f"{repr(pair)[:40]} is no pair: use two of R G B Y P, or of 1 to 5")
    return colors


cdef int pair_of_items(tuple puyos) except -1:
    if len(puyos) != 2:
        return 0
    return make_pair(read_code(puyos[0], "a pair's color"), read_code(puyos[1], "a pair's color"))


def read_colors(pair):
    cdef Pair colors = read_pair(pair)
    return colors & 0xFF, colors >> 8


cpdef int read_move(object move) except -1:
    cdef int64_t index = read_int64(move, "a move, an index into MOVES,")
    if not is_move(index):
        shown = show_integer(read_integer(move, "a move"))
        raise IllegalMoveError(f"{shown} is no move: use an index from 0 to 21")
    return index


cdef int read_max_added(object number) except -1:
    cdef int64_t limit = read_int64(number, "max_added")
    return limit if is_max_added(limit) else read_bounded(number, "max_added", 1, MAX_ADDED)


cdef int read_min_chains(object number) except -1:
    cdef int64_t least = read_int64(number, "min_chains")
    return least if is_min_chains(least) else read_bounded(number, "min_chains", 1, MAX_CHAINS)


# Queues

cdef int read_queue(object pairs, Pair* queue, int longest, bint may_go_on) except -1:
    """Read 1 to `longest` pairs, and return their number. If it `may_go_on`, the rest is left."""
    cdef int length = 0
    pairs = from_array_like(pairs)
    if not holds_pairs(pairs):
        if isinstance(pairs, (str, bytes)) or is_sequence(pairs):
            raise TypeError(f'a queue is a list of pairs, such as ["RG"], not {repr(pairs)[:40]}')
        in_order(pairs, "pairs")
    # A generic iterator, because the inlined loop over a list is unsafe without the GIL.
    for pair in iter(pairs):
        if length == longest:
            raise ValueError(f"over {longest} pairs, which is the most that this search takes")
        try:
            queue[length] = read_pair(pair)
        except (BoardError, TypeError) as error:
            raise type(error)(f"pair {length}: {error}") from None
        length += 1
        if length == longest and may_go_on:
            break
    if not length:
        raise ValueError("there is no pair to play")
    return length


def first_pairs(pairs, int most):
    """Return the colors of up to `most` pairs."""
    cdef Pair queue[LONGEST_QUEUE]
    return [(pair & 0xFF, pair >> 8) for pair in queue[:read_queue(pairs, queue, most, True)]]


cpdef object list_queues(object queues, Py_ssize_t most):
    """Give them a length, by which to refuse more than `most` before any is read."""
    queues = from_array_like(queues)
    return queues if is_sequence(queues) else list(islice(in_order(queues, "queues"), most + 1))


cpdef tuple read_queues(object queues, Py_ssize_t n, int longest, str place, str form):
    """Return the `Pair`s of the first n listed queues as bytes, and how many each has.

    An error calls a queue by its `place`, and one of type adds the `form` that is expected.
    """
    cdef IntegerArray view
    cdef Pair queue[LONGEST_QUEUE]
    cdef bint is_plain = view_integers(queues, &view) and view.ndim == 3 and view.shape[0] >= n
    is_plain = is_plain and 1 <= view.shape[1] <= longest and view.shape[2] == 2
    cdef bytearray pairs = bytearray()
    cdef int depth = view.shape[1] if is_plain else 1, length, turn
    cdef Py_ssize_t i
    for i in range(n):
        length = view.shape[1] if is_plain else 0
        for turn in range(length):
            queue[turn] = pair_at(&view, i * view.strides[0] + turn * view.strides[1])
            length *= queue[turn] != 0
        if not length:  # the reader of one queue also says what is wrong with a plain one
            PyErr_CheckSignals()
            try:
                length = read_queue(queues[i], queue, longest, False)
            except (ValueError, TypeError) as error:
                advice = f"; {form}" if isinstance(error, TypeError) else ""
                raise type(error)(f"{place} {i}: {error}{advice}") from None
        if i == 0:
            depth, pairs = length, bytearray(n * length * sizeof(Pair))
        if length != depth:
            raise ValueError(f"{place} {i}: {length} pairs, where {place} 0 has {depth}")
        memcpy(<Pair*><char*>pairs + i * depth, queue, depth * sizeof(Pair))
    return pairs, depth


# Single puyos

cdef int read_column(object column) except -1:
    cdef int64_t index = read_int64(column, "a column")
    return index if is_column(index) else read_bounded(column, "a column", 0, COLUMNS - 1)


cdef int read_puyo(object color) except -1:
    cdef int64_t code = read_code(color, "a color")
    if not is_puyo(code):
        shown = repr(color)[:40] if isinstance(color, str) else show_integer(int(color))
        raise BoardError(f"{shown} is no puyo: use one of R G B Y P #, or of 1 to 6")
    return code


# Garbage

cdef int read_garbage_count(object count) except -1:
    return limit_garbage(read_bounded(count, "count", 0, INT64_MAX))


cdef int check_garbage_source(object columns, object rng) except -1:
    if columns is not None and rng is not None:
        raise ValueError("give columns or rng, not both")
    random = sys.modules.get("numpy.random")  # nobody has a Generator before it is imported
    if rng is not None and (random is None or not isinstance(rng, random.Generator)):
        raise TypeError(f"rng must be a NumPy Generator, not {type(rng).__name__}")
    return 0


cdef Garbage read_garbage(object count, object columns, object rng) except *:
    cdef int puyos = read_garbage_count(count), extra = puyos % COLUMNS
    check_garbage_source(columns, rng)
    if rng is not None:  # stored seeds depend on this draw
        columns = rng.permutation(COLUMNS)[:extra].tolist()
    try:
        given = () if columns is None else islice(columns, COLUMNS)
        chosen = [read_column(column) for column in given]
    except TypeError as error:
        difference = "Board.drop_garbage takes column numbers, and Boards.drop_garbage a mask"
        raise TypeError(f"{error}; {difference}") from None
    if not len(chosen) == len(set(chosen)) == extra:
        raise ValueError(f"count % 6 is {extra}: give that many distinct columns, or an rng")
    return share_garbage(puyos, sum([1 << column for column in chosen]))
