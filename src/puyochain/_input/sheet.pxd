from puyochain._input.line cimport TextLine


cdef enum SheetState:
    CLOSED  # between runs
    UNDECIDED
    FILLING  # blank fields are empty cells
    PASSING  # they are not


cdef class Sheet:
    cdef SheetState state
    cdef bint made_empty_rows  # out of bare separators, in any run
    cdef int rows
    cdef list held
    # Of the open run:
    cdef Py_ssize_t count  # its lines, but for empty ones
    cdef Py_ssize_t empty_rows  # since its last puyo
    cdef bint has_puyos, has_blank_cell, under_puyos
    cdef bint empty_over_puyos, empty_under_puyos  # bare separators, within a board
    cdef Py_ssize_t spacer_line  # of the first line after a board, while all such are bare

    cdef list pass_on(
        self, str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line,
        Py_ssize_t line_number, bint under_row,
    )
    cdef list close(self)
    cdef void open(self, bint under_row) noexcept
    cdef void note(self, int puyos, Py_ssize_t line_number) noexcept
    cdef bint needs_blanks(self, bint ended) noexcept
    cdef list release(self)


cdef inline bint concerns(Sheet sheet, const TextLine* line) noexcept:
    if sheet.state == CLOSED:
        return line.commas > 0
    return sheet.state != PASSING or line.rows != 1
