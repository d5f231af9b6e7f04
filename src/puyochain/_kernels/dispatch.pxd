from puyochain._kernels.table cimport Kernel

cdef const Kernel* active
