from libc.stdint cimport uint64_t

from puyochain._kernels.layout cimport Packed, lowest_bit, put
from puyochain._kernels.table cimport Stacks

cdef struct Stack:
    int column
    int color
    int added

cdef struct Best:
    int chains
    int score
    Stack stack
    Packed left  # by its chain

cdef void find_triggers(const Packed* board, int max_added, Stacks* stacks) noexcept nogil
cdef void find_best(const Packed* boards, Py_ssize_t n, int max_added, Best* best) noexcept nogil


cdef inline Stack add_first_stack(
    const Packed* before, const Stacks* stacks, uint64_t firing, Packed* after
) noexcept nogil:
    """Add the stack for the lowest bit of `firing`."""
    cdef int bit = lowest_bit(firing)
    cdef Stack stack
    stack.column, stack.color = bit >> 3, (bit & 7) + 1
    cdef unsigned cells = stacks.cells[stack.color - 1][stack.column]
    stack.added = 1 + (cells & cells >> 1 != 0) + (cells & cells >> 2 != 0)
    after[0] = before[0]
    put(after, stack.column, cells, stack.color)
    return stack
