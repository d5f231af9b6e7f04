"""The command when its streams are closed or full, or are those of Windows."""

import errno
import io
import os
import sys

import pytest

from puyochain._cli import streams
from support import COMMAND, SAMPLE_TEXT, run, run_into_closed_pipe, run_python

pytestmark = pytest.mark.slow

needs_shell = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
WRONG_SOLVER = [sys.executable, "-S", "-c", "print(5)"]


@pytest.fixture(params=["", "1"], ids=["buffered", "unbuffered"])
def _any_buffering(request, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", request.param)


def run_redirected(redirection, *words, text=""):
    return run(*words, text=text, program=["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND])


@needs_shell
def test_without_standard_error_no_message_joins_the_counts():
    assert run_redirected("2>&-", text=SAMPLE_TEXT + "\n..X...") == (2, "3\n", "")


@needs_shell
def test_closed_input_and_output_are_refused():
    assert run_redirected(">&-") == (2, "", "puyochain: standard output is closed\n")
    status, _, err = run_redirected("<&-")
    assert (status, err) == (2, f"puyochain: {os.strerror(errno.EBADF)}\n")


@needs_shell
@needs_full_disk
@pytest.mark.usefixtures("_any_buffering")
@pytest.mark.parametrize("words", [["show"], ["info"], ["count"]])
def test_a_full_disk_is_one_line(words):
    refusal = f"puyochain: {os.strerror(errno.ENOSPC)}\n"
    assert run_redirected(">/dev/full", *words, text=SAMPLE_TEXT) == (2, "", refusal)


@pytest.mark.usefixtures("_any_buffering")
def test_a_closed_pipe_is_quiet_and_keeps_the_status():
    assert run_into_closed_pipe("--help") == (0, b"")
    assert run_into_closed_pipe("stress", "--timeout", 60, *WRONG_SOLVER) == (1, b"")


@pytest.mark.parametrize(("platform", "closed"), [("win32", True), ("linux", False)])
def test_windows_calls_a_closed_pipe_invalid(monkeypatch, platform, closed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        assert streams.is_closed_pipe(OSError(errno.EINVAL, "")) == closed
        assert not streams.is_closed_pipe(OSError(errno.ENOSPC, ""))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("platform", "variables", "colored"),
    [
        ("linux", {}, True),
        ("linux", {"TERM": "dumb"}, False),
        ("win32", {}, False),
        ("win32", {"WT_SESSION": "1"}, True),
        ("win32", {"WT_SESSION": "1", "NO_COLOR": "1"}, False),
    ],
)
def test_which_terminals_get_color(monkeypatch, platform, variables, colored):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(os, "isatty", lambda _: True)
        patch.setattr(os, "environ", variables)
        assert streams.may_use_color() == colored


@pytest.mark.parametrize(
    ("stream", "is_terminal"), [(None, False), (io.StringIO(), False), (Terminal(), True)]
)
def test_whether_standard_error_is_a_terminal(monkeypatch, stream, is_terminal):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        assert streams.stderr_is_terminal() == is_terminal


def test_importing_the_main_module_runs_nothing():
    assert run_python("import puyochain.__main__") == (0, "", "")
