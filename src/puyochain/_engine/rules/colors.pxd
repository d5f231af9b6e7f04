# Counting colors, and renaming them.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from puyochain._engine.kernels.layout cimport (
    CELLS, COLORS, EMPTY, GARBAGE, PLANES, Packed, count_bits,
)

cdef enum:
    CODES = GARBAGE + 1
    HALF = 3  # columns

# A bit for each cell. Higher bits come first: column by column from the left, each from the floor.
cdef struct Cells:
    uint64_t halves[2]


cdef inline void split_by_code(const Packed* board, Cells* by_code) noexcept nogil:
    """Fill in codes 1 to 6."""
    cdef uint64_t words[PLANES]
    cdef uint64_t cells
    cdef const uint16_t* columns
    cdef int half, plane, code
    for half in range(2):
        for plane in range(PLANES):
            columns = &board.planes[plane][HALF * half]
            words[plane] = <uint64_t>columns[0] << 32 | <uint64_t>columns[1] << 16 | columns[2]
        for code in range(1, CODES):
            cells = <uint64_t>-1
            for plane in range(PLANES):
                cells &= words[plane] if code >> plane & 1 else ~words[plane]
            by_code[code].halves[half] = cells


cdef inline void count_colors(const Packed* board, int32_t* counts) noexcept nogil:
    cdef Cells by_code[CODES]
    cdef int code
    split_by_code(board, by_code)
    counts[EMPTY] = CELLS
    for code in range(1, CODES):
        counts[code] = count_bits(by_code[code].halves[0]) + count_bits(by_code[code].halves[1])
        counts[EMPTY] -= counts[code]


cdef inline int count_garbage(const Packed* board) noexcept nogil:
    cdef Cells by_code[CODES]
    split_by_code(board, by_code)
    return count_bits(by_code[GARBAGE].halves[0]) + count_bits(by_code[GARBAGE].halves[1])


cdef inline void rank_colors(const Cells* by_code, int32_t* new_codes) noexcept nogil:
    """No two colors share a cell, so the one that appears first has the larger number."""
    cdef uint64_t numbers[CODES]
    cdef uint64_t left
    cdef int color, other, later
    new_codes[EMPTY], new_codes[GARBAGE] = EMPTY, GARBAGE
    for color in range(1, COLORS + 1):
        left = by_code[color].halves[0]
        numbers[color] = left | 1ULL << 63 if left else by_code[color].halves[1]
        new_codes[color] = 1
        for other in range(1, color):
            later = numbers[color] <= numbers[other]  # equal only if both are absent
            new_codes[color] += later
            new_codes[other] += 1 - later


cdef inline void find_canonical_codes(const Packed* board, int32_t* new_codes) noexcept nogil:
    cdef Cells by_code[CODES]
    split_by_code(board, by_code)
    rank_colors(by_code, new_codes)


cdef inline void make_canonical(const Packed* before, Packed* after) noexcept nogil:
    cdef Cells by_code[CODES]
    cdef Cells renamed[CODES]
    cdef int32_t new_codes[CODES]
    cdef uint64_t word
    cdef int half, plane, code, column
    split_by_code(before, by_code)
    rank_colors(by_code, new_codes)
    for code in range(1, CODES):
        renamed[new_codes[code]] = by_code[code]
    for half in range(2):
        for plane in range(PLANES):
            word = 0
            for code in range(1, CODES):
                word |= renamed[code].halves[half] * (code >> plane & 1)
            for column in range(HALF):
                after.planes[plane][HALF * half + column] = <uint16_t>(word >> 32 - 16 * column)
