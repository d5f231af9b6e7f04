"""How lines make boards: lines -> without bars -> with blanks filled -> boards.

A *run* is rows with nothing between them, and a *stretch* is one run, or short runs with only empty
lines between them. A board is *confirmed* once its stretch has ended with no row left over. Until
then it may have taken a row from the next board.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile

from puyochain._engine.constants import COLUMNS, ROWS, VISIBLE_ROWS, Color
from puyochain._errors import BoardError
from puyochain._formats.text import faults, native  # type: ignore[attr-defined]
from puyochain._formats.text.faults import at_line, fault_in
from puyochain._formats.text.lines import (
    MAX_TITLES,
    Line,
    count_cells,
    has_six_marks,
    is_mistyped_row,
    is_title,
    marks_of,
    may_be_row,
    sheet_row,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from puyochain._formats.links.common import Link

# The codes of some boards, their height, and their link if any. None confirms all boards so far.
Batch = tuple[bytes, int, "Link | None"] | None
# Given the lines of a board and of the gap above it, skips the boards that repeat their shape.
Repeats = Callable[[list[Line], list[Line]], Iterator[bytes]]

_MAX_HELD = 4096  # lines of a table or a sheet, so that files stream. They decide for the rest
_GARBAGE_ROW = bytes([Color.GARBAGE] * COLUMNS)
_MARGINS = " \t\xa0\u3000\ufeff"


def without_bars(lines: Iterable[Line]) -> Iterator[Line]:
    """Turn a Markdown table or a framed drawing into a sheet. A few such lines may be a title."""
    held: list[Line] = []
    in_table = under_row = False

    def is_table() -> bool:
        texts = [line.text for line in held if line.text.strip()]
        return in_table or len(texts) > MAX_TITLES or not all(map(is_title, texts))

    for line in lines:
        has_bars = not line.rows and (_has_bars(line.text) or _is_border(line.text))
        is_empty = not line.text.strip()
        if has_bars and not (under_row and is_title(line.text)):
            held.append(line)
            if len(held) == _MAX_HELD:
                yield from _as_sheet(held)
                held, in_table = [], True
        elif is_empty and not line.reply and 0 < len(held) < 2 * VISIBLE_ROWS and not is_table():
            held.append(line)  # it may be double spacing
        else:
            if held:
                in_table = is_table()
                yield from _as_sheet(held) if in_table else held
            held, in_table = [], in_table and is_empty
            yield line
        under_row = line.rows == 1
    yield from _as_sheet(held) if is_table() else held


def _has_bars(text: str) -> bool:
    return (_is_framed(text) or text.count("|") == COLUMNS - 1) and not is_link(text)


def _is_framed(text: str) -> bool:
    return text.strip(_MARGINS)[:1] == text.strip(_MARGINS)[1:][-1:] == "|"


def _is_border(text: str) -> bool:
    return text.strip(_MARGINS).startswith(("+-", "+=")) and not text.strip(_MARGINS + "+-=")


def is_link(text: str) -> bool:
    from puyochain._formats.links import is_link  # bare boards are read sooner without

    return is_link(text)


def _as_sheet(table: list[Line]) -> Iterator[Line]:
    """Each mark keeps its column, for messages: a frame becomes quotes, and inner bars commas."""
    texts = []
    for line in table:
        text = "" if _is_border(line.text) else line.text
        if _is_framed(text):
            text = '"'.join(text.replace("|", '"', 1).rsplit("|", 1))
            text = text if text.strip('" ') else "|||||"  # an empty row, as a sheet may have
        texts.append(text.replace("|", ","))
    if len(table) > 1 and "-" in table[1].text and not table[1].text.strip(_MARGINS + "|-:+"):
        texts[1] = ""  # Markdown's rule. Over it stands a header, unless that is plainly a row
        if is_title(table[0].text) and not (Line(0, texts[0]).rows and "." in texts[0]):
            texts[0] = ""
    has_dots = any("." in text for text in texts)  # then a blank field has lost its cell
    for source, text in zip(table, texts, strict=True):
        row = "" if has_dots else sheet_row(text)
        line = Line(source.number, row if count_cells(row) == COLUMNS else text)
        line.had_bars = True
        yield line


def with_blanks_filled(lines: Iterable[Line], height: int) -> Iterator[Line]:
    """Fill a sheet's blank cells. The rows around ",,,,," decide if it is an empty row or line."""
    held: list[Line] = []  # from the first blank field on, while `fills` is undecided
    fills: bool | None = None
    rows = spacer = 0  # in this sheet; the line after its first board, while all such are empty

    def release(has_ended: bool) -> Iterator[Line]:
        nonlocal held, fills
        if fills is None:
            fills = _has_blank_cells(held, rows, height, has_ended)
        under_board = [line for line in held if line.fields][height - rows :]
        are_empty = all(line.fields == bytes(COLUMNS) for line in under_board)
        if has_ended and spacer and rows < 2 * height and are_empty:
            for line in under_board:  # a gap between a single board and a title or the end
                line.fields = None
        # These would be misread whenever the boards and their spacers add up to whole boards.
        elif has_ended and fills and spacer and (rows + 1) % (height + 1) < 2:
            cause = "bare separators are an empty row; end a board with an empty line or a title"
            raise at_line(spacer, f"in a sheet with blank cells, {cause}")
        for line in held:
            if fills and line.fields and not line.rows:
                line.cells, line.rows, line.is_blank, line.is_filled = line.fields, 1, False, True
            yield line
        held = []

    above = b""
    for line in lines:
        if line.fields and fills is not False:
            if rows % (height + 1) == height and (rows == height or any(line.fields)):
                spacer = line.number if any(above) and not any(line.fields) else 0
            rows, above = rows + 1, line.fields
        elif line.rows == 1:
            if fills:
                cause = "every row has 6 fields and no '.'"
                raise at_line(line.number, f"in a sheet with blank cells, {cause}")
            if fills is None:
                rows, fills = (
                    rows - sum(each.is_blank and bool(each.fields) for each in held),
                    False,
                )
            rows += 1
        elif not line.fields and not (line.is_blank and rows % height):  # or it is double spacing
            yield from release(True)
            fills, rows, spacer = None, 0, 0
        elif held and line.reply:
            line.reply(rows % height)
            line.reply = None
        if not held and (fills is False or line.rows or not line.fields):
            yield line
            continue
        held.append(line)
        if fills is not None or len(held) == _MAX_HELD:
            yield from release(False)
    yield from release(True)


def _has_blank_cells(held: list[Line], rows: int, height: int, has_ended: bool) -> bool:
    """`held` has the last of a sheet's `rows`. The others have a puyo in every field."""
    fields = [line.fields for line in held if line.fields]
    if not fields or any(any(row) and not all(row) for row in fields):
        return bool(fields)
    # Each row is full or empty, so only boards with a flat top can have blank cells.
    above = rows - len(fields)
    kinds = "F" * (above and above % height + height) + "".join("EF"[any(row)] for row in fields)
    if "F" not in kinds:
        return has_ended and rows % height == 0 and bool(sheet_row(held[0].text))
    boards = " ".join(re.findall(f".{{1,{height}}}", kinds))
    has_empty_rows = "EF" in boards or "E" * height + "F" in kinds
    return has_empty_rows and "FE" not in boards and not (has_ended and rows % height)


class OtherLayouts:
    """The other ordinary ways to read some boards, for as long as nothing floats in those ways.

    Floating boards are legal but rare. If ours float and another layout's do not, we may be wrong.
    """

    def __init__(self, line: Line, height: int, is_height_given: bool) -> None:
        self.number, self.height = line.number, height
        self.width = len(line.cells)  # side by side, a line is one row of many boards
        self.last, self.lines = bytes(self.width), 0
        self.is_doubtful = line.rows > 1 and "  " in line.text.strip()  # a gap as between boards
        # Each has a period in lines, the place of its line of "#" if any, and what to call it.
        self.layouts: list[tuple[int, int | None, str]]
        if line.rows > 1:
            name = f"boards side by side; {faults.BELOW}, or put '/' between a board's rows"
            self.layouts = [(VISIBLE_ROWS, None, name), (ROWS, None, name)]
        else:
            name = "boards with lines of ###### between them; put empty lines between boards"
            self.layouts = [(height + 1, 0, name), (height + 1, height, name)]
            if not is_height_given:
                self.layouts.append((ROWS, None, "boards of 13 rows; give --rows 13 or --rows 12"))

    def add(self, cells: bytes) -> None:
        if not self.layouts:
            return
        ours = native.find_overhangs(cells, COLUMNS)
        self.is_doubtful |= ours.count(1) > ours[self.height - 1 :: self.height].count(1)
        if self.width > COLUMNS:  # copies of one board side by side give us one row over and over
            boards = (cells[at : at + self.width] for at in range(0, len(cells), self.width))
            self.is_doubtful |= any(one[COLUMNS:] == one[:-COLUMNS] and any(one) for one in boards)
        overhangs = native.find_overhangs(self.last + cells, self.width)
        for period, hashes, name in self.layouts[:]:
            top = 0 if hashes is None else hashes + 1
            fits = overhangs.count(1) == overhangs[(top - self.lines) % period :: period].count(1)
            if fits and hashes is not None:
                rows = range((hashes - self.lines) % period, len(overhangs), period)
                fits = all(cells.startswith(_GARBAGE_ROW, row * COLUMNS) for row in rows)
            if not fits:
                self.layouts.remove((period, hashes, name))
        self.last, self.lines = bytes(cells[-self.width :]), self.lines + len(overhangs)

    def check(self) -> None:
        for period, hashes, name in self.layouts if self.is_doubtful else ():
            # Lines of "#" may also stand at both ends, or at neither.
            left_over = 0 if hashes is None else 1 if hashes == 0 else period - 1
            if self.lines >= period and self.lines % period in (0, left_over):
                ours = f"boards of {self.height} rows, some floating"
                ours = "a board in each line" if self.width > COLUMNS else ours
                raise at_line(self.number, f"this may be {ours}, but looks like {name}")


class Stretch:
    def __init__(self, line: Line, separators: int) -> None:
        self.number, self.separators = line.number, separators  # bare lines of them, above it
        self.run = self.joined = 0  # the rows of the open run, and of the earlier ones
        self.run_line = self.next_line = 0  # where the open run starts, and the one before ends
        self.runs = self.last_run = 0
        self.heights: set[int] = set()  # of the earlier runs
        self.gaps: set[int] = set()  # the sizes of those that are within a board
        self.overhangs = False  # whether a puyo floats over the gap above the open run
        self.are_drawings = False  # whether one floats over any gap, so that runs must not join


class Grammar:
    """Reads boards of `rows` rows, or 12. `use` is "count", "show" or "library"."""

    def __init__(self, rows: int | None, use: str) -> None:
        self.height, self.is_height_given, self.use = rows or VISIBLE_ROWS, bool(rows), use
        self.ready: list[Batch] = []
        self.rows: list[Line] = []  # of the board that is not whole yet
        self.recent: list[Line] = []  # the first lines since the last board
        self.last_row = Line(0, "")
        self.stretch: Stretch | None = None
        self.others: OtherLayouts | None = None
        self.has_boards = self.has_filled_rows = False
        self.separators = 0  # bare lines of them, since the last run
        self.titles: list[Line] = []  # since the last confirmed board
        self.banners: list[Line] = []  # titles only if rows follow them
        self.last_banner = ""  # that stood over rows, and so may also close the file
        self.under_link = 0  # the number of the line under the last link
        self.if_no_board_follows: Callable[[], BoardError] | None = None

    def read(self, lines: Iterator[Line], repeats: Repeats | None = None) -> Iterator[Batch]:
        try:
            line = self.last_row
            for line in lines:
                if len(self.recent) < self.height + VISIBLE_ROWS:
                    self.recent.append(line)
                if self.add_line(line, lines):
                    if repeats:
                        yield from self.read_repeats(repeats)
                    self.recent = []
                yield from self.take()
            self.finish(line.number == 1)
        except BoardError:
            yield from self.take()
            raise
        yield from self.take()

    def take(self) -> list[Batch]:
        ready, self.ready = self.ready, []
        return ready

    def read_repeats(self, repeats: Repeats) -> Iterator[Batch]:
        """Hand the last board's shape to the native loop, if no verdict depends on its cells.

        That loop leaves the last repeat to us, so our state is then as if we had read them all.
        """
        size = self.height if self.stretch else 1
        gap, board = self.recent[:-size], self.recent[-size:]
        if sum(line.rows for line in board) != self.height or len(gap) == VISIBLE_ROWS:
            return
        if any(line.had_bars or line.is_filled for line in self.recent):
            return
        if self.stretch and self.stretch.joined:
            return
        if all(line.fields for line in self.recent):  # a sheet, which may yet have blank cells
            return
        for line in (line for line in gap if not line.is_blank):
            is_short_banner = line.is_banner() and len(marks_of(line.text)) <= COLUMNS + 1
            if is_short_banner or is_mistyped_row(line.text):
                return
        for cells in repeats(gap, board):
            if gap:
                self.end_stretch()
            elif self.stretch:
                self.stretch.run += len(cells) // COLUMNS
            self.add_boards(cells, self.height)
            yield from self.take()

    def add_line(self, line: Line, rest: Iterator[Line]) -> bool:
        """Return whether the line ends a board."""
        if line.rows == 1:
            return self.add_row(line)
        if line.is_blank:
            self.end_run()
            self.separators += bool(line.fields)
            if line.reply and self.rows:
                line.reply(len(self.rows))
            elif line.reply or not self.stretch:
                self.end_stretch()
        elif line.is_banner():
            self.end_stretch(line)
            self.banners.append(line)
            if len(self.banners) > MAX_TITLES or self.height < VISIBLE_ROWS:
                raise self.refuse_banner(self.banners[0])
        elif line.rows == self.height or (self.use == "show" and line.is_short_form()):
            # Rows that stand apart as words could also belong to boards side by side.
            in_words = line.rows == self.height and not re.search(r"[^\s,;]{9}|[/[]", line.text)
            if self.stretch or not (self.others and in_words):
                self.start_one_line()
                self.others = OtherLayouts(line, self.height, True) if in_words else None
            self.add_boards(line.cells, line.rows)
            return True
        elif not line.rows and is_link(line.text):
            self.add_link(line)
            return True
        elif is_title(line.text):
            self.add_title(line)
        else:
            raise self.refuse_line(line, rest)
        return False

    def add_boards(self, cells: bytes, height: int, link: "Link | None" = None) -> None:
        self.ready.append((cells, height, link))
        self.has_boards = True
        if self.others:
            self.others.add(cells)
        if not self.stretch:
            self.titles, self.if_no_board_follows = [], None
            if not (self.others and self.others.layouts):
                self.ready.append(None)

    def add_row(self, line: Line) -> bool:
        above = self.last_row
        if self.rows and line.had_bars != above.had_bars:
            found = "has bars, unlike" if line.had_bars else "lacks the bars of"
            raise at_line(line.number, f"this row {found} the row above; {faults.BARS}")
        if self.banners:
            banner, self.banners = self.banners[-1], []
            self.last_banner = marks_of(banner.text)
            rests = banner.number + 1 == line.number and line.cells.count(Color.EMPTY) < 2
            if rests and len(self.last_banner) <= COLUMNS + 1:  # a hidden row with a typo, perhaps
                raise fault_in(banner)
        if not self.stretch:
            self.end_stretch()
            self.stretch = Stretch(line, self.separators)
            self.others = OtherLayouts(line, self.height, self.is_height_given)
        if not self.stretch.run:
            self.stretch.run_line = line.number
            self.stretch.overhangs = any(native.find_overhangs(above.cells + line.cells, COLUMNS))
        self.stretch.run += 1
        self.has_filled_rows |= line.is_filled and not any(line.cells)
        self.last_row = line
        self.rows.append(line)
        if len(self.rows) == self.height:
            self.add_boards(b"".join([row.cells for row in self.rows]), self.height)
            self.rows = []
        return not self.rows

    def start_one_line(self) -> None:
        self.end_stretch()
        if self.banners:
            raise self.refuse_banner(self.banners[0])

    def add_link(self, line: Line) -> None:
        from puyochain._formats import links

        self.start_one_line()
        label = links.label_of(line.text)
        if len(label) > COLUMNS and not is_title(label):
            raise fault_in(line, "; only a label may stand before a link")
        try:
            link = links.decode(line.text)
        except BoardError as error:
            raise at_line(line.number, str(error)) from None
        if self.use != "show" and any(turn.is_made for turn in link.turns):
            what = "garbage drops" if any(turn.garbage for turn in link.turns) else "placed moves"
            way = "parse_url reads" if self.use == "library" else "`puyochain show` plays"
            raise at_line(line.number, f"this link has {what}; {way} them")
        self.under_link = line.number + 1
        self.add_boards(link.cells, ROWS, link)

    def add_title(self, line: Line) -> None:
        from puyochain._formats import links

        stretch = self.stretch
        in_place_of_row = stretch and (
            stretch.run or line.number - stretch.next_line in (stretch.gaps or {0})
        )
        self.end_stretch(line)
        if self.height < VISIBLE_ROWS:
            raise fault_in(line)
        if in_place_of_row and is_mistyped_row(line.text):
            self.ready.pop()  # the board above is not confirmed after all
            sequel = "; directly under a row, this is a mistyped row and no comment"
            self.if_no_board_follows = lambda: fault_in(line, sequel)
        elif line.number == self.under_link and links.may_be_rest_of_link(line.text):
            cause = "this may be the rest of the link above; join them, or add an empty line"
            self.if_no_board_follows = lambda: at_line(line.number, cause)
        if self.titles and links.is_broken_link(self.titles[-1].text, line.text):
            raise at_line(line.number, "this is the rest of the link above; join them")
        self.titles.append(line)
        if len(self.titles) >= 3 and all(has_six_marks(each.text) for each in self.titles[-3:]):
            raise fault_in(self.titles[-3])  # a drawing in other marks
        if len(self.titles) > MAX_TITLES:
            limit = f"this is no row, and a title or a comment has at most {MAX_TITLES} lines"
            raise at_line(line.number, f"{limit}; if they are rows, {self.refuse_titles()}")

    def end_run(self, title: Line | None = None) -> None:
        stretch, height = self.stretch, self.height
        if not stretch or not stretch.run:
            return
        run, left_over = stretch.run, stretch.joined % height
        if left_over and left_over + run > height and not (stretch.are_drawings and run < height):
            raise self.refuse_joined(stretch)
        if run % height == 0:
            self.confirm()
        elif run > height:
            raise self.refuse_rows(stretch.run_line, run, title)
        elif left_over and self.separators + run >= VISIBLE_ROWS:
            first = stretch.number - stretch.separators
            cause = "a sheet's empty rows are among them, and without those two boards would join"
            way = f"give each board {height} rows, and an empty line after it"
            raise at_line(first, f"{stretch.run_line + run - first} rows found; {cause}; {way}")
        else:
            if left_over:
                stretch.gaps.add(stretch.run_line - stretch.next_line)
                # Single rows are double spacing, where a board may float like any other.
                stretch.are_drawings |= stretch.overhangs and max(run, stretch.last_run) > 1
            stretch.heights.add(run)
            stretch.runs, stretch.joined = stretch.runs + 1, stretch.joined + run
            stretch.next_line, stretch.last_run, stretch.run = stretch.run_line + run, run, 0
        self.separators = 0

    def end_stretch(self, title: Line | None = None) -> None:
        self.end_run(title)
        if self.stretch and self.rows:
            raise self.refuse_joined(self.stretch, title)
        if self.others:
            self.confirm()

    def confirm(self) -> None:
        stretch = self.stretch
        if stretch and stretch.are_drawings:
            raise self.refuse_joined(stretch)
        if stretch and stretch.joined > self.height and len(stretch.gaps) > 1:
            cause = f"do not divide {stretch.joined} rows into boards of {self.height}"
            raise at_line(stretch.number, f"the empty lines {cause}")
        if self.others:
            self.others.check()
        self.ready.append(None)
        self.stretch = self.others = self.if_no_board_follows = None
        self.titles = []

    def finish(self, is_one_line: bool) -> None:
        if is_one_line and self.rows and self.use == "count":
            raise at_line(1, faults.command_height(1, self.height, True))
        self.end_stretch()
        if self.banners and marks_of(self.banners[-1].text) != self.last_banner:
            raise self.refuse_banner(self.banners[0])
        if self.if_no_board_follows:
            raise self.if_no_board_follows()
        if self.titles and not self.has_boards:
            raise self.refuse_titles(", and no board follows it")
        if not self.has_boards:
            raise BoardError("there is no board")

    def wrong_height(self, found: int, is_short_form: bool = False) -> str:
        if self.use == "library":
            return faults.library_height(found)
        return faults.command_height(found, self.height, is_short_form)

    def refuse_line(self, line: Line, rest: Iterator[Line]) -> BoardError:
        is_short_form = line.is_short_form()
        if count_cells(line.text) >= 2 * COLUMNS and (line.text[-1] == "/" or not is_short_form):
            below = takewhile(lambda each: count_cells(each.text), islice(rest, ROWS))
            rows_above = self.stretch.run % self.height if self.stretch else 0
            if fault := faults.fault_in_wide_lines([line, *below], rows_above):
                return fault
        if line.rows > 2 or (line.rows and "/" in line.text):
            return at_line(line.number, self.wrong_height(line.rows, is_short_form))
        return fault_in(line, row_above=self.last_row.text)

    def refuse_banner(self, line: Line) -> BoardError:
        cause = "this line of '#' may be a banner or a board"
        return at_line(line.number, f"{cause}; remove a banner, or put '/' between a board's rows")

    def refuse_titles(self, sequel: str = "") -> BoardError:
        """Name the first line that has a row in it, or else the first."""
        with_rows = (line for line in self.titles if faults.label_beside_rows(line.text))
        return fault_in(next(with_rows, self.titles[0]), sequel)

    def refuse_joined(self, stretch: Stretch, title: Line | None = None) -> BoardError:
        if not stretch.are_drawings:
            return self.refuse_rows(stretch.number, stretch.joined, title)
        found = f"drawings of {stretch.last_run} rows"
        found = found if len(stretch.heights) == 1 else "short drawings"
        cause = "joined, their puyos would float, so they are not one board"
        return at_line(stretch.number, f"{stretch.runs} {found} found; {cause}")

    def refuse_rows(self, number: int, found: int, title: Line | None) -> BoardError:
        """A title beside rows that are no whole boards may be a mistyped row."""
        cause = self.wrong_height(found)
        if self.has_filled_rows:
            cause += " (in a sheet with blank cells, a line of bare separators is a row)"
        above = self.titles[found % self.height - self.height :][:1]
        suspects = [(line, f"; if the line is a title, then after it: {cause}") for line in above]
        suspects += [(title, f"; from line {number}, {cause}")] if title else []
        # With 13 rows, the hidden row is the likelier cause. A title that holds a row comes first.
        for test in (faults.label_beside_rows, may_be_row) if found % ROWS else ():
            for line, sequel in suspects:
                if test(line.text):
                    return fault_in(line, sequel)
        return at_line(number, cause)
