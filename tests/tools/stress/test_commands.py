"""How a solver's command is started, corrected, and written out for a shell."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from puyochain import stress
from puyochain._tools.stress import commands
from support import run

PYTHON = "python" if sys.platform == "win32" else "python3"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's programs and modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def refusal(*words, **options):
    with pytest.raises(ValueError, match=r"^cannot start") as caught:
        stress(words, **options)
    return str(caught.value).partition(": ")[2]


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
    assert f" {python.name} " in found.command


def test_the_command_suggests_the_interpreter(folder):
    (folder / "solver.py").write_text("print(0)")
    assert run("stress", "solver.py", "a b") == (
        2,
        "",
        "puyochain: cannot start 'solver.py': name the program that runs it; "
        f"try: puyochain stress -- {PYTHON} solver.py 'a b'\n",
    )


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("./solver.py", f"name the program that runs it; try: ['{PYTHON}', './solver.py']"),
        ("Main.java", "name the program that runs it; try: ['java', 'Main.java']"),
        ("main.cpp", "it is source code; compile it, and name the program"),
    ],
)
def test_source_code_is_no_program(folder, name, advice, workers):
    (folder / name).write_text("text")
    assert refusal(name, workers=workers) == advice


@posix_only
@pytest.mark.parametrize(
    ("name", "text", "mode", "advice"),
    [
        ("mine", b"#!/bin/sh\n", 0o755, "it is not on the PATH; try: ['./mine']"),
        ("./mine", b"#!/bin/sh\n", 0o644, "Permission denied"),
        ("./mine", b"#!/bin/sh\r\n", 0o755, "it exists, but its interpreter does not"),
        ("./mine.sh", b"echo 0\n", 0o755, "name the program that runs it; try: ['sh', "),
        ("sh mine", None, None, "no shell splits it into words; try: ['sh', 'mine']"),
        ("missing.py", None, None, "No such file or directory"),
    ],
)
def test_other_commands_that_do_not_start(folder, name, text, mode, advice):
    if text:
        (folder / name).write_bytes(text)
        (folder / name).chmod(mode)
    assert refusal(name).startswith(advice)


ROWS = ["......", "RRGG.."]
ECHO = "import json, sys; print(json.dumps([sys.stdin.read().splitlines(), sys.argv[1:]]))"
PLAIN_TEXT = ["a b", "it's", "\u2019; echo no", "$HOME", "%PATH%", "a&b|c>d", "`x`", "-a.b", "1e3"]
GARBLED_TEXT = ["", 'print("a b")', '\\" "', "C:\\my folder\\", "--%", "$(echo no)"]


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(commands, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("solver.py", "solver.py"),
        ("C:\\work\\a.exe", "C:\\work\\a.exe"),
        ("a b", "'a b'"),
        ("it's", "'it''s'"),
        ("\u2019; x", "'\u2019\u2019; x'"),
        ("$HOME", "'$HOME'"),
        ("%PATH%&x", "'%PATH%&x'"),
        ("-a.b", "'-a.b'"),
        ("1e3", "'1e3'"),
    ],
)
def test_a_word_in_powershell(word, written):
    assert commands.reproducing_command(ROWS, [word, word]) == (
        f"'......','RRGG..' | & {written} {written}  # in PowerShell"
    )


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("", '""'),
        ('say "a b"', '"say ""a b"""'),
        ('\\"', '"\\\\\\""'),
        ("a b\\", '"a b\\\\"'),
        ("--%", '"--%"'),
    ],
)
def test_a_word_that_windows_powershell_would_garble(word, written):
    assert commands.reproducing_command(ROWS, ["x", word]) == (
        "& { $PSNativeCommandArgumentPassing = 'Legacy'; "
        f"'......','RRGG..' | & x '{written}' }}  # in PowerShell"
    )


@pytest.mark.parametrize("text", [PLAIN_TEXT, GARBLED_TEXT], ids=["plain", "garbled"])
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_text_stays_text_in_a_real_shell(monkeypatch, shell, text):
    if not shutil.which(shell) or (shell, os.name) == ("sh", "nt"):
        pytest.skip(f"needs {shell}")
    platform = "linux" if shell == "sh" else "win32"
    monkeypatch.setattr(commands, "sys", SimpleNamespace(platform=platform))
    command = commands.reproducing_command(ROWS, [sys.executable, "-c", ECHO, *text])
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    status, out, err = run(command, program=[shell, "-c"], env=quiet)
    assert status == 0, err
    assert json.loads(out) == [ROWS, text]
