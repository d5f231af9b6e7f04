"""The text grammar, through the reader that the command uses."""

import json
import pprint
import re

import pytest
from hypothesis import given, strategies as st

from puyochain import Board, BoardError, count_chains, format_url
from puyochain._formats.text import Stream
from puyochain._formats.text.native import count_each
from support import SAMPLE, SAMPLE_TEXT, any_board, read_in_pieces

SHORT = "\n".join(SAMPLE[1:]) + "\n"
ONE_LINE = "/".join(SAMPLE) + "\n"
DRAWING = "\n".join(SAMPLE[8:]) + "\n"
FIVE_LINES = "one\ntwo\nthree\nfour\nfive\n"
FULL = ["RGRGRG", "BYBYBY"] * 6
FLAT = ["......"] * 6 + ["RRRRGG", *FULL[1:6]]
LINK = format_url(SAMPLE)
EMOJI = str.maketrans(".RGY", "\u2b1c\U0001f534\U0001f7e2\U0001f7e1")
DIGITS = str.maketrans(".RGY", "0124")
FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)}


def read(text, rows=12, piece=1000):
    """Return the counts that would be printed, and the refusal if there is one."""
    cells, refusal = read_in_pieces(text, rows, piece)
    return list(count_each(cells)), refusal


def joined(separator, between="\n"):
    return between.join(separator.join(row) for row in SAMPLE) + "\n"


def sheet(rows, separator=",", between="\n"):
    return "".join(separator.join(row).replace(".", "") + between for row in rows)


def saved_as(encoding, text):
    return text.encode(encoding).decode("utf-8", "surrogateescape")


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
        *(sheet(SAMPLE, separator) for separator in (",", ";", " , ", "\t", ",\t")),
        *(joined(separator) for separator in ("\t\t", ",\t")),
        "\t" * 5 + "\n" + joined("", "\n" + "\t" * 5) + "\t" * 5 + "\n",
        FIVE_LINES + SAMPLE_TEXT,
        f"Case 1\nInput:\n{SAMPLE_TEXT}Output\n3\n",
        *(f"{label}{LINK}\n" for label in ("Answer: ", "B:", "1. ", "Stairs,", "\u7b54\uff1a")),
        *(f"See this: {form.format(LINK)}\n" for form in ("<{}>", "[a board]({})", '"{}"')),
        *(sheet(SAMPLE, between=between) for between in ("\r\n", "\r\r\n")),
        "Board 1,,,,,\n" + sheet(SAMPLE),
        "#,,,,,\n,,,,,\n" + joined(",") + ",,,,,\n" * 13,
        sheet(SAMPLE).translate({**FULL_WIDTH, ord(","): ","}),
        *(text.translate(FULL_WIDTH) for text in (SAMPLE_TEXT, ONE_LINE, joined(","))),
        *(f"{printed}\n" for printed in (SAMPLE, tuple(SAMPLE), json.dumps(SAMPLE))),
        *(f"{show([list(row) for row in SAMPLE])}\n" for show in (str, pprint.pformat)),
        *(
            f"{title}\n{SAMPLE_TEXT}"
            for title in (
                *(
                    "[POP]",
                    "[POPPY]",
                    "[GROUP]",
                    "(1)",
                    "POP".translate(FULL_WIDTH),
                    "202512251200",
                ),
                *("\U0001f534 Puyo \U0001f7e2", "\U0001f534\U0001f7e2\U0001f535", "1,2,3,4,5,6"),
                saved_as("shift_jis", "\u30d1\u30ba\u30eb"),  # its second bytes are p and Y
                saved_as("cp949", "\uc608\uc81c B"),
                saved_as("latin-1", "Probl\xe8me"),
                *(f" {word} ".center(80, "=") for word in ("Puyo", "Error", "#1", "2025")),
                *("# " + "-" * 77, "#" + "-" * 70 + "#", "-" * 72, "Good".center(72, "_")),
                "Problem: https://www.acmicpc.net/problem/11559",
                "From puyonexus.net/wiki/Stairs",
            )
        ),
        *(SAMPLE_TEXT + after for after in ("3\n", "Output\n3\n", "The end\n", "\nGroup1\n")),
        *(f"{LINK}\n{after}\n" for after in ("3", "Output", "```", "\nanswer")),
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
        ("Title\n" + SHORT + SAMPLE_TEXT, [], "line 2: 23 rows found"),
        (SHORT + "XXXXXX\n" + SAMPLE_TEXT, [], "line 12, column 1: 'X'"),
        (FIVE_LINES + "six\n" + SAMPLE_TEXT, [], "line 6: this is no row, and a title or a"),
        (SAMPLE_TEXT + FIVE_LINES + "six\n", [3], "line 18: this is no row, and a title or a"),
        ("The end\n", [], "and no board follows it"),
        *(
            (SAMPLE_TEXT + row, [], "a mistyped row and no comment")
            for row in ("RRXXX.", "RRXXX.\n\n3", "R R X X X .", "'RRXXX.']", "Xrggbb")
        ),
        (sheet(SAMPLE) + "R,X,X,,,\n", [], "line 13, column 3: 'X'"),
        ((SAMPLE_TEXT + "RRXXX.").replace("\n", "\n\n"), [], "line 25, column 3: 'X'"),
        (format_url(FULL)[:-6] + "\naaasss\n", [0], "line 2: this may be the rest of the link"),
        *(
            (f"{ONE_LINE}{line}\n{ONE_LINE}", [3], cause)
            for line, cause in [
                ("RRYGG.".translate(EMOJI), "emoji are no cells"),
                (" ".join("RRYGG.").translate(EMOJI).replace(" ", "\ufe0f "), "emoji are no cells"),
                ("1: " + "".join(SAMPLE).translate(EMOJI), "line 2, column 1"),
                ("/".join(SAMPLE[8:]).translate(DIGITS), "digits are no cells"),
                (str([[int(cell) for cell in row.translate(DIGITS)] for row in SAMPLE]), "digits"),
                ("".join(FULL).translate(str.maketrans("RGBY", "123.")), "digits are no cells"),
                ("".join(SAMPLE).replace(".", "-").replace("G", "O"), "'-' is no cell"),
                (str(SAMPLE).replace("RRYGG", "RRXGG"), "column 115: 'X'"),
                (str(SAMPLE).replace("RRYGG", "RRGG"), "in the row 'RRGG.', 5 cells"),
                ("".join(SAMPLE)[1:].translate(FULL_WIDTH), "71 cells"),
                ("..X...".translate(FULL_WIDTH), "column 3: '\uff38'"),
                (saved_as("shift_jis", "".join(SAMPLE).translate(FULL_WIDTH)), "save the file as"),
                ("BGRGG".translate(FULL_WIDTH), "5 cells"),
                ("'BYBRYYX]", "column 8: 'X'"),
                ("RR\udcffGGB", "column 3: byte 0xff"),
            ]
        ),
        *(
            (f"{ONE_LINE}{line}\n{ONE_LINE}", [3], cause)
            for line, cause in [
                ("".join(SAMPLE).replace(".", "x"), "line 2, column 1: 'x'"),
                ("Board 2: " + "".join(SAMPLE).replace(".", "x"), "line 2, column 3: 'a'"),
                (" ".join(SAMPLE).replace(".", "e"), "line 2, column 1: 'e'"),
                ("x" * 71 + "#", "line 2, column 1: 'x'"),
                ("".join(FULL) + " which is not what I expected" * 9, "line 2, column 74: 'which"),
                ("".join(FULL) + " " + LINK, "only a label may stand before a link"),
                (f"{LINK} {LINK}", "stands after the link"),
                ("\u30fb" * 68 + "\u8d64" * 4, "line 2, column 1: '\u30fb'"),
                ("#" * 40, "line 2: this line of '#' may be a banner"),
                ("#" * 72, "line 2: this line of '#' may be a banner or a board"),
            ]
        ),
        *(
            (f"Title\n{drawing}\n{SAMPLE_TEXT}", [], "line 2, column")
            for drawing in (
                " 1    \n 2    \n1221  ",
                "  1        \n  2        \n1 2 2 1    ",
                ",1,,,,\n,2,,,,\n1,2,2,1,,",
                "|010000|\n\n|020000|\n\n|122100|",
                "  \u8d64        \n  \u7dd1        \n\u8d64\u7dd1\u7dd1\u8d64    ",
            )
        ),
        ("#####\n" + "\n".join(FULL), [], "line 1, column 6: 5 cells"),
        *(
            (
                between.join([sheet(FLAT, separator)] * 2),
                [],
                f"line 1: {rows} rows found; a sheet's",
            )
            for separator, between, rows in [(",", ",,,,,\n", 25), ("\t", "\t" * 5 + "\n", 25)]
        ),
        (joined(",") + sheet(FLAT) * 2, [3], "two boards would join"),
        ("Input\n" + SAMPLE_TEXT.translate(DIGITS), [], "line 2, column 1: '0'"),
        (saved_as("shift_jis", SAMPLE_TEXT.translate(FULL_WIDTH)), [], "line 1, column 1: byte"),
        *(("\n".join([DRAWING] * n), [], f"line 1: {n} drawings of 4 rows") for n in (2, 3, 6)),
        ("\n".join([DRAWING + "RGRGRG\n"] * 3), [], "line 1: 3 drawings of 5 rows"),
        (f"{DRAWING}\n{DRAWING}......\n\n{DRAWING[7:]}", [], "line 1: 3 short drawings"),
        ("\n".join([DRAWING] * 3 + [SAMPLE_TEXT]), [], "line 1: 3 drawings of 4 rows"),
        ("\n".join([sheet(SAMPLE[8:])] * 3), [], "line 1: 3 drawings of 4 rows"),
        (sheet(SAMPLE[1:]), [], "11 rows found, 12 expected (in a sheet with blank cells"),
        *(
            (",,,,,\n".join([sheet(SAMPLE)] * n), [], "line 13: in a sheet with blank cells")
            for n in (2, 13)
        ),
        (sheet(SAMPLE[:11]) + "R,R,Y,G,G,.\n", [], "line 9, column 3: 1 cell,"),
        (sheet(FULL[1:], between=",\n") + "R,G,B,Y,R,\n", [], "line 12, column 10: 5 cells"),
        (joined(",", ",\n\n").replace("G,G,.", "G,G,"), [], "line 23, column 10: 5 cells"),
        (sheet(SAMPLE) * 400 + joined(","), [], "line 4801: in a sheet with blank cells"),
        (SAMPLE_TEXT + "\n" + SHORT + "\n" + SAMPLE_TEXT, [3], "line 14: 11 rows found"),
        (SAMPLE_TEXT + "\n......\n", [3], "line 14: 1 row found"),
        (SHORT + "\n......\n" + SAMPLE_TEXT, [], "line 1: 11 rows found"),
        ((SHORT + SAMPLE_TEXT).replace("\n", "\n\n"), [], "line 1: 23 rows found"),
        (SHORT + ONE_LINE, [], "line 1: 11 rows found"),
        (ONE_LINE[7:] + SAMPLE_TEXT, [], "line 1: 11 rows found"),
        (ONE_LINE[1:] + SAMPLE_TEXT, [], "column 6: in the row '.....', 5 cells"),
        ("." + ONE_LINE[:-2], [], "in the row '.......', 7 cells"),
        (" ".join(["." * 12] * 6), [], "72 cells, but the separators"),
        ("0" * 72 + "\n" + SAMPLE_TEXT, [], "line 1, column 1: '0'"),
        (SHORT + "RR  GG\n", [], "line 12, column 3: a space is no cell: 4 cells"),
        (SHORT + "RR GGBB\n", [], "line 12, column 1: 6 cells, but the separators"),
        (SHORT + "R,R,,G,G,B,B\n", [], "line 12, column 13: 7 fields, 6 expected"),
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


@given(st.lists(any_board(), min_size=1, max_size=3), st.sampled_from(["", "\n", "Next\n"]))
def test_a_sheet_keeps_its_empty_rows(boards, gap):
    boards = [[*board[:-1], "RG.#.P"] for board in boards]  # each needs a blank cell
    dotted = gap.join("\n".join(board) + "\n" for board in boards)
    assert read_in_pieces(gap.join(map(sheet, boards)), 13, 50) == read_in_pieces(dotted, 13, 50)
    assert Board(sheet(boards[0])) == Board(boards[0])


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (sheet(FLAT) * 2, [1, 1]),
        (sheet(SAMPLE).replace(",,,,,\n", ",\n"), [3]),
        (sheet(FULL) + sheet(["......"] * 12) + sheet(SAMPLE), [0, 0, 3]),
        ("\n".join([sheet(SAMPLE), sheet(["......"] * 12), SAMPLE_TEXT]), [3, 0, 3]),
        (sheet(FULL) + sheet(["......"] * 12) + sheet(FULL), [0, 0, 0]),
        (sheet(SAMPLE) * 400, [3] * 400),
        # Here bare separators are empty lines.
        (",,,,,\n".join([sheet(FULL)] * 13), [0] * 13),
        (sheet(FULL, between="\n,,,,,\n"), [0]),
        (",,,,,\n" * 12 + joined(",") + ",,,,,\n" * 12, [3]),
    ],
    ids=range(9),
)
def test_bare_separators(text, counts):
    assert read(text) == (counts, None)


def test_a_sheet_with_a_last_line_of_separators_is_no_board_of_13_rows():
    assert Board(sheet(SAMPLE) + ",,,,,\n") == Board(SAMPLE)


def test_a_sheet_that_may_yet_need_blank_cells_still_streams():
    pieces = iter([(sheet(FULL) + ",,,,,\n").encode()] * 1000)
    assert None in Stream(pieces).boards(12, "count")
    assert next(pieces)


def test_a_double_spaced_sheet_may_have_13_rows():
    assert count_chains(sheet(["......", *SAMPLE], between="\n\n")) == 3


@pytest.mark.parametrize("between", [" ", "  ", "\t", ",", ", "])
@pytest.mark.parametrize(("rows", "times"), [(SAMPLE, 1), (SAMPLE, 5), (["......", *SAMPLE], 1)])
def test_twelve_boards_side_by_side_are_refused(rows, times, between):
    for last in (rows, ["......"] * len(rows)):
        text = "".join(between.join(line) + "\n" for line in zip(*[rows] * 11, last, strict=True))
        counts, refusal = read(text * times)
        assert not counts
        assert "may be a board in each line, but looks like boards side by side" in refusal


def test_twelve_lines_of_twelve_rows_may_be_a_board_each():
    assert read((" ".join(SAMPLE) + "\n") * 12) == ([3] * 12, None)
    floating = [" ".join(["RRRR..", *["......"] * 11]), " ".join(SAMPLE)]  # either way
    assert read("\n".join(floating * 6)) == ([1, 3] * 6, None)
    assert read("\n".join("/".join([row] * 12) for row in SAMPLE[8:] * 3))[1] is None


@pytest.mark.parametrize("spell", [str, lambda text: text.replace("\n", "\n\n")])
@pytest.mark.parametrize("height", [12, 13])
@pytest.mark.parametrize(("first", "last"), [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_lines_of_garbage_between_boards_are_refused(first, last, height, spell):
    boards = height + 1 - first - last + height * (first and last)
    board = "......\n" * (height - 12) + SAMPLE_TEXT
    text = "######\n" * first + "######\n".join([board] * boards) + "######\n" * last
    counts, refusal = read(spell(text), height)
    assert not counts
    assert f"line 1: this may be boards of {height} rows, some floating" in refusal
    assert "lines of ###### between them" in refusal


def test_boards_of_thirteen_rows_need_their_height():
    text = ("......\n" + SAMPLE_TEXT) * 12
    counts, refusal = read(f"{SAMPLE_TEXT}\n{text}", None)
    assert counts == [3]
    assert refusal.startswith("line 14: this may be boards of 12 rows, some floating, but looks")
    assert "like boards of 13 rows; give --rows 13" in refusal
    assert read(text, 13) == ([3] * 12, None)
    assert len(read(text, 12)[0]) == 13
    assert read(SAMPLE_TEXT * 13, None) == ([3] * 13, None)
    assert read(("RRRR..\n" + "......\n" * 11) * 13, None) == ([1] * 13, None)  # floats either way


@pytest.mark.parametrize("size", range(36, 66, 4))
def test_a_long_line_is_a_title_only_if_over_a_quarter_of_it_is_no_cells(size):
    def line(typos):
        return ("xzqw" * 9)[:typos] + ("RGBY" * 20)[: size - typos] + "\n"

    assert "line 1, column 1: 'x'" in read(line(size // 4) + SAMPLE_TEXT)[1]
    assert read(line(size // 4 + 1) + SAMPLE_TEXT) == ([3], None)


@pytest.mark.parametrize(
    ("damaged", "title"),
    [
        ("RXXGGB", "XXXGGB"),  # two typos in six marks
        ("RRGXBRG", "RRXXBRG"),  # one in more
        ("RRGXB", "RGXB"),  # and none in fewer than five
        ("#O#", "#O"),
        ("..xzRqRw", "..xzRqkw"),  # with "..", half may be typos
        ("1" * 18, "1" * 12),
        ("x" + "1" * 36, "x" + "1" * 35),
        ("x" + "\u2b1c" * 36, "x" + "\u2b1c" * 35),
        ("x/" * 10, "x/" * 9),
    ],
    ids=ascii,
)
def test_each_limit_between_a_damaged_line_and_a_title(damaged, title):
    assert read(f"{damaged}\n{SAMPLE_TEXT}")[1].startswith("line 1, column")
    assert read(f"{title}\n{SAMPLE_TEXT}") == ([3], None)


def test_a_double_spaced_board_may_float():
    rows = ["RRRR..", *["......"] * 11]
    assert read("\n\n".join(rows)) == ([1], None)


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


@pytest.mark.parametrize("width", [3, 5, 7, 12, 40, 72, 78, 80])
@pytest.mark.parametrize(
    "rows", [SAMPLE_TEXT, sheet(SAMPLE), "......\n" + SAMPLE_TEXT], ids=range(3)
)
def test_a_banner_over_rows(width, rows):
    banner, height = "#" * width + "\n", rows.count("\n")
    for text in (banner + rows, f"{banner}# Case 1\n{banner}\n{rows}{banner}"):
        assert read(text, height) == ([3], None)
        assert read(text + rows, height) == ([3, 3], None)
        assert count_chains(text) == 3


def test_a_line_of_garbage_never_counts_as_a_board():
    garbage = "#" * 72 + "\n"
    for text in (garbage, garbage + ONE_LINE, garbage + LINK, garbage * 6 + SAMPLE_TEXT):
        counts, refusal = read(text)
        assert not counts
        assert refusal.startswith("line 1: this line of '#' may be a banner or a board")
    run = "".join(SAMPLE) + "\n"
    assert read(run * 9 + garbage + run * 9)[1].startswith("line 10: this line of '#'")
    assert read("/".join(["######"] * 12)) == ([0], None)
    assert Board(garbage + "\n") == Board(["######"] * 12)  # the whole of a board's text
    assert Board("#" * 12) == Board("######/######")
    with pytest.raises(BoardError, match="line 1: this line of '#'"):
        Board("#" * 12 + "\n" + DRAWING[14:])
