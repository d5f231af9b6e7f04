cimport cython
from libc.stdint cimport uint64_t

from puyochain._input.forms cimport Position
from puyochain._kernels.layout cimport COLUMNS, Packed


@cython.final
cdef class Board(Position):
    cpdef Board _place(self, pair, move)
    cdef int require_settled(self) except -1


cdef Board make_board(const Packed* packed)


cdef inline uint64_t hash_of(const Packed* board) noexcept nogil:
    """Boards that differ in one column never collide, as each round is reversible."""
    cdef uint64_t state = 0x243F6A8885A308D3ULL
    cdef int column
    for column in range(COLUMNS):
        state ^= (
            board.planes[0][column]
            | <uint64_t>board.planes[1][column] << 13
            | <uint64_t>board.planes[2][column] << 26
        )
        state *= 0x9E3779B97F4A7C15ULL
        state ^= state >> 29
    return state
