# cython: boundscheck=True
"""Reads a board in any form that the API takes."""

from itertools import islice

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.arguments cimport read_integer, read_items, show_integer
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, GARBAGE, NO_CELL, ROWS, VISIBLE_ROWS, Packed, code_of_letter, pack,
)
from puyochain._engine.kernels.table cimport Letters
from puyochain._engine.plain_forms cimport find_letters, read_bare_rows

from puyochain._errors import BoardError


cdef class Position:
    """The base class of `Board`, so that a board can be read here without importing it."""


def pack_each(boards, first_index=0, bint short_forms=False):
    """Return the packed boards of an iterable, one after another."""
    cdef bytearray out = bytearray()
    cdef Py_ssize_t n = 0, single_rows = 0, short_rows
    cdef Packed packed
    # A generic iterator, because the inlined loop over a list is unsafe without the GIL.
    for board in islice(boards, None):
        try:
            short_rows = rows_of_short_form(board) if short_forms else 0
            single_rows += short_rows == 1
            read_board(board, short_rows > 0, &packed)
        except BoardError as error:
            raise BoardError(f"board {first_index + n}: {error}") from None
        except TypeError as error:
            raise TypeError(f"board {first_index + n}: {error}") from None
        PyByteArray_Resize(out, (n + 1) * sizeof(Packed))
        memcpy(PyByteArray_AS_STRING(out) + n * sizeof(Packed), &packed, sizeof(Packed))
        n += 1
        if n % 1024 == 0:
            PyErr_CheckSignals()
    if VISIBLE_ROWS <= single_rows == n <= ROWS:
        way = "put them in a list, or make each a Board(...)"
        raise BoardError(f"these {n} boards of one row may be the rows of one board; {way}")
    return out


cdef Py_ssize_t rows_of_short_form(board) except -1:
    """The rows of a board that has fewer than 12 and is text as `repr` prints it. Otherwise 0."""
    if not isinstance(board, (str, bytes)) or len(board) >= VISIBLE_ROWS * (COLUMNS + 1) - 1:
        return 0
    cdef str text = to_str(board)
    cdef uint8_t cells[CELLS]
    if len(text) > COLUMNS + 2 and "/" not in text:
        return 0
    cdef int rows = read_bare_rows(text, cells)
    return rows if rows and any(cells[:COLUMNS]) else grammar().rows_of_short_form(text)


def letter_codes():
    """Return the code of each of the first 256 characters, with 7 for no cell."""
    return bytes([code_of_letter(chr(point)) for point in range(256)])


cdef int read_board(object board, bint may_be_short, Packed* packed) except -1:
    cdef Letters letters
    if find_letters(board, &letters) and dispatch.active.pack_letters(&letters, packed):
        return 0
    return read_any(board, may_be_short, packed)


cdef int read_any(object board, bint may_be_short, Packed* packed) except -1:
    """The general reader, for what the fast paths decline."""
    cdef Letters letters
    if isinstance(board, Position):
        packed[0] = (<Position>board).packed
        return 0
    if isinstance(board, (str, bytes, bytearray)):
        return read_text(to_str(board), may_be_short, packed)
    rows = read_items(board, 2 * ROWS)
    if rows is None:
        kind = type(board).__name__
        raise TypeError(f"a board is text, a sequence of rows, an array or a Board, not {kind}")
    if find_letters(rows, &letters) and dispatch.active.pack_letters(&letters, packed):
        return 0
    return read_rows(rows, may_be_short, packed)


cdef str to_str(object text):
    if isinstance(text, str):
        return str.__str__(text)
    return str(text, "utf-8", "surrogateescape")


cdef object grammar():
    """It is imported late, as most programs never need it."""
    return __import__("puyochain._formats.text", fromlist=["read_one"])


cdef int read_text(str text, bint may_be_short, Packed* packed) except -1:
    cdef uint8_t cells[CELLS]
    cdef int rows = read_bare_rows(text, cells)
    if rows >= VISIBLE_ROWS or may_be_short and (rows or not text):
        pack(cells, rows, packed)
    else:
        codes = <bytes?>grammar().read_one(text, may_be_short)
        pack(codes, len(codes) // COLUMNS, packed)
    return 0


cdef int read_rows(tuple rows, bint may_be_short, Packed* packed) except -1:
    cdef uint8_t cells[2 * CELLS]
    cdef Py_ssize_t first = 0, stop = len(rows), row
    # Splitting a text at its line ends leaves empty strings around the rows.
    while first < stop and is_line_end(rows[first]):
        first += 1
    while first < stop and is_line_end(rows[stop - 1]):
        stop -= 1
    for row in range(first, stop):
        read_row(rows[row], row, cells + (row - first) * COLUMNS)
    if stop - first > ROWS or stop - first < VISIBLE_ROWS and not may_be_short:
        raise BoardError(grammar().library_height(stop - first))
    pack(cells, stop - first, packed)
    return 0


cdef bint is_line_end(object row) except -1:
    return isinstance(row, (str, bytes)) and len(row) < 3 and not to_str(row).strip("\r\n")


cdef int read_row(object row, Py_ssize_t index, uint8_t* cells) except -1:
    cdef Py_ssize_t column
    cdef uint8_t found[CELLS]
    if isinstance(row, (str, bytes, bytearray)):
        text = to_str(row)
        if read_bare_rows(text, found) == 1:
            memcpy(cells, found, COLUMNS)
        else:
            codes = <bytes?>grammar().read_row(index + 1, text)
            memcpy(cells, <const char*>codes, COLUMNS)
        return 0
    items = read_items(row, 2 * CELLS)
    if items is None:
        raise TypeError(f"index [{index}]: a row is text or a sequence, not {type(row).__name__}")
    if len(items) != COLUMNS:
        raise BoardError(f"index [{index}]: a row of {len(items)} cells, 6 expected")
    for column in range(COLUMNS):
        cells[column] = read_cell(items[column], index, column)
    return 0


cdef int read_cell(object cell, Py_ssize_t row, Py_ssize_t column) except -1:
    if isinstance(cell, (str, bytes)):
        letter = to_str(cell)
        if len(letter) == 1 and code_of_letter(letter[0]) != NO_CELL:
            return code_of_letter(letter[0])
        raise BoardError(f"index [{row}, {column}]: {letter[:20]!r} is no cell (use . R G B Y P #)")
    code = cell if type(cell) is int else read_integer(cell, f"index [{row}, {column}]: a code")
    if not 0 <= code <= GARBAGE:
        shown = show_integer(code)
        raise BoardError(f"index [{row}, {column}]: {shown} is no cell code (use 0 to 6)")
    return code
