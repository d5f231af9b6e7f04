"""Tells a title from a damaged drawing. docs/rules-and-formats.md has an example of each rule.

A title is skipped, so a wrong yes may lose a row or a board in silence. A wrong no is a refusal.
"""

import re
from itertools import accumulate

from puyochain._formats.text.line import count_cells, ink_of, is_emoji_cell, is_raw_codes, undress

_ROW, _HALF_A_BOARD, _NEARLY_A_BOARD, _BOARD = 6, 36, 66, 72  # cells
MAX_TITLE_LINES = 5  # six may be half a board, in any marks at all
EMOJI_STYLE = "\ufe0f"  # follows some emoji, unseen
_COLOR_KANJI = "赤緑青黄紫"
BAD_BYTE = re.compile("[\ud800-\udfff]")
# Within a ruler: a word, as in "--- Puyo ---", or the sign of a comment, as in "# ------".
_HEADING = re.compile(r"(?<![A-Za-z])[A-Z]([a-z])\1?(?!\1)[a-z]+(?![A-Za-z])|^#+[-=*~_+ ]+#*$")


def is_title(text: str) -> bool:
    if "\0" in text or is_raw_codes(text):  # UTF-16 is full of zero bytes
        return False
    bare = undress(text).replace(EMOJI_STYLE, "")
    if BAD_BYTE.search(text):  # letters tell little, as any may be a character's second byte
        ink = ink_of(text)
        few_kinds = len(ink) >= _BOARD and len(set(ink)) <= 16  # 7 cells of two bytes
        return not (few_kinds or 2 * count_cells(ink) > max(len(ink), _ROW) or _holds_board(bare))
    ink = ink_of(bare)
    if _holds_board(bare) or _is_in_other_cells(ink) or _is_damaged(text):
        return False
    # Titles have brackets too, so a row within them may have only one slip.
    may_be_word = "O" in ink.upper() and ".." not in ink  # as "[POPPY]" is
    is_close = count_cells(ink) >= max(len(ink), _ROW) - 1 and not may_be_word
    return not ((is_close or len(ink) >= _HALF_A_BOARD) and _is_damaged(ink))


def is_mistyped_row(title: str) -> bool:
    """Whether a title that stands where a row could has the size of one, and half its cells."""
    text = undress(title)
    fields = [ink_of(field) or "." for field in re.split("[,;\t]", text)]  # a sheet's blank cells
    if len(fields) == _ROW == len("".join(fields)) and count_cells(text):
        text = "".join(fields)
    return _ROW in (len(ink_of(text)), len(text.strip())) and 2 * count_cells(text) >= _ROW


def _holds_board(text: str) -> bool:
    """A board's worth of cells beside anything, or with one or two other marks among them."""
    if text.count("/") >= 10:  # a board has 11, and may have lost one
        return True
    if len(text) < _NEARLY_A_BOARD:
        return False
    ink, words = ink_of(text), re.split(r"[\s:=]+", text)
    totals = [0, *accumulate(map(count_cells, ink))]
    if any(b - a >= _NEARLY_A_BOARD for a, b in zip(totals, totals[_BOARD:], strict=False)):
        return True
    # A few words, as in "=== #1 ===", are no board for their length alone.
    whole = [ink, text] if not 1 < len(text.split()) < _ROW or _count_colored(ink) > 4 else []
    return any(map(_is_board_in_few_marks, words + whole * (not _HEADING.search(text))))


def _is_board_in_few_marks(marks: str) -> bool:
    others = [mark for mark in marks if not (count_cells(mark) or mark in _COLOR_KANJI)]
    nearly = len(marks) >= _NEARLY_A_BOARD and _count_colored(marks) > 4
    fits = nearly or (len(marks) in (_BOARD, _BOARD + _ROW) and len(others) < len(marks))
    return fits and len(set(others)) <= 2 and not _HEADING.search(marks)


def _count_colored(marks: str) -> int:
    return sum(mark in "RGBYPrgbyp" + _COLOR_KANJI for mark in marks)


def _is_in_other_cells(ink: str) -> bool:
    """Emoji or digits: half a board, or whole rows alone. Two rows of digits may be a date."""
    emoji = sum(map(is_emoji_cell, ink))
    alone = (ink.isdecimal() and len(ink) > 2 * _ROW) or (emoji and not any(map(str.isalnum, ink)))
    digits = any(run.strip(".") for run in re.findall(rf"[\d.]{{{_HALF_A_BOARD},}}", ink))
    return digits or emoji >= _HALF_A_BOARD or bool(alone and len(ink) % _ROW == 0)


def _is_damaged(text: str) -> bool:
    """Our own cells, with some slips."""
    ink = ink_of(text)
    size, foreign = len(ink), len(ink) - count_cells(ink)
    letters = set(filter(str.isalpha, ink.upper()))
    # Such as "R-----", with the wrong mark for an empty cell. O is garbage, but also spells "POP!".
    if letters and letters <= set("RGBYPO" if size >= _BOARD else "RGBYP"):
        return True
    # Rows are full of "..". In prose it is an ellipsis, among letters that are mostly no cells.
    if ".." in ink and 2 * foreign <= size:
        return True
    if size >= _HALF_A_BOARD:  # three quarters of English letters are no cells
        return 4 * foreign <= size
    # The closer to a row in size, the more slips it may have. Nobody changes case within a row,
    # so "Poppy" is a word, and "#2" is too little to be one.
    slips = 2 if size == _ROW == len(text.strip()) else 1 if size >= _ROW - 1 else 0
    return foreign <= slips and 2 * size >= _ROW and not re.search("[A-Z][a-z][a-z]", ink)
