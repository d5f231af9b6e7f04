"""Detects the CPU, and only then imports a kernel: its flags reach its init code too."""

import os

from cpython.pycapsule cimport PyCapsule_GetPointer

cimport puyochain._engine.kernels.flood as flood
from puyochain._engine.kernels.table cimport Install

from puyochain._engine.kernels.choice import choose_kernel, usable_kernels
from puyochain._names import public

cdef extern from "cpu.h":
    enum: CPU_FEATURES_MAX
    int detect_features "cpu_features"(const char** names)

cdef str active_name


def cpu_features():
    """Return the features that kernels ask about and this CPU has."""
    cdef const char* names[CPU_FEATURES_MAX]
    cdef int count = detect_features(names)
    return {names[i].decode("ascii") for i in range(count)}


def kernels():
    """Return the names of the kernels that this CPU can run, fastest first."""
    return usable_kernels(cpu_features())


def kernel():
    """Return the name of the kernel in use.

    It is the fastest of `kernels()`, unless the environment variable PUYOCHAIN_KERNEL
    named another when the package was first used.
    """
    return active_name


def use_kernel(str forced):
    """Switch kernels, as tests and benchmarks do. No other thread may be in a call."""
    global active_name
    name = choose_kernel(cpu_features(), forced)
    if name == "flood":
        flood.install_one(&active)
        flood.install_many(&active)
    else:
        install("avx2_one" if name == "avx512bw" else f"{name}_one")
        install(f"{name}_many")
    active_name = name


cdef int install(str name) except -1:
    module = __import__(f"puyochain._engine.kernels.vector.{name}", fromlist=["capsule"])
    (<Install>PyCapsule_GetPointer(module.capsule, "puyochain.Install"))(&active)
    return 0


public(kernel)
public(kernels)
use_kernel(os.environ.get("PUYOCHAIN_KERNEL", ""))
