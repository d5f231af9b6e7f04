# The lines that a program reads and writes.
#
#     a case       CELLS     or  CELLS RG 2 1
#     an answer    CHAINS    or  CHAINS SCORE    or  CHAINS SCORE CELLS, where SCORE may be -

from libc.stdint cimport int64_t
from libc.string cimport memchr, memset

from puyochain._engine.kernels.layout cimport EMPTY, NO_CELL, code_of_letter, letter_of_code
from puyochain._engine.rules.moves cimport column_of, rotation_of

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
    """By comparisons, which a compiler does for 16 cells at once, as it cannot a look-up."""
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
    cdef int width = size + PLAY_LETTERS * has_moves + 1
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
