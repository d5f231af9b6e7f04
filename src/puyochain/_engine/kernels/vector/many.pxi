# A kernel's entries for many boards: lane i of vector x is column x of board i.
# A number about a board is in its lane. setup.py builds this as NAME_many for each kernel.

cdef enum:
    SPAN = 6

cdef struct LargePops

include "algorithm.pxi"

include "transpose.pxi"
include "buffers.pxi"
include "block.pxi"
include "batch.pxi"


# The arrangement

cdef inline vec at_left(const vec* mask, int x) noexcept nogil:
    return mask[x - 1] if x > 0 else v_zero()


cdef inline vec at_right(const vec* mask, int x) noexcept nogil:
    return mask[x + 1] if x < COLUMNS - 1 else v_zero()


cdef inline vec size_of(const vec* mask) noexcept nogil:
    cdef vec total = v_zero()
    cdef int x
    for x in range(SPAN):
        total = v_add(total, v_count_byte_bits(mask[x]))
    return v_shr(v_mul(total, v_splat(0x0101)), 8)  # the sum of the two bytes


cdef inline vec columns_with(const vec* mask) noexcept nogil:
    """A bit for each column that has a cell in the mask."""
    cdef vec columns = v_zero()
    cdef int x
    for x in range(SPAN):
        columns = v_or(columns, v_shl(one_if(mask[x]), x))
    return columns


cdef inline vec on_board(vec marks) noexcept nogil:
    """Nonzero for each board that has a mark in some lane."""
    return marks


cdef inline void first_cells(const vec* mask, vec* first) noexcept nogil:
    """Pick one cell of each board's mask."""
    cdef vec found = v_zero()
    cdef vec negated
    cdef int x
    for x in range(SPAN):
        negated = v_sub(v_zero(), mask[x])  # has the top bit set, unless the column is empty
        first[x] = v_sub_to_zero(v_and(mask[x], negated), found)
        found = v_or(found, negated)


include "../many_entries.pxi"

if sizeof(BlockState) > SCRATCH_BYTES:
    raise ImportError("a block has outgrown the scratch space")
simd_init()
capsule = PyCapsule_New(<void*>install_many, "puyochain.Install", NULL)
