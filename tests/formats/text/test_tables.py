"""Rows between bars."""

import pytest
from hypothesis import given, strategies as st

from puyochain import Board, count_chains
from support import SAMPLE, SAMPLE_TEXT, any_board, read_in_pieces

HEADER = "| a | b | c | d | e | f |\n|:-:|---|---|---|---|---|\n"
BORDER = "+------------+\n"


def table(rows, end="\n"):
    return "".join(f"| {' | '.join(row)} |{end}" for row in rows)


def frame(rows):
    return "".join(f"|{' '.join(row)} |\n" for row in rows)


def bare(rows):
    return "\n".join(rows) + "\n"


FORMS = [
    lambda rows: HEADER + table(rows),
    lambda rows: HEADER + table(rows).replace(".", " "),
    lambda rows: table(["      ", "------", *rows]).replace(".", ""),
    lambda rows: table(["######", "------", *rows]),
    lambda rows: table(rows, "\r\n\r\n"),
    lambda rows: table(rows, "\n+---+---+---+---+---+---+\n"),
    lambda rows: bare(map(" | ".join, rows)),
    lambda rows: BORDER + frame(rows) + BORDER,
    lambda rows: bare(f"  |{row}|" for row in rows),
]


@given(st.sampled_from(FORMS), st.lists(any_board(), min_size=1, max_size=3), st.booleans())
def test_bars_make_no_difference(form, boards, hidden_row):
    boards = [board[not hidden_row :] for board in boards]
    cells, refusal = read_in_pieces("\n".join(map(bare, boards)), 12 + hidden_row, 999)
    for gap in ("\n", "Next\n"):
        assert read_in_pieces(gap.join(map(form, boards)), 12 + hidden_row, 50) == (cells, refusal)
    assert Board(form(boards[0])) == Board(boards[0])


def test_a_short_drawing():
    assert Board(BORDER + frame(SAMPLE[8:]) + BORDER) == Board(SAMPLE)
    assert Board(HEADER + table(SAMPLE[8:]).replace(".", " ")) == Board(SAMPLE)


def test_the_top_row_may_be_the_header():
    assert count_chains(table([SAMPLE[0], "------", *SAMPLE[1:]])) == 3


def test_a_table_longer_than_is_held():
    assert read_in_pieces(HEADER + table(SAMPLE) * 400, 12, 999)[0].count(1) == 4 * 400


@pytest.mark.parametrize(
    "title", ["|#|#|#|#|#|#|\n", table(["......"]), table(["      "]) * 5, HEADER, BORDER]
)
def test_a_title_stays_one(title):
    full = bare(["RGRGRG", "BYBYBY"] * 6)
    for text in (title + full, f"{title}\n{full}", full + title):
        assert Board(text) == Board(full)
        assert read_in_pieces(text, 12, 50) == read_in_pieces(full, 12, 50)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("|R|G|B|Y|R|G|\n" + SAMPLE_TEXT, "line 2: this row lacks the bars of the row above"),
        (bare(SAMPLE[:8]) + frame(SAMPLE[8:]), "line 9: this row has bars, unlike the row above"),
        (frame(SAMPLE[:6]) + "\n" + bare(SAMPLE[6:]), "line 8: this row lacks the bars"),
        (HEADER + table(SAMPLE[1:]), "line 3: 11 rows found"),
        (table(["      ", "------", *SAMPLE[1:]]), "line 3: 11 rows found"),
        (HEADER + table([*SAMPLE[:11], "RRXGG."]), "line 14, column 11: 'X'"),
        (HEADER + table([*SAMPLE[:11], "RR GG."]), "line 14, column 24: 5 cells"),
        (HEADER + table([*SAMPLE[:11], "RRGG"]).replace(".", " "), "line 14, column 16: 4 fields"),
        (frame(SAMPLE).replace(".", " "), "line 9, column 2: a space is no cell"),
        (table(SAMPLE).replace(".", "0"), "digits are no cells"),
        (table(SAMPLE).replace("R | R", "R |" + " " * 4096 + "R"), "line 11, column 4097"),
    ],
    ids=range(11),
)
def test_refusals(text, refusal):
    cells, message = read_in_pieces(text, 12, 50)
    assert not cells
    assert refusal in message
