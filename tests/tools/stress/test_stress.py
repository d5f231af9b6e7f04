"""`stress` finds faulty solvers, passes right ones, and survives unruly programs."""

import os
import pickle
import signal
import struct
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
import solver

import oracle
from puyochain import Board, Counterexample, count_chains, stress, stress_engine
from puyochain._tools.stress import PROGRAM_BOARDS, shrink
from support import COMMAND, run, run_into_closed_pipe

pytestmark = pytest.mark.slow

PYTHON = [sys.executable, "-S", "-E"]  # starts fastest
SOLVER = [*PYTHON, solver.__file__]
PATIENT = {"timeout": 60}  # for a slow machine, where the time limit is not the subject
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def without_each_puyo(board):
    rows = oracle.draw(str(board))
    for row, column in oracle.VISIBLE:
        if rows[row][column] != ".":
            yield oracle.settle(oracle.paint(rows, {(row, column)}, "."))[1:]


@pytest.mark.parametrize("mistake", solver.MISTAKES)
def test_a_faulty_callable_fails_on_a_minimal_board(mistake):
    faulty = partial(solver.solve, mistake=mistake)
    found = stress(faulty)
    assert found.expected == oracle.count(oracle.draw(str(found.board)))
    if mistake == "small stack":
        assert (found.reason, found.got) == ("crash", None)
        assert "IndexError: the stack is full" in found.detail
    else:
        assert found.reason == "wrong"
        assert found.got == faulty(str(found.board).split()) != found.expected
    assert found.minimal
    assert all(faulty(rows) == count_chains(rows) for rows in without_each_puyo(found.board))
    assert stress(faulty, n=PROGRAM_BOARDS) is not None


def test_right_solvers_pass():
    assert stress(solver.solve, n=600) is None
    assert stress(SOLVER, n=10, **PATIENT) is None


def test_a_solver_gets_only_what_the_judge_allows_and_may_ruin_it():
    given = []

    def greedy(rows):
        given.append(["......", *rows])
        chains = count_chains(rows)
        rows.clear()
        return chains

    assert stress(greedy, n=1000) is None
    assert len(given) == 1000
    assert all(len(board) == 13 and oracle.settle(board) == board for board in given)
    assert set("".join(map("".join, given))) == set(".RGBYP")
    assert {count_chains(board) for board in given} == set(range(19))


@pytest.mark.parametrize("answer", [None, "0", False, 0.5, [0]])
def test_an_answer_that_is_no_integer_is_wrong(answer):
    found = stress(lambda rows: answer)
    assert found == Counterexample(Board(), 0, answer, "wrong", index=0)
    assert pickle.loads(pickle.dumps(found)) == found


def test_shrinking_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", -1)
    found = stress(partial(solver.solve, mistake="pops exactly four"))
    assert not found.minimal
    assert "ran out of time" in str(found)


def test_a_program_that_hangs_on_some_boards(monkeypatch):
    # Under emulation, an honest answer takes over a second.
    start = time.monotonic()
    assert stress(SOLVER, n=1, **PATIENT) is None
    timeout = max(1, 4 * (time.monotonic() - start))
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", 600)
    found = stress([*SOLVER, "hangs"], timeout=timeout)
    assert (found.reason, found.got, sum(found.board.heights)) == ("timeout", None, 8)


@pytest.mark.parametrize(
    ("code", "reason", "report"),
    [
        ("while True: print('0' * 9999)", "crash", "more than 16 MB"),
        ("import os; os.write(1, b'\\xff\\0\\x1b[2J')", "wrong", "\\x00\\x1b[2J"),
        ("while True: __import__('os').write(2, b'0' * 9999)", "crash", "MB to standard error"),
        ("raise SystemExit('in\\tmain')", "crash", "in      main"),
        ("pass", "wrong", "got       ''"),
        ("print(0); raise SystemExit('\\x1b[2J')", "crash", "\\x1b[2J"),
    ],
)
def test_an_unruly_program(code, reason, report):
    found = stress([*PYTHON, "-c", code], **PATIENT)
    assert (found.board, found.reason) == (Board(), reason)
    assert report in str(found)
    assert "\x1b" not in str(found)


def program_with_children(pid_file, then):
    """It has a child and a grandchild, which stay in its process group."""
    code = f"""
import os, time
pids = [os.getpid()]
read, write = os.pipe()
pids.append(os.fork())
if not pids[-1]:
    if grandchild := os.fork():
        os.write(write, b"%d" % grandchild)
    time.sleep(100)
    os._exit(0)
pids.append(int(os.read(read, 99)))
open({str(pid_file)!r}, "a").write(" ".join(map(str, pids)) + "\\n")
{then}
"""
    return [*PYTHON, "-c", code]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@linux_only
def test_children_are_ended_and_strangers_are_not(tmp_path):
    with subprocess.Popen([*PYTHON, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        assert stress(program_with_children(tmp_path / "pids", "print(0)"), n=1, **PATIENT) is None
        wait_for(lambda: all(map(has_ended, (tmp_path / "pids").read_text().split())))
        assert stranger.poll() is None
        stranger.communicate(b"\n")


def restore_signals():
    """A shell starts a background job with these ignored."""
    for number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


@linux_only
@pytest.mark.parametrize(("sent", "workers"), [("INT", "2"), ("TERM", "1"), ("QUIT", "2")])
def test_a_signal_leaves_nothing_running(tmp_path, sent, workers):
    pids = tmp_path / "pids"
    program = program_with_children(pids, "time.sleep(99)")
    words = [*COMMAND, "stress", "--timeout", "99", "--workers", workers, *program]
    with subprocess.Popen(words, stderr=subprocess.PIPE, preexec_fn=restore_signals) as process:
        wait_for(lambda: pids.exists() and pids.read_text().count("\n") == int(workers))
        process.send_signal(getattr(signal, f"SIG{sent}"))
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    wait_for(lambda: all(map(has_ended, pids.read_text().split())))


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "stress(sys.argv[1:], timeout=99)",
        "stress_engine(sys.argv[1:], n=1, timeout=99, executor=ThreadPoolExecutor(2))",
    ],
)
def test_a_script_that_is_told_to_end_leaves_nothing_running(tmp_path, call):
    pids = tmp_path / "pids"
    imports = (
        "import sys; from concurrent.futures import *; from puyochain import stress, stress_engine"
    )
    program = program_with_children(pids, "time.sleep(99)")
    words = [sys.executable, "-c", f"{imports}; {call}", *program]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        wait_for(lambda: pids.exists() and pids.read_text().endswith("\n"))
        process.terminate()
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGTERM, b"")
    wait_for(lambda: all(map(has_ended, pids.read_text().split())))


@linux_only
def test_a_script_keeps_its_own_signal_handlers():
    heard = []
    program = [*PYTHON, "-c", f"import os; os.kill({os.getpid()}, {signal.SIGHUP:d}); print(0)"]
    before = signal.signal(signal.SIGHUP, lambda *_: heard.append(True))
    try:
        assert stress(program, n=1, **PATIENT) is None
    finally:
        signal.signal(signal.SIGHUP, before)
    assert (heard, signal.getsignal(signal.SIGTERM)) == ([True], signal.SIG_DFL)


def test_the_command_reports_a_fault_and_how_to_reproduce_it():
    status, out, _ = run("stress", "--timeout", 60, "--", *SOLVER, "a chain per group")
    assert status == 1
    assert "expected  1\ngot       2\n" in out
    assert "Our trace: 1 chain" in out
    if os.name == "posix":
        assert run(out.splitlines()[-1], program=["sh", "-c"])[1].split()[-1] == "2"


def test_a_program_that_fails_on_the_empty_board_is_blamed_not_the_board():
    status, out, _ = run("stress", "--timeout", 60, "--", *PYTHON, "no-such-solver.py")
    assert status == 1
    assert out.startswith("Crash even on the empty board.\n\nexpected  0\n")
    assert "can't open file" in out
    assert "Our trace" not in out
    assert str(stress(lambda rows: 1)).startswith("Wrong answer on this board.")


@pytest.mark.parametrize("tester", [stress, stress_engine])
@pytest.mark.parametrize("frames", [0, 23, 24, 50_000])
def test_a_crash_report_keeps_both_ends_of_standard_error(tester, frames):
    code = f"raise SystemExit('TypeError: first\\n' + '  at frame\\n' * {frames} + 'last')"
    lines = tester([*PYTHON, "-c", code], **PATIENT).detail.splitlines()
    assert (lines[1], lines[-1], len(lines)) == ("TypeError: first", "last", min(frames + 3, 26))
    assert (f"[{frames - 22:,} lines left out]" in lines) == (frames > 23)


@pytest.mark.parametrize("tester", [stress, stress_engine])
def test_a_crash_report_keeps_both_ends_of_an_exception(tester):
    def crashes(given):
        raise KeyError from ValueError("first\n" + "more\n" * 40)

    detail = tester(crashes).detail
    assert (detail.startswith("ValueError: first\n"), detail.endswith("KeyError")) == (True, True)


def test_a_solver_that_keeps_state_is_told_so():
    longest = [0]

    def forgets_to_reset(rows):
        longest[0] = max(longest[0], count_chains(rows))
        return longest[0]

    found = stress(forgets_to_reset)
    assert (found.index, found.minimal, len(found.earlier)) == (2, False, 1)
    assert "the solver now fails on the empty board" in found.detail


def test_a_program_that_prints_more_than_the_count_is_told_so():
    report = str(stress([*PYTHON, "-c", "print(0, 0)"], **PATIENT))
    assert "Its last line was '0 0'. Expected a last line with the count alone" in report


def test_progress(capsys):
    faulty = partial(solver.solve, mistake="a chain per group")
    quiet = stress(faulty, n=300)
    assert capsys.readouterr() == ("", "")
    assert stress(faulty, n=300, progress=True) == quiet
    out, err = capsys.readouterr()
    assert (out, " 0/300 " in err, "smaller boards tried" in err) == ("", True, True)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_command_shows_progress_only_on_a_terminal():
    import fcntl
    import termios

    words = ["stress", "-n", "2", "--timeout", "60", *SOLVER]
    assert run(*words)[2] == ""
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run([*COMMAND, *words], stderr=terminal, check=True)
    os.write(terminal, b"\n")  # so that there is always something to read
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b" 0/2 " in shown


def test_a_closed_pipe_does_not_hide_a_fault():
    assert run_into_closed_pipe("stress", *PYTHON, "-c", "print(5)") == (1, b"")


def test_the_command_passes_a_right_solver():
    assert run("stress", "-n", 1, "--timeout", 60, *SOLVER)[:2] == (
        0,
        "No fault found in 1 board. Only the count was compared.\n"
        "For scores, final boards, garbage, the hidden row and moves, see --engine.\n",
    )


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--", "no-such-program"],
        ["--", "echo 0"],
        ["--timeout", "0", "x"],
        ["-n", "-1", "x"],
        ["--workers", "0", *PYTHON],
    ],
)
def test_bad_usage(words):
    status, out, err = run("stress", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_a_command_line_is_not_given_to_a_shell():
    with pytest.raises(TypeError, match="a list"):
        stress("python3 solver.py")
