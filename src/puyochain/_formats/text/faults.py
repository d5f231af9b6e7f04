"""Says what is wrong with a line, as its writer sees it. Nothing here decides what is read."""

import re
from itertools import accumulate, takewhile

from puyochain._engine.constants import CELLS, COLUMNS, ROWS, VISIBLE_ROWS
from puyochain._errors import BoardError
from puyochain._formats.text.lines import (
    CELL,
    EMOJI,
    MAX_LINE,
    RAW_CODES,
    Line,
    count_cells,
    is_title,
    marks_of,
    plain,
    rows_in,
    sheet_row,
)
from puyochain._formats.wording import counted, quote

Fault = tuple[int, str]  # a column from 1, and the cause

BARS = "bars stand in all of a board's rows or in none"
BELOW = "put each board below the one before"


def at_line(number: int, cause: str) -> BoardError:
    return BoardError(f"line {number}: {cause}")


def fault_in(line: Line, sequel: str = "", row_above: str = "") -> BoardError:
    text, margin = line.text, re.search(f"{CELL}|$", plain(row_above))
    column, cause = (
        _unreadable(text)
        or label_beside_rows(text)
        or _foreign_mark(text)
        or _row_among_rows(text)
        or _shape(text, margin.start() if margin else 0)
    )
    return BoardError(f"line {line.number}, column {column}: {cause}{sequel}")


def _unreadable(text: str) -> Fault | None:
    if re.fullmatch(RAW_CODES, text[:MAX_LINE]):
        return 1, "raw cell codes, but bytes are read as text; give an array, or lists of 6 codes"
    if len(text) > MAX_LINE:
        return MAX_LINE + 1, f"a line may have at most {MAX_LINE} characters"
    if byte := re.search("[\0\udc80-\udcff]", text):
        cause = "the text is not UTF-8; save the file as UTF-8"
        return byte.end(), f"byte {ord(byte[0]) & 0xFF:#04x}: {cause}"
    return None


def label_beside_rows(text: str) -> Fault | None:
    """Find the most whole rows that have a label, such as a row's number, before or after them."""
    bare = plain(text)
    after_label = r"^|(?<=[\s,;:=>|])|(?<=^\d)|(?<=^.\d)|(?<=\d\.)"
    starts = [at.end() for at in re.finditer(after_label, bare[:40])]
    stops = [at.start() for at in re.finditer(r"[\s,;|]+|$", bare)][:100]
    spans = [(len(rows_in(text[a:b])), a, b) for a in starts for b in stops if a < b]
    if commas := list(re.finditer("[,;\t]", text)):  # a sheet with blank cells, and one more column
        for a, b in ((commas[0].end(), len(text)), (0, commas[-1].start())):
            spans.append((len(rows_in(sheet_row(text[a:b]))), a, b))
    for cells, start, stop in sorted(spans, key=lambda span: -span[0]):
        before, after = (
            side.lstrip(" \t\ufeff\"',;])}").rstrip(" \t\"',;[({") if marks_of(plain(side)) else ""
            for side in (text[:start], text[stop:])
        )
        sides, is_spaced = list(filter(None, (before, after))), stop - start >= 2 * cells - 1
        if cells and sides and all(_is_label(side, is_spaced) for side in sides):
            rows = "the rows" if cells > COLUMNS else "the row"
            if before and len(before.strip("|")) >= len(after.strip("|")):
                return text.index(before) + 1, f"{quote(before)} stands before {rows}"
            return text.index(after, stop) + 1, f"{quote(after)} stands after {rows}"
    return None


def _is_label(side: str, beside_spaced_cells: bool) -> bool:
    """Whether this is neither a damaged row nor a cell too many."""
    marks = marks_of(plain(side))
    if count_cells(marks) == len(marks):
        return marks in ("#", "##", "###") and not beside_spaced_cells
    return len(marks) < COLUMNS - 1 or side.endswith((":", "=")) or is_title(side)


def _foreign_mark(text: str) -> Fault | None:
    hints = {
        EMOJI: ": emoji are no cells",
        r"\d": ": digits are no cells, as every project has its own",
        r"\|": f": {BARS}",
    }
    for column, (letter, bare) in enumerate(zip(text, plain(text), strict=True), 1):
        if marks_of(bare) and not count_cells(bare):
            hint = "".join(hint for kind, hint in hints.items() if re.match(kind, letter))
            return column, f"{letter!r} is no cell (use . R G B Y P #){hint}"
    return None


def _row_among_rows(text: str) -> Fault | None:
    """Where slashes, inner lists, quotes or spaces set rows apart, the first that is no row."""
    for pattern in (r"([^/]+)", r"\[([^][]+)\]", r"""["']([^"']*)["']""", r"([^\s,;]+)"):
        rows = [row for row in re.finditer(pattern, text) if count_cells(plain(row[1]))]
        damaged = [row for row in rows if len(rows_in(row[1])) != COLUMNS]
        if len(rows) > 1 and damaged and ("/" in text or 2 * len(damaged) <= len(rows)):
            row = damaged[0][1]
            column, cause = _shape(row, 0 if len(row) == COLUMNS else len(row) - len(row.lstrip()))
            return damaged[0].start(1) + column, f"in the row {quote(row)}, {cause}"
    return None


def _shape(text: str, margin: int) -> Fault:
    """Say why cells and separators make no row. Rows start after `margin` characters."""
    bare = plain(text)
    columns = [cell.end() for cell in re.finditer(CELL, bare)]
    count, after_last = len(columns), max(columns, default=0) + 1
    sizes = list(map(count_cells, re.split("[,;]" if "," in bare or ";" in bare else "\t", bare)))
    is_sheet = "." not in bare or 0 in sizes[:-1]  # and not dots with a comma after each
    if is_sheet and len(sizes) not in (1, COLUMNS) and max(sizes) == 1 and count <= COLUMNS:
        return len(text.rstrip(' "')) + 1, f"{len(sizes)} fields, 6 expected"
    if len(sizes) == COLUMNS and max(sizes) > 1:
        before = sum(sizes[: sizes.index(max(sizes))])
        return columns[before + 1], f"{max(sizes)} cells in one field"
    if count < COLUMNS:
        found = f"{counted(count, 'cell')}, 6 expected (an empty cell is '.'"
        if len(sizes) >= COLUMNS:
            return after_last, f"{found}, or blank in a sheet of 6 fields with no '.')"
        # Lay a row's six places over the cells, bare or spaced, and see if a space is in one.
        for step in (2,) if count > 1 and not re.search(CELL * 2, bare) else (1, 2):
            places = range(margin + 1, margin + 1 + step * COLUMNS, step)
            end = places[-1] if len(text) == places[-1] else after_last - 1
            spaces = [at for at in places if at <= end and text[at - 1].isspace()]
            if spaces and count and set(columns) <= set(places):
                return spaces[0], f"a space is no cell: {found})"
        return after_last, f"{found})"
    if count == COLUMNS + 1 and bare[columns[0] - 1] == "#":
        return columns[-1], "7 cells, 6 expected; if the '#' before the row is no cell, remove it"
    if count % COLUMNS or rows_in(text) or count == 2 * COLUMNS:
        is_long = count >= CELLS // 2 and not rows_in(text)
        expected = "a board has 72 or 78" if is_long else "6 expected"
        return columns[min(COLUMNS, count - 1)], f"{count} cells, {expected}"
    return columns[0], f"{count} cells, but the separators do not mark rows of 6"


def fault_in_wide_lines(lines: list[Line], rows_above: int) -> BoardError | None:
    """Say what these lines are together, if anything. The first has more cells than a row."""
    texts = (re.sub(r"\||[-=]+>|\u2192", "  ", plain(line.text)) for line in lines)  # dividers
    bare = list(takewhile(lambda text: 0 < count_cells(text) == len(marks_of(text)), texts))
    number, first = lines[0].number, lines[0].text
    if not bare or first.count("[") == first.count("]") > 0:  # a whole list
        return None
    widths = [count_cells(text) for text in bare]
    width, alike = widths[0], len(list(takewhile(widths[0].__eq__, widths)))
    words = re.findall(r"[^\s,;/]+", bare[0])
    if alike == COLUMNS and width in (VISIBLE_ROWS, ROWS) and len(words) != 2:
        found = f"6 rows of {width}, where {width} rows of 6 are expected"
        return BoardError(f"line {number}, column {COLUMNS + 1}: {found}")
    totals = enumerate(accumulate(widths, initial=rows_above * COLUMNS), -1)
    ends = [at for at, total in totals if total in (CELLS - COLUMNS, CELLS)]  # of a whole board
    continues = len(rows_in(bare[0])) > COLUMNS and bare[0].rstrip().endswith((",", "/"))
    if alike > 1 and width % COLUMNS == 0 and not continues:
        has_wide_gap = re.search(r"[^\s,](\s\s+|\t)[^\s,]|,\s*,", bare[0])
        may_be_board = "/" in bare[0] or VISIBLE_ROWS - 1 <= width // COLUMNS <= ROWS
        if has_wide_gap or not (may_be_board or (ends and alike < VISIBLE_ROWS)):
            found = f"{width} cells, as of {width // COLUMNS} boards side by side"
            return at_line(number, f"{found}; {BELOW}")
    start, last = number - rows_above, number + (ends[-1] if ends else len(bare) - 1)
    if (continues or len(bare) - 1 in ends) and start < last:
        span = f"lines {start} {'and' if last == start + 1 else 'to'} {last}"
        return at_line(start, f"the board is split over {span}; use one line, or one for each row")
    return None


def library_height(found: int) -> str:
    advice = "; Board(...) takes fewer" if found < VISIBLE_ROWS else ""
    return f"{counted(found, 'row')} found, 12 or 13 expected{advice}"


def command_height(found: int, height: int, is_short_form: bool) -> str:
    rows = f"{counted(found, 'row')} found"
    if height == VISIBLE_ROWS and found % ROWS == 0:
        return f"{rows}, 12 expected; --rows 13 reads boards with the hidden row"
    if found > height + 1:
        return f"{rows}, a multiple of {height} expected"
    advice = "; `puyochain show` takes a short board" if is_short_form else ""
    if 1 < found < height - 1 and not is_short_form:
        advice = "; `puyochain show` takes a short board with '/' between its rows"
    return f"{rows}, {height} expected{advice}"
