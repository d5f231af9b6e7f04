cimport cython
from libc.stdint cimport int32_t, uint64_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.rules.moves cimport Pair
from puyochain._engine.search.tree cimport Tree

cdef enum:
    MAX_PAIRS = 8


@cython.final
cdef class Lookahead(Tree):
    cdef uint64_t* ranks  # of each root's best line


cdef Lookahead make_lookahead(
    object owners, const Packed* roots, Py_ssize_t n, const Pair* pairs, int turns, bint shared
)
cdef int read_line(uint64_t rank, int32_t* chains, int32_t* score, int32_t* moves) noexcept nogil
