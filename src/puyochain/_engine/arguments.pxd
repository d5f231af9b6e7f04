from puyochain._input.integers cimport IntegerArray, item_at
from puyochain._rules.garbage cimport Garbage
from puyochain._rules.moves cimport Pair, make_pair

cdef enum:
    LONGEST_QUEUE = 128

cdef int read_pair(object pair) except -1
cdef int read_queue(object pairs, Pair* queue, int longest, bint may_go_on) except -1
cpdef object list_queues(object queues, Py_ssize_t most)
cpdef tuple read_queues(object queues, Py_ssize_t n, int longest, str place, str form)
cpdef int read_move(object move) except -1
cdef int read_column(object column) except -1
cdef int read_puyo(object color) except -1
cdef int read_max_added(object number) except -1
cdef int read_garbage_count(object count) except -1
cdef Garbage read_garbage(object count, object columns, object rng) except *
cdef int check_garbage_source(object columns, object rng) except -1
cdef bint is_sequence(object value) except -1
cdef bint holds_pairs(object value) except -1


cdef inline Pair pair_at(const IntegerArray* view, Py_ssize_t offset) noexcept:
    return make_pair(item_at(view, offset), item_at(view, offset + view.strides[view.ndim - 1]))
