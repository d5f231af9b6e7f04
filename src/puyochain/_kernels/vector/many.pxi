# A kernel's entries for many boards: lane i of vector x is column x of board i.
# A number about a board is in its lane. NAME_many.pyx includes this, with its own flags.

cdef enum:
    SPAN = 6

cdef struct Crowds

include "algorithm.pxi"
include "transpose.pxi"
include "moves.pxi"
include "shelves.pxi"
include "block.pxi"
include "batch.pxi"


# The arrangement

cdef inline vec at_left(const vec* mask, int x) noexcept nogil:
    return mask[x - 1] if x > 0 else v_zero()


cdef inline vec at_right(const vec* mask, int x) noexcept nogil:
    return mask[x + 1] if x < COLUMNS - 1 else v_zero()


cdef inline vec size_of(const vec* mask) noexcept nogil:
    cdef vec total = v_zero()
    cdef vec twos, fours
    cdef int x, half
    for half in range(2):
        fours = v_zero()  # three columns' counts fit a nibble
        for x in range(3 * half, 3 * half + 3):
            twos = v_sub(mask[x], only(v_shr(mask[x], 1), 0x5555))
            fours = v_add(fours, v_add(only(twos, 0x3333), only(v_shr(twos, 2), 0x3333)))
        total = v_add(total, v_add(only(fours, 0x0F0F), only(v_shr(fours, 4), 0x0F0F)))
    return only(v_add(total, v_shr(total, 8)), 0x00FF)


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
if sizeof(Block) > SCRATCH_BYTES:
    raise ImportError("a block has outgrown the scratch space")
simd_init()
capsule = PyCapsule_New(<void*>install_many, "puyochain.Install", NULL)
