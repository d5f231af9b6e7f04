# What both arrangements of the lanes share.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from puyochain._engine.kernels.placements cimport *
from puyochain._engine.kernels.layout cimport *
from puyochain._engine.kernels.one_by_one cimport ONE_BY_ONE, try_one
from puyochain._engine.kernels.table cimport *
from puyochain._engine.kernels.vector.simd cimport *

include "rules.pxi"
include "score.pxi"
include "small_groups.pxi"
include "piles.pxi"
include "moves.pxi"
include "nibbles.pxi"


cdef inline int run_chain(Field* field, vec* chains, vec* score, uint32_t* lanes) noexcept nogil:
    """Run a whole chain in registers, and return the longest.

    Each board's length and score are added up, unless NULL. If there are several boards, they
    must be settled: all fall when any pops. `lanes` then has a bit for each, and the run ends
    as soon as few enough go on. It is left with those, which are quicker one by one.
    """
    cdef Bonds bonds
    cdef vec popping[SPAN]
    cdef vec cores
    cdef bint garbage = has_garbage(field)
    cdef int step = 0
    while True:
        find_bonds(field, &bonds)
        cores = find_popping(&bonds, popping)
        if lanes != NULL:
            lanes[0] &= v_nonzero_lanes(cores)
        if not v_any(cores) if lanes == NULL else count_bits(lanes[0]) <= ONE_BY_ONE:
            return step
        step += 1
        if chains != NULL:
            chains[0] = v_add(chains[0], one_if(cores))
        if score != NULL:
            score[0] = v_add(score[0], score_step(field, popping, step, NULL))
        clear(field, popping, garbage)
        fall(field)
