"""Random boards, made already packed. Stored seeds depend on every draw, and on their order.

With S(key, i) as output i of SplitMix64, board i draws from the key
K = S(S(S(seed, 0), 8 * kind + colors), i). Ragged heights are the base-13 digits of K >> 8.
"""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.arguments cimport read_bounded
from puyochain._engine.kernels.placements cimport landing_cell
from puyochain._engine.kernels.layout cimport (
    COLORS, COLUMNS, MIN_GROUP, PLANES, ROWS, VISIBLE, VISIBLE_ROWS, Packed, height, put,
)
from puyochain._engine.kernels.redraw cimport DRAWN_AT_ONCE, Drawing, redraw
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.splitmix cimport draw, draw_below, output_at, take_digit
from puyochain._engine.kernels.table cimport BLOCK, Results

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


# Long chains are built backward: wedge in a group of four, so that its pop restores the board.
#
#     . . . .      . G . .
#     . . . .      . G . .      the reds pop first,
#     G G . .  ->  G R R .      and the greens fall together again
#     G G . .      G R R .

cdef enum:
    SHORTEST = 11
    LONGEST = 18  # all 72 cells
    TRIALS = 48  # groups drawn, and then checked at once
    ROUNDS = 12  # of trials, for one step
    CHOICES = 3  # good wedges that are enough to choose from
    DEAD_ENDS = 60  # before starting again

# Where the group that pops first is. The next wedge has to split it.
cdef struct Spot:
    int column
    int width
    int top

cdef struct Stage:
    Packed board
    Spot spot
    int puyos


cdef inline bint wedge(Packed* board, Spot* spot, uint64_t bits, int colors) noexcept nogil:
    """Push a random group of four under what stands at `spot`. False if it does not fit."""
    cdef int sizes[MIN_GROUP]  # of the group's run in each of its columns
    cdef int color = 1 + take_digit(&bits, colors), left = MIN_GROUP, width = 0
    while left:
        sizes[width] = 1 + take_digit(&bits, left)
        left -= sizes[width]
        width += 1
    cdef int first = spot.column - (width - 1) + take_digit(&bits, spot.width + width - 1)
    if first < 0 or first + width > COLUMNS:
        return False

    cdef int base = take_digit(&bits, min(height(board, first), spot.top) + 1), top = 0, i, plane
    cdef unsigned above, word
    for i in range(width):
        if i:  # each run touches the one before
            base += take_digit(&bits, sizes[i - 1] + sizes[i] - 1) - (sizes[i] - 1)
        if not 0 <= base <= height(board, first + i) <= VISIBLE_ROWS - sizes[i]:
            return False
        above = (1 << (ROWS - base)) - 1
        for plane in range(PLANES):
            word = board.planes[plane][first + i]
            board.planes[plane][first + i] = word & ~above | (word & above) >> sizes[i]
        put(board, first + i, above ^ above >> sizes[i], color)
        top = max(top, base + sizes[i])
    spot[0] = Spot(first, width, top)
    return True


cdef int unevenness(const Packed* board) noexcept nogil:
    """Low when the free space is level and in one piece, so that it can all be filled."""
    cdef int penalty = 0, free, column, other, apart
    for column in range(COLUMNS):
        free = VISIBLE_ROWS - height(board, column)
        penalty += 6 * free * free
        for other in range(column):
            apart = column - other - 1
            penalty += free * (VISIBLE_ROWS - height(board, other)) * apart * apart
    return penalty


cdef bint lengthen(const Stage* before, Stage* after, uint64_t* state, int colors) noexcept nogil:
    cdef Packed trials[TRIALS]
    cdef Spot spots[TRIALS]
    cdef int32_t groups[TRIALS][3]
    cdef int choices = 0, fitting, trial, _round, _
    after.puyos = before.puyos + MIN_GROUP
    for _round in range(ROUNDS):
        fitting = 0
        for _ in range(TRIALS):
            trials[fitting], spots[fitting] = before.board, before.spot
            fitting += wedge(trials + fitting, spots + fitting, draw(state) >> 8, colors)
        dispatch.active.count_groups_many(trials, fitting, groups[0])
        for trial in range(fitting):
            # The wedge alone pops when every older puyo is in a small group.
            if groups[trial][0] + 2 * groups[trial][1] + 3 * groups[trial][2] == before.puyos:
                if not choices or unevenness(trials + trial) < unevenness(&after.board):
                    after.board, after.spot = trials[trial], spots[trial]
                choices += 1
                if choices == CHOICES:
                    return True
    return choices > 0


cdef void scatter(Stage* stage, int drops, uint64_t* state, int colors) noexcept nogil:
    """Start with a few puyos that do not pop: what the chain will leave behind."""
    cdef Packed trial
    cdef int column, _
    memset(stage, 0, sizeof(Stage))
    stage.spot = Spot(0, COLUMNS, VISIBLE_ROWS)
    for _ in range(drops):
        trial, column = stage.board, draw_below(state, COLUMNS)
        put(&trial, column, landing_cell(&trial, column), 1 + draw_below(state, colors))
        if height(&trial, column) <= VISIBLE_ROWS and dispatch.active.count(&trial) == 0:
            stage.board = trial
            stage.puyos += 1


cdef void build_long_chain(uint64_t state, int colors, Packed* board) noexcept nogil:
    cdef Stage stages[LONGEST + 1]  # by the length of their chain
    cdef int target = SHORTEST + draw_below(&state, LONGEST - SHORTEST + 1)
    cdef int chains = 0, dead_ends = DEAD_ENDS, drops
    while chains < target:
        if dead_ends == DEAD_ENDS:
            chains = dead_ends = 0
            drops = draw_below(&state, 2 * (LONGEST - target) + 1)
            scatter(stages, drops, &state, colors)
        if lengthen(stages + chains, stages + chains + 1, &state, colors):
            chains += 1
        else:
            dead_ends += 1
            chains -= draw_below(&state, min(chains, 3) + 1)
    board[0] = stages[target].board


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
        cdef int64_t histograms[4][LENGTHS]  # used in rotation, so no sum waits for another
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
