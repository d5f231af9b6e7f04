# cython: boundscheck=True
"""One line of text: the rows that it holds, or what else it is made of.

    ink        the characters that are no separators
    dress      what printing a list or typing in full width adds to a row
"""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t
from libc.string cimport memset

from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, EMPTY, GARBAGE, NO_CELL, ROWS, code_of_letter

LONGEST_LINE = MAX_LINE

# What a character is, if it is no cell.
cdef enum:
    SPACE = 8
    COMMA = 9
    SLASH = 10


cdef int work_out_role(Py_UCS4 letter) noexcept:
    # These come with spreadsheets, pasted text and Notepad's files.
    if letter.isspace() or letter in u'"\u200b\ufeff':
        return SPACE
    if letter in u",;":
        return COMMA
    return SLASH if letter == u"/" else code_of_letter(letter)


cdef inline int role_of(Py_UCS4 letter) noexcept:
    return ASCII_ROLES[<unsigned>letter] if <unsigned>letter < 128 else work_out_role(letter)


ASCII_ROLES[:] = [work_out_role(chr(point)) for point in range(128)]


cdef inline Py_UCS4 narrowed(Py_UCS4 letter) noexcept:
    """Full-width ASCII alone: Unicode's own folding would also make three dots of an ellipsis."""
    return <Py_UCS4>(<unsigned>letter - 0xFEE0) if u"\uff01" <= letter <= u"\uff5e" else letter


cdef inline Py_UCS4 undressed(Py_UCS4 letter) noexcept:
    letter = narrowed(letter)
    return <Py_UCS4>u" " if letter in u"[](){}'" else letter


@cython.final
@cython.freelist(16)
cdef class TextLine:
    def __init__(self, str text not None):
        self.scan(text, 0, len(text))

    cdef str text(self):
        return self.source[self.start:self.stop]

    cdef TextLine copy(self):
        """A reader scans every line into one object, so whoever holds a line copies it."""
        cdef TextLine line = TextLine.__new__(TextLine)
        line.source, line.start, line.stop = self.source, self.start, self.stop
        line.number, line.cells, line.count = self.number, self.cells, self.count
        line.rows, line.commas, line.foreign = self.rows, self.commas, self.foreign
        line.margin, line.had_bars = self.margin, self.had_bars
        return line

    cdef void scan(self, str source, Py_ssize_t start, Py_ssize_t stop) noexcept:
        cdef int width = PyUnicode_KIND(source)
        cdef void* data = PyUnicode_DATA(source)
        self.source, self.start, self.stop = source, start, stop
        if stop - start == COLUMNS and scan_bare_row(width, data, start, self):
            return
        if stop - start == 2 * COLUMNS - 1 and scan_spaced_row(width, data, start, self):
            return
        if width == 1:  # a constant, so that the usual text gets a loop of its own
            scan_words(1, data, start, stop, False, self)
        else:
            scan_words(width, data, start, stop, False, self)
        if self.foreign:
            scan_words(width, data, start, stop, True, self)
            if not self.rows:  # dress is ignored only around whole rows
                scan_words(width, data, start, stop, False, self)

    cdef int scan_fields(self, uint8_t* cells) noexcept:
        """Read six fields, each a puyo or blank, and return how many are puyos. Otherwise -1."""
        cdef int width = PyUnicode_KIND(self.source), role, column = 0, puyos = 0
        cdef void* data = PyUnicode_DATA(self.source)
        cdef Py_ssize_t at
        cdef Py_UCS4 letter
        cdef bint has_commas = False
        for at in range(self.start, self.stop):
            has_commas |= role_of(PyUnicode_READ(width, data, at)) == COMMA
        memset(cells, EMPTY, COLUMNS)
        for at in range(self.start, self.stop):
            letter = narrowed(PyUnicode_READ(width, data, at))
            role = COMMA if letter == u"\t" and not has_commas else role_of(letter)
            if role == COMMA and column < COLUMNS - 1:
                column += 1
            elif EMPTY < role < NO_CELL and cells[column] == EMPTY:
                cells[column] = role
                puyos += 1
            elif role != SPACE:
                return -1
        return puyos if column == COLUMNS - 1 else -1

    cdef bint is_banner(self) except -1:
        """Whether a line that is no row is one run of "#". One or two of them are a title."""
        if self.foreign or self.count < 3 or self.cells[0] != GARBAGE:
            return False
        return "#" * self.count in self.text()

    cdef bint is_short_form(self) except -1:
        """Whether a line is as `repr` prints a board: from its top puyo down, with slashes."""
        if not 0 < self.rows <= ROWS or self.text().count("/") < self.rows - 1:
            return False
        return any(self.cells[:COLUMNS])


cdef inline bint scan_spaced_row(int width, void* data, Py_ssize_t start, TextLine line) noexcept:
    """The next commonest line: six cells with the same space or comma between them."""
    cdef Py_UCS4 separator = PyUnicode_READ(width, data, start + 1)
    cdef int column, role = role_of(separator)
    if role != SPACE and role != COMMA:
        return False
    for column in range(COLUMNS):
        line.cells[column] = role_of(PyUnicode_READ(width, data, start + 2 * column))
        if line.cells[column] >= NO_CELL:
            return False
        if column and PyUnicode_READ(width, data, start + 2 * column - 1) != separator:
            return False
    line.count, line.foreign, line.rows, line.margin = COLUMNS, False, 1, 0
    line.commas = COLUMNS - 1 if role == COMMA or separator == u"\t" else 0
    return True


cdef inline void scan_words(
    int width, void* data, Py_ssize_t start, Py_ssize_t stop, bint dressed, TextLine line
) noexcept:
    cdef Py_ssize_t at, count = 0, words = 0, word_start = 0, slashes = 0, marks = 0, commas = 0
    cdef Py_ssize_t tabs = 0
    cdef Py_UCS4 letter
    cdef int role
    cdef bint in_word = False, slash = False, foreign = False
    cdef bint regular = True  # no empty field, and six cells before each slash
    cdef bint sixes = True  # every word but the last has six cells

    for at in range(start, stop):
        letter = PyUnicode_READ(width, data, at)
        role = role_of(undressed(letter) if dressed else letter)
        if role < NO_CELL:
            if not in_word:
                if count:
                    slashes += slash
                    sixes &= count - word_start == COLUMNS
                    regular &= marks < 2 and (not slash or count == slashes * COLUMNS)
                else:
                    line.margin = at - start
                in_word, slash, marks, word_start = True, False, 0, count
                words += 1
            if count < CELLS:
                line.cells[count] = role
            count += 1
            continue
        in_word = False
        if role == COMMA:
            marks, commas = marks + 1, commas + 1
        elif role == SLASH:
            marks, slash = marks + 1, True
        elif role == NO_CELL:
            foreign = True
        elif letter == u"\t":
            tabs += 1
        elif dressed and letter in u"[(" and count % COLUMNS == 0:
            slash = True  # in a list of lists, each inner one is a row

    if not commas and tabs == COLUMNS - 1:  # cells pasted from a spreadsheet; other tabs are space
        commas = tabs
    line.count, line.foreign, line.commas, line.rows = count, foreign, commas, count // COLUMNS
    if foreign or not regular or count % COLUMNS:
        line.rows = 0
    elif words == count:  # cells stand apart, so only slashes can tell rows
        line.rows *= line.rows == slashes + 1
    elif words > 1:
        line.rows *= sixes and words == line.rows


# What a line that holds no rows is made of

def undress(str text):
    """Every character keeps its column."""
    for letter in text:
        if undressed(letter) != letter:
            return "".join([<str>undressed(letter) for letter in text])
    return text


def ink_of(str text):
    return "".join([letter for letter in text if role_of(letter) <= NO_CELL])


def count_cells(str text):
    cdef Py_ssize_t count = 0
    for letter in text:
        count += role_of(letter) < NO_CELL
    return count


def is_raw_codes(str text):
    """Whether this is what an array's `tobytes` gives. Text has nothing below a tab."""
    for letter in text:
        if letter >= u"\t":
            return False
    return len(text) >= COLUMNS


def is_emoji_cell(Py_UCS4 letter):
    """The colored circles and squares, with the white and black ones that stand for empty."""
    return (
        u"\U0001f7e0" <= letter <= u"\U0001f7eb"
        or letter in u"\U0001f534\U0001f535\u26aa\u26ab\u2b1b\u2b1c\u25fb\u25fc\u25fd\u25fe"
    )
