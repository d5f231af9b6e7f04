cimport cython

from puyochain._engine.forms cimport Position
from puyochain._engine.kernels.layout cimport Packed


@cython.final
cdef class Board(Position):
    pass


cdef Board make_board(const Packed* packed)
cdef object as_array(object holder, object dtype, object copy)
cdef object numba_type_of(type kind)

# The errors to raise. `place` goes before the message, and names a board of a batch.
cdef object floating_error(const Packed* board, str place)
cdef object move_error(const Packed* board, int move, str place)
