"""However one board of several is damaged, it is never skipped: later answers would all shift."""

import random

import pytest

from puyochain import format_url
from support import mixed_boards, read_in_pieces, to_rows

FORMS = {
    "rows": "\n".join,
    "spaced": lambda rows: "\n".join(map(" ".join, rows)),
    "one run": "".join,
    "slashes": "/".join,
    "words": " ".join,
    "list": str,
    "sheet": lambda rows: "\n".join(",".join(row).replace(".", "") for row in rows),
    "pasted": lambda rows: "\n".join("\t".join(row).replace(".", "") for row in rows),
    "frame": lambda rows: "\n".join([*(f"|{' '.join(row)} |" for row in rows), "+------------+"]),
    "table": lambda rows: "\n".join(
        f"| {' | '.join(row)} |".replace(".", " ") for row in ["abcdef", "------", *rows]
    ),
    "link": format_url,
    "labeled link": lambda rows: f"Answer: {format_url(rows, site='ishikawa')}",
}
MARKS = "xXen-_*0+?=: \u30fb\u3000\u25a1\udcff"
OTHER_CELLS = ["0123456", "\u30fb\u8d64\u7dd1\u9752\u9ec4\u7d2b#", "\u2b1c" + "\U0001f534" * 6]
COMMENT = " expected 1, but my solution printed 2 instead, and I cannot see at all why it did that"


def damages(text, rng):
    lines = text.split("\n")
    for mark in MARKS:
        at = rng.randrange(len(text))
        yield text[:at] + mark + text[at:]
        yield text[:at] + mark + text[at + 1 :]
        yield text[:at] + text[at + 1 :]
        yield text[:at] + "\n" + text[at:]
    for at in range(len(lines)):
        yield "\n".join(lines[: at + 1] + lines[at:])
        yield "\n".join([*lines[:at], lines[at] + COMMENT, *lines[at + 1 :]])
        if len(lines) > 1:
            yield "\n".join(lines[:at] + lines[at + 1 :])
    for start in ("> ", "1: ", "// ", COMMENT):
        yield "\n".join(start + line for line in lines)
    if "http" not in text:
        yield text[: len(text) // 2]
        yield from (text.replace(".", mark) for mark in MARKS)
        yield from (text.translate(str.maketrans(".RGBYP#", cells)) for cells in OTHER_CELLS)


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\nOutput:\n3\n\nInput:\n"])
@pytest.mark.parametrize("form", FORMS)
def test_no_damaged_board_is_skipped(form, gap):
    rng, refused = random.Random(form + gap), 0
    for seed in range(3):
        boards = [FORMS[form](to_rows(board)) for board in mixed_boards(3, seed, 12, settled=True)]
        assert read_in_pieces(gap.join(boards), 12, 999)[1] is None
        at = seed % 3
        for damaged in damages(boards[at], rng):
            text = gap.join([*boards[:at], damaged, *boards[at + 1 :]])
            cells, refusal = read_in_pieces(text, 12, 999)
            assert refusal or len(cells) >= 3 * 78, damaged
            refused += bool(refusal)
    assert refused > 50
