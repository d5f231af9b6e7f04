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
from cpython.unicode cimport PyUnicode_FindChar
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

cimport puyochain._kernels.dispatch as dispatch
from puyochain._input.line cimport MAX_LINE, Line, describe_fault, is_title, scan
from puyochain._kernels.layout cimport CELLS, COLUMNS, EMPTY, ROWS, VISIBLE_ROWS, Packed

from puyochain._errors import BoardError

cdef enum:
    MAX_TEXT = 65536  # characters, in the text of a single board
    MAX_TITLES = 2


@cython.final
cdef class TextReader:
    """Reads boards of `rows` rows from text that arrives in pieces."""

    cdef readonly Py_ssize_t boards  # read so far
    cdef readonly Py_ssize_t proved  # the first of those
    cdef readonly dict plays  # of links, by the board's index; None if placed ones are refused
    cdef int rows
    cdef bint single  # reading one board for the library, where there is no --rows
    cdef object newlines
    cdef str unfinished  # the last line, until its end arrives
    cdef Py_ssize_t line_number
    cdef bytearray cells  # boards not yet taken
    cdef uint8_t board[CELLS]
    cdef int board_rows
    cdef Py_ssize_t run_rows, run_line
    cdef Py_ssize_t joined_rows, joined_line  # the earlier runs of this stretch
    cdef Py_ssize_t joined_end, gap  # the line after those; the blank lines within a board
    cdef bint uneven  # whether some gap within a board was not `gap`
    cdef Py_ssize_t wide_rows, wide_line, width  # lines as long as a column
    cdef list titles  # (line number, text), until a whole board follows

    def __init__(self, int rows, bint keep_plays=False):
        if not 1 <= rows <= ROWS:
            raise ValueError(f"a board cannot have {rows} rows")
        self.rows = rows
        self.plays = {} if keep_plays else None
        self.newlines = IncrementalNewlineDecoder(None, True)
        self.unfinished, self.cells, self.titles = "", bytearray(), []

    cpdef feed(self, str text, bint last=False):
        """Read the next piece of text."""
        text = self.unfinished + self.newlines.decode(text, last)
        cdef Py_ssize_t start = 0, stop, size = len(text)
        while True:
            stop = PyUnicode_FindChar(text, u"\n", start, min(size, start + MAX_LINE + 1), 1)
            if stop < 0:
                break
            self.read_line(text, start, stop)
            start = stop + 1
        if size - start > MAX_LINE:
            raise self.fault(self.line_number + 1, text[start:])
        self.unfinished = text[start:]
        if last:
            self.read_line(text, start, size)
            self.finish()

    def take(self):
        """Return the boards read since the last call, as 78 codes each."""
        cells, self.cells = self.cells, bytearray()
        return cells

    # Lines

    cdef int read_line(self, str text, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Line line
        scan(text, start, stop, &line)
        self.line_number += 1
        if self.wide_rows and (line.count != self.width or self.wide_rows > ROWS):
            self.refuse_wide_rows()

        if line.rows == 1:
            if self.run_rows == 0:
                self.run_line = self.line_number
            self.run_rows += 1
            self.add_rows(line.cells, 1)
        elif line.count == 0 and not line.foreign:
            self.end_run()
        elif line.rows == self.rows:
            self.end_stretch()
            self.add_rows(line.cells, self.rows)
            self.prove()
        else:
            self.read_other(text[start:stop], &line)
        return 0

    cdef int read_other(self, str text, const Line* line) except -1:
        from puyochain._formats.links import is_link  # not before a line needs it: the command starts fast

        if line.foreign and is_link(text):
            self.end_stretch()
            self.add_link(text)
            self.prove()
        elif is_title(text):
            self.end_stretch(text)
            self.titles.append((self.line_number, text))
            if self.rows < VISIBLE_ROWS:
                raise self.fault(*self.titles[0])
            if len(self.titles) > MAX_TITLES:
                raise self.fault(*self.titles[0], f", and a title has at most {MAX_TITLES} lines")
        elif VISIBLE_ROWS <= line.count <= ROWS and not line.foreign and "/" not in text:
            # Perhaps a board on its side. The message waits until its height is known.
            if not self.wide_rows:
                self.wide_line, self.width = self.line_number, line.count
            self.wide_rows += 1
        elif line.rows:
            raise BoardError(f"line {self.line_number}: {self.wrong_height(line.rows)}")
        else:
            raise self.fault(self.line_number, text)
        return 0

    cdef int add_link(self, str link) except -1:
        from puyochain._formats.links import decode

        try:
            cells, plays = decode(link)
        except BoardError as error:
            raise BoardError(f"line {self.line_number}: {error}") from None
        if self.plays is not None:
            self.plays[self.boards] = plays
        elif any([play.placement for play in plays]):
            way = "parse_url reads" if self.single else "`puyochain show` plays"
            raise BoardError(f"line {self.line_number}: this link has placed moves; {way} them")
        return self.add_board(<bytes?>cells)

    cdef inline int add_rows(self, const uint8_t* cells, int rows) except -1:
        memcpy(self.board + (ROWS - self.rows + self.board_rows) * COLUMNS, cells, rows * COLUMNS)
        self.board_rows += rows
        if self.board_rows == self.rows:
            self.board_rows = 0
            self.add_board(self.board)
        return 0

    cdef inline int add_board(self, const uint8_t* cells) except -1:
        cdef Py_ssize_t size = len(self.cells)
        PyByteArray_Resize(self.cells, size + CELLS)
        memcpy(PyByteArray_AS_STRING(self.cells) + size, cells, CELLS)
        self.boards += 1
        return 0

    # Runs and stretches. `title` is the line that cut one off, if any did.

    cdef int end_run(self, str title=None) except -1:
        cdef Py_ssize_t left_over = self.joined_rows % self.rows
        if self.run_rows == 0:
            return 0
        if left_over and left_over + self.run_rows > self.rows:
            self.refuse_rows(self.joined_line, self.joined_rows, None)
        if self.run_rows % self.rows == 0:
            self.prove()
        elif self.run_rows > self.rows:
            self.refuse_rows(self.run_line, self.run_rows, title)
        else:
            if self.joined_rows == 0:
                self.joined_line, self.gap, self.uneven = self.run_line, 0, False
            elif left_over:
                self.gap = self.gap or self.run_line - self.joined_end
                self.uneven |= self.gap != self.run_line - self.joined_end
            self.joined_end = self.run_line + self.run_rows
            self.joined_rows += self.run_rows
            self.run_rows = 0
        return 0

    cdef int end_stretch(self, str title=None) except -1:
        self.end_run(title)
        if self.joined_rows % self.rows:
            self.refuse_rows(self.joined_line, self.joined_rows, title)
        if self.joined_rows:
            self.prove()
        return 0

    cdef int prove(self) except -1:
        if self.joined_rows > self.rows and self.uneven:
            cause = f"the empty lines do not divide {self.joined_rows} rows into boards"
            raise BoardError(f"line {self.joined_line}: {cause} of {self.rows}")
        self.proved = self.boards
        self.run_rows = self.joined_rows = 0
        del self.titles[:]
        return 0

    cdef int finish(self) except -1:
        if self.wide_rows:
            self.refuse_wide_rows()
        self.end_stretch()
        if self.titles:
            raise self.fault(*self.titles[0], ", and no board follows it")
        if not self.boards:
            raise BoardError("there is no board")
        return 0

    # Refusals

    def fault(self, line_number, str text, str sequel=""):
        return BoardError(f"line {line_number}, {describe_fault(text)}{sequel}")

    cdef str wrong_height(self, Py_ssize_t found):
        cdef str rows = "1 row" if found == 1 else f"{found} rows"
        if self.single:
            return f"{rows} found, 12 or 13 expected"
        if self.rows == VISIBLE_ROWS and found % ROWS == 0:
            return f"{rows} found, 12 expected; --rows 13 reads boards with the hidden row"
        if found > self.rows + 1:
            return f"{rows} found, a multiple of {self.rows} expected"
        return f"{rows} found, {self.rows} expected"

    cdef int refuse_rows(self, Py_ssize_t first_line, Py_ssize_t found, str title) except -1:
        """Refuse a stretch of the wrong height. A title beside it may be a mistyped row."""
        cdef str cause = self.wrong_height(found)
        cdef Py_ssize_t missing = self.rows - found % self.rows
        if self.titles and found % ROWS:
            suspect = self.titles[max(len(self.titles) - missing, 0)]
            raise self.fault(*suspect, f"; if the line is a title, then after it: {cause}")
        if title is not None and found % ROWS:
            raise self.fault(self.line_number, title, f"; from line {first_line}, {cause}")
        raise BoardError(f"line {first_line}: {cause}")

    cdef int refuse_wide_rows(self) except -1:
        cdef str found = f"{self.width} cells, 6 expected"
        if self.wide_rows == COLUMNS:
            found = f"6 rows of {self.width}, where {self.width} rows of 6 are expected"
        raise BoardError(f"line {self.wide_line}, column {COLUMNS + 1}: {found}")


cdef int read_text(str text, bint may_be_short, Packed* board) except -1:
    """Read text that holds exactly one board."""
    cdef Line line
    cdef Py_ssize_t rows = 0
    cdef bint blank = True
    if len(text) > MAX_TEXT:
        raise BoardError(f"the text of one board may have at most {MAX_TEXT} characters")
    for piece in text.replace("\r", "\n").split("\n"):
        scan(piece, 0, len(piece), &line)
        rows += line.rows
        blank &= line.count == 0 and not line.foreign
    if blank and may_be_short:
        memset(board, EMPTY, sizeof(Packed))
        return 0

    if not (rows == ROWS or may_be_short and 0 < rows < ROWS):
        rows = VISIBLE_ROWS
    cdef TextReader reader = TextReader(rows)
    reader.single = True
    reader.feed(text, True)
    if reader.boards > 1:
        raise BoardError(f"{reader.boards} boards found, 1 expected")
    dispatch.active.pack_cells(reader.cells, ROWS, 1, board)
    return 0
