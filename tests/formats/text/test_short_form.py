"""The short form that `repr` prints."""

import pytest
from hypothesis import given, strategies as st

from puyochain import (
    Board,
    BoardError,
    Boards,
    count_chains,
    count_chains_batch,
    format_url,
    parse_url,
    trace,
)
from puyochain._cli.sources import read_boards
from puyochain._engine.board import board_of_codes
from puyochain._formats.text import read_one
from support import SAMPLE, SAMPLE_TEXT, any_board, run

SHORT = "R...../GG..../GRRR.."


def boards_in(source):
    return [board_of_codes(cells) for cells, _ in read_boards(str(source), None)]


@given(any_board())
def test_what_repr_prints_is_read(rows):
    for height in (1, 2, 11, 12, 13):
        board = Board(rows[-height:])
        text = repr(board).split("'")[1]
        assert trace(text).start == board
        if text:
            assert list(Boards([text, text.encode()])) == [board, board]
            assert boards_in(text) == [board]


def test_lines_of_a_file(tmp_path):
    tall = "/".join(["R....."] * 13)
    (tmp_path / "boards").write_text(f"{SHORT}\n{SAMPLE_TEXT}Next\n{tall}\n")
    assert boards_in(tmp_path / "boards") == [Board(SHORT), Board(SAMPLE), Board(tall)]


@pytest.mark.parametrize("damaged", ["/".join(SAMPLE[1:]), "\n".join(SAMPLE[8:]), SAMPLE[1:]])
def test_a_board_that_has_lost_rows_is_no_short_form(damaged):
    with pytest.raises(BoardError, match="rows found"):
        Boards([damaged])


@pytest.mark.parametrize(
    "board", ["", SHORT, SHORT.split("/"), "......\nrrg...", [[1] * 6], b"RR...."]
)
def test_trace_and_format_url_take_what_board_does(board):
    assert trace(board).start == parse_url(format_url(board)).board == Board(board)


@given(st.lists(st.sampled_from(["RG..y#", "......", "RG", " ", "/", "\n", "\r\n", "\r", "\n"])))
def test_the_fast_path_for_one_board_agrees_with_the_grammar(parts):
    def outcome(read):
        try:
            return read("".join(parts))
        except BoardError as error:
            return str(error)

    assert outcome(Board) == outcome(
        lambda text: board_of_codes(read_one(text, True).rjust(78, b"\0"))
    )


@pytest.mark.parametrize("rows", [SAMPLE, ["RGRGRG", "BYBYBY"] * 6, [SHORT, ""]])
def test_the_lines_of_a_text_are_no_boards(rows):
    with pytest.raises(BoardError):
        Boards(rows)


@pytest.mark.parametrize("board", [SHORT, SHORT.split("/")])
def test_counting_names_the_way(board):
    for count in (count_chains, lambda board: count_chains_batch([board])):
        with pytest.raises(BoardError, match=r"3 rows found.*Board\(\.\.\.\)"):
            count(board)


@pytest.mark.subprocess
def test_the_commands():
    assert run("show", SHORT) == run("show", text=SHORT) == run("show", format_url(SHORT))
    assert "|G R R R . . |" in run("show", SHORT)[1]
    for status, out, err in (run(SHORT), run(text=SHORT)):
        assert (status, out) == (2, "")
        assert "3 rows found, 12 expected; `puyochain show`" in err


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("R...../GX....", "column 9: 'X'"),
        ("R...../GG../GRRR..", "column 12: in the row 'GG..', 4 cells"),
        ("RRXR..", "column 3: 'X' .*; nor is it a file's name"),
        ("rrxr..", "column 3: 'x'"),
        ("RRXXX.", "column 3: 'X'"),
        ("RRGG", "column 5: 4 cells"),
        ("RR GG.", "column 3: a space is no cell"),
        *(
            (board, "column 1: '.' is no cell")
            for board in ("000000", "010000/122100", "0" * 72, "x" * 70 + "RR", "\u2b1c" * 6)
        ),
        ("\n".join(["eeeeee"] * 12), "column 1: 'e'"),
    ],
)
def test_an_argument_with_slips_is_still_a_board(argument, cause):
    with pytest.raises(BoardError, match=f"<argument>: line 1, {cause}"):
        boards_in(argument)


def test_a_link_that_is_mostly_cells_keeps_its_moves():
    ((_, link),) = read_boards("puyop.com/s/" + "OBP" * 6 + "_0o", None)
    assert link.turns == [("RR", (2, 0), ())]


@pytest.mark.parametrize("name", ["pop.py", "groggy", "Board.txt", "../boards/gray", "README", "B"])
def test_a_missing_file_is_no_board(name):
    with pytest.raises(FileNotFoundError):
        boards_in(name)
