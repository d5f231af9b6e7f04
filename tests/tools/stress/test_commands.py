"""How a solver's command is started, and written out for a shell."""

import _thread
import errno
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from puyochain import stress, stress_engine
from support import run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def test_a_name_is_looked_up_on_the_path_before_the_system_sees_it(monkeypatch):
    python, started, start = Path(sys.executable), [], subprocess.Popen

    def record(words, **options):
        started.append(words)
        return start(words, **options)

    monkeypatch.setenv("PATH", str(python.parent), prepend=os.pathsep)
    monkeypatch.setattr(subprocess, "Popen", record)
    found = stress([python.name, "-c", "print(1)"], timeout=60)
    assert python.samefile(started[0][0])
    assert os.path.isabs(started[0][0]) or sys.platform == "win32"  # which looks in "." first
    assert f"| {python.name} " in found.command


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("tester", [stress, stress_engine])
def test_a_command_that_does_not_start_gets_the_error_of_the_system(tester, workers):
    with pytest.raises(ValueError, match=r"^cannot start 'no such program': \w") as caught:
        tester(["no such program"], workers=workers)
    assert caught.value.__cause__.errno == errno.ENOENT


def test_ctrl_c_while_a_program_starts_still_ends_it(monkeypatch):
    started, start = [], subprocess.Popen

    def interrupted(words, **options):
        monkeypatch.undo()
        started.append(start(words, **options))
        _thread.interrupt_main()
        time.sleep(0.05)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stress([sys.executable, "-c", "import time; time.sleep(20)"], timeout=60)
    assert started[0].wait(10) != 0


def test_a_run_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert stress([sys.executable, "-c", "print(1)"], timeout=60).got == 1
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_text_stays_text_in_the_command_that_reproduces_a_fault():
    echo = "import json, sys; print(json.dumps([sys.stdin.read().splitlines(), sys.argv[1:]]))"
    text = ["a b", "it's", "$HOME", "a&b|c>d", "`x`", "", 'print("a b")', "\\", "$(echo no)"]
    found = stress([sys.executable, "-c", echo, *text], timeout=60)
    status, out, err = run(found.command, program=["sh", "-c"])
    assert (status, json.loads(out)) == (0, [["......"] * 12, text]), err
