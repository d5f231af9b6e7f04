# The random cases. Eight kinds take turns, so that neighbors have nothing in common.
#
# Choosing 78 cells costs more than all else that is done with a case. So most boards are cut from
# a strip, a tall board that the cases of one turn share for a period: 13 rows of it, from any
# height, with each column cut down. Where nothing pops on the strip, nothing pops on a cut.

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy, memset

from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, EMPTY, FIELD, GARBAGE, MIN_GROUP, ROWS, VISIBLE_ROWS, Packed,
)
from puyochain._engine.kernels.splitmix cimport draw, draw_below, output_at, take_digit
from puyochain._engine.rules.moves cimport (
    MOVE_COUNT, START_COLUMN, column_of, is_color, reachable_moves, rotation_of,
)

cdef enum:
    TURNS = 8
    PERIOD = 64 * TURNS  # cases
    STRIP_ROWS = 40
    STRIP_CELLS = STRIP_ROWS * COLUMNS
    SPARE = 2  # bytes past the last row, as a row is copied in a word of eight

    # Each column is 11, 12 or 13 high, or lower, and then there is a move.
    ARRANGEMENTS = 4096 * MOVE_COUNT
    STRIDE = 55691  # shares no factor with that, so it visits them all

    PLAY = 3  # bytes: the axis's color, the child's, and the move
    MODEL = CELLS + PLAY + COLUMNS  # a case that others are variations of, and its heights

cdef enum Kind:
    TALL, RAGGED, LEVEL, DRAWN, LONG

cdef Kind KINDS[TURNS]
KINDS[:] = [TALL, RAGGED, DRAWN, LEVEL, TALL, RAGGED, LONG, LEVEL]

cdef struct Options:
    int rows, colors
    bint garbage, moves, legal

cdef struct Models:
    const uint8_t* cases
    int count

cdef struct Case:
    uint8_t cells[CELLS + SPARE]
    uint8_t play[PLAY]


# Strips

cdef inline int root_of(const int16_t* parents, int cell) noexcept nogil:
    while parents[cell] != cell:
        cell = parents[cell]
    return cell


cdef void fill_strip(uint8_t* strip, uint64_t state, Options options) noexcept nogil:
    """Half the strips are calm: nothing pops. The others have groups of any size."""
    cdef bint calm = options.moves or options.colors >= 3 and draw_below(&state, 2)
    cdef int palette = max(options.colors - max(draw_below(&state, 6) - 2, 0), 1)
    cdef int first = draw_below(&state, options.colors)
    # Of 16 cells, how many are garbage, and how many take a neighbor's color.
    cdef int garbage = options.garbage * max(draw_below(&state, 8) - 3, 0)
    cdef int copies = draw_below(&state, 12)
    cdef int16_t parents[STRIP_CELLS]
    cdef uint8_t sizes[STRIP_CELLS]
    cdef int cell, code, left, above, neighbor, joined
    cdef uint64_t dice
    for cell in range(STRIP_CELLS):
        dice = draw(&state) >> 8
        code = first + take_digit(&dice, palette)
        code += 1 - options.colors * (code >= options.colors)
        neighbor = cell - (COLUMNS if take_digit(&dice, 2) else 1)
        if take_digit(&dice, 16) < copies and neighbor >= 0 and strip[neighbor] != GARBAGE:
            code = strip[neighbor]
        if take_digit(&dice, 16) < garbage:
            code = GARBAGE
        parents[cell], sizes[cell] = cell, 1
        while calm and code != GARBAGE:  # of three colors, one is neither neighbor's
            left = above = cell
            if cell % COLUMNS and strip[cell - 1] == code:
                left = root_of(parents, cell - 1)
            if cell >= COLUMNS and strip[cell - COLUMNS] == code:
                above = root_of(parents, cell - COLUMNS)
            joined = (left != cell) * sizes[left] + (cell != above != left) * sizes[above]
            if 1 + joined < MIN_GROUP:
                parents[left] = parents[above] = cell
                sizes[cell] += joined
                break
            code = 1 if code == options.colors else code + 1
        strip[cell] = code
    memset(strip + STRIP_CELLS, EMPTY, SPARE)


cdef inline void cut(const uint8_t* window, const uint8_t* heights, uint8_t* cells) noexcept nogil:
    """Copy the cells that lie within their column's height. `heights` has eight bytes."""
    cdef uint64_t ones = 0x0101010101010101ULL, tops = 0, codes = 0
    cdef int row
    memcpy(&tops, heights, 8)
    for row in range(ROWS):
        memcpy(&codes, window + row * COLUMNS, 8)
        # A byte's sum reaches 16 where height + row reaches 13.
        codes &= ((tops + ones * (row + 16 - ROWS)) >> 4 & ones) * 0xFF
        memcpy(cells + row * COLUMNS, &codes, 8)


cdef inline void cut_case(
    const uint8_t* strip, Kind kind, int arrangement, uint64_t state, Options options, Case* case
) noexcept nogil:
    cdef uint8_t heights[COLUMNS + SPARE]
    cdef uint64_t dice = draw(&state) >> 8
    cdef int level = take_digit(&dice, options.rows), column, tall, height
    memset(heights, 0, sizeof(heights))
    for column in range(COLUMNS):
        if kind == TALL:
            tall, height = arrangement >> 2 * column & 3, min(take_digit(&dice, 16), 10)
            height = 10 + tall if tall else height
        elif kind == LEVEL:
            height = level + take_digit(&dice, 4)
        else:
            height = take_digit(&dice, options.rows + 1)
        heights[column] = min(height, options.rows)
    if options.legal and heights[START_COLUMN] >= VISIBLE_ROWS:
        heights[START_COLUMN] -= 2
    cut(strip + COLUMNS * take_digit(&dice, STRIP_ROWS - ROWS + 1), heights, case.cells)
    if options.moves:
        case.play[2] = arrangement >> 12 if kind == TALL else draw_below(&state, MOVE_COUNT)
        if options.legal:
            keep_in_reach(heights, case)
        choose_pair(heights, draw(&state) >> 8, options, case)


# Moves

cdef inline void keep_in_reach(const uint8_t* heights, Case* case) noexcept nogil:
    """Take the next move that is in reach. The start column has room, so there is one."""
    cdef Packed outline
    cdef int column
    memset(&outline, 0, sizeof(Packed))
    for column in range(COLUMNS):
        outline.planes[0][column] = FIELD << (ROWS - heights[column]) & FIELD
    cdef unsigned reachable = reachable_moves(&outline)
    while not reachable >> case.play[2] & 1:
        case.play[2] = (case.play[2] + 1) % MOVE_COUNT


cdef inline void choose_pair(
    const uint8_t* heights, uint64_t dice, Options options, Case* case
) noexcept nogil:
    """Each puyo mostly has the color of one near where it lands, so that many moves fire."""
    cdef int column = column_of(case.play[2]), rotation = rotation_of(case.play[2])
    cdef int puyo, side, cell, near, other
    for puyo in range(2):
        side = take_digit(&dice, 3) - 1
        cell = (ROWS - heights[column] - (side != 0)) * COLUMNS + column + side
        near, other = case.cells[min(max(cell, 0), CELLS - 1)], take_digit(&dice, options.colors)
        case.play[puyo] = near if is_color(near) & (take_digit(&dice, 4) != 0) else 1 + other
        column += (rotation == 1) - (rotation == 3)


cdef inline int mirrored_move(int move) noexcept nogil:
    """Moves 0 to 5 run backward, and so do 6 to 21, which also exchanges left and right."""
    return 5 - move if move < COLUMNS else 27 - move


# Variations

cdef inline void vary_case(
    Models models, uint64_t state, Options options, Case* case
) noexcept nogil:
    """Rename a model's colors, maybe mirror it, and make up to two small edits."""
    cdef const uint8_t* model = models.cases + MODEL * draw_below(&state, models.count)
    cdef uint64_t dice = draw(&state) >> 8
    cdef uint8_t names[GARBAGE + 1]
    cdef uint8_t heights[COLUMNS]
    cdef bint mirror = take_digit(&dice, 2)
    cdef int code, other, row, column, _
    names[EMPTY], names[GARBAGE] = EMPTY, GARBAGE
    for code in range(1, options.colors + 1):
        other = 1 + take_digit(&dice, code)
        names[code] = code
        names[code], names[other] = names[other], code
    for column in range(COLUMNS):
        other = COLUMNS - 1 - column if mirror else column
        heights[column] = model[CELLS + PLAY + other]
        for row in range(ROWS):
            case.cells[row * COLUMNS + column] = names[model[row * COLUMNS + other]]
    for _ in range(take_digit(&dice, 3)):
        edit(heights, draw(&state) >> 8, options, case)
    if options.moves:
        case.play[0], case.play[1] = names[model[CELLS]], names[model[CELLS + 1]]
        case.play[2] = mirrored_move(model[CELLS + 2]) if mirror else model[CELLS + 2]
    if options.legal:
        case.cells[START_COLUMN] = case.cells[COLUMNS + START_COLUMN] = EMPTY
        heights[START_COLUMN] = min(heights[START_COLUMN], VISIBLE_ROWS - 1)
        keep_in_reach(heights, case)


cdef inline void edit(uint8_t* heights, uint64_t dice, Options options, Case* case) noexcept nogil:
    """Change a puyo, add one or take a top one off. Before a move, only so that nothing pops."""
    cdef int column = take_digit(&dice, COLUMNS), height = heights[column]
    cdef int place = take_digit(&dice, min(height + 1, options.rows))  # from the floor
    cdef int code = 1 + take_digit(&dice, options.colors)
    if options.garbage and take_digit(&dice, 2):
        code = GARBAGE
    elif options.moves and place < VISIBLE_ROWS or take_digit(&dice, 4) == 0:
        code, place = EMPTY, max(height - 1, 0)
    case.cells[(ROWS - 1 - place) * COLUMNS + column] = code
    heights[column] = place if code == EMPTY else max(height, place + 1)


def mix_cases(
    uint64_t seed, uint64_t start, Py_ssize_t n, int rows, int colors, bint garbage, moves,
    bytes drawn not None, bytes long_chains not None,
):
    """Return the cells of `n` random cases from `start`, and their plays if there are moves.

    `drawn` and `long_chains` each hold one or more models that suit the options.
    """
    cdef Options options = Options(rows, colors, garbage, moves is not None, moves == "legal")
    cdef Models short_ones = Models(<const uint8_t*>drawn, len(drawn) // MODEL)
    cdef Models long_ones = Models(<const uint8_t*>long_chains, len(long_chains) // MODEL)
    cdef int size = rows * COLUMNS, turn, arrangement
    all_cells, all_plays = new_bytes(n * size), new_bytes(n * PLAY * options.moves)
    cdef uint8_t* cells = data_of(all_cells)
    cdef uint8_t* plays = data_of(all_plays)
    cdef uint64_t case_key = output_at(seed, 1), strip_key = output_at(seed, 2), index, state
    cdef uint8_t strips[TURNS][STRIP_CELLS + SPARE]
    cdef Case case
    cdef Py_ssize_t i
    with nogil:
        for i in range(n):
            index = start + i
            turn, state = index % TURNS, output_at(case_key, index)
            if KINDS[turn] == DRAWN or KINDS[turn] == LONG:
                vary_case(long_ones if KINDS[turn] == LONG else short_ones, state, options, &case)
            else:
                if i < TURNS or index % PERIOD < TURNS:
                    fill_strip(
                        strips[turn], output_at(strip_key, index - index % PERIOD + turn), options
                    )
                # Every fourth case is tall.
                arrangement = (index // 4 + (case_key >> 8)) % ARRANGEMENTS * STRIDE % ARRANGEMENTS
                cut_case(strips[turn], KINDS[turn], arrangement, state, options, &case)
            memcpy(cells + i * size, case.cells + CELLS - size, size)
            if options.moves:
                memcpy(plays + i * PLAY, case.play, PLAY)
    return all_cells, all_plays
