"""Which kernels a CPU can run, and which of them to use."""

from __future__ import annotations

from puyochain._errors import KernelError

# Each set has all that a compiler may emit under the kernel's flags in setup.py, which for
# MSVC's /arch is more than the intrinsics that we call.
_AVX2 = {"sse2", "sse4.2", "popcnt", "lzcnt", "bmi1", "bmi2", "fma", "avx2"}
_AVX512BW = _AVX2 | {"avx512f", "avx512dq", "avx512cd", "avx512bw", "avx512vl"}
_AVX512 = _AVX512BW | {"avx512vbmi", "avx512vbmi2", "avx512bitalg", "gfni"}

# Fastest first.
REQUIRED_FEATURES: dict[str, set[str]] = {
    "avx512": _AVX512,
    "avx512bw": _AVX512BW,
    "avx2": _AVX2,
    "sse2": {"sse2"},
    "neon": {"neon"},
    "flood": set(),
}


def usable_kernels(features: set[str]) -> tuple[str, ...]:
    return tuple(name for name, required in REQUIRED_FEATURES.items() if required <= features)


def choose_kernel(features: set[str], forced: str = "") -> str:
    """Return the `forced` kernel, or the fastest usable one if that is blank."""
    usable = usable_kernels(features)
    name = forced.strip().lower() or usable[0]
    if name in usable:
        return name
    if name in REQUIRED_FEATURES:
        cause = "this CPU lacks " + ", ".join(sorted(REQUIRED_FEATURES[name] - features))
    else:
        cause = "there is no such kernel"
    raise KernelError(f"PUYOCHAIN_KERNEL={forced!r}: {cause}; use one of {', '.join(usable)}")
