"""A refusal describes a line as its writer sees it."""

import pytest

from puyochain import BoardError, count_chains
from support import SAMPLE, SAMPLE_TEXT, read_in_pieces


def each_row(form, rows=SAMPLE):
    """In `form`, {0} is a bare row, {1} a spaced one, {2} one with commas, and {3} a sheet's."""
    spellings = (
        (row, " ".join(row), ",".join(row), ",".join(row).replace(".", "")) for row in rows
    )
    return "".join(form.format(*spelling) + "\n" for spelling in spellings)


def wrapped(*sizes):
    rows = iter(SAMPLE)
    return "[" + ",\n ".join(", ".join(repr(next(rows)) for _ in range(n)) for n in sizes) + "]"


BESIDE = [
    *(
        (each_row(f"{label} {row}"), f"line 1, column 1: '{label}' stands before the row")
        for label in ("12", "1.", ">", "row 1:", "r =")
        for row in ("{0}", "{1}")
    ),
    (each_row("# {0}"), "line 1, column 1: '#' stands before the row"),
    (each_row("# {1}"), "7 cells, 6 expected; if the '#' before the row is no cell"),
    (each_row("12{0}"), "'12' stands before the row"),
    (each_row("12,{3}"), "line 1, column 1: '12' stands before the row"),
    (each_row("{3},note"), "line 1, column 7: 'note' stands after the row"),
    (each_row("{0} # note"), "line 1, column 8: '# note' stands after the row"),
    (f"  b = {SAMPLE}", "line 1, column 3: 'b =' stands before the rows"),
    (f"Board('{'/'.join(SAMPLE)}')", "'Board' stands before the rows"),
    ("".join(SAMPLE) + ",3", "column 74: '3' stands after the rows"),
    ("/".join(["..X...", *SAMPLE[1:]]), "column 3: 'X' is no cell"),
]
OVER_LINES = [
    *((wrapped(n, 12 - n), "line 1: the board is split over lines 1 and 2") for n in (1, 6, 11)),
    ("Title\n" + wrapped(5, 6, 1), "line 2: the board is split over lines 2 to 4"),
    (wrapped(*[2] * 6), "split over lines 1 to 6"),
    (wrapped(6, 5), "split over lines 1 and 2"),
    ("".join(SAMPLE)[:40] + "\n" + "".join(SAMPLE)[40:], "split over lines 1 and 2"),
    *(
        (each_row(form), "line 1: 12 cells, as of 2 boards side by side")
        for form in ("{0} {0}", "{1}   {1}", "{2},,{2}", "{0} -> {0}", "|{1} |  |{1} |")
    ),
    (each_row("{0}  {0}  {0}", SAMPLE[8:]), "3 boards side by side"),
    (f"{SAMPLE[8:]}\n" * 2, "line 1: 4 rows found"),
    (("/".join(["......", *SAMPLE, "RGRGRG"]) + "\n") * 2, "line 1: 14 rows found"),
]
IN_A_ROW = [
    (SAMPLE_TEXT.replace(".", " "), "line 9, column 1: a space is no cell"),
    (SAMPLE_TEXT.replace("RRYGG.", "RRYGG "), "line 12, column 6: a space is no cell"),
    (each_row("    {0}").replace(".Y..", " Y.."), "line 9, column 5: a space is no cell"),
    (each_row("    {0}").replace(".Y..", "Y.."), "line 9, column 10: 5 cells"),
    (each_row("{1}").replace("R R Y G .", "R   Y G ."), "line 11, column 3: a space is no cell"),
    (each_row("{1}").replace("R R Y G .", "R Y G ."), "line 11, column 10: 5 cells"),
    (str(SAMPLE).replace(".Y..", " Y.."), "column 83: in the row ' Y....', a space is no cell"),
    (" ".join(SAMPLE).replace("RRYG.", "RRYG"), "column 76: in the row 'RRYG.', 5 cells"),
    (each_row("{3},"), "line 9, column 8: 7 fields, 6 expected"),
    (each_row("{3}").replace(",Y,G,,,", ",Y,G").replace(",", "\t"), "line 10, column 5: 3 fields"),
    (each_row("{3}").replace(",Y,G,,,", ",YG,,,,"), "line 10, column 3: 2 cells in one field"),
]


@pytest.mark.parametrize(
    ("text", "cause"), BESIDE + OVER_LINES + IN_A_ROW, ids=lambda text: ascii(text[-24:])
)
def test_the_cause(text, cause):
    assert cause in read_in_pieces(text, 12, 50)[1]
    with pytest.raises(BoardError) as refusal:
        count_chains(text)
    assert cause in str(refusal.value)
