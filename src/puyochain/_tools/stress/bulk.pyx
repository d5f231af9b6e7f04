"""The loops that run for each case: making it, and spelling it or its answer as a line.

They take and give plain bytes, which the callers view as arrays. Both files are in one module,
as each module costs the build a second.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.stdint cimport uint8_t


cdef bytearray new_bytes(Py_ssize_t size):
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline uint8_t* data_of(bytearray data) noexcept:
    return <uint8_t*>PyByteArray_AS_STRING(data)


include "mix.pxi"
include "lines.pxi"
