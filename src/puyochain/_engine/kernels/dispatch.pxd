from puyochain._kernels.table cimport Kernel

cdef Kernel active
