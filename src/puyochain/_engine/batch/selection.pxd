from puyochain._engine.batch.arrays cimport PackedBoards

cdef object take(PackedBoards source, object index)
cdef object choose(object mask, object a, object b)
cdef object unique_indexes(PackedBoards source, object keys)
