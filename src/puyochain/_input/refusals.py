"""The words in which text is refused. Nothing here decides what is read."""

from puyochain._errors import BoardError
from puyochain._input.line import (
    LONGEST_LINE,
    TextLine,
    count_cells,
    ink_of,
    is_emoji_cell,
    is_raw_codes,
    undress,
)

_ROW, _VISIBLE_ROWS, _ROWS = 6, 12, 13


def at_line(number: int, cause: str) -> BoardError:
    return BoardError(f"line {number}: {cause}")


# A line that is no row


def fault_in(number: int, text: str, sequel: str = "") -> BoardError:
    column, cause = _describe(text)
    return BoardError(f"line {number}, column {column}: {cause}{sequel}")


def _describe(text: str) -> tuple[int, str]:
    if is_raw_codes(text[:LONGEST_LINE]):
        way = "give the codes as an array or as lists, in rows of 6"
        return 1, f"raw cell codes, but bytes are read as text; {way}"
    if len(text) > LONGEST_LINE:
        return LONGEST_LINE + 1, f"a line may have at most {LONGEST_LINE} characters"
    for column, letter in enumerate(text, 1):
        if "\udc80" <= letter <= "\udcff" or letter == "\0":
            cause = "the text is not UTF-8; save the file as UTF-8"
            return column, f"byte {ord(letter) & 0xFF:#04x}: {cause}"
    for column, letter in enumerate(undress(text), 1):
        if ink_of(letter) and not count_cells(letter):
            return column, _describe_foreign(text[column - 1])
    return _describe_shape(undress(text))


def _describe_foreign(letter: str) -> str:
    cause = f"{letter!r} is no cell (use . R G B Y P #)"
    if is_emoji_cell(letter):
        return f"{cause}: emoji are no cells"
    if letter.isdecimal():
        return f"{cause}: digits are no cells, as every project has its own"
    return cause


def _describe_shape(text: str) -> tuple[int, str]:
    """Say why cells and separators make no row."""
    line = TextLine(text)
    fields = (text.count(",") + text.count(";") or text.count("\t")) + 1
    columns = [at for at, letter in enumerate(text, 1) if count_cells(letter)]
    if line.count < _ROW:
        advice = "an empty cell is '.'"
        if fields >= _ROW:
            advice += ", or blank in a sheet that has no '.' and 6 fields in every row"
        return max(columns, default=0) + 1, f"{_some(line.count, 'cell')}, 6 expected ({advice})"
    if line.count % _ROW or line.rows > 1:
        whole = line.count >= 6 * _ROW and not line.rows
        expected = "a board has 72 or 78" if whole else "6 expected"
        return columns[_ROW], f"{line.count} cells, {expected}"
    return columns[0], f"{line.count} cells, but the separators do not mark rows of 6"


def _some(count: int, thing: str) -> str:
    return f"{count} {thing}" + "s" * (count != 1)


def wide_lines(number: int, lines: int, width: int) -> BoardError:
    found = f"{width} cells, 6 expected"
    if lines == _ROW:
        found = f"6 rows of {width}, where {width} rows of 6 are expected"
    return BoardError(f"line {number}, column {_ROW + 1}: {found}")


def link_with_moves(number: int, has_garbage: bool, in_library: bool) -> BoardError:
    what = "garbage drops" if has_garbage else "placed moves"
    way = "parse_url reads" if in_library else "`puyochain show` plays"
    return at_line(number, f"this link has {what}; {way} them")


# Rows that are no boards


def library_height(found: int) -> str:
    way = "; Board(...) takes fewer" * (found < _VISIBLE_ROWS)
    return f"{_some(found, 'row')} found, 12 or 13 expected{way}"


def command_height(found: int, height: int, is_short_form: bool) -> str:
    rows = f"{_some(found, 'row')} found"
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
