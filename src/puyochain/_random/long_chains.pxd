from libc.stdint cimport uint64_t

from puyochain._kernels.layout cimport Packed

cdef void build_long_chain(uint64_t state, int colors, Packed* board) noexcept nogil
