# cython: boundscheck=True
"""The text grammar: how lines make boards. docs/rules-and-formats.md states it for users.

    run        rows with nothing between them
    stretch    short runs with only blank lines between them, or one run

A board is proved once its stretch has ended with no row left over. Until then it may have
borrowed a row from the next board.
"""

from io import IncrementalNewlineDecoder

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_FindChar, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from puyochain._input.line cimport MAX_LINE, TextLine, is_banner, is_short_form, scan, scan_bare_row
from puyochain._input.sheet cimport Sheet, concerns
from puyochain._kernels.layout cimport CELLS, COLUMNS, EMPTY, GARBAGE, ROWS, VISIBLE_ROWS

from puyochain._errors import BoardError
from puyochain._input.line import fault_in

SHORT_DRAWING = "; Board(...) takes fewer"
SHORT_FORM = "; `puyochain show` takes a short board"


@cython.final
cdef class TextReader:
    """Reads boards of `rows` rows from text that arrives in pieces."""

    cdef readonly Py_ssize_t boards  # read so far
    cdef readonly Py_ssize_t proved  # the first of those
    cdef readonly dict games  # each link, by its board's index; None when only counting
    cdef readonly Py_ssize_t doubtful_line  # starts the first stretch that is likelier 13 rows high
    cdef readonly Py_ssize_t doubtful_banner  # the line of one that was read as the last board
    cdef int rows
    cdef bint single  # reading one board for the library, where there is no --rows
    cdef object newlines, links
    cdef str unfinished  # the last line, until its end arrives
    cdef Sheet sheet
    cdef Py_ssize_t lines_fed, line_number  # the second lags by the lines that `sheet` holds
    cdef bytearray cells  # boards not yet taken
    cdef uint8_t board[CELLS]
    cdef int board_rows
    cdef Py_ssize_t run_rows, run_line
    cdef Py_ssize_t joined_rows, joined_line  # the earlier runs of this stretch
    cdef Py_ssize_t joined_end, gap  # the line after those; the blank lines within a board
    cdef bint uneven  # whether some gap within a board was not `gap`
    cdef Py_ssize_t joined_runs, last_run_rows
    cdef bint unequal  # whether those runs differ in height
    cdef bint drawings  # whether joining them left a puyo floating over a gap
    cdef bint floating  # whether some board of this stretch floats anywhere
    cdef Py_ssize_t separators, joined_separators  # bare lines of them, over this run and stretch
    cdef Py_ssize_t link_line, one_line  # of the last link, and the last board in one line
    cdef Py_ssize_t wide_rows, wide_line, width  # lines as long as a column
    cdef object prose  # None until a line is neither rows nor empty
    cdef bint has_titles, has_banners  # that it holds; asking it would slow every board

    def __init__(self, int rows, bint keep_games=False, bint single=False):
        if not 1 <= rows <= ROWS:
            raise ValueError(f"a board cannot have {rows} rows")
        self.rows, self.single = rows, single
        self.games = {} if keep_games else None
        self.newlines = IncrementalNewlineDecoder(None, True)
        self.sheet = Sheet(VISIBLE_ROWS if single else rows)  # as when its rows were counted
        self.unfinished, self.cells = "", bytearray()

    cpdef feed(self, str text, bint last=False):
        """Read the next piece of text."""
        text = self.unfinished + self.newlines.decode(text, last)
        cdef Py_ssize_t start = 0, stop, size = len(text)
        cdef int width = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef TextLine line
        while True:
            # Guessing a bare row is cheaper than searching for the line's end.
            stop = start + COLUMNS
            if stop < size and PyUnicode_READ(width, data, stop) == u"\n":
                if scan_bare_row(width, data, start, &line):
                    self.feed_line(text, start, stop, &line)
                    start = stop + 1
                    continue
            stop = PyUnicode_FindChar(text, u"\n", start, min(size, start + MAX_LINE + 1), 1)
            if stop < 0:
                break
            scan(text, start, stop, &line)
            self.feed_line(text, start, stop, &line)
            start = stop + 1
        if size - start > MAX_LINE:
            raise fault_in(self.lines_fed + 1, text[start:])
        self.unfinished = text[start:]
        if last:
            scan(text, start, size, &line)
            self.feed_line(text, start, size, &line)
            self.read_lines(self.sheet.close())
            self.finish()

    def take(self):
        """Return the boards read since the last call, as 78 codes each."""
        cells, self.cells = self.cells, bytearray()
        return cells

    # Lines

    cdef inline int feed_line(
        self, str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line
    ) except -1:
        cdef bint under_row = self.run_rows or self.board_rows
        self.lines_fed += 1
        if concerns(self.sheet, line):
            lines = self.sheet.pass_on(text, start, stop, line, self.lines_fed, under_row)
            if lines is not None:
                return self.read_lines(lines)
        return self.read_line(text, start, stop, line)

    cdef int read_lines(self, list lines) except -1:
        cdef TextLine line
        cdef str text
        for text in lines or ():
            scan(text, 0, len(text), &line)
            self.read_line(text, 0, len(text), &line)
        return 0

    cdef inline int read_line(
        self, str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line
    ) except -1:
        self.line_number += 1
        if self.wide_rows and (line.count != self.width or self.wide_rows > ROWS):
            self.refuse_wide_rows()

        if line.rows == 1:
            if self.run_rows == 0:
                self.start_run(line)
            self.run_rows += 1
            self.add_rows(line.cells, 1)
        elif line.count == 0 and not line.foreign:
            self.end_run()
            self.separators += line.commas > 0
        elif is_banner(text, start, stop, line):
            self.add_banner(text[start:stop], line)
        elif line.rows == self.rows:
            self.start_one_line()
            self.add_rows(line.cells, self.rows)
            self.prove()
        else:
            self.read_other(text[start:stop], line)
        return 0

    cdef int load_rules(self) except -1:
        """Bare boards need neither, and the command starts faster without."""
        if self.links is None:
            from puyochain._formats import links
            from puyochain._input import prose

            self.links, self.prose = links, prose.Prose()
        return 0

    cdef int read_other(self, str text, const TextLine* line) except -1:
        self.load_rules()
        if line.foreign and self.links.is_link(text):
            self.start_one_line()
            self.add_link(text)
            self.prove()
        elif self.games is not None and is_short_form(text, line):
            self.start_one_line()
            self.add_board((<bytes>line.cells[:line.rows * COLUMNS]).rjust(CELLS, b"\0"))
            self.prove()
        elif self.prose.is_title(text):
            self.add_title(text)
        elif VISIBLE_ROWS <= line.count <= ROWS and not line.foreign and "/" not in text:
            # Perhaps a board on its side. The message waits until its height is known.
            if not self.wide_rows:
                self.wide_line, self.width = self.line_number, line.count
            self.wide_rows += 1
        elif line.rows:
            cause = self.wrong_height(line.rows, is_short_form(text, line))
            raise BoardError(f"line {self.line_number}: {cause}")
        else:
            raise fault_in(self.line_number, text)
        return 0

    cdef int add_title(self, str text) except -1:
        cdef Py_ssize_t proved = self.proved
        cdef bint in_place_of_row = self.run_rows or (
            self.joined_rows and self.line_number == self.joined_end + self.gap
        )
        self.end_stretch(text)
        if self.rows < VISIBLE_ROWS:
            raise fault_in(self.line_number, text)
        self.has_titles = True
        under_link = self.link_line > 0 and self.link_line + 1 == self.line_number
        if self.prose.add_title(self.line_number, text, in_place_of_row, under_link):
            self.proved = proved
        return 0

    cdef int start_one_line(self) except -1:
        self.end_stretch()
        if self.has_banners:
            self.count_banners()
        self.one_line = self.line_number
        return 0

    cdef int add_link(self, str text) except -1:
        label = self.links.label_of(text)
        if len(label) > COLUMNS and not self.prose.is_title(label):
            raise fault_in(self.line_number, text, "; only a label may stand before a link")
        try:
            link = self.links.decode(text)
        except BoardError as error:
            raise BoardError(f"line {self.line_number}: {error}") from None
        if self.games is not None:
            self.games[self.boards] = link
        elif any([turn.is_made for turn in link.turns]):
            dropped = any([turn.garbage for turn in link.turns])
            what = "garbage drops" if dropped else "placed moves"
            way = "parse_url reads" if self.single else "`puyochain show` plays"
            raise BoardError(f"line {self.line_number}: this link has {what}; {way} them")
        self.link_line = self.line_number
        return self.add_board(<bytes?>link.cells)

    cdef inline int add_rows(self, const uint8_t* cells, int rows) except -1:
        memcpy(self.board + (ROWS - self.rows + self.board_rows) * COLUMNS, cells, rows * COLUMNS)
        self.board_rows += rows
        if self.board_rows == self.rows:
            self.board_rows = 0
            self.floating = self.floating or floats(self.board, 1, ROWS)
            self.add_board(self.board)
        return 0

    cdef inline int add_board(self, const uint8_t* cells) except -1:
        cdef Py_ssize_t size = len(self.cells)
        PyByteArray_Resize(self.cells, size + CELLS)
        memcpy(PyByteArray_AS_STRING(self.cells) + size, cells, CELLS)
        self.boards += 1
        return 0

    cdef int add_banner(self, str text, const TextLine* line) except -1:
        refusal = None
        self.load_rules()
        if line.rows == self.rows:
            self.end_stretch()
        else:
            self.add_title(text)
            refusal = str(fault_in(self.line_number, text))
            if line.rows >= VISIBLE_ROWS:
                refusal = f"line {self.line_number}: {self.wrong_height(line.rows)}"
        self.has_banners = True
        self.prose.add_banner(self.line_number, line.count, refusal)
        return 0

    cdef int count_banners(self) except -1:
        cdef uint8_t garbage[CELLS]
        memset(garbage, GARBAGE, CELLS)
        self.has_banners = False
        for _ in range(self.prose.take_boards()):
            self.add_rows(garbage, self.rows)
        return self.prove()

    # Runs and stretches. `title` is the line that cut one off, if any did.

    cdef int start_run(self, const TextLine* line) except -1:
        self.run_line = self.line_number
        if self.has_banners:
            self.has_banners = False
            self.prose.skip_banners(self.line_number, line.cells[:COLUMNS], self.rows)
        return 0

    cdef int end_run(self, str title=None) except -1:
        cdef Py_ssize_t left_over = self.joined_rows % self.rows
        if self.run_rows == 0:
            return 0
        if left_over and left_over + self.run_rows > self.rows:
            if not (self.drawings and self.run_rows < self.rows):  # those are all counted first
                self.refuse_joined(None)
        if self.run_rows % self.rows == 0:
            self.prove()
        elif self.run_rows > self.rows:
            self.refuse_rows(self.run_line, self.run_rows, title)
        else:
            # Such lines over a short run may be its board's empty rows.
            if left_over and self.separators + self.run_rows >= VISIBLE_ROWS:
                self.refuse_dropped_rows()
            self.join_run(left_over)
        self.separators = 0
        return 0

    cdef void join_run(self, Py_ssize_t left_over) noexcept:
        cdef int first_row = ROWS - self.rows + left_over
        if self.joined_rows == 0:
            self.joined_line, self.gap, self.joined_runs = self.run_line, 0, 0
            self.joined_separators = self.separators
            self.uneven = self.unequal = False
        else:
            self.unequal |= self.run_rows != self.last_run_rows
        if left_over:
            self.gap = self.gap or self.run_line - self.joined_end
            self.uneven |= self.gap != self.run_line - self.joined_end
            # Single rows are double spacing, where a board may float like any other.
            if self.run_rows > 1 or self.last_run_rows > 1:
                self.drawings |= floats(self.board, first_row - 1, first_row + 1)
        self.joined_end = self.run_line + self.run_rows
        self.joined_rows += self.run_rows
        self.joined_runs += 1
        self.last_run_rows, self.run_rows = self.run_rows, 0

    cdef int end_stretch(self, str title=None) except -1:
        self.end_run(title)
        if self.joined_rows % self.rows:
            self.refuse_joined(title)
        if self.joined_rows:
            self.prove()
        return 0

    cdef int prove(self) except -1:
        if self.drawings:
            self.refuse_joined(None)
        if self.joined_rows > self.rows and self.uneven:
            cause = f"the empty lines do not divide {self.joined_rows} rows into boards"
            raise BoardError(f"line {self.joined_line}: {cause} of {self.rows}")
        if self.floating and self.rows == VISIBLE_ROWS and not self.doubtful_line:
            if self.run_rows and self.run_rows % ROWS == 0:
                self.doubtful_line = self.run_line
            elif self.joined_rows and self.joined_rows % ROWS == 0:
                self.doubtful_line = self.joined_line
        self.proved = self.boards
        self.run_rows = self.joined_rows = 0
        self.floating = False
        if self.has_titles:
            self.has_titles = False
            self.prose.skip_titles()
        return 0

    cdef int finish(self) except -1:
        if self.wide_rows:
            self.refuse_wide_rows()
        self.end_stretch()
        if self.has_banners and not self.prose.closes_the_file():
            if self.run_line > self.one_line:
                self.doubtful_banner = self.prose.banner_line
            self.count_banners()
        if self.has_titles:
            self.prose.finish(self.boards)
        if not self.boards:
            raise BoardError("there is no board")
        return 0

    # Refusals

    cdef str wrong_height(self, Py_ssize_t found, bint is_short=False):
        cdef str rows = "1 row" if found == 1 else f"{found} rows"
        if self.single:
            return f"{rows} found, 12 or 13 expected" + SHORT_DRAWING * (found < VISIBLE_ROWS)
        if self.rows == VISIBLE_ROWS and found % ROWS == 0:
            return f"{rows} found, 12 expected; --rows 13 reads boards with the hidden row"
        if found > self.rows + 1:
            return f"{rows} found, a multiple of {self.rows} expected"
        return f"{rows} found, {self.rows} expected" + SHORT_FORM * is_short

    cdef int refuse_dropped_rows(self) except -1:
        cdef Py_ssize_t first_line = self.joined_line - self.joined_separators
        found = f"{self.run_line + self.run_rows - first_line} rows found"
        cause = "a sheet's empty rows are among them, and without those two boards would join"
        way = f"give each board {self.rows} rows, and an empty line after it"
        raise BoardError(f"line {first_line}: {found}; {cause}; {way}")

    cdef int refuse_joined(self, str title) except -1:
        if not self.drawings:
            return self.refuse_rows(self.joined_line, self.joined_rows, title)
        found = f"{self.joined_runs} drawings of {self.last_run_rows} rows"
        if self.unequal:
            found = f"{self.joined_runs} short drawings"
        cause = "joined, their puyos would float, so they are not one board"
        raise BoardError(f"line {self.joined_line}: {found} found; {cause}")

    cdef int refuse_rows(self, Py_ssize_t first_line, Py_ssize_t found, str title) except -1:
        """Refuse a stretch of the wrong height. A title beside it may be a mistyped row."""
        cdef str cause = self.wrong_height(found, self.lines_fed == 1 and self.games is None)
        cdef Py_ssize_t missing = self.rows - found % self.rows
        if self.sheet.made_empty_rows:
            cause += " (in a sheet with blank cells, a line of bare separators is a row)"
        titles = self.prose.titles if self.has_titles else None
        if titles and found % ROWS:
            suspect = titles[max(len(titles) - missing, 0)]
            raise fault_in(*suspect, f"; if the line is a title, then after it: {cause}")
        if title is not None and found % ROWS:
            raise fault_in(self.line_number, title, f"; from line {first_line}, {cause}")
        raise BoardError(f"line {first_line}: {cause}")

    cdef int refuse_wide_rows(self) except -1:
        cdef str found = f"{self.width} cells, 6 expected"
        if self.wide_rows == COLUMNS:
            found = f"6 rows of {self.width}, where {self.width} rows of 6 are expected"
        raise BoardError(f"line {self.wide_line}, column {COLUMNS + 1}: {found}")


cdef inline bint floats(const uint8_t* cells, int first_row, int stop_row) noexcept:
    """Whether, within these rows, a puyo stands over an empty cell."""
    cdef uint8_t found = 0
    cdef int at
    for at in range(first_row * COLUMNS, (stop_row - 1) * COLUMNS):
        found |= (cells[at] != EMPTY) & (cells[at + COLUMNS] == EMPTY)
    return found
