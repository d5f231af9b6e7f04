from libc.stdint cimport int32_t, uint8_t, uint32_t

from puyochain._kernels.layout cimport Packed
from puyochain._kernels.table cimport Results, Trials
from puyochain._rules.moves cimport MOVE_COUNT, Pair

# What each legal move on one board leads to, in the order of the moves.
cdef struct Expansion:
    int count
    uint8_t moves[MOVE_COUNT]
    int32_t chains[MOVE_COUNT]
    int32_t scores[MOVE_COUNT]
    Packed finals[MOVE_COUNT]

cdef void list_moves(Trials* trials, int parent, Pair pair, uint32_t moves) noexcept nogil
cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil
cdef void expand_board(const Packed* board, Pair pair, Expansion* out) noexcept nogil
cdef void resolve_block(const Packed* boards, int n, Results out, void* scratch) noexcept nogil


cdef inline Results results_from(Results out, Py_ssize_t first) noexcept nogil:
    out.chains += first
    if out.scores != NULL:
        out.scores += first
    if out.finals != NULL:
        out.finals += first
    return out
