"""One line of text: the rows that it holds, or whether it is a title.

A *mark* is any character but a separator. A title is skipped, so a wrong yes may lose a row or a
board in silence, while a wrong no is only a refusal.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from puyochain._engine.constants import CELLS, COLUMNS, LETTERS, ROWS

MAX_LINE = 4096  # characters
MAX_TITLES = 5  # lines in a row. Six may be half a board, in any marks at all
CELL = r"[.RGBYP#O@rgbypo]"
EMOJI = "[\U0001f7e0-\U0001f7eb\U0001f534\U0001f535\u26aa\u26ab\u2b1b\u2b1c\u25fb-\u25fe]"
RAW_CODES = r"[\0-\x08]{6,}"  # what an array's `tobytes` gives
_BOARD, _MOST_OF_BOARD, _HALF_BOARD = CELLS - COLUMNS, CELLS - 2 * COLUMNS, 36  # visible cells
_CODES = str.maketrans(LETTERS + "rgbypoO@", "\0\1\2\3\4\5\6\1\2\3\4\5\6\6\6")
# Only full-width ASCII: Unicode's own folding would also make three dots of an ellipsis.
_NARROW = {point + 0xFEE0: point for point in range(0x21, 0x7F)}
_COLORS = "RGBYPrgbyp赤緑青黄紫"
_BAD_BYTE = "[\ud800-\udfff]"
# Within a ruler: a word, as in "--- Puyo ---", or the sign of a comment, as in "# ------".
_HEADING = r"(?<![A-Za-z])[A-Z]([a-z])\1?(?!\1)[a-z]+(?![A-Za-z])|^#+[-=*~_+ ]+#*$"


class Line:
    had_bars = is_filled = False  # whether it came from a table, or from a sheet with blank cells
    # If a person has typed this empty line and waits: tells them how many rows their board has.
    reply: Callable[[int], None] | None = None

    def __init__(self, number: int, text: str) -> None:
        self.number, self.text = number, text
        self.cells, self.is_blank, self.fields = _scan(text)
        self.rows = len(self.cells) // COLUMNS

    def is_banner(self) -> bool:
        """Whether it is one run of "#" that is no row. One or two of them are a title."""
        marks = marks_of(self.text)
        return self.rows != 1 and len(marks) > 2 and set(marks) == {"#"} and marks in self.text

    def is_short_form(self) -> bool:
        """Whether it is as `repr` prints a board: from its top puyo down, with slashes."""
        return any(self.cells[:COLUMNS]) and self.rows <= min(self.text.count("/") + 1, ROWS)


@lru_cache(1024)
def _scan(text: str) -> tuple[bytes, bool, bytes | None]:
    """Return the codes of its rows, whether it is blank, and its codes as a row of a sheet."""
    if len(text) in (0, COLUMNS) and not text.strip(CELL[1:-1]):  # the usual lines need no pattern
        return text.translate(_CODES).encode(), not text, None
    has_commas, is_blank = "," in text or ";" in text, not marks_of(text)
    row = sheet_row(text.translate(_NARROW), "[,;]" if has_commas else "\t")
    fields = None
    if is_blank and has_commas:  # an empty row may be saved with fewer fields
        fields = bytes(COLUMNS)
    elif re.fullmatch(CELL + "+", row) and not {".", "/"} & set(text.translate(_NARROW)):
        fields = row.translate(_CODES).encode()
    return rows_in(text), is_blank, fields


def rows_in(text: str) -> bytes:
    """Return the codes of a line that holds whole rows, or nothing."""
    parts = re.split(f"({CELL}+)", text.translate(_NARROW))
    words, gaps = parts[1::2], list(enumerate(parts[2:-1:2], 1))
    cells = "".join(words)
    if len(cells) % COLUMNS or cells != marks_of(plain(text)):
        return b""
    if len(words) == len(cells):  # cells stand apart, so only slashes or inner lists can end rows
        ends = [at for at, gap in gaps if "/" in gap or (at % COLUMNS == 0 and {*gap} & {"[", "("})]
        is_regular = ends == list(range(COLUMNS, len(cells), COLUMNS))
    else:
        is_regular = len(words) == 1 or all(len(word) == COLUMNS for word in words)
    has_empty_field = any(sum(map(gap.count, ",;/")) > 1 for _, gap in gaps)
    return cells.translate(_CODES).encode() if is_regular and not has_empty_field else b""


def sheet_row(text: str, separators: str = "[,;\t]") -> str:
    """Spell six fields of at most one mark each, with "." for the blank ones. Otherwise ""."""
    fields = [marks_of(field) or "." for field in re.split(separators, text)]
    return "".join(fields) if len(fields) == len("".join(fields)) == COLUMNS else ""


def plain(text: str) -> str:
    """Undo what printing a list or typing in full width adds. Each character keeps its column."""
    return re.sub(r"[][(){}']", " ", text.translate(_NARROW))


def marks_of(text: str) -> str:
    """Quotes, zero-width spaces and byte order marks come with sheets, pastes and Notepad."""
    return re.sub('[\\s,;/"]', "", text).replace("\u200b", "").replace("\ufeff", "")


def count_cells(text: str) -> int:
    return len(re.findall(CELL, text))


def is_title(text: str) -> bool:
    if "\0" in text or re.fullmatch(RAW_CODES, text):  # UTF-16 is full of zero bytes
        return False
    bare = plain(text).replace("\ufe0f", "")  # which follows some emoji, unseen
    marks = marks_of(bare)
    if _holds_board(bare):
        return False
    if re.search(_BAD_BYTE, text):  # letters tell little, as any may be a character's second byte
        marks = marks_of(text)
        has_few_kinds = len(marks) >= _BOARD and len(set(marks)) <= 16  # 7 cells of two bytes
        return not has_few_kinds and 2 * count_cells(marks) <= max(len(marks), COLUMNS)
    if _is_in_emoji_or_digits(marks) or _is_damaged(text):
        return False
    # Titles have brackets too, so a row within them may have only one typo.
    may_be_word = "O" in marks.upper() and ".." not in marks  # as "[POPPY]" is
    is_close = count_cells(marks) >= max(len(marks), COLUMNS) - 1 and not may_be_word
    return not ((is_close or len(marks) >= _HALF_BOARD) and _is_damaged(marks))


def is_mistyped_row(title: str) -> bool:
    """Whether a title that stands where a row could has the size of one, and half its cells."""
    text = plain(title)
    text = (count_cells(text) and sheet_row(text)) or text
    return COLUMNS in (len(marks_of(text)), len(text.strip())) and 2 * count_cells(text) >= COLUMNS


def may_be_row(title: str) -> bool:
    """Whether a title could be the row that a board lacks, however badly typed."""
    size = len(marks_of(plain(title)))
    return has_six_marks(title) or (size <= COLUMNS + 2 and 2 * count_cells(plain(title)) >= size)


def has_six_marks(title: str) -> bool:
    """Whether it could be a row in marks of its own. Blanks may be cells, or stand between them."""
    text = plain(title).replace("\ufe0f", "").replace("|", "")
    if re.search(_BAD_BYTE, text):  # marks of two bytes
        return len(text.encode("utf-8", "replace")) == 2 * COLUMNS
    spellings = [text, text.strip(), marks_of(text), marks_of(text) and sheet_row(text)]
    if text[1::2].isspace():
        spellings.append(text[::2])
    if not text.isascii():  # beside wide marks, a blank is two spaces
        spellings.append(text.replace("  ", " "))
    return COLUMNS in map(len, spellings)


def _holds_board(text: str) -> bool:
    """A board's worth of cells beside anything, or with one or two other marks among them."""
    if len(text) < _MOST_OF_BOARD or text.count("/") >= 10:  # a board has 11, and may lose one
        return text.count("/") >= 10
    marks, words = marks_of(text), re.split(r"[\s:=]+", text)
    totals = [0, *accumulate(map(count_cells, marks))]
    if any(b - a >= _MOST_OF_BOARD for a, b in zip(totals, totals[_BOARD:], strict=False)):
        return True
    # A few words, as in "=== #1 ===", are no board for their length alone.
    is_few_words = 1 < len(text.split()) < COLUMNS and sum(map(marks.count, _COLORS)) <= 4
    if not is_few_words and not re.search(_HEADING, text):
        words += [marks, text]
    for word in words:
        others = [mark for mark in re.sub(CELL, "", word) if mark not in _COLORS]
        is_colorful = len(word) >= _MOST_OF_BOARD and sum(map(word.count, _COLORS)) > 4
        fits = is_colorful or (len(word) in (_BOARD, CELLS) and len(others) < len(word))
        if fits and len(set(others)) <= 2 and not re.search(_HEADING, word):
            return True
    return False


def _is_in_emoji_or_digits(marks: str) -> bool:
    """Half a board of them, or whole rows with nothing else. Two rows of digits may be a date."""
    emoji = len(re.findall(EMOJI, marks))
    if emoji >= _HALF_BOARD or any(run.strip(".") for run in re.findall(r"[\d.]{36,}", marks)):
        return True
    only_emoji = emoji > 0 and not any(map(str.isalnum, marks))
    only_digits = marks.isdecimal() and len(marks) > 2 * COLUMNS
    return (only_emoji or only_digits) and len(marks) % COLUMNS == 0


def _is_damaged(text: str) -> bool:
    """Our own cells, with some typos."""
    marks = marks_of(text)
    size, typos = len(marks), len(marks) - count_cells(marks)
    letters = set(filter(str.isalpha, marks.upper()))
    # Such as "R-----", with the wrong mark for an empty cell. O is garbage, but also spells "POP!".
    if letters and letters <= set("RGBYPO" if size >= _BOARD else "RGBYP"):
        return True
    # Rows are full of "..". In prose it is an ellipsis, among letters that are mostly no cells.
    if ".." in marks and 2 * typos <= size:
        return True
    if size >= _HALF_BOARD:  # three quarters of English letters are no cells
        return 4 * typos <= size
    # The closer to a row in size, the more typos it may have. Nobody changes case within a row,
    # so "Poppy" is a word, and "#2" is too little to be a row.
    allowed = 2 if size == COLUMNS == len(text.strip()) else 1 if size >= COLUMNS - 1 else 0
    return typos <= allowed and 2 * size >= COLUMNS and not re.search("[A-Z][a-z][a-z]", marks)
