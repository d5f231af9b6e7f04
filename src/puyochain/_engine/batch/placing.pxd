from puyochain._engine.batch.arguments cimport Values
from puyochain._engine.batch.arrays cimport PackedBoards
from puyochain._engine.batch.job cimport Job


cdef class Moving(Job):
    cdef Values pairs, moves, where

    cdef int read_moves(self, PackedBoards source, pairs, moves, where) except -1
    cdef int refuse(self, Py_ssize_t index) except -1 with gil


cdef object legal_moves(PackedBoards source, object pairs)
cdef object place(PackedBoards source, object pairs, object moves)
cdef object drop(PackedBoards source, object columns, object colors)
cdef object drop_garbage(PackedBoards source, object counts, object columns, object rng)
cdef object frames(PackedBoards source, object pairs, object moves)
