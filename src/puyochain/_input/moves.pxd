from puyochain._rules.garbage cimport Garbage
from puyochain._rules.moves cimport Pair

cdef Pair read_pair(object pair) except 0
cdef int read_queue(object pairs, Pair* queue) except -1
cpdef int read_move(object move) except -1
cdef int read_column(object column) except -1
cdef int read_puyo(object color) except -1
cdef int read_max_added(object number) except -1
cdef int read_garbage_count(object count) except -1
cdef Garbage read_garbage(object count, object columns, object rng) except *
cdef int check_garbage_source(object columns, object rng) except -1
cdef bint is_sequence(object value) except -1
cdef bint holds_pairs(object value) except -1
