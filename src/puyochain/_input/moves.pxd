from puyochain._rules.garbage cimport Garbage
from puyochain._rules.moves cimport Pair

cdef Pair as_pair(object pair) except 0
cdef int as_queue(object pairs, Pair* queue) except -1
cdef int as_move(object move) except -1
cdef int as_column(object column) except -1
cdef int as_puyo(object color) except -1
cdef int as_max_added(object number) except -1
cdef int as_garbage_count(object count) except -1
cdef Garbage as_garbage(object count, object columns, object rng) except *
cdef int check_garbage_source(object columns, object rng) except -1
cdef bint is_sequence(object value) except -1
cdef bint holds_pairs(object value) except -1
