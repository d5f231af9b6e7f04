"""The lines between two boards, which are skipped unless they may be a board themselves.

    title      a line that title.py takes for no drawing
    banner     a line of "#": a title over rows of six, but elsewhere a board or a damaged one

What follows them decides, so both wait here until the reader meets the next board, or the end.
"""

import re
from collections.abc import Callable
from functools import partial

from puyochain._errors import BoardError
from puyochain._formats import links
from puyochain._formats.links.common import Link
from puyochain._formats.text.line import ink_of, undress
from puyochain._formats.text.refusals import at_line, fault_among, fault_in
from puyochain._formats.text.title import (
    BAD_BYTE,
    EMOJI_STYLE,
    MAX_TITLE_LINES,
    is_mistyped_row,
    is_title,
)

_ROW, _WHOLE = 6, 12  # marks; rows
_DRAWING = 3  # lines of six marks, one after another
Refusal = Callable[[], BoardError]  # most are never raised, so none is worded in advance


class Prose:
    is_link, is_title = staticmethod(links.is_link), staticmethod(is_title)

    def __init__(self) -> None:
        self.titles: list[tuple[int, str]] = []  # each one's line number and text
        self._unless_board: Refusal | None = None  # if no board follows them
        self._under_link = 0  # the number of the line under the last link
        self.banner_line = self._banner_width = 0  # of the last banner
        self._skipped_width = 0  # of the last that stood over rows
        self._boards = 0  # the waiting banners that are as long as a board
        self._unless_rows: Refusal | None = None  # for the first that is not

    def read_link(self, number: int, text: str) -> Link:
        label = links.label_of(text)
        if len(label) > _ROW and not is_title(label):
            raise fault_in(number, text, "; only a label may stand before a link")
        self._under_link = number + 1
        try:
            return links.decode(text)
        except BoardError as error:
            raise at_line(number, str(error)) from None

    def add_title(self, number: int, text: str, in_place_of_row: bool) -> bool:
        """Return whether it may be the last row of the board above."""
        is_row = in_place_of_row and is_mistyped_row(text)
        if is_row:
            sequel = "; directly under a row, this is a mistyped row and no comment"
            self._unless_board = partial(fault_in, number, text, sequel)
        elif number == self._under_link and links.may_be_rest_of_link(text):
            cause = "this may be the rest of the link above; join them, or add an empty line"
            self._unless_board = partial(at_line, number, cause)
        if self.titles and links.is_broken_link(self.titles[-1][1], text):
            raise at_line(number, "this is the rest of the link above; join them")

        self.titles.append((number, text))
        last = self.titles[-_DRAWING:]
        if len(last) == _DRAWING and all(_has_six_marks(title) for _, title in last):
            raise fault_in(*last[0])
        if len(self.titles) > MAX_TITLE_LINES:
            cause = f"this is no row, and a title or a comment has at most {MAX_TITLE_LINES} lines"
            first = fault_among(self.titles)
            raise at_line(number, f"{cause}; if they are rows, {first}")
        return is_row

    def skip_titles(self) -> None:
        self.titles, self._unless_board = [], None

    def finish(self, boards: int) -> None:
        if self._unless_board:
            raise self._unless_board()
        if self.titles and not boards:
            raise fault_among(self.titles, ", and no board follows it")

    def expect_rows(self, number: int, text: str, wrong_height: str | None) -> None:
        """A banner cannot be a board, so it is refused unless rows follow."""
        if not self._unless_rows and wrong_height:
            self._unless_rows = partial(at_line, number, wrong_height)
        elif not self._unless_rows:
            self._unless_rows = partial(fault_in, number, text)

    def add_banner(self, number: int, width: int, may_be_board: bool) -> None:
        self.banner_line, self._banner_width = number, width
        if may_be_board:
            self._boards += 1
            self.titles = []  # they may be that board's

    def skip_banners(self, number: int, top_row: bytes, rows: int) -> None:
        """The first of some `rows` follows them, in line `number`."""
        # One that could rest on that row may be a hidden row, with a slip.
        rests = self._banner_width <= _ROW + 1 and top_row.count(0) < 2
        is_doubtful = self._boards > MAX_TITLE_LINES or (rests and self.banner_line + 1 == number)
        if rows < _WHOLE or is_doubtful:
            raise fault_in(self.banner_line, "#" * self._banner_width)
        self._skipped_width, self._boards, self._unless_rows = self._banner_width, 0, None

    def closes_the_file(self) -> bool:
        return self._banner_width == self._skipped_width

    def take_boards(self) -> int:
        """No rows follow the banners, so they are boards of garbage. Return how many."""
        if self._unless_rows:
            raise self._unless_rows()
        boards, self._boards = self._boards, 0
        return boards


def _has_six_marks(title: str) -> bool:
    """Blanks may be marks, or stand between them."""
    text = undress(title).replace(EMOJI_STYLE, "").replace("|", "")
    if BAD_BYTE.search(text):  # marks of two bytes
        return len(text.encode("utf-8", "replace")) == 2 * _ROW
    fields = re.split("[,;\t]", text)
    if len(fields) == _ROW and max(len(ink_of(field)) for field in fields) == 1:
        return True
    spellings = [text, text.strip(), ink_of(text)]
    if text[1::2].isspace():
        spellings.append(text[::2])
    if not text.isascii():  # beside wide marks, a blank is two spaces
        spellings.append(text.replace("  ", " "))
    return _ROW in map(len, spellings)
