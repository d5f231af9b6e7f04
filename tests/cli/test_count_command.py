"""`puyochain` as a user runs it."""

import os
import re
import subprocess

import pytest

from puyochain import BoardError, count_chains, count_chains_batch
from puyochain._cli import main, sources
from support import CASES, COMMAND, SAMPLE, SAMPLE_TEXT, mixed_boards, run, to_rows

INPUTS = CASES / "inputs"
EXPECTED = [line.split("\t") for line in (INPUTS / "expected.tsv").read_text().splitlines()[1:]]
THIRTEENS = "thirteen-rows-twelve-times.txt"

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
    "utf-16.txt": "not UTF-8; save the file as UTF-8",
    "typo-in-a-row-after.txt": "line 13, column 3: 'X'",
    "short-drawings.txt": "line 1: 3 drawings of 4 rows found",
    "emoji-between-boards.txt": "line 2, column 1: '\u2b1c' is no cell (use . R G B Y P #): emoji",
    "digits-between-boards.txt": "line 2, column 1: '0' is no cell (use . R G B Y P #): digits",
    "link-then-full-stop.txt": "line 1: the link has a stray '.' at the end",
    "mistyped-floor-of-13-rows.txt": "line 13, column 3: 'X'",
    "cell-missing-with-trailing-commas.csv": "line 10, column 10: 5 cells",
    "one-line-board-in-other-marks.txt": "line 2, column 1: 'x'",
    "one-line-board-with-a-comment.txt": "line 2, column 74: 'expected",
    "flat-sheets-with-a-separator-row.csv": "line 1: 25 rows found",
    "kanji-with-blanks.txt": "line 1, column 2: '\u8d64' is no cell",
    "assigned-list.txt": "line 1, column 1: 'board =' stands before the rows",
    "wrapped-list.txt": "line 1: the board is split over lines 1 and 2",
    "commented-rows.txt": "line 1, column 1: '#' stands before the row",
    "blank-at-a-rows-start.txt": "line 9, column 1: a space is no cell",
    "link-then-a-note.txt": "line 1: '(3 chains)' stands after the link",
    "link-then-a-count.csv": "line 1: ',3' stands after the link",
    "two-boards-side-by-side.txt": "line 1: 12 cells, as of 2 boards side by side",
    "sheet-row-of-four-fields.csv": "line 10, column 5: 4 fields",
    THIRTEENS: "looks like boards of 13 rows; give --rows 13",
    "two-drawings-then-a-short-title.txt": "line 1: 2 drawings of 6 rows found",
    "twelve-boards-side-by-side.txt": "looks like boards side by side",
    "thirteen-boards-parted-by-hashes.txt": "looks like boards with lines of ######",
    "banners-over-a-one-line-board.txt": "line 1: this line of '#' may be a banner",
    "closing-banner.txt": "line 13: this line of '#' may be a banner",
}
PRINTED_BEFORE_THE_REFUSAL = {name: "3" for name, cause in REFUSALS.items() if "line 2," in cause}
PRINTED_BEFORE_THE_REFUSAL["closing-banner.txt"] = "3"
# The library reads one board, of 12 or 13 rows.
OTHERWISE_IN_THE_LIBRARY = {"thirteen-rows.txt": "3"}
LIBRARY_REFUSALS = {"eleven-rows.txt": "11 rows found, 12 or 13", THIRTEENS: "13 boards found"}


def test_the_judge_sample():
    assert run(text=SAMPLE_TEXT) == (0, "3\n", "")


@pytest.mark.parametrize(("name", "counts"), [row[:2] for row in EXPECTED])
def test_files_as_people_save_them(name, counts, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["puyochain", str(INPUTS / name)])
    status, (out, err) = main(), capsys.readouterr()
    assert out.split() == PRINTED_BEFORE_THE_REFUSAL.get(name, counts).split()
    if counts:
        assert (status, err) == (0, "")
    else:
        assert (status, err.count("\n")) == (2, 1)
        assert err.startswith(f"puyochain: {INPUTS / name}: ")
        assert REFUSALS[name] in err
        assert "a title" not in err


@pytest.mark.parametrize(("name", "counts"), [row[:2] for row in EXPECTED])
def test_the_same_files_in_the_library(name, counts):
    data, counts = (INPUTS / name).read_bytes(), OTHERWISE_IN_THE_LIBRARY.get(name, counts).split()
    if len(counts) == 1:
        assert count_chains(data) == int(counts[0])
    else:
        cause = "2 boards found" if counts else {**REFUSALS, **LIBRARY_REFUSALS}[name]
        with pytest.raises(BoardError, match=re.escape(cause)):
            count_chains(data)


def test_a_given_height_settles_thirteen_rows():
    assert run("--rows", 13, INPUTS / THIRTEENS) == (0, "3\n" * 12, "")
    assert run("--rows", 12, INPUTS / THIRTEENS)[::2] == (0, "")


def test_files_and_standard_input_in_order():
    assert run("count", INPUTS / "two-boards.txt", "-", text=SAMPLE_TEXT)[1] == "3\n1\n3\n"


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_stream_longer_than_one_read(gap):
    boards = mixed_boards(8_000, seed=2)
    text = gap.join("\n".join(to_rows(board)) for board in boards)
    _, out, _ = run("--rows", "13", text=text)
    assert list(map(int, out.split())) == count_chains_batch(boards).tolist()


def test_counts_of_one_and_two_digits(monkeypatch, capsys):
    monkeypatch.setattr(sources.native, "count_each", lambda *_: bytearray(range(20)) * 2)
    monkeypatch.setattr("sys.argv", ["puyochain", str(INPUTS / "clean.txt")])
    assert main() == 0
    assert capsys.readouterr().out.split("\n") == [*map(str, range(20))] * 2 + [""]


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
        for boards in (1, 50, 1):  # also after the native loop
            process.stdin.write((SAMPLE_TEXT.encode() + b"\n") * boards)
            assert [process.stdout.readline().strip() for _ in range(boards)] == [b"3"] * boards
        process.stdout.close()
        process.stdin.write(SAMPLE_TEXT.encode() + b"\n")
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("spell", [str, lambda row: ",".join(row).replace(".", ""), "|{}|".format])
def test_at_a_terminal_every_empty_line_gets_a_reply(spell):
    ours, theirs = os.openpty()
    pipe = subprocess.PIPE

    def reply_to(rows):
        os.write(ours, ("\n".join(map(spell, rows)) + "\n\n").encode())
        return process.stdout.readline().decode().strip()

    with subprocess.Popen(COMMAND, stdin=theirs, stdout=pipe, stderr=subprocess.STDOUT) as process:
        try:
            assert process.stdout.readline().startswith(b"Type a board's rows")
            assert reply_to(SAMPLE) == "3"
            assert reply_to(SAMPLE[:10]).startswith("This board has 10 of its 12 rows. Type the")
            assert reply_to(SAMPLE[10:]) == "3"
            assert reply_to(SAMPLE) == "3"
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_an_endless_line_is_refused_without_waiting_for_its_end():
    with start() as process:
        process.stdin.write(b"." * 4097)
        assert process.wait(60) == 2
        assert b"at most 4096 characters" in process.stderr.read()
