"""Which kernel a CPU gets."""

import importlib.util

import pytest

import puyochain
from puyochain._engine.kernels.choice import REQUIRED_FEATURES, choose_kernel, usable_kernels
from puyochain._errors import KernelError
from support import SAMPLE_TEXT, run

NEHALEM = {"sse2", "sse4.2", "popcnt"}
HASWELL = NEHALEM | {"lzcnt", "bmi1", "bmi2", "fma", "avx2"}
SKYLAKE_X = HASWELL | {"avx512f", "avx512dq", "avx512cd", "avx512bw", "avx512vl"}
ICE_LAKE = SKYLAKE_X | {"avx512vbmi", "avx512vbmi2", "avx512bitalg", "gfni"}


@pytest.mark.parametrize(
    ("features", "kernels"),
    [
        (set(), "flood"),
        ({"neon"}, "neon flood"),
        (NEHALEM, "sse2 flood"),
        (HASWELL - {"bmi2"}, "sse2 flood"),
        (HASWELL, "avx2 sse2 flood"),
        (SKYLAKE_X - {"avx512bw"}, "avx2 sse2 flood"),
        (SKYLAKE_X, "avx512bw avx2 sse2 flood"),
        (ICE_LAKE - {"gfni"}, "avx512bw avx2 sse2 flood"),
        (ICE_LAKE, "avx512 avx512bw avx2 sse2 flood"),
    ],
)
def test_made_up_cpus(features, kernels):
    assert usable_kernels(features) == tuple(kernels.split())
    assert choose_kernel(features) == kernels.split()[0]


def test_forcing_names_what_is_missing():
    assert choose_kernel(HASWELL, " SSE2 ") == "sse2"
    with pytest.raises(KernelError, match=r"lacks avx512bitalg, .*2, gfni; use one of avx512bw, "):
        choose_kernel(SKYLAKE_X, "avx512")


@pytest.mark.parametrize("name", REQUIRED_FEATURES)
@pytest.mark.subprocess
def test_the_variable_forces_a_kernel_or_is_refused(name):
    status, out, err = run("info", env={"PUYOCHAIN_KERNEL": name})
    if name in puyochain.kernels():
        assert f"kernel     {name}\n" in out
        return
    assert (status, err.count("\n")) == (2, 1)
    assert "this CPU lacks" in err
    if importlib.util.find_spec(f"puyochain._engine.kernels.vector.{name}_many"):
        pytest.skip(f"the {name} kernel is built, but this CPU cannot run it: it is NOT tested")


def test_an_unknown_kernel_is_refused():
    status, out, err = run(text=SAMPLE_TEXT, env={"PUYOCHAIN_KERNEL": "mmx"})
    assert (status, out) == (2, "")
    assert err.startswith("puyochain: PUYOCHAIN_KERNEL='mmx': there is no such kernel")
