from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport BLOCK, Results, Trials
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair

# What each legal move on one board leads to, in the order of the moves.
cdef struct Expansion:
    int count
    uint32_t moves  # a bit for each
    int32_t chains[MOVE_COUNT]
    int32_t scores[MOVE_COUNT]
    Packed finals[MOVE_COUNT]

# Working memory for the moves of a block of boards that may fire.
cdef struct Firing:
    Pair pairs[BLOCK]  # by board
    uint16_t boards[BLOCK]
    uint32_t moves[BLOCK]
    int32_t first_children[BLOCK]
    int32_t chains[BLOCK]  # by trial
    int32_t scores[BLOCK]
    Packed finals[BLOCK]
    Trials trials

cdef void place_children(
    const Packed* board, Pair pair, uint32_t moves, void* children, int stride
) noexcept nogil
cdef void expand_board(const Packed* board, Pair pair, Expansion* out) noexcept nogil
cdef void expand_block(
    const Packed* boards, const Pair* pairs, const uint64_t* moves, int n,
    Results out, uint8_t* all_clear, Firing* firing, void* scratch,
) noexcept nogil
