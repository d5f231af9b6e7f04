"""`stress_engine` on programs: planted bugs, output of the wrong form, and the command."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from engines import PYTHON, build_engine
from test_stress import has_ended, linux_only, program_with_children, wait_for

from puyochain import Board, stress_engine
from puyochain._tools.stress.answers import read_output
from puyochain._tools.stress.cases import Options, engine_cases
from puyochain._tools.stress.process import run_program
from support import COMMAND, run

pytestmark = pytest.mark.slow

PATIENT = {"timeout": 60}  # for a slow machine, where the time limit is not the subject
EMPTY = "." * 78


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    if os.name != "posix":
        pytest.skip("needs cc")
    return build_engine(tmp_path_factory.mktemp("engine"))


def program(code):
    return [*PYTHON, "-c", f"import sys, time\n{code}"]


@pytest.mark.integration
@pytest.mark.parametrize("moves", [None, "legal", "all"])
def test_the_example_passes(planted, moves):
    assert stress_engine(planted(), n=70_000, moves=moves, workers=2, **PATIENT) is None


@pytest.mark.integration
@pytest.mark.parametrize(
    ("bug", "reason", "puyos", "earlier"),
    [
        ("crash", "crash", 21, 0),
        ("hang", "timeout", 12, 0),
        ("stale score", "wrong", 0, 1),
        ("stale crash", "crash", 1, 1),
        ("stale hang", "timeout", 0, 1),
        ("line 300", "wrong", 0, 299),
    ],
)
def test_crashes_hangs_and_state(planted, bug, reason, puyos, earlier):
    found = stress_engine(planted(bug), timeout=0.25 if reason == "timeout" else 60)
    assert (found.reason, sum(found.board.heights), len(found.earlier)) == (reason, puyos, earlier)
    if bug == "stale crash":
        assert run(found.command, program=["sh", "-c"])[0] == 3


@pytest.mark.integration
def test_a_slow_program_that_buffers_does_not_hang(planted):
    slow = 'input=$(cat); for _ in $input; do sleep 0.05; done; echo "$input" | "$@"'
    assert stress_engine(["sh", "-c", slow, "sh", *planted()], n=16, timeout=0.5) is None


@pytest.mark.integration
def test_copies_that_disturb_each_other_are_no_fault(planted, tmp_path):
    jealous = """
import fcntl, os
try:
    fcntl.flock(lock := open(sys.argv[1], "w"), fcntl.LOCK_EX | fcntl.LOCK_NB)
except OSError:
    sys.exit(os.makedirs(sys.argv[1] + "-met", exist_ok=True) or 1)
time.sleep(0.3)
os.execv(sys.argv[2], sys.argv[2:])
"""
    engine = [*program(jealous), tmp_path / "lock", *planted()]
    assert stress_engine(engine, n=20, workers=3, **PATIENT) is None
    assert (tmp_path / "lock-met").exists()


def read(text, n=1):
    answers = read_output(text.encode(), engine_cases(Options(0, 13, 5, True, None), range(n)))
    return [
        (
            answers.chains[i],
            answers.score.values[i] if answers.score.where[i] else None,
            Board(answers.cells.values[i]) if answers.cells.where[i] else None,
        )
        for i in range(n)
    ]


def test_lines_as_programs_write_them():
    lines = ["3", "", f" 2\t360  {EMPTY[2:]}r# \r", f"0 - {EMPTY}", "-1 out of reach", "-2", "1 -"]
    assert read("\n".join([*lines, "-7 -40"]), 7) == [
        (3, None, None),
        (2, 360, Board("....R#")),
        (0, None, Board()),
        (-1, None, None),
        (-2, None, None),
        (1, None, None),
        (-7, -40, None),
    ]


@pytest.mark.parametrize(
    "line",
    [
        *("-", "zero", "0.0", "0,0", "0 x", "0 -x", "0 0 0", "0\0", "-1x", "9" * 19, f"0 {EMPTY}"),
        *(f"0 0 {cells}" for cells in (EMPTY[1:], EMPTY + ".", EMPTY[1:] + "X", EMPTY + " 0")),
    ],
)
def test_a_line_that_is_no_answer(line):
    for end in ("", "\n"):
        with pytest.raises(ValueError, match=r"^line 3 of .*; expected CHAINS, ") as caught:
            read(f"0\n\n{line}{end}", 2)
        assert repr(line) in str(caught.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('ready'); print(0)", "line 1 of the engine's output is 'ready'; expected CHAINS"),
        ("print(0); print(0)", "line 2 .* is '0', which is too many; expected 1 line"),
        ("print(-2)", "answered 2 cases with 1 line; expected one for each"),
        ("pass", "answered 1 case with 0 lines"),
        ("while True: print('spam' * 999)", "more than 16 MB, such as 'spamspam"),
        (
            "print(0, flush=True)\nwhile True: sys.stderr.write('eggs' * 999)",
            "error, such as '.*eggs",
        ),
        ("sys.stdout.buffer.write(b'\\xff\\x1b[2J')", r"\\x1b\[2J"),
        ("for line in sys.stdin: print(-2)", "skipped all 20 cases"),
    ],
)
def test_output_of_the_wrong_form(code, message):
    with pytest.raises(ValueError, match=message):
        stress_engine(program(code), n=20, **PATIENT)


@pytest.mark.parametrize("moves", [None, "all"])
@pytest.mark.parametrize(("code", "timeout"), [("time.sleep(99)", 0.1), ("import nothing", 60)])
def test_a_program_that_never_reads(code, timeout, moves):
    found = stress_engine(program(code), moves=moves, timeout=timeout)
    assert (found.board, found.index) == (Board(), 0)
    assert found.reason == ("timeout" if timeout < 1 else "crash")


@pytest.mark.parametrize("text", ["\n", ".", "thinking\n", "0\n"])
def test_output_that_is_no_new_answer_does_not_stop_the_clock(text):
    code = f"for _ in range(80): print(end={text!r}, flush=True); time.sleep(0.05)"
    run = run_program(program(code), b"", 0.3, answers=1 if text == "0\n" else 99)
    assert run.exceeded == "time"


@pytest.mark.parametrize(("stream", "limit"), [("stdout", "output"), ("stderr", "errors")])
@pytest.mark.parametrize("over", [0, 1])
def test_the_boundary_of_the_cap_on_output(stream, limit, over):
    size = 16 * 2**20 + (3 * 1024 if stream == "stderr" else 0) + over
    run = run_program(program(f"sys.{stream}.buffer.write(bytes({size}))"), b"", 60, answers=3)
    assert run.exceeded == (limit if over else None)


def test_each_answer_starts_the_clock_again():
    code = (
        "for _ in range(12): print(0, end=' ', flush=True); time.sleep(0.1); print(0, flush=True)"
    )
    lines = [f"0 0{os.linesep}".encode()] * 12  # looking at the output must not disturb it
    assert run_program(program(code), b"", 1, answers=12) == (None, 0, b"".join(lines), "")


@linux_only
@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_leaves_nothing_running(tmp_path, workers):
    pids = tmp_path / "pids"
    engine = program_with_children(pids, "time.sleep(99)")
    words = [*COMMAND, "stress", "--engine", "--timeout", "99", "--workers", workers, *engine]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        wait_for(lambda: pids.exists() and pids.read_text().count("\n") == int(workers))
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    wait_for(lambda: all(map(has_ended, pids.read_text().split())))


@linux_only
@pytest.mark.parametrize("workers", [1, 2])
def test_a_fault_ends_the_programs_of_later_tasks(workers):
    engine = program("sys.exit(1) if len(sys.stdin.readlines()) < 16 else time.sleep(9999)")
    with ThreadPoolExecutor(2) as pool:
        found = stress_engine(engine, timeout=9999, workers=workers, executor=pool)
    assert found.reason == "crash"


@pytest.mark.integration
def test_an_answer_of_the_wrong_form_names_its_case(planted):
    with pytest.raises(ValueError, match=r"is '1 NaN'; .* This is case 19, Board\(") as caught:
        stress_engine(planted("NaN"), **PATIENT)
    command = str(caught.value).partition("; to reproduce it: ")[2]
    assert run(command, program=["sh", "-c"])[1] == "1 NaN\n"


@pytest.mark.integration
def test_a_wrong_form_hides_no_earlier_fault(planted):
    """Cases 16 to 255 are one batch. The first that meets `death` is 18."""
    found = stress_engine(planted("NaN", "early death"), keep_going=True, **PATIENT)
    (form,) = found.others
    assert (found.rule, found.index, form.rule, form.index > 18) == ("death", 18, None, True)
    assert run(form.command, program=["sh", "-c"])[1].strip() == form.got == "1 NaN"
    assert stress_engine(planted("NaN", "early death"), **PATIENT).rule == "death"


def test_the_command_says_what_it_compared():
    engine = program("for line in sys.stdin: print(-2 if line.strip('.\\n') else '0 - ' + line)")
    words = ["--engine", "-n", 5, "--rows", 12, "--colors", 4, "--no-garbage", "--timeout", 60]
    assert run("stress", *words, "--", *engine) == (
        0,
        "No fault found in 5 cases. Compared: chains, board. The engine skipped 4.\n",
        "",
    )


def test_the_command_reports_a_fault():
    engine = program("for line in sys.stdin: print(0)")
    status, out, _ = run("stress", "--engine", "--moves", "legal", "--timeout", 60, *engine)
    assert status == 1
    move = "R in column 2, R in column 3 (pair RR, move 8; columns count from 0)"
    assert f"The move: {move}\n\nexpected  1\n" in out
    assert " RR 2 1'" in out.splitlines()[-1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rows", "13", "x"], "--rows needs --engine"),
        (["--no-garbage", "x"], "--no-garbage needs --engine"),
        (["--engine", "--colors", "0", "x"], "colors must"),
        (["--engine", "no-such-program"], "cannot start 'no-such-program'"),
        (["--engine", sys.executable, "-V"], "line 1 of the engine's output is 'Python"),
    ],
)
def test_bad_usage(words, message):
    status, out, err = run("stress", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
