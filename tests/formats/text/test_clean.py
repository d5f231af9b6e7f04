"""The quick path for clean boards reads what the grammar reads line by line, and refuses alike."""

import random

import pytest

from puyochain import BoardError
from puyochain._formats.text.text import TextReader
from support import mixed_boards, to_rows

BOARDS = [to_rows(board) for board in mixed_boards(40, seed=5)] + [["######"] * 13] * 3
BETWEEN_ROWS = ["\n"] * 4 + ["\r\n"] * 3 + ["", "", "/", " ", ",", "\r", "\n\n"]
BETWEEN_BOARDS = [
    *["\n", "\r\n", "\n\n", "\r\n\r\n"] * 4,
    *("\r", "\r\r\n", " \n", "\nNext\n", "\n,,,,,\n", "\n#####\n", "\n" + "#" * 72 + "\n"),
    *("\n|#|#|#|#|#|#|\n", "\n|R|G|B|Y|R|G|\n", "\n,R,,,,\n", "\n  RGRGRG\n", "\n  GRGRG\n"),
    *("\n" + "RG" * 9 + "\n", "\nRRXXX.\n", "\nwww.puyop.com/s/1\n"),
]
SLIPS = ["", *"\n\r /,.RrO@X\0\x7f\xae\xd2", "\r\n", "\n\n", "RGRGRG\n"]


def any_text(rng, rows):
    count, between_rows = rng.choice([1, 2, 3, 4, 12, 13]), rng.choice(BETWEEN_ROWS)
    height, usual_gap = rng.choice([rows] * 5 + [25 - rows]), rng.choice(BETWEEN_BOARDS[:4])
    text = ""
    for _ in range(count):
        is_odd = rng.random() < 1 / count
        board = rng.choice(BOARDS)[-(rng.choice([6, 11, rows, rows]) if is_odd else height) :]
        text += (rng.choice(BETWEEN_ROWS) if rng.random() < 0.05 else between_rows).join(board)
        text += rng.choice(BETWEEN_BOARDS) if rng.random() < 1 / count else usual_gap
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(SLIPS) + text[at + rng.randrange(2) :]
    return text[: rng.choice([*[None] * 6, -1, -2])]


def reading(pieces, rows):
    reader, refusal = TextReader(rows), None
    try:
        for piece in pieces:
            reader.feed(piece)
        reader.feed("", True)
    except BoardError as error:
        refusal = str(error)
    return reader.take(), reader.proved, reader.doubtful_line, reader.doubtful_banner, refusal


@pytest.mark.parametrize("rows", [12, 13])
def test_clean_or_not_a_text_reads_the_same(rows):
    rng, refused = random.Random(rows), 0
    for _ in range(1500):
        text, size = "\n" + any_text(rng, rows), rng.choice([85, 99, 300, 9999])
        # Only text of one byte a character takes the quick path, and this space has two.
        expected = reading(["\u3000" + text], rows)
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        assert reading(pieces, rows) == expected, text
        refused += bool(expected[-1])
    assert 300 < refused < 1200
