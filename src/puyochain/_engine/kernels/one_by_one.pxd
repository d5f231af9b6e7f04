# Resolving many boards by the entries for one. This is all that flood needs, and it
# is the quickest way through a board or two on any kernel.

from libc.stdint cimport int32_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport Kernel, Results

cdef enum:
    ONE_BY_ONE = 3  # boards; up to here that is quicker than a vector with empty lanes


cdef inline void resolve_into(
    const Kernel* kernel, Packed board, Results out, int at
) noexcept nogil:
    cdef int32_t score
    if out.scores == NULL and out.finals == NULL:
        out.chains[at] = kernel.count(&board)
        return
    out.chains[at] = kernel.resolve(&board, &score)
    if out.scores != NULL:
        out.scores[at] = score
    if out.finals != NULL:
        out.finals[at] = board


cdef inline void resolve_each(
    const Kernel* kernel, const Packed* boards, int n, Results out
) noexcept nogil:
    cdef int i
    for i in range(n):
        resolve_into(kernel, boards[i], out, i)
