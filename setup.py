"""Builds the Cython modules, and the vector kernels that the target CPU family can run."""

import gc
import multiprocessing
import os
import platform
import struct
import sysconfig
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("src/puyochain/_engine/kernels")
VECTOR = KERNELS / "vector"
UTILITIES = "puyochain._cython"  # generated: the helpers that Cython would copy into every module

# _engine/kernels/choice.py lists the CPU features that these flags allow a compiler to use.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512BW = [*AVX2, "-mavx512bw", "-mavx512vl"]
AVX512 = [*AVX512BW, "-mavx512vbmi", "-mavx512vbmi2", "-mavx512bitalg", "-mgfni"]
# GCC's own limit leaves the transposes as loops, which costs a batch up to a tenth.
# Without its `ter` pass it keeps the source's order, which needs fewer registers.
MANY = ["--param=max-completely-peeled-insns=3000", "-fno-tree-ter"]
GCC_FLAGS = {
    "avx2_one": [*AVX2, "-mprefer-vector-width=128"],
    "avx2_many": [*AVX2, *MANY],
    "avx512bw_many": [*AVX512BW, *MANY],
    "avx512_one": [*AVX512, "-mprefer-vector-width=128"],
    "avx512_many": [*AVX512, *MANY],
}
# -O3 takes twice as long as -O1. These modules mostly call Python, and `bench/speed.py small`
# shows no loss. It does for `board`, and at -O1 for those that make or free a board.
LEVELS = {
    UTILITIES: "-O1",
    "puyochain._engine.arguments": "-O2",
    "puyochain._engine.batch.arguments": "-O1",
    "puyochain._engine.batch.job": "-O2",
    "puyochain._engine.forms": "-O2",
    "puyochain._engine.kernels.dispatch": "-O1",
    "puyochain._engine.kernels.scratch": "-O2",
}
# For a check that is short of time: only the vector kernels are optimized.
UNOPTIMIZED = os.environ.get("PUYOCHAIN_UNOPTIMIZED") == "1"
MSVC_FLAGS = {"avx2": ["/arch:AVX2"], "avx512bw": ["/arch:AVX512"], "avx512": ["/arch:AVX512"]}

# Restores Cython's bounds checks, and adds AddressSanitizer and UBSan (GCC or Clang).
SANITIZE = os.environ.get("PUYOCHAIN_SANITIZE") == "1"
SANITIZER_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv"]
BUILD = "build/sanitize" if SANITIZE else "build"

DIRECTIVES = {
    "language_level": 3,
    "emit_code_comments": False,
    "boundscheck": SANITIZE,
    "initializedcheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
    # Plain built-in functions are the cheapest to call; help() reads the embedded line.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}


def vector_kernels() -> list[str]:
    target = sysconfig.get_platform()
    if target.startswith("macosx"):
        # A universal2 Python would pass x86 flags to the Arm compiler too, so build for one CPU.
        target = os.environ.get("ARCHFLAGS", "").strip() or f"-arch {platform.machine()}"
        os.environ["ARCHFLAGS"] = target
        if target.count("-arch") > 1:
            raise SystemExit("puyochain builds for one architecture at a time; change ARCHFLAGS")
        # The wheel's tag must name that CPU too. pip knows no arm64 tag before macOS 11.
        version, cpu = sysconfig.get_platform().split("-")[1], target.rpartition(" ")[2]
        version = "11.0" if cpu == "arm64" and version.startswith("10.") else version
        os.environ["_PYTHON_HOST_PLATFORM"] = f"macosx-{version}-{cpu}"
    if struct.calcsize("P") < 8:
        return []
    if target.endswith(("x86_64", "amd64")):
        return ["sse2", "avx2", "avx512bw", "avx512"]
    if target.endswith(("aarch64", "arm64")):
        return ["neon"]
    return []


def extension(module: Path, source: Path) -> Extension:
    return Extension(
        ".".join(module.with_suffix("").parts[1:]),
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix(), VECTOR.as_posix(), numpy.get_include()],
        define_macros=[(f"PUYOCHAIN_{module.stem.upper()}", "1")] * (module.parent == VECTOR),
        depends=[header.as_posix() for header in KERNELS.rglob("*.h")],
    )


def kernel_module(name: str, arrangement: str) -> Extension:
    """All kernels have one source. Cython needs a file for each module, so a stub includes it."""
    stub = Path("build/kernels", f"{name}_{arrangement}.pyx")
    if not stub.exists():
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(f'include "puyochain/_engine/kernels/vector/{arrangement}.pxi"\n')
    return extension(VECTOR / stub.name, stub)


def extensions() -> list[Extension]:
    """The kernels take longest, so they come first."""
    kernels = [kernel_module(name, "many") for name in vector_kernels()]
    kernels += [kernel_module(name, "one") for name in vector_kernels() if name != "avx512bw"]
    others = [extension(source, source) for source in sorted(Path("src").rglob("*.pyx"))]
    modules = [*kernels, *others, Extension(UTILITIES, [])]
    if moved := LEVELS.keys() - {module.name for module in modules}:
        raise SystemExit(f"LEVELS names modules that do not exist: {sorted(moved)}")
    return modules


class BuildWithFlags(build_ext):
    def run(self) -> None:
        translated = {module.name: module for module in translate()}
        for module in self.extensions:
            module.sources = translated[module.name].sources
        self.parallel = self.parallel or os.cpu_count()
        super().run()

    def build_extension(self, module: Extension) -> None:
        name = module.name.rpartition(".")[2]
        if self.compiler.compiler_type == "msvc":
            module.extra_compile_args = ["/O2", *MSVC_FLAGS.get(name.partition("_")[0], [])]
        elif SANITIZE:
            module.extra_compile_args = ["-O1", "-g1", *SANITIZER_FLAGS, *GCC_FLAGS.get(name, [])]
            module.extra_link_args = SANITIZER_FLAGS
        else:
            # Setting CFLAGS drops Python's own flags, so they are repeated here.
            level = LEVELS.get(module.name, "-O3")
            if UNOPTIMIZED and ".vector." not in module.name:
                level = "-O0"
            common = [level, "-g0", "-DNDEBUG", "-fno-strict-aliasing", "-fno-wrapv"]
            # Otherwise a name that a header has lost would fail only when the module is imported.
            common.append("-Werror=implicit-function-declaration")
            module.extra_compile_args = [*common, *GCC_FLAGS.get(name, [])]
        super().build_extension(module)


def translate() -> list[Extension]:
    """Run Cython on what has changed. It follows `cimport a.b as b`, but not `from a cimport b`."""
    from Cython.Build import cythonize  # here, as pip runs this script thrice and builds once

    # Syntax trees live until their module is done, so collecting only costs Cython a fifth.
    gc.disable()
    translated: list[Extension] = cythonize(
        extensions(),
        # Any other start method would run pip's own script again in each process.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        build_dir=f"{BUILD}/cython",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=UTILITIES,
        shared_utility_features_disabled=["AutoPickle", "MemoryView"],  # no module uses them
    )
    return translated


if __name__ == "__main__":
    setup(
        cmdclass={"build_ext": BuildWithFlags},
        options={"build": {"build_base": BUILD}},
        ext_modules=extensions(),
    )
