# The text grammar: how lines make boards. docs/rules-and-formats.md states it for users.
#
#     run        rows with nothing between them
#     stretch    short runs with only blank lines between them, or one run
#
# A board is proved once its stretch has ended with no row left over. Until then it may have
# borrowed a row from the next board.

cdef enum:
    ROOM = 1024  # boards, made at a time

# The earlier runs of a stretch.
cdef struct Joined:
    Py_ssize_t runs, rows, last_run_rows
    Py_ssize_t first_line, next_line
    Py_ssize_t separators  # bare lines of them, over the first run
    Py_ssize_t gap  # the blank lines within a board
    bint uneven  # whether some gap within a board was not `gap`
    bint unequal  # whether the runs differ in height
    bint are_drawings  # whether joining them left a puyo floating over a gap


cdef class Grammar:
    cdef readonly Py_ssize_t boards  # read so far
    cdef readonly Py_ssize_t proved  # the first of those
    cdef readonly dict links  # by their boards' indexes; None when only counting
    cdef readonly Py_ssize_t doubtful_line  # starts the first stretch that is likelier 13 rows high
    cdef readonly Py_ssize_t doubtful_banner  # the line of one that was read as the last board
    cdef readonly int rows
    cdef bint in_library  # where there is no --rows
    cdef bint is_one_line  # the whole text

    cdef bytearray cells  # the boards not yet taken, and room for more
    cdef Py_ssize_t taken
    cdef uint8_t board[CELLS]
    cdef int board_rows
    cdef bint had_bars  # the last row
    cdef Py_ssize_t margin  # of the last row
    cdef Py_ssize_t run_rows, run_line
    cdef Py_ssize_t separators  # bare lines of them, over this run
    cdef bint has_sheet_rows  # whether any such line was read as an empty row
    cdef Joined joined
    cdef bint floating  # whether some board of this stretch floats anywhere
    cdef Py_ssize_t one_line  # of the last board in one line
    cdef TextLine wide_line  # more than a row, but no board, so it will be refused
    cdef list wide_lines  # its text, and that of the lines after it. None until then
    cdef object prose  # None until a line is neither rows nor empty
    cdef bint has_titles, has_banners  # that it holds; asking it would slow every board

    def take(self):
        """Return the boards read since the last call, as 78 codes each."""
        PyByteArray_Resize(self.cells, (self.boards - self.taken) * CELLS)
        cells, self.cells, self.taken = self.cells, bytearray(), self.boards
        return cells

    # Lines

    @cython.final
    cdef inline int read_line(self, TextLine line) except -1:
        if self.wide_lines is not None:
            self.wide_lines.append(line.text())
            if line.count == 0 or len(self.wide_lines) > ROWS:
                self.refuse_wide_lines()
        elif line.rows == 1:
            if self.board_rows and line.had_bars != self.had_bars:
                raise refusals().some_bars(line.number, line.had_bars)
            self.had_bars, self.margin = line.had_bars, line.margin
            if self.run_rows == 0:
                self.start_run(line)
            self.run_rows += 1
            self.has_sheet_rows |= line.count == 0
            self.add_rows(line.cells, 1)
        elif is_blank(line):
            self.end_run()
            self.separators += line.commas > 0
        elif line.is_banner():
            self.add_banner(line)
        elif line.rows == self.rows:
            self.start_one_line(line)
            self.add_rows(line.cells, self.rows)
            self.prove()
        else:
            self.read_other(line)
        return 0

    cdef object load_prose(self):
        """Bare boards do not need it, and the command starts faster without."""
        if self.prose is None:
            from puyochain._formats.text.prose import Prose

            self.prose = Prose()
        return self.prose

    cdef int read_other(self, TextLine line) except -1:
        cdef str text = line.text()
        prose = self.load_prose()
        if line.foreign and prose.is_link(text):
            self.start_one_line(line)
            self.add_link(prose.read_link(line.number, text), line.number)
            self.prove()
        elif self.links is not None and line.is_short_form():
            self.start_one_line(line)
            self.add_board((<bytes>line.cells[:line.rows * COLUMNS]).rjust(CELLS, b"\0"))
            self.prove()
        elif prose.is_title(text):
            self.add_title(line)
        elif line.count >= 2 * COLUMNS and (text.endswith("/") or not line.is_short_form()):
            # The next lines may tell what it is a piece of, so the message waits for them.
            self.wide_line, self.wide_lines = line.copy(), [text]
        else:
            raise self.fault_in(line)
        return 0

    cdef int add_title(self, TextLine line) except -1:
        cdef Py_ssize_t proved = self.proved
        cdef bint in_place_of_row = self.run_rows or (
            self.joined.rows and line.number == self.joined.next_line + self.joined.gap
        )
        cdef tuple title = (line.number, line.text())
        self.end_stretch(title)
        if self.rows < VISIBLE_ROWS:
            raise refusals().fault_in(*title)
        self.has_titles = True
        if self.prose.add_title(*title, in_place_of_row):
            self.proved = proved
        return 0

    cdef int start_one_line(self, TextLine line) except -1:
        self.end_stretch()
        if self.has_banners:
            self.count_banners()
        self.one_line = line.number
        return 0

    cdef int add_link(self, object link, Py_ssize_t number) except -1:
        if self.links is not None:
            self.links[self.boards] = link
        elif any([turn.is_made for turn in link.turns]):
            has_garbage = any([turn.garbage for turn in link.turns])
            raise refusals().link_with_moves(number, has_garbage, self.in_library)
        return self.add_board(<bytes?>link.cells)

    @cython.final
    cdef inline int add_rows(self, const uint8_t* cells, int rows) except -1:
        memcpy(self.board + (ROWS - self.rows + self.board_rows) * COLUMNS, cells, rows * COLUMNS)
        self.board_rows += rows
        if self.board_rows == self.rows:
            self.complete_board()
        return 0

    @cython.final
    cdef inline int complete_board(self) except -1:
        self.board_rows = 0
        self.floating = self.floating or floats(self.board, 1, ROWS)
        return self.add_board(self.board)

    @cython.final
    cdef inline int add_board(self, const uint8_t* cells) except -1:
        cdef Py_ssize_t size = (self.boards - self.taken) * CELLS
        if size == len(self.cells):
            PyByteArray_Resize(self.cells, size + CELLS * (ROOM if self.boards else 1))
        memcpy(PyByteArray_AS_STRING(self.cells) + size, cells, CELLS)
        self.boards += 1
        return 0

    cdef int add_banner(self, TextLine line) except -1:
        self.load_prose()
        if line.rows == self.rows:
            self.end_stretch()
        else:
            self.add_title(line)
            cause = self.wrong_height(line.rows) if line.rows >= VISIBLE_ROWS else None
            self.prose.expect_rows(line.number, line.text(), cause)
        self.has_banners = True
        self.prose.add_banner(line.number, line.count, line.rows == self.rows)
        return 0

    cdef int count_banners(self) except -1:
        cdef uint8_t garbage[CELLS]
        memset(garbage, GARBAGE, CELLS)
        self.has_banners = False
        for _ in range(self.prose.take_boards()):
            self.add_rows(garbage, self.rows)
        return self.prove()

    # Runs and stretches. `title` is the number and text of the line that cut one off, if any did.

    cdef int start_run(self, TextLine line) except -1:
        self.run_line = line.number
        if self.has_banners:
            self.has_banners = False
            self.prose.skip_banners(line.number, line.cells[:COLUMNS], self.rows)
        return 0

    cdef int end_run(self, tuple title=None) except -1:
        cdef Py_ssize_t first_line
        if self.run_rows == 0:
            return 0
        # The usual run is one board alone, and a division takes as long as reading its rows.
        cdef Py_ssize_t left_over = self.joined.rows and self.joined.rows % self.rows
        if left_over and left_over + self.run_rows > self.rows:
            if not (self.joined.are_drawings and self.run_rows < self.rows):  # all are counted
                self.refuse_joined(None)
        if self.run_rows == self.rows or self.run_rows % self.rows == 0:
            self.prove()
        elif self.run_rows > self.rows:
            self.refuse_rows(self.run_line, self.run_rows, title)
        elif left_over and self.separators + self.run_rows >= VISIBLE_ROWS:
            # Such lines over a short run may be its board's empty rows.
            first_line = self.joined.first_line - self.joined.separators
            found = self.run_line + self.run_rows - first_line
            raise refusals().dropped_rows(first_line, found, self.rows)
        else:
            self.join_run(left_over)
        self.separators = 0
        return 0

    cdef void join_run(self, Py_ssize_t left_over) noexcept:
        cdef Joined* joined = &self.joined
        cdef int first_row = ROWS - self.rows + left_over
        if joined.rows == 0:
            memset(joined, 0, sizeof(Joined))
            joined.first_line, joined.separators = self.run_line, self.separators
        else:
            joined.unequal |= self.run_rows != joined.last_run_rows
        if left_over:
            joined.gap = joined.gap or self.run_line - joined.next_line
            joined.uneven |= joined.gap != self.run_line - joined.next_line
            # Single rows are double spacing, where a board may float like any other.
            if self.run_rows > 1 or joined.last_run_rows > 1:
                joined.are_drawings |= floats(self.board, first_row - 1, first_row + 1)
        joined.next_line = self.run_line + self.run_rows
        joined.rows += self.run_rows
        joined.runs += 1
        joined.last_run_rows, self.run_rows = self.run_rows, 0

    cdef int end_stretch(self, tuple title=None) except -1:
        self.end_run(title)
        if self.joined.rows:
            if self.joined.rows % self.rows:
                self.refuse_joined(title)
            self.prove()
        return 0

    cdef int prove(self) except -1:
        if self.joined.are_drawings:
            self.refuse_joined(None)
        if self.joined.rows > self.rows and self.joined.uneven:
            raise refusals().uneven_gaps(self.joined.first_line, self.joined.rows, self.rows)
        if self.floating and self.rows == VISIBLE_ROWS and not self.doubtful_line:
            if self.run_rows and self.run_rows % ROWS == 0:
                self.doubtful_line = self.run_line
            elif self.joined.rows and self.joined.rows % ROWS == 0:
                self.doubtful_line = self.joined.first_line
        self.proved = self.boards
        self.run_rows = self.joined.rows = 0
        self.floating = False
        if self.has_titles:
            self.has_titles = False
            self.prose.skip_titles()
        return 0

    cdef int finish(self) except -1:
        if self.wide_lines is not None:
            self.refuse_wide_lines()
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

    # Which refusal

    cdef str wrong_height(self, Py_ssize_t found, bint is_short_form=False):
        if self.in_library:
            return refusals().library_height(found)
        return refusals().command_height(found, self.rows, is_short_form)

    cdef object fault_in(self, TextLine line):
        if line.rows > 2 or line.rows and "/" in line.text():
            cause = self.wrong_height(line.rows, line.is_short_form())
            return refusals().at_line(line.number, cause)
        return refusals().fault_in(line.number, line.text(), margin=self.margin)

    cdef int refuse_wide_lines(self) except -1:
        cdef TextLine first = self.wide_line
        together = refusals().wide_lines(first.number, self.wide_lines, self.run_rows % self.rows)
        raise together or self.fault_in(first)

    cdef int refuse_joined(self, tuple title) except -1:
        if not self.joined.are_drawings:
            return self.refuse_rows(self.joined.first_line, self.joined.rows, title)
        rows_each = None if self.joined.unequal else self.joined.last_run_rows
        raise refusals().short_drawings(self.joined.first_line, self.joined.runs, rows_each)

    cdef int refuse_rows(self, Py_ssize_t first_line, Py_ssize_t found, tuple title) except -1:
        cdef str cause = self.wrong_height(found, self.is_one_line and self.links is None)
        cdef Py_ssize_t missing = self.rows - found % self.rows
        cdef list suspects = self.prose.titles if self.has_titles else []
        if found % ROWS == 0:  # the hidden row is the likelier cause
            suspects, title = [], None
        above = suspects[max(len(suspects) - missing, 0)] if suspects else None
        raise refusals().wrong_stretch(first_line, cause, self.has_sheet_rows, above, title)


cdef inline bint floats(const uint8_t* cells, int first_row, int stop_row) noexcept:
    """Whether, within these rows, a puyo stands over an empty cell."""
    cdef uint8_t found = 0
    cdef int at
    for at in range(first_row * COLUMNS, (stop_row - 1) * COLUMNS):
        found |= (cells[at] != EMPTY) & (cells[at + COLUMNS] == EMPTY)
    return found
