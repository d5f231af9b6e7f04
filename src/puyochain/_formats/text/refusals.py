"""The words in which text is refused. Nothing here decides what is read."""

import re
from itertools import accumulate, takewhile

from puyochain._errors import BoardError
from puyochain._formats.text.faults import BARS, describe, find_rows
from puyochain._formats.text.line import TextLine, count_cells, ink_of, undress
from puyochain._formats.wording import counted

_ROW, _VISIBLE_ROWS, _ROWS = 6, 12, 13
_DIVIDER = re.compile(r"\||[-=]+>|\u2192")  # between boards side by side


def at_line(number: int, cause: str) -> BoardError:
    return BoardError(f"line {number}: {cause}")


# Lines that are no rows


def fault_in(number: int, text: str, sequel: str = "", margin: int = 0) -> BoardError:
    """`margin` is how far the row above is indented."""
    column, cause = describe(text, margin)
    return BoardError(f"line {number}, column {column}: {cause}{sequel}")


def fault_among(titles: list[tuple[int, str]], sequel: str = "") -> BoardError:
    """Name the first line that has a row in it, or else the first."""
    return fault_in(*next((title for title in titles if find_rows(title[1])), titles[0]), sequel)


def wide_lines(number: int, texts: list[str], rows_above: int) -> BoardError | None:
    """Say what the lines from `number` on are together, if anything. The first has over a row."""
    bare = list(takewhile(_has_only_cells, (_DIVIDER.sub("  ", undress(text)) for text in texts)))
    if not bare or texts[0].count("[") == texts[0].count("]") > 0:  # a whole list
        return None
    first, widths = TextLine(bare[0]), [count_cells(text) for text in bare]
    alike = len(list(takewhile(first.count.__eq__, widths)))
    words = len(re.findall(r"[^\s,;/]+", bare[0]))
    if alike == _ROW and first.count in (_VISIBLE_ROWS, _ROWS) and words != 2:
        found = f"6 rows of {first.count}, where {first.count} rows of 6 are expected"
        return BoardError(f"line {number}, column {_ROW + 1}: {found}")

    totals = [rows_above * _ROW + total for total in accumulate(widths)]
    ends = [at for at, total in enumerate(totals) if total in (_VISIBLE_ROWS * _ROW, _ROWS * _ROW)]
    leads_on = first.rows > 1 and bare[0].rstrip().endswith((",", "/"))
    if alike > 1 and first.count % _ROW == 0 and not leads_on:
        has_aisle = re.search(r"[^\s,](\s\s+|\t)[^\s,]|,\s*,", bare[0])
        may_be_board = "/" in bare[0] or 11 <= first.count // _ROW <= _ROWS
        if has_aisle or not (may_be_board or (ends and alike < _VISIBLE_ROWS)):
            found = f"{first.count} cells, as of {first.count // _ROW} boards side by side"
            return at_line(number, f"{found}; put each board below the one before")
    start, last = number - rows_above, number + (ends[-1] if ends else len(bare) - 1)
    if (leads_on or len(bare) - 1 in ends) and start < last:
        lines = f"lines {start} {'and' if last == start + 1 else 'to'} {last}"
        way = "write it in one line, or a row in each"
        return at_line(start, f"the board is split over {lines}; {way}")
    return None


def _has_only_cells(text: str) -> bool:
    return 0 < count_cells(text) == len(ink_of(text))


def some_bars(number: int, has_bars: bool) -> BoardError:
    found = "has bars, unlike" if has_bars else "lacks the bars of"
    return at_line(number, f"this row {found} the row above; {BARS}")


def link_with_moves(number: int, has_garbage: bool, in_library: bool) -> BoardError:
    what = "garbage drops" if has_garbage else "placed moves"
    way = "parse_url reads" if in_library else "`puyochain show` plays"
    return at_line(number, f"this link has {what}; {way} them")


# Rows that are no boards


def library_height(found: int) -> str:
    way = "; Board(...) takes fewer" * (found < _VISIBLE_ROWS)
    return f"{counted(found, 'row')} found, 12 or 13 expected{way}"


def command_height(found: int, height: int, is_short_form: bool) -> str:
    rows = f"{counted(found, 'row')} found"
    if height == _VISIBLE_ROWS and found % _ROWS == 0:
        return f"{rows}, 12 expected; --rows 13 reads boards with the hidden row"
    if found > height + 1:
        return f"{rows}, a multiple of {height} expected"
    return f"{rows}, {height} expected" + "; `puyochain show` takes a short board" * is_short_form


def wrong_stretch(
    number: int,
    cause: str,
    in_sheet: bool,
    title_above: tuple[int, str] | None,
    title_below: tuple[int, str] | None,
) -> BoardError:
    """A title beside a stretch of the wrong height may be a mistyped row."""
    cause += " (in a sheet with blank cells, a line of bare separators is a row)" * in_sheet
    if title_above:
        return fault_in(*title_above, f"; if the line is a title, then after it: {cause}")
    if title_below:
        return fault_in(*title_below, f"; from line {number}, {cause}")
    return at_line(number, cause)


def uneven_gaps(number: int, found: int, height: int) -> BoardError:
    return at_line(number, f"the empty lines do not divide {found} rows into boards of {height}")


def short_drawings(number: int, drawings: int, rows_each: int | None) -> BoardError:
    found = (
        f"{drawings} drawings of {rows_each} rows" if rows_each else f"{drawings} short drawings"
    )
    cause = "joined, their puyos would float, so they are not one board"
    return at_line(number, f"{found} found; {cause}")


# Sheets


def dropped_rows(number: int, found: int, height: int) -> BoardError:
    cause = "a sheet's empty rows are among them, and without those two boards would join"
    way = f"give each board {height} rows, and an empty line after it"
    return at_line(number, f"{found} rows found; {cause}; {way}")


def mixed_sheet(number: int) -> BoardError:
    return at_line(number, "in a sheet with blank cells, every row has 6 fields and no '.'")


def spacer_in_sheet(number: int) -> BoardError:
    cause = "in a sheet with blank cells, bare separators are an empty row, and cannot end a board"
    return at_line(number, f"{cause}; use an empty line, a title or nothing")
