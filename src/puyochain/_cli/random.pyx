"""`puyochain random`. It is compiled, as spelling boards in NumPy takes longer than making them."""

import sys

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_New
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy

from puyochain._engine.kernels.layout cimport COLUMNS, GARBAGE, VISIBLE_ROWS, letter_of_code

from puyochain._tools.random import part_size, random_boards, read_range

cdef enum:
    BOARDS_A_WRITE = 4096  # so that their cells and their text stay in the cache
    CELLS = VISIBLE_ROWS * COLUMNS
    LENGTH = 1 + VISIBLE_ROWS * (COLUMNS + 1)  # of a board's text, with an empty line above it
    TWO_CODES = 0x0707  # the bits that two cells use of their two bytes

cdef uint16_t TWO_LETTERS[TWO_CODES + 1]  # a cell is in the same byte of the index and the entry
for high in range(GARBAGE + 1):
    for low in range(GARBAGE + 1):
        TWO_LETTERS[high << 8 | low] = letter_of_code(high) << 8 | letter_of_code(low)


def run(arguments):
    stream = {"seed": arguments.seed, "kind": arguments.kind, "colors": arguments.colors}
    random_boards(0, **stream)  # refuses bad options, even when no board is asked for
    indexes = read_range(arguments.start, arguments.n)
    size = min(part_size(arguments.kind), BOARDS_A_WRITE)
    for start in indexes[::size]:
        text = spell(random_boards(min(size, indexes.stop - start), start=start, **stream))
        sys.stdout.write(text[1:] if start == indexes.start else text)  # no empty line at the top
    return 0


cdef str spell(object boards):
    cdef str text = PyUnicode_New(len(boards) * LENGTH, 127)
    cdef uint8_t* letters = PyUnicode_1BYTE_DATA(text)
    cdef Py_buffer codes
    cdef Py_ssize_t board
    PyObject_GetBuffer(boards, &codes, PyBUF_SIMPLE)
    for board in range(codes.len // CELLS):
        spell_board(<uint8_t*>codes.buf + board * CELLS, letters + board * LENGTH)
    PyBuffer_Release(&codes)
    return text


cdef inline void spell_board(const uint8_t* codes, uint8_t* text) noexcept:
    cdef uint16_t two
    cdef int _row, column
    text[0] = b"\n"
    text += 1
    for _row in range(VISIBLE_ROWS):
        for column in range(0, 6, 2):
            memcpy(&two, codes + column, 2)
            memcpy(text + column, &TWO_LETTERS[two & TWO_CODES], 2)
        text[COLUMNS] = b"\n"
        codes, text = codes + COLUMNS, text + COLUMNS + 1
