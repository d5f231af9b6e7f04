import inspect
import signal

import pytest
from hypothesis import HealthCheck, settings

import puyochain
from puyochain._engine.kernels.dispatch import use_kernel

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


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if starts_python(item.function, set()):
            item.add_marker("subprocess")


def starts_python(function, seen):
    """Whether a function, or one of the suite's own that it calls, names a way to do so."""
    names = set(function.__code__.co_names) - seen
    helpers = [function.__globals__.get(name) for name in names]
    return bool(names & {"subprocess", "executable", "COMMAND"}) or any(
        starts_python(helper, seen | names)
        for helper in helpers
        if inspect.isfunction(helper) and helper.__module__ in (function.__module__, "support")
    )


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
