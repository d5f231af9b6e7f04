from puyochain._engine.kernels.table cimport Kernel

cdef Kernel active
