"""Rows between bars: a Markdown table, or a drawing in a frame.

A few such lines may be a title, so they are held until that is known. A title is passed on as it
is. A table is passed on as a sheet, in which every mark keeps its column:

    | a | b | c | d | e | f |
    |---|---|---|---|---|---|
    | . | Y | G | . | . | . |     " . , Y , G , . , . , . "
    |R R Y G . . |               "R R Y G . . "
    +------------+
"""

import re
from typing import NamedTuple

from puyochain._formats.links import is_link
from puyochain._formats.text.line import LONGEST_LINE, TextLine, count_cells, ink_of
from puyochain._formats.text.title import MAX_TITLE_LINES, is_title

_ROW = 6
_MAX_HELD = 4096  # lines, so that files stream
_MAX_SPACED = 24  # lines, among which the empty ones may be double spacing


class Passed(NamedTuple):
    number: int
    text: str
    had_bars: bool = False


class Table:
    def __init__(self) -> None:
        self._held: list[Passed] = []
        self._goes_on = False  # whether only empty lines have come since a table

    @property
    def is_open(self) -> bool:
        """Whether it needs to see the next line, whatever that is."""
        return bool(self._held) or self._goes_on

    def pass_on(self, number: int, text: str, under_row: bool) -> list[Passed]:
        """Return the lines to read in place of this one."""
        line = Passed(number, text)
        if len(text) <= LONGEST_LINE and (_has_bars(text) or _is_border(text)):
            if under_row and not self.is_open and is_title(text):  # so the count need not wait
                return [line]
            self._held.append(line)
            return self.release() if len(self._held) == _MAX_HELD else []
        if not text.strip() and 0 < len(self._held) < _MAX_SPACED and not self._is_table():
            self._held.append(line)
            return []
        lines = self.release()
        self._goes_on &= not text.strip()
        return [*lines, line]

    def release(self) -> list[Passed]:
        self._goes_on = self._is_table()
        lines, self._held = self._held, []
        return _as_sheet(lines) if self._goes_on else lines

    def _is_table(self) -> bool:
        texts = [line.text for line in self._held if line.text.strip()]
        return self._goes_on or len(texts) > MAX_TITLE_LINES or not all(map(is_title, texts))


def _has_bars(text: str) -> bool:
    return (_is_framed(text) or text.count("|") == _ROW - 1) and not is_link(text)


def _is_framed(text: str) -> bool:
    marks = _without_margins(text)
    return len(marks) > 1 and marks[0] == marks[-1] == "|"


def _is_border(text: str) -> bool:
    return _without_margins(text).startswith(("+-", "+=")) and not _without_margins(text, "+-=")


def _without_margins(text: str, marks: str = "") -> str:
    return text.strip(" \t\xa0\u3000\ufeff" + marks)


def _as_sheet(lines: list[Passed]) -> list[Passed]:
    texts = ["" if _is_border(line.text) else _without_bars(line.text) for line in lines]
    if len(lines) > 1 and "-" in lines[1].text and not _without_margins(lines[1].text, "|-:+"):
        texts[1] = ""  # Markdown's rule. Over it stands a header, unless that is plainly a row
        if is_title(lines[0].text) and not (TextLine(texts[0]).rows and "." in texts[0]):
            texts[0] = ""
    if not any("." in text for text in texts):  # beside dots, a blank field has lost its cell
        texts = [with_dots(text) for text in texts]
    return [Passed(line.number, text, True) for line, text in zip(lines, texts, strict=True)]


def _without_bars(text: str) -> str:
    if _is_framed(text):
        text = '"'.join(text.replace("|", '"', 1).rsplit("|", 1))
        if not text.strip('" '):  # it may be an empty row, as a sheet's bare separators may
            return "," * (_ROW - 1)
    return text.replace("|", ",")


def with_dots(text: str) -> str:
    """Spell out a sheet's row. Any other text stays as it is."""
    fields = [ink_of(field) or "." for field in re.split("[,;\t]", text)]
    row = "".join(fields)
    return row if len(fields) == len(row) == count_cells(row) == _ROW else text
