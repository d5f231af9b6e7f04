from libc.stdint cimport (
    INT64_MAX, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
)

from puyochain._engine.rules.garbage cimport Garbage
from puyochain._engine.rules.moves cimport Pair, make_pair

cdef enum:
    LONGEST_QUEUE = 128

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
cdef object from_array_like(object value)
cdef bint is_masked(object value) except -1
cpdef plain_array(array)
cdef tuple read_items(object sequence, Py_ssize_t limit)
cdef int read_pair(object pair) except -1
cdef int read_queue(object pairs, Pair* queue, int longest, bint may_go_on) except -1
cpdef object list_queues(object queues, Py_ssize_t most)
cpdef tuple read_queues(object queues, Py_ssize_t n, int longest, str place, str form)
cpdef int read_move(object move) except -1
cdef int read_column(object column) except -1
cdef int read_puyo(object color) except -1
cdef int read_max_added(object number) except -1
cdef int read_min_chains(object number) except -1
cdef int read_garbage_count(object count) except -1
cdef Garbage read_garbage(object count, object columns, object rng) except *
cdef int check_garbage_source(object columns, object rng) except -1
cdef bint is_sequence(object value) except -1
cdef bint holds_pairs(object value) except -1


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


cdef inline Pair pair_at(const IntegerArray* view, Py_ssize_t offset) noexcept:
    return make_pair(item_at(view, offset), item_at(view, offset + view.strides[view.ndim - 1]))
