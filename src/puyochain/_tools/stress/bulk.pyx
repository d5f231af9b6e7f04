"""The loops that run for each case: making it, and writing it or reading its answer as a line.

They take and give plain bytes, which the callers view as arrays. They share one module, as each
module costs the build a second.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, EMPTY, FIELD, GARBAGE, MIN_GROUP, NO_CELL, ROWS, VISIBLE_ROWS, Packed,
    code_of_letter, letter_of_code,
)
from puyochain._engine.kernels.splitmix cimport draw, draw_below, output_at, take_digit
from puyochain._engine.rules.moves cimport (
    MOVE_COUNT, START_COLUMN, column_of, is_color, reachable_moves, rotation_of,
)


cdef bytearray new_bytes(Py_ssize_t size):
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline uint8_t* data_of(bytearray data) noexcept:
    return <uint8_t*>PyByteArray_AS_STRING(data)


# Random cases. Their kinds repeat in a cycle of eight, so that neighbors have nothing in common.
#
# Choosing 78 cells costs more than all else that is done with a case. So most boards are cut from
# a tower, a board of 40 rows: 13 rows of it, from any height, with each column cut down. Each slot
# of the cycle keeps its tower for a period. Where nothing pops on a tower, nothing pops on a cut.

cdef enum:
    SLOTS = 8
    PERIOD = 64 * SLOTS  # cases
    TOWER_ROWS = 40
    TOWER_CELLS = TOWER_ROWS * COLUMNS
    SPARE = 2  # bytes past the last row, as a row is copied in a word of eight

    # The ways for each column to be 11, 12 or 13 high, or lower, times the moves.
    ARRANGEMENTS = 4096 * MOVE_COUNT
    STRIDE = 55691  # coprime to that number, so it visits every arrangement

    PLAY = 3  # bytes: the axis's color, the child's, and the move
    TEMPLATE = CELLS + PLAY + COLUMNS  # bytes: a case to make variations of, and its heights

cdef enum Kind:
    TALL, RAGGED, LEVEL, DRAWN, LONG

cdef Kind KINDS[SLOTS]
KINDS[:] = [TALL, RAGGED, DRAWN, LEVEL, TALL, RAGGED, LONG, LEVEL]

cdef struct Options:
    int rows, colors
    bint garbage, moves, legal

cdef struct Templates:
    const uint8_t* cases
    int count

cdef struct Case:
    uint8_t cells[CELLS + SPARE]
    uint8_t play[PLAY]


# Towers

cdef inline int root_of(const int16_t* parents, int cell) noexcept nogil:
    while parents[cell] != cell:
        cell = parents[cell]
    return cell


cdef void fill_tower(uint8_t* tower, uint64_t state, Options options) noexcept nogil:
    """On half the towers nothing pops. The others have groups of any size."""
    cdef bint at_rest = options.moves or options.colors >= 3 and draw_below(&state, 2)
    cdef int palette = max(options.colors - max(draw_below(&state, 6) - 2, 0), 1)
    cdef int first = draw_below(&state, options.colors)
    # Of 16 cells, how many are garbage, and how many take a neighbor's color.
    cdef int garbage = options.garbage * max(draw_below(&state, 8) - 3, 0)
    cdef int copies = draw_below(&state, 12)
    cdef int16_t parents[TOWER_CELLS]
    cdef uint8_t sizes[TOWER_CELLS]
    cdef int cell, code, left, above, neighbor, joined
    cdef uint64_t bits
    for cell in range(TOWER_CELLS):
        bits = draw(&state) >> 8
        code = first + take_digit(&bits, palette)
        code += 1 - options.colors * (code >= options.colors)
        neighbor = cell - (COLUMNS if take_digit(&bits, 2) else 1)
        if take_digit(&bits, 16) < copies and neighbor >= 0 and tower[neighbor] != GARBAGE:
            code = tower[neighbor]
        if take_digit(&bits, 16) < garbage:
            code = GARBAGE
        parents[cell], sizes[cell] = cell, 1
        while at_rest and code != GARBAGE:  # of three colors, one is neither neighbor's
            left = above = cell
            if cell % COLUMNS and tower[cell - 1] == code:
                left = root_of(parents, cell - 1)
            if cell >= COLUMNS and tower[cell - COLUMNS] == code:
                above = root_of(parents, cell - COLUMNS)
            joined = (left != cell) * sizes[left] + (cell != above != left) * sizes[above]
            if 1 + joined < MIN_GROUP:
                parents[left] = parents[above] = cell
                sizes[cell] += joined
                break
            code = 1 if code == options.colors else code + 1
        tower[cell] = code
    memset(tower + TOWER_CELLS, EMPTY, SPARE)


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
    const uint8_t* tower, Kind kind, int arrangement, uint64_t state, Options options, Case* case
) noexcept nogil:
    cdef uint8_t heights[COLUMNS + SPARE]
    cdef uint64_t bits = draw(&state) >> 8
    cdef int level = take_digit(&bits, options.rows), column, tall, height
    memset(heights, 0, sizeof(heights))
    for column in range(COLUMNS):
        if kind == TALL:
            tall, height = arrangement >> 2 * column & 3, min(take_digit(&bits, 16), 10)
            height = 10 + tall if tall else height
        elif kind == LEVEL:
            height = level + take_digit(&bits, 4)
        else:
            height = take_digit(&bits, options.rows + 1)
        heights[column] = min(height, options.rows)
    if options.legal and heights[START_COLUMN] >= VISIBLE_ROWS:
        heights[START_COLUMN] -= 2
    cut(tower + COLUMNS * take_digit(&bits, TOWER_ROWS - ROWS + 1), heights, case.cells)
    if options.moves:
        case.play[2] = arrangement >> 12 if kind == TALL else draw_below(&state, MOVE_COUNT)
        if options.legal:
            keep_in_reach(heights, case)
        choose_pair(heights, draw(&state) >> 8, options, case)


# Moves

cdef inline void keep_in_reach(const uint8_t* heights, Case* case) noexcept nogil:
    """Take the next move that is in reach. There is one, as the start column is not full."""
    cdef Packed outline
    cdef int column
    memset(&outline, 0, sizeof(Packed))
    for column in range(COLUMNS):
        outline.planes[0][column] = FIELD << (ROWS - heights[column]) & FIELD
    cdef unsigned reachable = reachable_moves(&outline)
    while not reachable >> case.play[2] & 1:
        case.play[2] = (case.play[2] + 1) % MOVE_COUNT


cdef inline void choose_pair(
    const uint8_t* heights, uint64_t bits, Options options, Case* case
) noexcept nogil:
    """Each puyo mostly has the color of one near where it lands, so that many moves fire."""
    cdef int column = column_of(case.play[2]), rotation = rotation_of(case.play[2])
    cdef int puyo, side, cell, near, other
    for puyo in range(2):
        side = take_digit(&bits, 3) - 1
        cell = (ROWS - heights[column] - (side != 0)) * COLUMNS + column + side
        near, other = case.cells[min(max(cell, 0), CELLS - 1)], take_digit(&bits, options.colors)
        case.play[puyo] = near if is_color(near) & (take_digit(&bits, 4) != 0) else 1 + other
        column += (rotation == 1) - (rotation == 3)


cdef inline int mirrored_move(int move) noexcept nogil:
    """Moves 0 to 5 run backward, and so do 6 to 21, which also exchanges left and right."""
    return 5 - move if move < COLUMNS else 27 - move


# Variations

cdef inline void vary_case(
    Templates templates, uint64_t state, Options options, Case* case
) noexcept nogil:
    """Rename a template's colors, maybe mirror it, and make up to two small edits."""
    cdef const uint8_t* template = templates.cases + TEMPLATE * draw_below(&state, templates.count)
    cdef uint64_t bits = draw(&state) >> 8
    cdef uint8_t names[GARBAGE + 1]
    cdef uint8_t heights[COLUMNS]
    cdef bint mirror = take_digit(&bits, 2)
    cdef int code, other, row, column, _
    names[EMPTY], names[GARBAGE] = EMPTY, GARBAGE
    for code in range(1, options.colors + 1):
        other = 1 + take_digit(&bits, code)
        names[code] = code
        names[code], names[other] = names[other], code
    for column in range(COLUMNS):
        other = COLUMNS - 1 - column if mirror else column
        heights[column] = template[CELLS + PLAY + other]
        for row in range(ROWS):
            case.cells[row * COLUMNS + column] = names[template[row * COLUMNS + other]]
    for _ in range(take_digit(&bits, 3)):
        edit(heights, draw(&state) >> 8, options, case)
    if options.moves:
        case.play[0], case.play[1] = names[template[CELLS]], names[template[CELLS + 1]]
        case.play[2] = mirrored_move(template[CELLS + 2]) if mirror else template[CELLS + 2]
    if options.legal:
        case.cells[START_COLUMN] = case.cells[COLUMNS + START_COLUMN] = EMPTY
        heights[START_COLUMN] = min(heights[START_COLUMN], VISIBLE_ROWS - 1)
        keep_in_reach(heights, case)


cdef inline void edit(uint8_t* heights, uint64_t bits, Options options, Case* case) noexcept nogil:
    """Change a puyo, add one or take a top one off. With moves, make no group pop."""
    cdef int column = take_digit(&bits, COLUMNS), height = heights[column]
    cdef int place = take_digit(&bits, min(height + 1, options.rows))  # from the floor
    cdef int code = 1 + take_digit(&bits, options.colors)
    if options.garbage and take_digit(&bits, 2):
        code = GARBAGE
    elif options.moves and place < VISIBLE_ROWS or take_digit(&bits, 4) == 0:
        code, place = EMPTY, max(height - 1, 0)
    case.cells[(ROWS - 1 - place) * COLUMNS + column] = code
    heights[column] = place if code == EMPTY else max(height, place + 1)


def mix_cases(
    uint64_t seed, uint64_t start, Py_ssize_t n, int rows, int colors, bint garbage, moves,
    bytes drawn not None, bytes long_chains not None,
):
    """Return the cells of `n` random cases from `start`, and their plays if there are moves.

    `drawn` and `long_chains` each hold one or more templates that suit the options.
    """
    cdef Options options = Options(rows, colors, garbage, moves is not None, moves == "legal")
    cdef Templates short_ones = Templates(<const uint8_t*>drawn, len(drawn) // TEMPLATE)
    cdef Templates long_ones = Templates(<const uint8_t*>long_chains, len(long_chains) // TEMPLATE)
    cdef int size = rows * COLUMNS, slot, arrangement
    all_cells, all_plays = new_bytes(n * size), new_bytes(n * PLAY * options.moves)
    cdef uint8_t* cells = data_of(all_cells)
    cdef uint8_t* plays = data_of(all_plays)
    cdef uint64_t case_key = output_at(seed, 1), tower_key = output_at(seed, 2), index, state
    cdef uint8_t towers[SLOTS][TOWER_CELLS + SPARE]
    cdef Case case
    cdef Py_ssize_t i
    with nogil:
        for i in range(n):
            index = start + i
            slot, state = index % SLOTS, output_at(case_key, index)
            if KINDS[slot] == DRAWN or KINDS[slot] == LONG:
                vary_case(long_ones if KINDS[slot] == LONG else short_ones, state, options, &case)
            else:
                if i < SLOTS or index % PERIOD < SLOTS:
                    fill_tower(
                        towers[slot], output_at(tower_key, index - index % PERIOD + slot), options
                    )
                # Every fourth case is tall.
                arrangement = (index // 4 + (case_key >> 8)) % ARRANGEMENTS * STRIDE % ARRANGEMENTS
                cut_case(towers[slot], KINDS[slot], arrangement, state, options, &case)
            memcpy(cells + i * size, case.cells + CELLS - size, size)
            if options.moves:
                memcpy(plays + i * PLAY, case.play, PLAY)
    return all_cells, all_plays


# The lines that a program reads and writes.
#
#     a case       CELLS     or  CELLS RG 2 1
#     an answer    CHAINS    or  CHAINS SCORE    or  CHAINS SCORE CELLS, where SCORE may be -

cdef enum:
    PLAY_LETTERS = 7  # " RG 2 1"
    MAX_DIGITS = 18  # always fit an int64
    UNREACHABLE = -1
    SKIPPED = -2

cdef uint8_t CODES[256]  # of letters
CODES[:] = [code_of_letter(<Py_UCS4><int>letter) for letter in range(256)]

cdef struct Answer:
    int64_t* numbers  # the chains and the score
    uint8_t* given  # whether there is a score, and whether there are cells
    uint8_t* cells


cdef inline void spell(const uint8_t* codes, int size, uint8_t* letters) noexcept nogil:
    """A compiler vectorizes these comparisons, which it cannot do with a table."""
    cdef int cell
    cdef uint8_t code, letter
    for cell in range(size):
        letter = 0
        for code in range(NO_CELL):
            letter |= <uint8_t>(-(codes[cell] == code) & letter_of_code(code))
        letters[cell] = letter


def write_lines(bytes cells not None, int size, bytes plays not None):
    """Spell cases of 12 or 13 rows, `size` cells each. `plays` is empty if there are no moves."""
    cdef bint has_moves = len(plays) > 0
    cdef Py_ssize_t i, n = len(cells) // size
    cdef int width = size + 1 + (PLAY_LETTERS if has_moves else 0)
    text = new_bytes(n * width)
    cdef uint8_t* line = data_of(text)
    cdef const uint8_t* codes = cells
    cdef const uint8_t* play = plays
    with nogil:
        for i in range(n):
            spell(codes + i * size, 64, line)  # 72 or 78 cells are whole vectors if two overlap
            spell(codes + (i + 1) * size - 16, 16, line + size - 16)
            if has_moves:
                memset(line + size, c" ", PLAY_LETTERS)
                line[size + 1], line[size + 2] = letter_of_code(play[0]), letter_of_code(play[1])
                line[size + 4] = c"0" + column_of(play[2])
                line[size + 6] = c"0" + rotation_of(play[2])
                play += PLAY
            line[width - 1] = c"\n"
            line += width
    return text


# A line ends in a newline or in the NUL that ends all `bytes`, so these stop by themselves.

cdef inline bint is_blank(uint8_t letter) noexcept nogil:
    return letter == c" " or letter == c"\t" or letter == c"\r"


cdef inline const uint8_t* skip_blanks(const uint8_t* at) noexcept nogil:
    while is_blank(at[0]):
        at += 1
    return at


cdef inline const uint8_t* read_number(
    const uint8_t* at, const uint8_t* end, int64_t* number
) noexcept nogil:
    """Return where the next word starts, or NULL if this one is no number."""
    cdef bint negative = at[0] == c"-"
    cdef int digits = 0
    cdef int64_t size = 0
    at += negative
    while digits < MAX_DIGITS and c"0" <= at[digits] <= c"9":
        size = 10 * size + (at[digits] - c"0")
        digits += 1
    number[0] = -size if negative else size
    at += digits
    return skip_blanks(at) if digits and (at == end or is_blank(at[0])) else NULL


cdef inline bint read_answer(
    const uint8_t* at, const uint8_t* end, int size, Answer answer
) noexcept nogil:
    cdef int cell
    cdef unsigned past_codes = 0
    answer.numbers[1] = answer.given[0] = answer.given[1] = 0
    at = read_number(at, end, answer.numbers)
    if at == NULL:
        return False
    if at == end or SKIPPED <= answer.numbers[0] <= UNREACHABLE:
        return True
    answer.given[0] = not (at[0] == c"-" and (at + 1 == end or is_blank(at[1])))
    at = read_number(at, end, answer.numbers + 1) if answer.given[0] else skip_blanks(at + 1)
    if at == NULL or at == end:
        return at == end
    if end - at < size:
        return False
    answer.given[1] = True
    for cell in range(size):
        answer.cells[cell] = CODES[at[cell]]
    for cell in range(size):
        past_codes |= answer.cells[cell] == NO_CELL
    return not past_codes and skip_blanks(at + size) == end


def read_lines(bytes text not None, Py_ssize_t n, int size):
    """Read up to `n` answers, passing over blank lines. Return how many there were, where the
    first line starts that is no answer or one too many (or -1), and the fields of `Answer`."""
    numbers, given, cells = new_bytes(16 * n), new_bytes(2 * n), new_bytes(size * n)
    cdef Answer answer = Answer(<int64_t*>data_of(numbers), data_of(given), data_of(cells))
    cdef const uint8_t* first = text
    cdef const uint8_t* last = first + len(text)
    cdef const uint8_t* line = first
    cdef const uint8_t* end
    cdef Py_ssize_t count = 0
    with nogil:
        memset(answer.cells, EMPTY, size * n)
        while line < last:
            end = <const uint8_t*>memchr(line, c"\n", last - line)
            end = last if end == NULL else end
            if skip_blanks(line) != end:
                if count == n or not read_answer(skip_blanks(line), end, size, answer):
                    break
                answer = Answer(answer.numbers + 2, answer.given + 2, answer.cells + size)
                count += 1
            line = end + (end < last)
    return count, line - first if line < last else -1, numbers, given, cells
