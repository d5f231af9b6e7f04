from puyochain._engine.batch.arrays cimport PackedBoards

# Each returns the arrays of its record in results.py, by name, with the boards as words.
cdef dict resolve(PackedBoards source, object workers)
cdef dict play(PackedBoards source, object pairs, object moves, object where, object workers)
cdef dict potential(PackedBoards source, object max_added, object workers)
cdef dict lookahead(PackedBoards source, object queues, object workers)
cdef dict expand(PackedBoards source, object pairs, object workers)
cdef dict triggers(PackedBoards source, object max_added, object workers)
cdef dict steps(PackedBoards source, object workers)
