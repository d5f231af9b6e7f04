from libc.stdint cimport (
    INT64_MAX, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
)

# The items of a NumPy array of integers, to be read without a Python call.
cdef struct IntegerArray:
    const char* data
    int ndim  # at most 3
    Py_ssize_t shape[3]
    Py_ssize_t strides[3]
    int size  # of an item; negative if it is signed

cpdef object read_integer(object value, str name)
cpdef object read_bounded(object value, str name, object lowest, object highest)
cdef int64_t read_int64(object value, str name) except? -1
cdef str show_integer(object number)
cdef bint view_integers(object array, IntegerArray* view) except -1


cdef inline int64_t item_at(const IntegerArray* view, Py_ssize_t offset) noexcept nogil:
    """The item at a byte offset. One that is too large for the result gives the largest."""
    cdef const char* item = view.data + offset
    if view.size == -8:
        return (<const int64_t*>item)[0]
    elif view.size == -4:
        return (<const int32_t*>item)[0]
    elif view.size == -2:
        return (<const int16_t*>item)[0]
    elif view.size == -1:
        return (<const int8_t*>item)[0]
    elif view.size == 1:
        return (<const uint8_t*>item)[0]
    elif view.size == 2:
        return (<const uint16_t*>item)[0]
    elif view.size == 4:
        return (<const uint32_t*>item)[0]
    return min((<const uint64_t*>item)[0], <uint64_t>INT64_MAX)
