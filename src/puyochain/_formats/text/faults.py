"""Describes a line that is no row, as its writer sees it: the column, and what is wrong there."""

import re
from itertools import pairwise

from puyochain._formats.text.line import (
    LONGEST_LINE,
    TextLine,
    count_cells,
    ink_of,
    is_emoji_cell,
    is_raw_codes,
    undress,
)
from puyochain._formats.text.table import with_dots
from puyochain._formats.text.title import is_title
from puyochain._formats.wording import counted, quote

Fault = tuple[int, str]

BARS = "bars stand in all of a board's rows or in none"
_ROW = 6
_MAX_LABEL, _MAX_WORDS = 40, 100  # in which rows are sought: characters before them; words
_JOINTS = " \t\ufeff\"',;"  # between rows and what stands beside them
# The ways to set rows apart in one line: slashes, inner lists, quotes and words.
_ROW_PATTERNS = (r"([^/]+)", r"\[([^][]+)\]", r"""["']([^"']*)["']""", r"([^\s,;]+)")


def describe(text: str, margin: int) -> Fault:
    return (
        _unreadable(text)
        or _beside_rows(text)
        or _foreign_mark(text)
        or _row_among_rows(text)
        or _shape(text, margin)
    )


def _unreadable(text: str) -> Fault | None:
    if is_raw_codes(text[:LONGEST_LINE]):
        way = "give the codes as an array or as lists, in rows of 6"
        return 1, f"raw cell codes, but bytes are read as text; {way}"
    if len(text) > LONGEST_LINE:
        return LONGEST_LINE + 1, f"a line may have at most {LONGEST_LINE} characters"
    if byte := re.search("[\0\udc80-\udcff]", text):
        cause = "the text is not UTF-8; save the file as UTF-8"
        return byte.end(), f"byte {ord(byte[0]) & 0xFF:#04x}: {cause}"
    return None


def _beside_rows(text: str) -> Fault | None:
    span = find_rows(text)
    if span is None:
        return None
    start, stop = span
    rows = "the row" + "s" * (count_cells(undress(text[start:stop])) > _ROW)
    before, after = _trim(text[:start]), _trim(text[stop:])
    if len(before.strip("|")) >= len(after.strip("|")) and before:
        return text.index(before) + 1, f"{quote(before)} stands before {rows}"
    return text.index(after, stop) + 1, f"{quote(after)} stands after {rows}"


def find_rows(text: str) -> tuple[int, int] | None:
    """Return the span of the most whole rows that have a label before or after them, if any."""
    bare = undress(text)
    after_mark = r"^|(?<=[\s,;:=>|])|(?<=^\d)|(?<=^.\d)|(?<=\d\.)"  # or after a row's number
    starts = [mark.end() for mark in re.finditer(after_mark, bare[:_MAX_LABEL])]
    stops = [mark.start() for mark in re.finditer(r"[\s,;|]+|$", bare)][:_MAX_WORDS]
    spans = [(TextLine(text[a:b]).rows, a, b) for a in starts for b in stops if a < b]
    if marks := list(re.finditer("[,;\t]", text)):  # a sheet with blank cells, and one more column
        for a, b in ((marks[0].end(), len(text)), (0, marks[-1].start())):
            spans.append((TextLine(with_dots(text[a:b])).rows, a, b))
    for rows, start, stop in sorted(spans, key=lambda span: -span[0]):
        if not rows:
            break
        sides = [side for side in (_trim(text[:start]), _trim(text[stop:])) if side]
        is_spaced = not re.search(r"[^\s,;]{6}", bare[start:stop])
        if sides and all(_is_label(side, is_spaced) for side in sides):
            return start, stop
    return None


def _trim(side: str) -> str:
    return side.lstrip(_JOINTS + "])}").rstrip(_JOINTS + "[({") if ink_of(undress(side)) else ""


def _is_label(side: str, beside_spaced_cells: bool) -> bool:
    """Whether this is neither a damaged row nor a cell too many."""
    ink = ink_of(undress(side))
    if count_cells(ink) == len(ink):
        return ink in ("#", "##", "###") and not beside_spaced_cells
    return len(ink) < _ROW - 1 or side.endswith((":", "=")) or is_title(side)


def _foreign_mark(text: str) -> Fault | None:
    for column, (letter, bare) in enumerate(zip(text, undress(text), strict=True), 1):
        if ink_of(bare) and not count_cells(bare):
            cause = f"{letter!r} is no cell (use . R G B Y P #)"
            if is_emoji_cell(letter):
                cause += ": emoji are no cells"
            elif letter.isdecimal():
                cause += ": digits are no cells, as every project has its own"
            elif letter == "|":
                cause += f": {BARS}"
            return column, cause
    return None


def _row_among_rows(text: str) -> Fault | None:
    """In a line that sets several rows apart, the first that is no row."""
    for pattern in _ROW_PATTERNS:
        rows = [row for row in re.finditer(pattern, text) if count_cells(undress(row[1]))]
        damaged = [row for row in rows if TextLine(row[1]).rows != 1]
        if len(rows) > 1 and damaged and ("/" in text or 2 * len(damaged) <= len(rows)):
            row = damaged[0][1]
            column, cause = _shape(row, 0 if len(row) == _ROW else len(row) - len(row.lstrip()))
            return damaged[0].start(1) + column, f"in the row {quote(row)}, {cause}"
    return None


def _shape(text: str, margin: int) -> Fault:
    """Say why cells and separators make no row."""
    bare = undress(text)
    columns = [at for at, letter in enumerate(bare, 1) if count_cells(letter)]
    count, after_last = len(columns), max(columns, default=0) + 1
    fields = re.split("[,;]" if "," in bare or ";" in bare else "\t", bare)
    sizes = [count_cells(field) for field in fields]
    is_sheet = "." not in bare or 0 in sizes[:-1]  # as against dots with a comma after each
    if is_sheet and len(fields) not in (1, _ROW) and max(sizes) == 1 and count <= _ROW:
        return len(text.rstrip(' "')) + 1, f"{len(fields)} fields, 6 expected"
    if len(fields) == _ROW and max(sizes) > 1:
        crowded = sizes.index(max(sizes))
        return columns[sum(sizes[:crowded]) + 1], f"{max(sizes)} cells in one field"

    if count < _ROW:
        found = f"{counted(count, 'cell')}, 6 expected"
        if len(fields) >= _ROW:
            blank = "or blank in a sheet that has no '.' and 6 fields in every row"
            return after_last, f"{found} (an empty cell is '.', {blank})"
        if column := _find_space_as_cell(text, columns, margin):
            return column, f"a space is no cell: {found} (an empty cell is '.')"
        return after_last, f"{found} (an empty cell is '.')"
    if count == _ROW + 1 and bare[columns[0] - 1] == "#":
        return columns[_ROW], "7 cells, 6 expected; if the '#' before the row is no cell, remove it"
    rows = TextLine(bare).rows
    if count % _ROW or rows > 1 or count == 2 * _ROW:
        expected = "a board has 72 or 78" if count >= 6 * _ROW and not rows else "6 expected"
        return columns[_ROW], f"{count} cells, {expected}"
    return columns[0], f"{count} cells, but the separators do not mark rows of 6"


def _find_space_as_cell(text: str, columns: list[int], margin: int) -> int | None:
    """Lay a row's six places over the cells, from the margin or from the first cell."""
    if not columns:
        return None
    is_spaced = len(columns) > 1 and all(b - a > 1 for a, b in pairwise(columns))
    steps = [2] if is_spaced and len(text) != margin + _ROW else [1, 2]
    for first in (margin + 1, columns[0]):
        for step in steps:
            places = range(first, first + step * _ROW, step)
            if set(columns) <= set(places):
                # Spaces at the end count only if the line ends with the row.
                end = places[-1] if len(text) == places[-1] else columns[-1]
                blanks = [at for at in places if at <= end and text[at - 1].isspace()]
                return min(blanks, default=None)
    return None
