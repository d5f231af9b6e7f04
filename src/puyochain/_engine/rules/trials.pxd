from libc.stdint cimport uint16_t, uint32_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport Results, Trials
from puyochain._engine.rules.moves cimport Pair

cdef int list_moves(
    Trials* trials, int first, int n, const uint16_t* parents, const Pair* pairs,
    const uint32_t* moves,
) noexcept nogil
cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil
cdef void resolve_block(const Packed* boards, int n, Results out, void* scratch) noexcept nogil


cdef inline Results results_from(Results out, Py_ssize_t first) noexcept nogil:
    out.chains += first
    if out.scores != NULL:
        out.scores += first
    if out.finals != NULL:
        out.finals += first
    return out
