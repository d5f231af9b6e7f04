# Sheets that leave their empty cells blank.
#
# Whether ",,,,," is an empty row or an empty line depends on the rows around it. So from the first
# blank field on, a run's lines are held until that is known. Then they are passed on in order, as
# they are or with an empty cell for each blank field.

cdef enum:
    MAX_HELD = 4096  # lines, so that files stream. Those decide for the rest of their run

cdef enum SheetState:
    CLOSED  # between runs
    UNDECIDED
    FILLING  # blank fields are empty cells
    PASSING  # they are not


@cython.final
cdef class Sheet:
    cdef SheetState state
    cdef int rows
    cdef list held
    # Of the open run:
    cdef Py_ssize_t count  # its lines, but for empty ones
    cdef Py_ssize_t empty_rows  # since its last puyo
    cdef bint has_puyos, has_blank_cell, under_puyos
    cdef bint empty_over_puyos, empty_under_puyos  # bare separators, within a board
    cdef Py_ssize_t spacer_line  # of the first line after a board, while all such are bare

    def __cinit__(self, int rows):
        self.rows, self.held = rows, []

    cdef inline bint concerns(self, TextLine line) noexcept:
        if self.state == CLOSED:
            return line.commas > 0
        return self.state != PASSING or line.rows != 1

    cdef list pass_on(self, TextLine line, bint under_row):
        """Return the lines to read in place of this one, or None to read it as it is."""
        cdef uint8_t cells[COLUMNS]
        cdef bint blank = is_blank(line)
        cdef int puyos = -1  # in a line that a sheet could have
        if line.rows == 1:
            if line.commas == COLUMNS - 1 and memchr(line.cells, EMPTY, COLUMNS) == NULL:
                puyos = COLUMNS
        elif line.commas:
            puyos = 0 if blank else line.scan_fields(cells)

        if puyos >= 0 or line.rows == 1:
            if self.state == CLOSED:
                self.open(under_row)
            if self.state == PASSING:
                return None
            if puyos < 0:
                if self.state == FILLING:
                    raise refusals().mixed_sheet(line.number)
                self.state = PASSING
                return self.release() + [line] if self.held else None
            self.note(puyos, line.number)
        elif not (blank and self.state in (UNDECIDED, FILLING) and self.count % self.rows):
            # The run ends, unless this is an empty line within a board, as in double spacing.
            lines = self.close()
            return lines + [line] if lines else None

        if not self.held and puyos in (-1, COLUMNS):
            return None
        self.held.append(line.copy())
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
            raise refusals().spacer_in_sheet(self.spacer_line)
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
            return whole and (<TextLine>self.held[0]).scan_fields(cells) == 0
        # Boards with a flat top. Without their empty rows, several would join into one.
        return self.empty_over_puyos and not self.empty_under_puyos and (whole or not ended)

    cdef list release(self):
        cdef TextLine line
        cdef list lines = self.held
        self.held = []
        if self.state == FILLING:
            for line in lines:
                if line.commas and not line.rows:
                    line.scan_fields(line.cells)
                    line.rows = 1
        return lines
