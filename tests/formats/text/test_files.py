"""Whole files as people save them, read from Python."""

import pytest

from puyochain import Board, BoardError, Boards, count_chains_batch, format_url
from support import SAMPLE, SAMPLE_TEXT

SHEET = "".join(",".join(row).replace(".", "") + "\n" for row in SAMPLE)
GAP = ",,,,,\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "boards.txt").write_bytes(text.encode())
        return tmp_path / "boards.txt"

    return save


def test_a_batch_takes_a_path(saved):
    tall = Board("/".join(["R.....", "G....."] * 6 + ["B....."]))
    titled = "".join(f"Case {number}\n{SAMPLE_TEXT}\n" for number in range(2000))
    path = saved(f"\ufeffMy boards\n\n{titled}{format_url(tall)}\n".replace("\n", "\r\n"))
    assert count_chains_batch(path).tolist() == [3] * 2000 + [0]
    assert list(Boards(path)) == [Board(SAMPLE)] * 2000 + [tall]


def test_a_fault_in_a_file_has_its_line(saved):
    with pytest.raises(BoardError, match="line 24, column 3: 'X'"):
        count_chains_batch(saved(f"{SAMPLE_TEXT}\n{SAMPLE_TEXT.replace('RRYG.', 'RRXG.')}"))
    with pytest.raises(BoardError, match="there is no board"):
        Boards(saved(""))
    with pytest.raises(TypeError, match="or a file's Path, not str"):
        count_chains_batch(str(saved(SAMPLE_TEXT)))


@pytest.mark.parametrize("gap", [1, 2, 11])
def test_blank_rows_above_a_sheets_next_title(saved, gap):
    path = saved(f"{SHEET}{GAP * gap}Stairs,,,,,\n{SHEET}{GAP * gap}")
    assert list(Boards(path)) == [Board(SAMPLE)] * 2


@pytest.mark.parametrize("boards", [2, 12, 13])
@pytest.mark.parametrize("last", ["", GAP])
def test_blank_rows_alone_do_not_part_a_sheets_boards(saved, boards, last):
    with pytest.raises(BoardError, match="bare separators are an empty row"):
        Boards(saved(GAP.join([SHEET] * boards) + last))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (SAMPLE[1:], r"^line 2: 11 rows found, 12 expected$"),
        ([*SAMPLE[:11], "RRYGG.  <- trigger"], r"^line 13, column 9: '<- trigger' stands after"),
        (SAMPLE[8:], r"^line 2: 4 rows found.*short board with '/' between its rows$"),
    ],
)
def test_a_plain_title_is_not_blamed_for_its_board(saved, rows, cause):
    with pytest.raises(BoardError, match=cause):
        Boards(saved("\n".join(["the second board", *rows])))
