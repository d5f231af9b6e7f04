# cython: boundscheck=True
"""One line of text: the rows that it holds, or why it holds none."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint8_t

from puyochain._kernels.layout cimport CELLS, COLUMNS, NO_CELL, VISIBLE_ROWS, code_of_letter

# What a character is, if it is no cell.
cdef enum:
    SPACE = 8
    COMMA = 9
    SLASH = 10

cdef uint8_t ASCII_ROLES[128]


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


cdef void scan(str text, Py_ssize_t start, Py_ssize_t stop, Line* line) noexcept:
    cdef int width = PyUnicode_KIND(text), role
    cdef void* data = PyUnicode_DATA(text)
    cdef Py_ssize_t at, count = 0, words = 0, word_start = 0, slashes = 0, marks = 0
    cdef bint in_word = False, slash = False, foreign = False
    cdef bint regular = True  # no empty field, and six cells before each slash
    cdef bint sixes = True  # every word but the last has six cells

    if stop - start == COLUMNS:  # nearly every line of a large file is a bare row
        for at in range(COLUMNS):
            line.cells[at] = role_of(PyUnicode_READ(width, data, start + at))
            count += line.cells[at] < NO_CELL
        if count == COLUMNS:
            line.count, line.foreign, line.rows = COLUMNS, False, 1
            return
        count = 0

    for at in range(start, stop):
        role = role_of(PyUnicode_READ(width, data, at))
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
        else:
            in_word = False
            foreign |= role == NO_CELL
            marks += role >= COMMA
            slash |= role == SLASH

    line.count, line.foreign, line.rows = count, foreign, count // COLUMNS
    if foreign or not regular or count % COLUMNS:
        line.rows = 0
    elif words == count:  # cells stand apart, so only slashes can tell rows
        line.rows *= line.rows == slashes + 1
    elif words > 1:
        line.rows *= sixes and words == line.rows


cdef bint is_title(str text) except -1:
    """Whether a line that holds no rows reads as a heading, and not as a damaged drawing."""
    cdef str ink = "".join([letter for letter in text if role_of(letter) <= NO_CELL])
    cdef Py_ssize_t size = len(ink), at
    cdef Py_ssize_t foreign = sum([role_of(letter) == NO_CELL for letter in ink])
    if any([u"\ud800" <= letter <= u"\udfff" or letter == u"\0" for letter in ink]):
        return False  # not UTF-8
    cdef set letters = {letter for letter in ink.upper() if letter.isalpha()}
    if letters and letters <= set("RGBYP"):
        return False  # such as "R-----", with the wrong mark for an empty cell
    if ".." in ink and 2 * foreign <= size or text.count("/") >= VISIBLE_ROWS - 2:
        return False
    if size >= 6 * COLUMNS:
        return 4 * foreign > size and not ink.isdigit()
    for at in range(size - 2):
        if ink[at:at + 3].isalpha() and ink[at:at + 3].istitle():
            return True  # a word such as "Poppy", whatever its letters
    return foreign > (size > 4) + (size == COLUMNS == len(text.strip())) or size < 3


cdef str describe_fault(str text):
    """Say where and why a line is not one row, as "column 3: ..."."""
    cdef Line line
    cdef list columns = []
    cdef Py_ssize_t column
    cdef Py_UCS4 letter
    if len(text) > MAX_LINE:
        return f"column {MAX_LINE + 1}: a line may have at most {MAX_LINE} characters"
    for column, letter in enumerate(text, 1):
        if u"\udc80" <= letter <= u"\udcff" or letter == u"\0":
            return f"column {column}: byte {<unsigned>letter & 0xFF:#04x}: the text is not UTF-8"
    for column, letter in enumerate(text, 1):
        if role_of(letter) == NO_CELL:
            return f"column {column}: {<str>letter!r} is no cell (use . R G B Y P #)"
        if role_of(letter) < NO_CELL:
            columns.append(column)

    scan(text, 0, len(text), &line)
    if line.count < COLUMNS:
        column = columns.pop() + 1 if columns else 1
        return f"column {column}: {line.count} cells, 6 expected (an empty cell is '.')"
    if line.count % COLUMNS or line.rows > 1:
        whole = line.count >= 6 * COLUMNS and not line.rows
        expected = "a board has 72 or 78" if whole else "6 expected"
        return f"column {columns[COLUMNS]}: {line.count} cells, {expected}"
    return f"column {columns[0]}: {line.count} cells, but the separators do not mark rows of 6"
