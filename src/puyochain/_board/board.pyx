# cython: boundscheck=True
"""`Board`: one position, and what can be done to it."""

from itertools import islice

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t
from libc.string cimport memcmp

cimport puyochain._kernels.dispatch as dispatch
cimport puyochain._kernels.flood as flood
from puyochain._input.integers cimport as_integer, check_integer, show_integer
from puyochain._rules.moves cimport (
    MOVE_COUNT, column_of, distinct_moves, floating_cells, is_dead, is_settled, landing_cell,
    place_pair, reachable_moves, rotation_of,
)
from puyochain._input.forms cimport Position, as_items, read_board
from puyochain._rules.triggers cimport Best, find_best
from puyochain._kernels.layout cimport (
    CELLS, COLORS, COLUMNS, GARBAGE, PLANES, ROWS, WORDS, Packed, code_of_letter, height, is_empty,
    is_well_formed, letter_of_code, lowest_bit, pack, put, unpack,
)

from puyochain._errors import BoardError, IllegalMoveError
from puyochain._formats.pickles import reduce_record, reduce_words

include "move_arguments.pxi"

MOVES = tuple([(column_of(move), rotation_of(move)) for move in range(MOVE_COUNT)])
LETTERS = "".join([chr(letter_of_code(code)) for code in range(GARBAGE + 1)])

cdef str NO_DRAWING = ""
cdef bytes LETTER_TABLE = LETTERS.encode().ljust(256)


@cython.final
cdef class Board(Position):
    """Board(board='')\n--\n
One position. Immutable, hashable and picklable.

`board` is anything that `count_chains` takes. Here a drawing may also have fewer than
12 rows; it stands on the floor: Board("RRG.../GGRR..").
    """

    def __cinit__(self, board=NO_DRAWING):
        if board is not NO_DRAWING:
            read_board(board, True, &self.packed)

    # Looking

    @property
    def heights(self):
        """Each column's height, from the floor to its topmost puyo."""
        return tuple([height(&self.packed, column) for column in range(COLUMNS)])

    @property
    def dead(self):
        """Whether column 2 is 12 high or more, which loses the game."""
        return is_dead(&self.packed)

    def to_array(self):
        """Return the (13, 6) uint8 codes, with the hidden row first."""
        import numpy

        return numpy.frombuffer(self._codes(), numpy.uint8).reshape(ROWS, COLUMNS)

    def _codes(self):
        cdef bytearray cells = bytearray(CELLS)
        unpack(&self.packed, ROWS, cells)
        return cells

    def _rows(self):
        cdef str text = self._codes().translate(LETTER_TABLE).decode("ascii")
        cdef int place
        return [text[place:place + COLUMNS] for place in range(0, CELLS, COLUMNS)]

    def __str__(self):
        return "\n".join(self._rows()[max(self.heights) < ROWS:])

    def __repr__(self):
        return f"Board({'/'.join(self._rows()[ROWS - max(self.heights):])!r})"

    def _repr_svg_(self):
        from puyochain._formats.drawing import Frame, svg

        return svg.draw([("", [Frame(self._rows())])])

    # Changing

    def mirror(self):
        """Return the board with left and right exchanged."""
        cdef Packed mirrored
        cdef int plane, column
        for plane in range(PLANES):
            for column in range(COLUMNS):
                mirrored.planes[plane][column] = self.packed.planes[plane][COLUMNS - 1 - column]
        return make_board(&mirrored)

    def settle(self):
        """Return the board after every floating puyo has fallen. Nothing pops."""
        cdef flood.Grid grid
        cdef Packed settled
        flood.load(&grid, &self.packed)
        flood.fall(&grid)
        pack(grid.cells, ROWS, &settled)
        return make_board(&settled)

    def resolve(self):
        """Run the chain, and return its `Outcome`."""
        return run_chain(make_board(&self.packed))

    def legal_moves(self, pair=None):
        """Return the indexes into MOVES that a pair can reach.

        A one-color `pair` gets only moves 0 to 10, which the others repeat.
        """
        cdef Pair colors = Pair(1, 2) if pair is None else as_pair(pair)
        self.require_settled()
        cdef unsigned moves = distinct_moves(&self.packed, colors.axis, colors.child)
        return tuple([move for move in range(MOVE_COUNT) if moves >> move & 1])

    def play(self, pair, move):
        """Place a pair, run the chain, and return its `Outcome`.

        `pair` is "RG" or (1, 2), axis first, and `move` is an index into MOVES. A move that
        the pair cannot reach raises `IllegalMoveError`.
        """
        return run_chain(self._place(pair, move))

    cpdef Board _place(self, pair, move):
        cdef Pair colors = as_pair(pair)
        cdef int index = read_move(move)
        self.require_settled()
        if not reachable_moves(&self.packed) >> index & 1:
            raise IllegalMoveError(self._refusal(index))
        cdef Board after = Board.__new__(Board)
        place_pair(&self.packed, colors.axis, colors.child, index, &after.packed)
        return after

    def drop_garbage(self, count, columns=None, *, rng=None):
        """Return the board after `count` garbage puyos have fallen on it.

        Every column gets count // 6. The other count % 6 fall in the distinct `columns`, or
        in columns that `rng`, a NumPy Generator, draws. What lands above the hidden row is
        lost. A game drops at most 30 at a time; that limit is the caller's to apply.
        """
        rows, extra = divmod(check_integer(count, "count", 0, 2**63 - 1), COLUMNS)
        self.require_settled()
        chosen = garbage_columns(extra, columns, rng)
        cdef Packed after = self.packed
        cdef int column
        for column in range(COLUMNS):
            for _ in range(min(rows + (column in chosen), ROWS)):
                put(&after, column, landing_cell(&after, column), GARBAGE)
        return make_board(&after)

    def potential(self, max_added=3):
        """Return the `Trigger` of the best chain that a stack of one color would fire.

        Up to `max_added` (1 to 3) puyos are stacked, never into the hidden row, on each column
        that a pair reaches without climbing. The best has the most chains, then the highest
        score, fewest added, lowest column and lowest color. If there is none, as on a dead
        board or one that pops already, every field is 0.
        """
        cdef int limit = check_integer(max_added, "max_added", 1, 3)
        cdef Best best
        self.require_settled()
        find_best(&self.packed, 1, limit, &best)
        return Trigger(
            best.chains, best.score, best.stack.column, best.stack.color, best.stack.added
        )

    # Refusals, which `Boards` uses too

    cdef int require_settled(self) except -1:
        if not is_settled(&self.packed):
            raise BoardError(self._floating())
        return 0

    def _floating(self):
        cdef int column = 0
        while column < COLUMNS - 1 and not floating_cells(&self.packed, column):
            column += 1
        row = lowest_bit(floating_cells(&self.packed, column) | 1 << ROWS) - 1
        return f"the puyo at index [{row}, {column}] is floating; call settle() first"

    def _refusal(self, move):
        column, rotation = MOVES[read_move(move)]
        cause = "the board is dead" if self.dead else f"the heights are {self.heights}"
        return f"move {move} (column {column}, rotation {rotation}) is out of reach: {cause}"

    # As a value

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        return memcmp(&self.packed, &(<Board>other).packed, sizeof(Packed)) == 0

    def __hash__(self):
        return <Py_hash_t>(hash_of(&self.packed) >> 1)

    def __reduce__(self):
        cdef const uint16_t* words = <const uint16_t*>&self.packed
        little_endian = [words[at // 2] >> 8 * (at % 2) & 0xFF for at in range(2 * WORDS)]
        return reduce_words("Board", bytes(little_endian))

    @staticmethod
    def _from_words(bytes data not None):
        cdef Packed packed
        cdef int word
        if len(data) != 2 * WORDS:
            return None
        for word in range(WORDS):
            (<uint16_t*>&packed)[word] = <uint8_t>data[2 * word] | <uint8_t>data[2 * word + 1] << 8
        return make_board(&packed) if is_well_formed(&packed) else None


@cython.final
@cython.no_gc
@cython.dataclasses.dataclass(frozen=True, unsafe_hash=True)
cdef class Outcome:
    """The `board` that a chain leaves, its length `chains`, its Tsu `score`, and `all_clear`.

    `all_clear` is whether a chain left the board empty. Its bonus is not in the score.
    """

    board: Board
    chains: cython.int
    score: cython.int
    all_clear: cython.bint

    def __reduce__(self):
        return reduce_record(self)


@cython.final
@cython.dataclasses.dataclass(frozen=True, unsafe_hash=True)
cdef class Trigger:
    """The `chains` and `score` that `added` puyos of `color` fire when stacked on `column`."""

    chains: cython.int
    score: cython.int
    column: cython.int
    color: cython.int
    added: cython.int

    def __reduce__(self):
        return reduce_record(self)


def whole_board(board):
    """Read an argument as `count_chains` does: a short drawing is refused."""
    cdef Packed packed
    read_board(board, False, &packed)
    return make_board(&packed)


def board_of_codes(bytes cells not None):
    """Make a board of the 78 codes that a reader gave."""
    cdef Packed packed
    if len(cells) != CELLS or not dispatch.active.pack_cells(cells, ROWS, 1, &packed):
        raise BoardError("these are not 78 cell codes")
    return make_board(&packed)


cdef Board make_board(const Packed* packed):
    cdef Board board = Board.__new__(Board)
    board.packed = packed[0]
    return board


cdef Outcome run_chain(Board fresh):
    """Resolve, in place, a board that nobody else has seen yet."""
    cdef Outcome outcome = Outcome.__new__(Outcome)
    cdef int32_t score
    outcome.chains = dispatch.active.resolve(&fresh.packed, &score)
    outcome.board, outcome.score = fresh, score
    outcome.all_clear = outcome.chains > 0 and is_empty(&fresh.packed)
    return outcome
