"""The text grammar, through the reader that the command uses."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puyochain._board.count import count_codes
from support import SAMPLE, SAMPLE_TEXT, read_in_pieces

SHORT = "\n".join(SAMPLE[1:]) + "\n"
ONE_LINE = "/".join(SAMPLE) + "\n"


def read(text, rows=12, piece=1000):
    """Return the counts that would be printed, and the refusal if there is one."""
    cells, refusal = read_in_pieces(text, rows, piece)
    return list(count_codes(cells)), refusal


def joined(separator, between="\n"):
    return between.join(separator.join(row) for row in SAMPLE) + "\n"


@pytest.mark.parametrize("piece", [1, 7, 1000])
@pytest.mark.parametrize(
    "text",
    [
        *(joined(separator) for separator in ("\t", ";", ", ", "\u3000")),
        *(joined("", between) for between in ("\r", "\r\n", "\r\r\n", " ", " / ", ",,\n", "/\n")),
        joined(" ", " / "),
        '"' + joined('","', '"\n"').strip() + '"\n',
        "\n".join(SAMPLE[:5]) + "\n\n" + "\n".join(SAMPLE[5:]) + "\n",
        "\ufeff" + SAMPLE_TEXT,
        *(f"{title}\n{SAMPLE_TEXT}" for title in ("1", "#2", "Poppy", "# board", "puyo", "------")),
        "Test 3: a long chain...\n\nExpected: 3\n" + ONE_LINE,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_spellings(text, piece):
    assert read(text, piece=piece) == ([3], None)
    assert read(text + "\n" + text, piece=piece) == ([3, 3], None)


@pytest.mark.parametrize(
    ("text", "printed", "refusal"),
    [
        ("..X...\n" + SAMPLE_TEXT, [], "line 1, column 3: 'X'"),
        ("RRXGGB\n" + SAMPLE_TEXT, [], "line 1, column 3: 'X'"),
        ("RXXGGB\n" + SAMPLE_TEXT, [], "line 1, column 2: 'X'"),
        (".....\n" + SAMPLE_TEXT, [], "line 1, column 6: 5 cells"),
        ("RGBYRGB\n" + SAMPLE_TEXT, [], "line 1, column 7: 7 cells"),
        ("XXXXXX\n" + SHORT, [], "line 1, column 1: 'X' is no cell (use . R G B Y P #); if the"),
        *((row + "\n" + SAMPLE_TEXT, [], "line 1, ") for row in ("R", "R-----", "R00000", "Rgbyb")),
        *((ONE_LINE.replace(".", mark) + ONE_LINE, [], "line 1, column 1") for mark in "-0_"),
        ("/".join(["------"] * 12) + "\n" + ONE_LINE, [], "line 1, column 1"),
        (
            (SHORT + "\n......\n" + SAMPLE_TEXT).replace("\n", "\n\n"),
            [],
            "line 1: the empty lines do not divide 24 rows into boards of 12",
        ),
        ("Title\n" + SHORT + SAMPLE_TEXT, [], "line 1, column 1: 'T'"),
        (SHORT + "XXXXXX\n" + SAMPLE_TEXT, [], "line 12, column 1: 'X'"),
        (
            "one\ntwo\nthree\n" + SAMPLE_TEXT,
            [],
            "'n' is no cell (use . R G B Y P #), and a title has at most 2",
        ),
        (SAMPLE_TEXT + "The end\n", [3], "line 13, column 1: 'T'"),
        (SAMPLE_TEXT + "\n" + SHORT + "\n" + SAMPLE_TEXT, [3], "line 14: 11 rows found"),
        (SAMPLE_TEXT + "\n......\n", [3], "line 14: 1 row found"),
        (SHORT + "\n......\n" + SAMPLE_TEXT, [], "line 1: 11 rows found"),
        ((SHORT + SAMPLE_TEXT).replace("\n", "\n\n"), [], "line 1: 23 rows found"),
        (SHORT + ONE_LINE, [], "line 1: 11 rows found"),
        (ONE_LINE[7:] + SAMPLE_TEXT, [], "line 1: 11 rows found"),
        (ONE_LINE[1:] + SAMPLE_TEXT, [], "71 cells"),
        ("." + ONE_LINE[:-2], [], "72 cells, but the separators"),
        (" ".join(["." * 12] * 6), [], "72 cells, but the separators"),
        ("0" * 72 + "\n" + SAMPLE_TEXT, [], "line 1, column 1: '0'"),
        (SHORT + "RR  GG\n", [], "line 12, column 7: 4 cells"),
        (SHORT + "RR GGBB\n", [], "line 12, column 1: 6 cells, but the separators"),
        (SHORT + "R,R,,G,G,B,B\n", [], "line 12, column 1: 6 cells, but the separators"),
        (SHORT + "\x1b[2J..\n", [], r"line 12, column 1: '\x1b'"),
        (
            SAMPLE_TEXT + "\n" + " " * 4097,
            [3],
            "line 14, column 4097: a line may have at most 4096",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_refusals(text, printed, refusal):
    counts, message = read(text)
    assert counts == printed
    assert refusal in message


def test_thirteen_rows():
    assert read(("......\n" + SAMPLE_TEXT) * 2, rows=13) == ([3, 3], None)
    assert read(SAMPLE_TEXT, rows=13) == ([], "line 1: 12 rows found, 13 expected")


@given(
    st.sampled_from(["", "\n", "Next\n"]),
    st.integers(0, 35),
    st.integers(0, 5),
    st.sampled_from(["drop the row", "repeat the row", "", "..", "X", "0", " ", ","]),
)
def test_no_slip_is_misread(gap, row, column, slip):
    rows = [row + "\n" for row in SAMPLE * 3]
    if slip.endswith("the row"):
        rows[row] *= 2 * slip.startswith("repeat")
    else:
        rows[row] = rows[row][:column] + slip + rows[row][column + 1 :]
    counts, message = read(gap.join("".join(rows[at : at + 12]) for at in (0, 12, 24)))
    assert re.match(r"line \d+", message)
    assert counts == [3] * len(counts)
    assert len(counts) <= row // 12
