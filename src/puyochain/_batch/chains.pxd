from puyochain._batch.arrays cimport PackedBoards

# Each returns the arrays of its record in results.pxi, in order, with the boards as words.
cdef list resolve(PackedBoards source, object workers)
cdef list play(PackedBoards source, object pairs, object moves, object where, object workers)
cdef list potential(PackedBoards source, object max_added, object workers)
cdef list lookahead(PackedBoards source, object queues, object workers)
cdef list expand(PackedBoards source, object pairs, object workers)
cdef list triggers(PackedBoards source, object max_added, object workers)
