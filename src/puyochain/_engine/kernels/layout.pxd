# The board's size, its cell codes, and the packed form in which every layer passes it around.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

cdef extern from "bits.h" nogil:
    int lowest_bit(uint64_t bits)
    int count_bits(uint64_t bits)
    void prefetch(const void* address)

cdef enum:
    COLUMNS = 6
    ROWS = 13  # row 0 is hidden, row 12 is the floor
    VISIBLE_ROWS = 12
    CELLS = 78
    MIN_GROUP = 4
    MAX_CHAINS = 19

    EMPTY = 0
    COLORS = 5  # codes 1 to 5
    GARBAGE = 6
    NO_CELL = 7

    PLANES = 3
    WORDS = 18
    FIELD = 0x1FFF  # the bits of a word that are cells
    VISIBLE = 0x1FFE

# Plane p holds bit p of every cell's code, in one word for each column:
#
#     bit   15 14 13   12    11  ...  1     0
#     row    -  -  -  floor  11  ... top  hidden
#
# Puyos fall toward the high bits, so that a fall of one row is an addition.
cdef struct Packed:
    uint16_t planes[PLANES][COLUMNS]


cdef inline int code_of_letter(Py_UCS4 letter) noexcept nogil:
    if letter == u".":
        return EMPTY
    elif letter in u"Rr":
        return 1
    elif letter in u"Gg":
        return 2
    elif letter in u"Bb":
        return 3
    elif letter in u"Yy":
        return 4
    elif letter in u"Pp":
        return 5
    elif letter in u"#Oo@":
        return GARBAGE
    return NO_CELL


cdef inline char letter_of_code(int code) noexcept nogil:
    return (<const char*>b".RGBYP#")[code]


cdef inline unsigned occupied(const Packed* board, int column) noexcept nogil:
    return board.planes[0][column] | board.planes[1][column] | board.planes[2][column]


cdef inline int height(const Packed* board, int column) noexcept nogil:
    return ROWS - lowest_bit(occupied(board, column) | 1 << ROWS)


cdef inline int code_at(const Packed* board, int row, int column) noexcept nogil:
    cdef int code = 0, plane
    for plane in range(PLANES):
        code |= (board.planes[plane][column] >> row & 1) << plane
    return code


cdef inline void put(Packed* board, int column, unsigned cells, int code) noexcept nogil:
    """Fill empty `cells` of a column with `code`."""
    cdef int plane
    for plane in range(PLANES):
        board.planes[plane][column] |= cells * (code >> plane & 1)


cdef inline uint64_t occupied_in_four(const Packed* board, int first) noexcept nogil:
    """Four columns' words at once, in the machine's own order. `first` is at most 2."""
    cdef uint64_t puyos = 0, words = 0
    cdef int plane
    for plane in range(PLANES):
        memcpy(&words, &board.planes[plane][first], 8)
        puyos |= words
    return puyos


cdef inline bint has_any(const Packed* board, uint16_t cells) noexcept nogil:
    """Whether some column has a puyo in these cells."""
    return (occupied_in_four(board, 0) | occupied_in_four(board, 2)) & in_four(cells) != 0


cdef inline uint64_t in_four(uint16_t cells) noexcept nogil:
    return cells * 0x0001000100010001ULL


cdef inline bint is_empty(const Packed* board) noexcept nogil:
    return not has_any(board, FIELD)


cdef inline bint is_well_formed(const Packed* board) noexcept nogil:
    """Whether words from outside have no stray bit and no code 7."""
    cdef unsigned faults = 0
    cdef int column
    for column in range(COLUMNS):
        faults |= occupied(board, column) >> ROWS
        faults |= board.planes[0][column] & board.planes[1][column] & board.planes[2][column]
    return faults == 0


cdef inline void pack(const uint8_t* cells, int rows, Packed* board) noexcept nogil:
    """Pack the lowest `rows` rows, given as valid codes with the top row first."""
    cdef int plane, column, row
    cdef unsigned word
    for plane in range(PLANES):
        for column in range(COLUMNS):
            word = 0
            for row in range(rows):
                word |= (cells[row * COLUMNS + column] >> plane & 1) << row
            board.planes[plane][column] = word << (ROWS - rows)


cdef inline void unpack(const Packed* board, int rows, uint8_t* cells) noexcept nogil:
    """Write the codes of the lowest `rows` rows, top row first."""
    cdef int column, row
    cdef uint64_t bits
    for column in range(COLUMNS):
        bits = (
            board.planes[0][column]
            | <uint64_t>board.planes[1][column] << 16
            | <uint64_t>board.planes[2][column] << 32
        ) >> (ROWS - rows)
        for row in range(rows):
            # The product brings bits 0, 16 and 32 together at bit 32.
            cells[row * COLUMNS + column] = ((bits & 0x100010001ULL) * 0x100020004ULL) >> 32 & 7
            bits >>= 1
