"""The native loop reads what the grammar reads line by line, and refuses alike."""

import random
import tracemalloc
from itertools import chain, repeat

import pytest

from puyochain import Board, BoardError
from puyochain._cli import sources
from puyochain._formats import text as reader
from support import SAMPLE, SAMPLE_TEXT, mixed_boards, read_in_pieces, to_rows

SETTLED = [to_rows(board) for board in mixed_boards(40, seed=5, settled=True)]
FULL, EMPTY = ["RGRGRG", "BYBYBY"] * 6 + ["RGRGRG"], ["......"] * 13
ODD = [*map(to_rows, mixed_boards(10, seed=6)), *[["######"] * 13, FULL, EMPTY] * 3]
# What stands between cells, and between rows.
LAYOUTS = [
    *[("", "\n"), ("", "\r\n"), (" ", "\n"), (",", "\n"), (",", "\r\n"), ("\t", "\n")] * 2,
    *[("", ""), ("", "/"), ("", " "), ("", ","), ("", "\r"), ("", "\n\n"), ("|", "\n")],
]
GAPS = [
    *["\n", "\r\n", "\n\n", "\r\n\r\n", "\nCase {}\n", "\n\n#{}\n", "\n,,,,,\n"] * 3,
    *("\r", "\r\r\n", " \n", "\nNext\n", "\n#####\n", "\n######\n", "\n" + "#" * 72 + "\n"),
    *("\n|#|#|#|#|#|#|\n", "\n|R|G|B|Y|R|G|\n", "\n,R,,,,\n", "\n  RGRGRG\n", "\n  GRGRG\n"),
    *("\n" + "RG" * 9 + "\n", "\nRRXXX.\n", "\nwww.puyop.com/s/1\n", "\nBoard{}\n", "\n{}\n"),
    *("\n,,,,,\nCase {},,,,,\n,,,,,\n", "\n" + ",,,,,\n" * 11, "\n" + ",,,,,\n" * 12, "\n+--+\n"),
]
TYPOS = ["", *"\n\r /,.RrO@X09:\0\1\x7f\xae\udcd2", "\r\n", "\n\n", "RGRGRG\n", "R,,,,,\n"]


def any_text(rng, rows):
    count, layout, gap = rng.choice([5, 7, 12, 13, 14]), rng.choice(LAYOUTS), rng.choice(GAPS)
    height, boards = rng.choice([rows] * 7 + [25 - rows]), rng.choice([SETTLED] * 3 + [ODD])
    text = gap.format(0)[1:] if rng.random() < 0.3 else ""
    for number in range(1, count + 1):
        is_odd, is_laid_out_oddly, has_odd_gap = (rng.random() < 0.3 / count for _ in range(3))
        board = rng.choice(ODD)[-rng.choice([6, 11, rows]) :] if is_odd else rng.choice(boards)
        between_cells, between_rows = rng.choice(LAYOUTS) if is_laid_out_oddly else layout
        text += between_rows.join(map(between_cells.join, board[-height:]))
        text += (rng.choice(GAPS) if has_odd_gap else gap).format(number)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(TYPOS) + text[at + rng.randrange(2) :]
    return text[: rng.choice([*[None] * 6, -1, -2])]


@pytest.mark.parametrize("rows", [None, 12, 13])
def test_the_native_loop_and_the_grammar_agree(rows):
    rng, refused = random.Random(rows or 0), 0
    for _ in range(400):
        text = any_text(rng, rows or 12)
        expected = read_in_pieces(text, rows, 9999, native=False)
        assert read_in_pieces(text, rows, rng.choice([7, 99, 300, 9999])) == expected, text
        refused += bool(expected[1])
    assert 100 < refused < 320


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nCase {}\n", "\n,,,,,\n"])
@pytest.mark.parametrize("layout", [("", "\n"), ("", "\r\n"), (" ", "\n"), (",", "\n"), ("", "/")])
def test_the_native_loop_reads_nearly_all_of_a_usual_file(layout, gap, monkeypatch):
    read, make_line = [], reader._line
    monkeypatch.setattr(reader, "_line", lambda *line: read.append(line) or make_line(*line))
    boards = [board[1:] for board in SETTLED] * 25
    text = "".join(
        layout[1].join(map(layout[0].join, board)) + gap.format(number)
        for number, board in enumerate(boards)
    )
    cells = b"".join(Board(board).to_array().tobytes() for board in boards[:40]) * 25
    assert read_in_pieces(text, None, 4096) == (cells, None)
    assert len(read) < text.count("\n") / 20


def test_the_native_loop_checks_every_byte():
    unit = "Case 7\n" + "".join(" ".join(row) + "\n" for row in SAMPLE)
    for at in range(len(unit)):
        text = unit * 3 + unit[:at] + "/:X"[at % 3] + unit[at + 1 :] + unit * 3
        assert read_in_pieces(text, 12, 9999) == read_in_pieces(text, 12, 9999, native=False)


def test_a_mistake_in_the_millionth_board_has_its_line_and_column():
    board = (SAMPLE_TEXT + "\n").encode()
    pieces = chain(repeat(board * 999, 1001), [board.replace(b"RRYG.", b"RRXG.") + board * 9])
    with pytest.raises(BoardError, match=f"line {999_999 * 13 + 11}, column 3: 'X'"):
        for _ in reader.Stream(pieces).boards(None, "count"):
            pass


@pytest.mark.parametrize("gap", ["", "\n", "Title\n"])
def test_memory_does_not_grow_with_the_file(gap, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_MAX_HELD", 1000)
    (tmp_path / "boards").write_text((gap + SAMPLE_TEXT) * 20_000)
    codes = Board(SAMPLE).to_array().tobytes()
    assert next(sources.read_boards(str(tmp_path / "boards"), None))  # imports what it needs
    tracemalloc.start()
    boards = sum(
        each == (codes, None) for each in sources.read_boards(str(tmp_path / "boards"), None)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert boards == 20_000
    assert peak < 1_000_000  # the boards are 1,560,000 bytes


def test_full_boards_are_read_although_they_fit_13_rows_too():
    cells = Board(FULL[:12]).to_array().tobytes()
    assert read_in_pieces("\n".join(FULL[:12] * 26), None, 500) == (cells * 26, None)
