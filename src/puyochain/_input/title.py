"""Tells a title from a damaged drawing, in a line that holds no rows.

A title is skipped, so a wrong yes may lose a row or a board in silence. A wrong no is a refusal.
"""

import re

from puyochain._input.line import count_cells, ink_of, is_emoji_cell, is_raw_codes, undress

_ROW = 6  # cells
_BOARD = 72
_HALF_A_BOARD = 36  # this much ink is a sentence or a one-line board, never a row
_BOARD_SLASHES = 10  # a one-line board has 11, and may have lost one
_BOARD_BYTES = 16  # different ones: 7 cells of two bytes, and a separator
_DIGIT_ROWS = 3  # two are as long as a count or a date may be
_EMOJI_STYLE = "\ufe0f"  # follows some emoji, unseen


def is_title(text: str) -> bool:
    if "\0" in text or is_raw_codes(text) or text.count("/") >= _BOARD_SLASHES:
        return False  # UTF-16 is full of zero bytes
    ink, bare = ink_of(text), ink_of(undress(text))
    if not ink.isascii():
        if _has_bad_byte(ink):
            return not _is_drawing_in_another_encoding(ink)
        if _is_emoji_drawing(bare):
            return False
    if len(bare) >= _DIGIT_ROWS * _ROW and _is_digit_drawing(bare):
        return False
    return _is_heading(ink, text) and (bare == ink or not _is_dressed_drawing(bare))


def is_mistyped_row(title: str) -> bool:
    """Whether a title that stands where a row could has the size of one, and half its cells."""
    text = undress(title)
    fields = text.replace(";", ",").split(",")
    if len(fields) == _ROW and count_cells(text) and max(map(len, map(ink_of, fields))) == 1:
        text = "".join(ink_of(field) or "." for field in fields)  # a sheet's blank cells
    return _ROW in (len(ink_of(text)), len(text.strip())) and 2 * count_cells(text) >= _ROW


def is_rest_of_link(title: str) -> bool:
    """Whether a title under a link could be its wrapped end, and is no answer or label."""
    word = title.strip()
    is_answer = re.fullmatch("1?[0-9]|[A-Z][a-z]+", word)  # no chain is longer than 19
    return not is_answer and bool(re.fullmatch(r"[\w=&]+", word, re.ASCII))


def are_rows_of_a_drawing(upper: str, lower: str) -> bool:
    """Whether two titles are as alike in size as rows in marks that are not ours."""
    sizes = {len(ink_of(text).replace(_EMOJI_STYLE, "")) for text in (upper, lower)}
    return min(sizes) >= _ROW and (len(sizes) == 1 or _has_bad_byte(upper))


def _is_heading(ink: str, text: str) -> bool:
    size, foreign = len(ink), len(ink) - count_cells(ink)
    letters = set(filter(str.isalpha, ink.upper()))
    # Such as "R-----", with the wrong mark for an empty cell. O is garbage, but also spells "POP!".
    if letters and letters <= set("RGBYPO" if size >= _BOARD else "RGBYP"):
        return False
    # Rows are full of "..". In prose it is an ellipsis, among letters that are mostly no cells.
    if ".." in ink and 2 * foreign <= size:
        return False
    # Three quarters of English letters are no cells. Slips spoil under a quarter of a board.
    if size >= _HALF_A_BOARD:
        return 4 * foreign > size
    # Nobody changes case within a row, so this is a word, even if it is all cells as "Poppy" is.
    for at in range(size - 2):
        if ink[at : at + 3].isalpha() and ink[at : at + 3].istitle():
            return True
    # The closer to a row in size, the more slips a line may have and still be one. Under half a
    # row, as in "#2", there is too little to be one.
    slips = 2 if size == _ROW == len(text.strip()) else 1 if size >= _ROW - 1 else 0
    return foreign > slips or 2 * size < _ROW


def _is_dressed_drawing(bare: str) -> bool:
    """Titles have brackets too, so this allows fewer slips than an undressed row may have."""
    may_be_word = "O" in bare.upper() and ".." not in bare  # as "[POPPY]" and "[GROUP]" are
    like_row = count_cells(bare) >= max(len(bare), _ROW) - 1 and not may_be_word
    return (like_row or len(bare) >= _HALF_A_BOARD) and not _is_heading(bare, bare)


def _is_emoji_drawing(ink: str) -> bool:
    """Emoji also adorn titles, but not by the board, nor in whole rows with no word beside them."""
    ink = ink.replace(_EMOJI_STYLE, "")
    emoji = sum(map(is_emoji_cell, ink))
    whole_rows = len(ink) % _ROW == 0 and not any(map(str.isalnum, ink))
    return emoji >= _HALF_A_BOARD or (emoji > 0 and whole_rows)


def _is_digit_drawing(ink: str) -> bool:
    """Whole rows alone, or half a board beside a label. Its empty cells may be dots."""
    if ink.isdecimal() and len(ink) % _ROW == 0:
        return True
    return any(run.strip(".") for run in re.findall(rf"[\d.]{{{_HALF_A_BOARD},}}", ink))


def _has_bad_byte(text: str) -> bool:
    return bool(re.search("[\ud800-\udfff]", text))


def _is_drawing_in_another_encoding(ink: str) -> bool:
    """Its letters tell little, as the second byte of a character may be any of them."""
    cells = count_cells(ink)
    mostly_cells = 2 * cells > max(len(ink), _ROW)
    return mostly_cells or (len(ink) >= _BOARD and len(set(ink)) <= _BOARD_BYTES)
