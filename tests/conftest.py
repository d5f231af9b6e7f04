import signal

import pytest
from hypothesis import HealthCheck, settings

import puyochain
from puyochain._kernels.dispatch import use_kernel

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_report_header():
    return f"puyochain kernels under test: {' '.join(puyochain.kernels())}"


@pytest.fixture(params=puyochain.kernels())
def kernel(request):
    """Runs a test once on each kernel that this CPU has."""
    before = puyochain.kernel()
    use_kernel(request.param)
    yield request.param
    use_kernel(before)


@pytest.fixture(params=puyochain.kernels()[:-1])
def vector_kernel(request):
    """As `kernel`, for a test that compares with flood."""
    before = puyochain.kernel()
    use_kernel(request.param)
    yield request.param
    use_kernel(before)
