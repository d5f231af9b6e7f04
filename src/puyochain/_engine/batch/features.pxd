from puyochain._engine.batch.arrays cimport PackedBoards

cdef enum Feature:
    HEIGHTS, DEAD, CELL_CODES, ONE_HOT, HASHES, GROUP_SIZES, GROUP_COUNTS, COLOR_COUNTS
    CANONICAL_CODES
    MIRRORED, SETTLED, CANONICAL  # these are boards, as words

cdef object measure(PackedBoards source, Feature feature)
cdef object one_hot(PackedBoards source, object dtype)
