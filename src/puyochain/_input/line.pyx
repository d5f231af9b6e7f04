# cython: boundscheck=True
"""One line of text: the rows that it holds, or why it holds none.

    ink        the characters that are no separators
    dress      what printing a list or typing in full width adds to a row
"""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t
from libc.string cimport memset

from puyochain._kernels.layout cimport CELLS, COLUMNS, EMPTY, GARBAGE, NO_CELL, ROWS, code_of_letter

from puyochain._errors import BoardError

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


# Reading

cdef void scan(str text, Py_ssize_t start, Py_ssize_t stop, TextLine* line) noexcept:
    cdef int width = PyUnicode_KIND(text)
    cdef void* data = PyUnicode_DATA(text)
    cdef TextLine bare
    if stop - start == COLUMNS and scan_bare_row(width, data, start, line):
        return
    if stop - start == 2 * COLUMNS - 1 and scan_spaced_row(width, data, start, line):
        return
    if width == 1:  # a constant, so that the usual text gets a loop of its own
        scan_words(1, data, start, stop, False, line)
    else:
        scan_words(width, data, start, stop, False, line)
    if line.foreign:
        scan_words(width, data, start, stop, True, &bare)
        if bare.rows:
            line[0] = bare


cdef inline bint scan_spaced_row(int width, void* data, Py_ssize_t start, TextLine* line) noexcept:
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
    line.count, line.foreign, line.rows = COLUMNS, False, 1
    line.commas = COLUMNS - 1 if role == COMMA or separator == u"\t" else 0
    return True


cdef inline void scan_words(
    int width, void* data, Py_ssize_t start, Py_ssize_t stop, bint dressed, TextLine* line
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


cdef int scan_fields(str text, Py_ssize_t start, Py_ssize_t stop, uint8_t* cells) noexcept:
    """Read six fields, each a puyo or blank, and return how many are puyos. Otherwise -1."""
    cdef int width = PyUnicode_KIND(text), role, column = 0, puyos = 0
    cdef void* data = PyUnicode_DATA(text)
    cdef Py_ssize_t at
    cdef Py_UCS4 letter
    cdef bint has_commas = False
    for at in range(start, stop):
        has_commas |= role_of(PyUnicode_READ(width, data, at)) == COMMA
    memset(cells, EMPTY, COLUMNS)
    for at in range(start, stop):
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


cdef bint is_banner(str text, Py_ssize_t start, Py_ssize_t stop, const TextLine* line) except -1:
    """Whether a line that is no row is one run of "#". One or two of them are a title."""
    if line.foreign or line.count < 3 or line.cells[0] != GARBAGE:
        return False
    return "#" * line.count in text[start:stop]


cdef bint is_short_form(str text, const TextLine* line) except -1:
    """Whether a line is as `repr` prints a board: from its top puyo down, with slashes."""
    if not 0 < line.rows <= ROWS or text.count("/") < line.rows - 1:
        return False
    return any(line.cells[:COLUMNS])


# What a line that holds no rows is made of

cpdef str undress(str text):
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


cpdef bint is_raw_codes(str text) except -1:
    """Whether this is what an array's `tobytes` gives. Text has nothing below a tab."""
    for letter in text:
        if letter >= u"\t":
            return False
    return len(text) >= COLUMNS


cpdef bint is_emoji_cell(Py_UCS4 letter) noexcept:
    """The colored circles and squares, with the white and black ones that stand for empty."""
    return (
        u"\U0001f7e0" <= letter <= u"\U0001f7eb"
        or letter in u"\U0001f534\U0001f535\u26aa\u26ab\u2b1b\u2b1c\u25fb\u25fc\u25fd\u25fe"
    )


def fault_in(line_number, str text not None, str sequel=""):
    return BoardError(f"line {line_number}, {describe_fault(text)}{sequel}")


cdef str describe_fault(str text):
    """Say where and why a line is not one row, as "column 3: ..."."""
    cdef Py_ssize_t column
    cdef Py_UCS4 letter
    if is_raw_codes(text[:MAX_LINE]):
        way = "give the codes as an array or as lists, in rows of 6"
        return f"column 1: raw cell codes, but bytes are read as text; {way}"
    if len(text) > MAX_LINE:
        return f"column {MAX_LINE + 1}: a line may have at most {MAX_LINE} characters"
    for column, letter in enumerate(text, 1):
        if u"\udc80" <= letter <= u"\udcff" or letter == u"\0":
            cause = "the text is not UTF-8; save the file as UTF-8"
            return f"column {column}: byte {<unsigned>letter & 0xFF:#04x}: {cause}"
    for column, letter in enumerate(text, 1):
        if role_of(undressed(letter)) == NO_CELL:
            return f"column {column}: {describe_foreign(letter)}"
    return describe_shape(undress(text))


cdef str describe_foreign(Py_UCS4 letter):
    cdef str cause = f"{<str>letter!r} is no cell (use . R G B Y P #)"
    if is_emoji_cell(letter):
        return f"{cause}: emoji are no cells"
    if letter.isdecimal():
        return f"{cause}: digits are no cells, as every project has its own"
    return cause


cdef str describe_shape(str text):
    """Say why cells and separators make no row."""
    cdef TextLine line
    cdef Py_ssize_t fields = (text.count(",") + text.count(";") or text.count("\t")) + 1
    cdef list columns = [at for at, letter in enumerate(text, 1) if role_of(letter) < NO_CELL]
    scan(text, 0, len(text), &line)
    if line.count < COLUMNS:
        column = columns.pop() + 1 if columns else 1
        advice = "an empty cell is '.'"
        if fields >= COLUMNS:
            advice += ", or blank in a sheet that has no '.' and 6 fields in every row"
        found = "1 cell" if line.count == 1 else f"{line.count} cells"
        return f"column {column}: {found}, 6 expected ({advice})"
    if line.count % COLUMNS or line.rows > 1:
        whole = line.count >= 6 * COLUMNS and not line.rows
        expected = "a board has 72 or 78" if whole else "6 expected"
        return f"column {columns[COLUMNS]}: {line.count} cells, {expected}"
    return f"column {columns[0]}: {line.count} cells, but the separators do not mark rows of 6"
