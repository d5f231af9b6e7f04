# The whole vector kernel. sse2.pyx and its siblings include this and differ only in flags.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from puyochain._kernels.layout cimport *
from puyochain._kernels.table cimport Kernel, Letters, Stacks
from puyochain._kernels.vector.simd cimport *

include "rules.pxi"
include "score.pxi"
include "transpose.pxi"
include "one_board.pxi"
include "letters.pxi"
include "stacks.pxi"
include "block.pxi"
include "batch.pxi"

cdef Kernel table
include "../fill_table.pxi"
simd_init()
capsule = PyCapsule_New(&table, "puyochain.Kernel", NULL)
