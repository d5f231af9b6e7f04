"""Random boards, made already packed. docs/random-testing.md specifies the streams.

Stored seeds depend on every draw that is made here, and on their order.
"""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.arguments cimport read_bounded
from puyochain._engine.kernels.drops cimport landing_cell
from puyochain._engine.kernels.layout cimport (
    COLORS, COLUMNS, MIN_GROUP, PLANES, ROWS, VISIBLE, VISIBLE_ROWS, Packed, height, put,
)
from puyochain._engine.kernels.redraw cimport DRAWN_AT_ONCE, Drawing, redraw
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.splitmix cimport draw, draw_below, output_at, take_digit
from puyochain._engine.kernels.table cimport BLOCK, Results

include "long_chains.pxi"

cnp.import_array()

KINDS = ("ragged", "full", "floating", "long")

cdef enum:
    RAGGED, FULL, FLOATING, LONG

cdef enum:
    AT_ONCE = 128  # boards, on the stack
    ROUNDS_FOR_ALL = 5  # in five colors; after those, few boards have a blank cell
    LENGTHS = 19  # 72 cells hold a chain of 0 to 18

CHAIN_LENGTHS = LENGTHS

# A bit for each visible cell, as in a plane: four columns' words, then two.
cdef struct Mask:
    uint64_t left
    uint32_t right

cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN
    const uint64_t ALL_LEFT "0x1FFE1FFE1FFE1FFEULL"
    const uint32_t ALL_RIGHT "0x1FFE1FFEU"

cdef uint32_t FILLED[ROWS * ROWS]  # the cells of two columns with heights (i // 13, i % 13)
FILLED[:] = [
    (VISIBLE << (VISIBLE_ROWS - pair // ROWS) & VISIBLE)
    | (VISIBLE << (VISIBLE_ROWS - pair % ROWS) & VISIBLE) << 16
    for pair in range(ROWS * ROWS)
]


cdef inline void draw_two_masks(uint64_t* state, Mask* first, Mask* second) noexcept nogil:
    first.left = draw(state)
    second.left = draw(state)
    cdef uint64_t rights = draw(state)
    first.right, second.right = <uint32_t>rights, rights >> 32


cdef inline Mask choose_cells(uint64_t* state, int kind) noexcept nogil:
    cdef Mask cells, first, second
    cdef uint64_t fraction = state[0] >> 8
    cells.left, cells.right = ALL_LEFT, ALL_RIGHT
    if kind == RAGGED:
        cells.left = FILLED[take_digit(&fraction, ROWS * ROWS)]
        cells.left |= <uint64_t>FILLED[take_digit(&fraction, ROWS * ROWS)] << 32
        cells.right = FILLED[take_digit(&fraction, ROWS * ROWS)]
    elif kind == FLOATING:
        draw_two_masks(state, &first, &second)
        cells.left &= first.left | second.left
        cells.right &= first.right | second.right
    return cells


cdef inline void store_plane(Mask plane, uint16_t* words) noexcept nogil:
    cdef int column
    if PY_LITTLE_ENDIAN:
        memcpy(words, &plane.left, 8)
        memcpy(words + 4, &plane.right, 4)
        return
    for column in range(4):
        words[column] = <uint16_t>(plane.left >> 16 * column)
    for column in range(2):
        words[4 + column] = <uint16_t>(plane.right >> 16 * column)


cdef inline void fill_with_four_colors(uint64_t* state, Mask cells, Packed* board) noexcept nogil:
    """Two bits are a code, with 0 standing for 4."""
    cdef Mask low, mid
    draw_two_masks(state, &low, &mid)
    store_plane(Mask(cells.left & low.left, cells.right & low.right), board.planes[0])
    store_plane(Mask(cells.left & mid.left, cells.right & mid.right), board.planes[1])
    store_plane(
        Mask(cells.left & ~(low.left | mid.left), cells.right & ~(low.right | mid.right)),
        board.planes[2],
    )


cdef inline void finish_drawing(Drawing* drawing, int n, int colors, Packed* boards) noexcept nogil:
    cdef int plane, i, _
    for _ in range(ROUNDS_FOR_ALL if colors == COLORS else 0):
        dispatch.active.redraw_many(drawing, n)
    for i in range(n):
        while drawing.blank[0][i] | drawing.blank[1][i]:
            redraw(drawing, i, colors)
        for plane in range(PLANES):
            store_plane(
                Mask(drawing.planes[0][plane][i], <uint32_t>drawing.planes[1][plane][i]),
                boards[i].planes[plane],
            )


@cython.final
cdef class Stream:
    """The endless sequence of boards that a seed, a kind and a number of colors name."""

    cdef uint64_t key
    cdef int kind, colors

    def __cinit__(self, seed, kind, colors):
        if not isinstance(kind, str) or kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
        self.kind = KINDS.index(kind)
        fewest = 4 if self.kind == LONG else 1
        self.colors = read_bounded(colors, f"colors, for {kind} boards,", fewest, COLORS)
        self.key = output_at(
            output_at(read_bounded(seed, "seed", 0, 2**64 - 1), 0), 8 * self.kind + self.colors
        )

    cdef void generate(self, uint64_t start, int n, Packed* boards) noexcept nogil:
        cdef uint64_t key = self.key, state
        cdef int kind = self.kind, colors = self.colors, i
        cdef Mask cells
        if kind != LONG and colors != 4:
            while n:
                i = min(n, DRAWN_AT_ONCE)
                self.generate_by_rejection(start, i, boards)
                start, n, boards = start + i, n - i, boards + i
            return
        for i in range(n):
            state = output_at(key, start + i)
            if kind == LONG:
                build_long_chain(state, colors, boards + i)
            else:
                cells = choose_cells(&state, kind)
                fill_with_four_colors(&state, cells, boards + i)

    cdef void generate_by_rejection(self, uint64_t start, int n, Packed* boards) noexcept nogil:
        cdef Drawing drawing
        cdef Mask cells
        cdef int i
        memset(drawing.planes, 0, sizeof(drawing.planes))
        for i in range(n):
            drawing.states[i] = output_at(self.key, start + i)
            cells = choose_cells(&drawing.states[i], self.kind)
            drawing.blank[0][i], drawing.blank[1][i] = cells.left, cells.right
        if self.colors == COLORS:  # as a constant
            finish_drawing(&drawing, n, COLORS, boards)
        else:
            finish_drawing(&drawing, n, self.colors, boards)

    def fill(self, uint64_t start, cnp.ndarray cells not None):
        """Write boards `start` onward into a contiguous (n, 12, 6) uint8 array."""
        cdef Packed boards[AT_ONCE]
        cdef uint8_t* codes = <uint8_t*>cnp.PyArray_DATA(cells)
        cdef Py_ssize_t left = len(cells), n
        with nogil:
            while left:
                n = min(left, AT_ONCE)
                self.generate(start, n, boards)
                dispatch.active.unpack_cells(boards, VISIBLE_ROWS, n, codes)
                start, left, codes = start + n, left - n, codes + n * VISIBLE_ROWS * COLUMNS

    def tally(self, uint64_t start, uint64_t stop):
        """Return a range's histogram, and the index of its first longest chain."""
        cdef Scratch scratch = borrow(BLOCK * sizeof(Packed))
        cdef Packed* boards = <Packed*>scratch.extra
        cdef int32_t chains[BLOCK]
        cdef Results out = Results(&chains[0], NULL, NULL)
        cdef int64_t histograms[4][LENGTHS]  # taken in turns, so that no sum waits for another
        cdef uint64_t longest_index = start
        cdef int longest = 0, n, i
        memset(histograms, 0, sizeof(histograms))
        with nogil:
            while start < stop:
                n = min(stop - start, <uint64_t>BLOCK)
                self.generate(start, n, boards)
                dispatch.active.resolve_many(boards, n, out, scratch.kernel)
                for i in range(n):
                    histograms[i & 3][chains[i]] += 1
                    if chains[i] > longest:
                        longest, longest_index = chains[i], start + i
                start += n
        give_back(scratch)
        return [sum(counts) for counts in zip(*histograms)], longest_index
