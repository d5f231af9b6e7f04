# cython: boundscheck=True
"""Sheets that leave their empty cells blank.

Whether ",,,,," is an empty row or an empty line depends on the rows around it. So from the first
blank field on, a run's lines are held until that is known. Then they are passed on in order, as
they are or with a "." in each blank field.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memchr

from puyochain._input.line cimport TextLine, scan, scan_fields
from puyochain._kernels.layout cimport COLUMNS, EMPTY, letter_of_code

from puyochain._errors import BoardError

cdef enum:
    MAX_HELD = 4096  # lines, so that files stream. Those decide for the rest of their run


@cython.final
cdef class Sheet:
    def __cinit__(self, int rows):
        self.rows, self.held = rows, []

    cdef list pass_on(
        self, str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line,
        Py_ssize_t line_number, bint under_row,
    ):
        """Return the lines to read in place of this one, or None to read it as it is."""
        cdef uint8_t cells[COLUMNS]
        cdef bint inkless = line.count == 0 and not line.foreign
        cdef int puyos = -1  # in a line that a sheet could have
        if line.rows == 1:
            if line.commas == COLUMNS - 1 and memchr(line.cells, EMPTY, COLUMNS) == NULL:
                puyos = COLUMNS
        elif line.commas:
            puyos = 0 if inkless else scan_fields(text, start, stop, cells)

        if puyos >= 0 or line.rows == 1:
            if self.state == CLOSED:
                self.open(under_row)
            if self.state == PASSING:
                return None
            if puyos < 0:
                if self.state == FILLING:
                    cause = "in a sheet with blank cells, every row has 6 fields and no '.'"
                    raise BoardError(f"line {line_number}: {cause}")
                self.state = PASSING
                return self.release() + [text[start:stop]] if self.held else None
            self.note(puyos, line_number)
        elif not (inkless and self.state in (UNDECIDED, FILLING) and self.count % self.rows):
            # The run ends, unless this is an empty line within a board, as in double spacing.
            lines = self.close()
            return lines + [text[start:stop]] if lines else None

        if not self.held and puyos in (-1, COLUMNS):
            return None
        self.held.append(text[start:stop])
        if self.state == UNDECIDED:
            if len(self.held) < MAX_HELD:
                return []
            self.state = FILLING if self.needs_blanks(False) else PASSING
        return self.release()

    cdef list close(self):
        """End the run, and return the lines still held."""
        if self.state == UNDECIDED and self.needs_blanks(True):
            self.state = FILLING
        # Such boards would be misread whenever they and their spacers come to whole boards.
        if self.state == FILLING and self.spacer_line and (self.count + 1) % (self.rows + 1) < 2:
            raise BoardError(
                f"line {self.spacer_line}: in a sheet with blank cells, bare separators are an "
                "empty row, and cannot end a board; use an empty line, a title or nothing"
            )
        lines = self.release() if self.held else None
        self.state = CLOSED
        return lines

    cdef void open(self, bint under_row) noexcept:
        self.state = PASSING if under_row else UNDECIDED
        self.count = self.spacer_line = self.empty_rows = 0
        self.has_puyos = self.has_blank_cell = self.under_puyos = False
        self.empty_over_puyos = self.empty_under_puyos = False

    cdef void note(self, int puyos, Py_ssize_t line_number) noexcept:
        if self.count % self.rows:
            self.empty_over_puyos |= puyos > 0 and not self.under_puyos
            self.empty_under_puyos |= puyos == 0 and self.under_puyos
        self.empty_over_puyos |= puyos > 0 and self.empty_rows >= self.rows  # an empty board
        self.empty_rows = 0 if puyos else self.empty_rows + 1
        if self.count == self.rows and self.under_puyos:
            self.spacer_line = line_number
        if self.count % (self.rows + 1) == self.rows and puyos:
            self.spacer_line = 0
        self.has_puyos |= puyos > 0
        self.has_blank_cell |= 0 < puyos < COLUMNS
        self.under_puyos = puyos > 0
        self.count += 1

    cdef bint needs_blanks(self, bint ended) noexcept:
        cdef uint8_t cells[COLUMNS]
        cdef bint whole = ended and self.count % self.rows == 0
        if self.has_blank_cell:
            return True
        if not self.has_puyos:  # empty boards
            return whole and scan_fields(self.held[0], 0, len(self.held[0]), cells) == 0
        # Boards with a flat top. Without their empty rows, several would join into one.
        return self.empty_over_puyos and not self.empty_under_puyos and (whole or not ended)

    cdef list release(self):
        cdef uint8_t cells[COLUMNS]
        cdef TextLine line
        cdef int column
        cdef str text
        cdef list lines = self.held
        self.held = []
        if self.state == FILLING:
            for index, text in enumerate(lines):
                scan(text, 0, len(text), &line)
                if line.commas and not line.rows:
                    self.made_empty_rows |= scan_fields(text, 0, len(text), cells) <= 0
                    for column in range(COLUMNS):
                        cells[column] = letter_of_code(cells[column])
                    lines[index] = (<char*>cells)[:COLUMNS].decode("ascii")
        return lines
