"""Checks integer arguments."""

import os
import sys

from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_TYPE
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport strncmp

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
