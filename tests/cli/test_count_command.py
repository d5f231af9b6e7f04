"""`puyochain` as a user runs it."""

import subprocess

import pytest

from puyochain import count_chains_batch
from support import CASES, COMMAND, SAMPLE_TEXT, mixed_boards, run, to_rows

INPUTS = CASES / "inputs"
EXPECTED = [line.split("\t") for line in (INPUTS / "expected.tsv").read_text().splitlines()[1:]]

# Our words for the last column of expected.tsv.
REFUSALS = {
    "empty.txt": "there is no board",
    "eleven-rows.txt": "11 rows found, 12 expected",
    "thirteen-rows.txt": "13 rows found, 12 expected; --rows 13",
    "short-row.txt": "line 10, column 6: 5 cells",
    "unknown-letter.txt": "line 11, column 3: 'X'",
    "typo-in-first-row.txt": "line 1, column 3: 'X'",
    "row-missing-in-first-board.txt": "line 1: 11 rows found",
    "on-its-side.txt": "6 rows of 12, where 12 rows of 6 are expected",
    "row-missing-no-gap.txt": "line 1: 23 rows found",
    "digits.txt": "line 1, column 1: '0' is no cell",
    "typo-in-one-line-board.txt": "line 1, column 69: 'X'",
    "utf-16.txt": "not UTF-8",
}


def test_the_judge_sample():
    assert run(text=SAMPLE_TEXT) == (0, "3\n", "")


@pytest.mark.parametrize(("name", "counts"), [row[:2] for row in EXPECTED])
def test_files_as_people_save_them(name, counts):
    status, out, err = run(INPUTS / name)
    assert out.split() == counts.split()
    if counts:
        assert (status, err) == (0, "")
    else:
        assert (status, err.count("\n")) == (2, 1)
        assert err.startswith(f"puyochain: {INPUTS / name}: ")
        assert REFUSALS[name] in err


def test_files_and_standard_input_in_order():
    assert run("count", INPUTS / "two-boards.txt", "-", text=SAMPLE_TEXT)[1] == "3\n1\n3\n"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_stream_longer_than_one_read(gap):
    boards = mixed_boards(8_000, seed=2)
    text = gap.join("\n".join(to_rows(board)) for board in boards)
    _, out, _ = run("--rows", "13", text=text)
    assert list(map(int, out.split())) == count_chains_batch(boards).tolist()


def test_counts_before_a_bad_board_are_printed():
    status, out, err = run(text=SAMPLE_TEXT + "\n..X...\n")
    assert (status, out) == (2, "3\n")
    assert err == "puyochain: <stdin>: line 14, column 3: 'X' is no cell (use . R G B Y P #)\n"


@pytest.mark.parametrize("words", [["no-such\x1b[2J.txt"], [CASES], ["--rows", "14"], ["--what"]])
def test_bad_usage_is_one_line(words):
    status, out, err = run(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "\x1b" not in err


def start():
    pipe = subprocess.PIPE
    return subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)


def test_a_count_comes_as_soon_as_its_run_ends_and_a_closed_pipe_is_quiet():
    with start() as process:
        process.stdin.write(SAMPLE_TEXT.encode() + b"\n")
        assert process.stdout.readline().strip() == b"3"
        process.stdout.close()
        process.stdin.write(SAMPLE_TEXT.encode() + b"\n")
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_an_endless_line_is_refused_without_waiting_for_its_end():
    with start() as process:
        process.stdin.write(b"." * 4097)
        assert process.wait(60) == 2
        assert b"at most 4096 characters" in process.stderr.read()
