"""The command, when the system has no more memory or threads to give."""

import pytest

from puyochain import Board, Goal, Puzzle
from support import run_python

pytestmark = pytest.mark.subprocess

SOLVE = ["solve", Puzzle(Board(), ["RG", "BY"] * 2, Goal("clear")).to_url(), "--workers", "2"]
PROGRAM = """
import sys, threading
from puyochain._cli import main
def fail(thread): raise {error}
threading.Thread.start = fail
sys.argv[1:] = {words!r}
sys.exit(main())
"""


@pytest.mark.parametrize("words", [SOLVE, ["survey", "1e7", "--workers", "2"]])
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("MemoryError", "out of memory"),
        ("""RuntimeError("can't start new thread")""", "cannot start another thread"),
        (r"ImportError('\nAdvice\n\nfailed to map segment\n')", "module: failed to map segment"),
    ],
)
def test_one_line_and_status_2(words, error, cause):
    status, out, err = run_python(PROGRAM.format(error=error, words=words))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_importing_the_main_module_runs_nothing():
    assert run_python("import puyochain.__main__") == (0, "", "")
