"""The forms in which Python callers hold one board, and the ones that are refused."""

import inspect
import re
from collections import deque

import numpy as np
import pytest

from puyochain import BoardError, count_chains
from support import SAMPLE, SAMPLE_TEXT, run_python, to_codes

pytestmark = pytest.mark.usefixtures("kernel")

CODES = to_codes([SAMPLE])[0]
LISTS = [list(row) for row in SAMPLE]

FORMS = {
    "text": SAMPLE_TEXT,
    "bytes": SAMPLE_TEXT.encode(),
    "bytearray": bytearray(SAMPLE_TEXT.encode()),
    "numpy string": np.str_(SAMPLE_TEXT),
    "one run": "".join(SAMPLE),
    "one run of 13": "......" + "".join(SAMPLE),
    "slashes of 13": "/".join(["......", *SAMPLE]),
    "lower case": SAMPLE_TEXT.lower(),
    "windows": ("\ufeff" + SAMPLE_TEXT.replace("\n", "\r\n")).encode(),
    "titled": "Sample\n" + SAMPLE_TEXT,
    "strings": SAMPLE,
    "full-width strings": [row.replace("R", "\uff32") for row in SAMPLE],
    "readlines": SAMPLE_TEXT.splitlines(keepends=True),
    "split": SAMPLE_TEXT.split("\n"),
    "byte rows": SAMPLE_TEXT.encode().split(),
    "deque": deque(SAMPLE),
    "letter lists": LISTS,
    "letter tuples": tuple(map(tuple, SAMPLE)),
    "code lists": CODES.tolist(),
    "numpy scalars": [list(row) for row in CODES],
    "array rows": list(CODES),
    "uint8": CODES,
    "big-endian int64": CODES.astype(">i8"),
    "column-major": np.asfortranarray(CODES),
    "reversed strides": CODES[:, ::-1],
    "letter array": np.array(LISTS),
    "byte array": np.array(LISTS, "S1"),
    "object array": np.array(LISTS, object),
    "array of rows": np.array(SAMPLE),
}


@pytest.mark.parametrize("name", FORMS)
def test_form(name):
    assert count_chains(FORMS[name]) == 3


def with_cell(rows, value):
    rows = [list(row) for row in rows]
    rows[10][2] = value
    return rows


@pytest.mark.parametrize("code", [7, 8, -1, 46, 82, 255, 256, 257, 2**32 + 1, -(2**63)])
def test_a_bad_code_never_wraps(code):
    rows = with_cell(CODES.tolist(), code)
    for board in (rows, np.array(rows)):
        with pytest.raises(BoardError, match=rf"index \[10, 2\]: {code} is no cell"):
            count_chains(board)


def test_every_other_character_is_refused_in_every_place():
    strangers = [chr(point) for point in range(0x180) if chr(point) not in ".RGBYPO#@rgbypo"]
    for turn, letter in enumerate(strangers):
        rows = [list(row) for row in ["......", *SAMPLE]]
        row, column = divmod(turn % 78, 6)
        rows[row][column] = letter
        strings = ["".join(row) for row in rows]
        for board in (rows, strings, "\n".join(strings), "".join(strings)):
            with pytest.raises(BoardError):
                count_chains(board)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("", "no board"),
        (SAMPLE[1:], "11 rows found"),
        (["......"] * 14, "14 rows found"),
        ("......\n" * 14, "14 rows found, 12 or 13 expected"),
        (SAMPLE_TEXT * 2, "2 boards found"),
        (["Title!", *SAMPLE], "line 1, column 1: 'T'"),
        ([*SAMPLE[:5], "", *SAMPLE[5:]], "line 6, column 1: 0 cells"),
        ([*SAMPLE[:11], "RRYGG"], "line 12, column 6: 5 cells"),
        ([*SAMPLE[:11], "RRRR.." + " " * 5000 + "x"], "line 12, column 4097: a line may have"),
        ([*SAMPLE[:11], "RRRR.." + " " * 5000], "line 12, column 4097: a line may have"),
        *((f"{top}\n{SAMPLE_TEXT}", "line 1, column") for top in ("R", "R     ", "R_____")),
        ([*LISTS[:11], list("RRYGG..")], "index [11]: a row of 7 cells"),
        (with_cell(LISTS, "RR"), "index [10, 2]: 'RR'"),
        (with_cell(LISTS, 10**5000), "index [10, 2]: a huge number"),
        (CODES.T, "12 cells, 6 expected"),
        (CODES[None], "shape (1, 12, 6)"),
        (np.array(3), "shape ()"),
        (range(10**12), "a sequence of over"),
        (b"\xff" + SAMPLE_TEXT.encode(), "not UTF-8"),
        *(
            (codes, "raw cell codes, but bytes are read as text")
            for codes in (
                CODES.tobytes(),
                bytearray(CODES.astype("i8").tobytes()),
                b"\1\2\3" * 24,
                [row.tobytes() for row in CODES],
            )
        ),
        ("\n" * 100_000, "at most 65536 characters"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_bad_content(board, message):
    with pytest.raises(BoardError, match=re.escape(message)):
        count_chains(board)


@pytest.mark.parametrize(
    "board",
    [
        None,
        3,
        set(SAMPLE),
        dict.fromkeys(SAMPLE),
        iter(SAMPLE),
        [set("RGBYP.")] * 12,
        CODES.astype(float),
        CODES.astype(bool),
        np.ma.array(CODES),
        list(np.ma.array(CODES)),
        with_cell(CODES.tolist(), True),
        with_cell(CODES.tolist(), np.True_),
        with_cell(CODES.tolist(), 1.0),
        with_cell(LISTS, None),
    ],
)
def test_wrong_type(board):
    with pytest.raises(TypeError):
        count_chains(board)


def test_is_the_compiled_function_and_has_help():
    assert inspect.isbuiltin(count_chains)
    assert str(inspect.signature(count_chains)) == "(board)"
    assert count_chains.__doc__.startswith("Return how many times")
    assert count_chains(board=SAMPLE) == 3


@pytest.mark.subprocess
def test_text_needs_no_numpy(kernel):
    code = "import sys, puyochain as p; print(p.count_chains(input()), 'numpy' in sys.modules)"
    _, out, _ = run_python(code, text=" ".join(SAMPLE).lower(), env={"PUYOCHAIN_KERNEL": kernel})
    assert out == "3 False\n"


@pytest.mark.subprocess
def test_the_usual_spellings_need_no_grammar():
    texts = [
        SAMPLE_TEXT.lower(),
        SAMPLE_TEXT.replace("\n", "\r\n"),
        "RG..../RRGG..",
        "\n  RG....\n",
    ]
    code = f"import sys, puyochain as p; list(map(p.Board, {[*texts, ['rg....']]}))"
    assert run_python(f"{code}; print('puyochain._formats.text' in sys.modules)")[1] == "False\n"
