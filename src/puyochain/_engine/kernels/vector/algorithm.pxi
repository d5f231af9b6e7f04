# What both arrangements of the lanes share.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from puyochain._engine.kernels.placements cimport *
from puyochain._engine.kernels.layout cimport *
from puyochain._engine.kernels.table cimport *
from puyochain._engine.kernels.vector.simd cimport *

include "rules.pxi"
include "score.pxi"
include "small_groups.pxi"
include "piles.pxi"
include "moves.pxi"
include "nibbles.pxi"
