# cython: boundscheck=True
"""Cuts text into lines, and hands them to the grammar.

    text -> line -> table -> sheet -> grammar

The table and the sheet may each hold a line for a while, and pass it on in another spelling.
Clean boards, which are nearly all of a large file, go to the grammar whole.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memchr, memcmp, memcpy, memset

from puyochain._formats.text.line cimport ASCII_ROLES, MAX_LINE, TextLine, is_blank, scan_bare_row
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, EMPTY, GARBAGE, NO_CELL, ROWS, VISIBLE_ROWS,
)

from puyochain._errors import BoardError

include "clean.pxi"
include "grammar.pxi"
include "sheet.pxi"


cpdef refusals():
    """Good text needs no words, and is read sooner without."""
    from puyochain._formats.text import refusals

    return refusals


def read_one(str text, bint may_be_short):
    """Return the 78 codes of a text that holds exactly one board, of as many rows as it has."""
    cdef TextReader reader = TextReader(VISIBLE_ROWS)
    cdef list lines = []
    cdef TextLine line
    reader.in_library, reader.held = True, lines
    reader.feed(text, True)
    if may_be_short and all([is_blank(line) for line in lines]):
        return bytearray(CELLS)

    cdef Py_ssize_t rows = 0, banner_rows = 0  # which count only if there are no others
    for line in lines:
        if line.rows > 1 and line.is_banner():
            banner_rows += line.rows
        else:
            rows += line.rows
    rows = rows or banner_rows
    if rows == ROWS or may_be_short and 0 < rows < ROWS:
        reader.rows = rows
    reader.held, reader.run_rows, reader.board_rows = None, 0, 0
    for line in lines:
        if line.stop - line.start > MAX_LINE:
            raise refusals().fault_in(line.number, line.text())
        reader.read_line(line)
    reader.finish()
    if reader.boards > 1:
        raise BoardError(f"{reader.boards} boards found, 1 expected")
    return reader.take()


@cython.final
cdef class TextReader(Grammar):
    """Reads boards of `rows` rows from text that arrives in pieces."""

    cdef str unfinished  # the last line, until its end arrives
    cdef TextLine line  # the last one scanned
    cdef object table  # None until a line has a bar
    cdef bint in_table  # whether it is open; asking it would slow every line
    cdef Sheet sheet
    cdef list held  # for `read_one`, which needs all lines to know the height. Otherwise None

    def __init__(self, int rows, bint keep_links=False):
        if not VISIBLE_ROWS <= rows <= ROWS:
            raise ValueError(f"a board cannot have {rows} rows")
        self.rows, self.links = rows, {} if keep_links else None
        self.line, self.sheet = TextLine.__new__(TextLine), Sheet.__new__(Sheet, rows)
        self.unfinished, self.cells = "", bytearray()

    cpdef feed(self, str text, bint last=False):
        """Read the next piece of text."""
        text = self.unfinished + text
        # A last "\r" waits, as its "\n" may come with the next piece.
        cdef Py_ssize_t start = 0, stop, size = len(text) - (not last and text.endswith("\r"))
        cdef Py_ssize_t longest = size if self.in_library else MAX_LINE  # see `read_one`
        cdef int width = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef TextLine line = self.line
        while True:
            if width == 1 and self.is_between_boards():
                start = self.feed_clean(<uint8_t*>data, start, size)
            # Guessing a bare row is cheaper than searching for the line's end.
            stop = start + COLUMNS
            if stop < size and is_line_end(width, data, stop) and scan_bare_row(
                width, data, start, line
            ):
                line.source, line.start, line.stop = text, start, stop
            else:
                stop = find_line_end(width, data, start, min(size, start + longest + 1))
                if stop == size or stop - start > longest:
                    break
                line.scan(text, start, stop)
            self.feed_line(line)
            start = stop + 1
            if PyUnicode_READ(width, data, stop) == u"\r":
                start += PyUnicode_READ(width, data, start) == u"\n"  # a str ends with a zero
        if size - start > longest:
            raise refusals().fault_in(line.number + 1, text[start:])
        self.unfinished = text[start:]
        if last:
            line.scan(text, start, size)
            self.feed_line(line)
            if self.in_table:
                self.feed_passed(self.table.release())
            self.hand_over_all(self.sheet.close())
            self.is_one_line = line.number == 1
            if self.held is None:
                self.finish()

    def pause(self):
        """For a person who has typed an empty line, and waits.

        Return how many rows there are of a board that is not whole. If none, all are proved.
        """
        if self.sheet.held:
            return self.sheet.count % self.rows
        if not self.board_rows:
            self.end_stretch()
        return self.board_rows

    cdef inline bint is_between_boards(self) noexcept:
        """Whether a board may start here, and nothing waits for the next line."""
        return not (
            self.board_rows or self.has_banners or self.wide_lines is not None
            or self.in_table or self.sheet.state != CLOSED or self.in_library
        )

    cdef Py_ssize_t feed_clean(
        self, const uint8_t* text, Py_ssize_t start, Py_ssize_t size
    ) except -1:
        """Read clean boards and empty lines as `read_line` would, and return where they end."""
        cdef Py_ssize_t length
        while True:
            if length := line_end_at(text + start):
                self.line.number += 1
                self.end_run()
            elif length := gather_lines(text + start, size - start, self.rows, self.board):
                if self.run_rows == 0:
                    self.run_line = self.line.number + 1
                self.line.number += self.rows
                self.run_rows += self.rows
                self.margin = 0
                self.complete_board()
            elif length := gather_one_line(text + start, size - start, self.rows, self.board):
                self.line.number += 1
                self.start_one_line(self.line)
                self.add_board(self.board)
                self.prove()
            else:
                return start
            start += length

    cdef inline int feed_line(self, TextLine line) except -1:
        line.number += 1
        if self.in_table or line.foreign and ("|" in line.text() or "+" in line.text()):
            return self.feed_table(line)
        return self.feed_sheet(line)

    cdef int feed_table(self, TextLine line) except -1:
        if self.table is None:
            from puyochain._formats.text.table import Table

            self.table = Table()
        lines = self.table.pass_on(line.number, line.text(), self.run_rows or self.board_rows)
        self.in_table = self.table.is_open
        return self.feed_passed(lines)

    cdef int feed_passed(self, list lines) except -1:
        cdef TextLine line
        for number, text, had_bars in lines:
            line = TextLine(text)
            line.number, line.had_bars = number, had_bars
            self.feed_sheet(line)
        return 0

    cdef inline int feed_sheet(self, TextLine line) except -1:
        if self.sheet.concerns(line):
            lines = self.sheet.pass_on(line, self.run_rows or self.board_rows)
            if lines is not None:
                return self.hand_over_all(lines)
        return self.hand_over(line)

    cdef int hand_over_all(self, list lines) except -1:
        for line in lines or ():
            self.hand_over(line)
        return 0

    cdef inline int hand_over(self, TextLine line) except -1:
        return self.read_line(line) if self.held is None else self.hold(line)

    cdef int hold(self, TextLine line) except -1:
        """The sheet still needs to know whether a line stands under a row."""
        cdef bint goes_on = line.rows == 1 or is_blank(line)
        self.run_rows = line.rows == 1
        self.board_rows = (self.board_rows + line.rows) % self.rows if goes_on else 0
        self.held.append(line.copy())
        return 0


cdef inline bint is_line_end(int width, void* data, Py_ssize_t at) noexcept:
    return PyUnicode_READ(width, data, at) in u"\n\r"


cdef inline Py_ssize_t find_line_end(
    int width, void* data, Py_ssize_t start, Py_ssize_t stop
) noexcept:
    """Return `stop` if there is none."""
    if width == 1:
        return find_byte(<char*>data, b"\r", start, find_byte(<char*>data, b"\n", start, stop))
    while start < stop and not is_line_end(width, data, start):
        start += 1
    return start


cdef inline Py_ssize_t find_byte(
    const char* text, char byte, Py_ssize_t start, Py_ssize_t stop
) noexcept:
    cdef const char* found = <const char*>memchr(text + start, byte, stop - start)
    return found - text if found else stop
