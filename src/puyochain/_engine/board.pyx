# cython: boundscheck=True
"""`Board`: one position, and what can be done to it."""

import struct
import sys

cimport cython
from cpython.object cimport PyTypeObject
from libc.stdint cimport int32_t, uint8_t, uint16_t

cimport puyochain._engine.kernels.dispatch as dispatch
cimport puyochain._engine.kernels.flood as flood
cimport puyochain._engine.rules.boards as boards
cimport puyochain._engine.rules.colors as colors
cimport puyochain._engine.rules.garbage as garbage
from puyochain._engine.forms cimport Position, read_board
from puyochain._engine.arguments cimport read_int64, read_integer, show_integer
from puyochain._engine.arguments cimport (
    read_column, read_garbage, read_max_added, read_min_chains, read_move, read_pair, read_puyo,
    read_queue,
)
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, FIELD, GARBAGE, ROWS, WORDS, Packed, height, is_well_formed, letter_of_code,
    lowest_bit, occupied, pack,
)
from puyochain._engine.rules.children cimport Expansion, expand_board
from puyochain._engine.rules.clock cimport Frames, frames_of
from puyochain._engine.rules.moves cimport (
    MOVE_COUNT, Pair, can_play, column_of, distinct_moves, drop_puyo, is_dead, is_settled,
    place_pair, reachable_moves, rotation_of,
)
from puyochain._engine.rules.triggers cimport (
    Fired, FiredPile, find_best, fire, trigger_at, triggers_of,
)
from puyochain._engine.search.lookahead cimport MAX_PAIRS, Lookahead, make_lookahead, read_line

from puyochain._errors import BoardError, IllegalMoveError
from puyochain._formats.pickles import reduce_record, reduce_words

# (column, rotation) of the axis. _formats/wording.py puts one into words for a person.
MOVES = tuple([(column_of(move), rotation_of(move)) for move in range(MOVE_COUNT)])

cdef tuple ALL_MOVES = tuple(range(MOVE_COUNT))
cdef dict EVERY_MOVE = dict.fromkeys(ALL_MOVES)  # copying it is quicker than growing a dict
cdef object STORED_WORDS = struct.Struct(f"<{WORDS}H")
cdef str NO_DRAWING = ""
cdef bytes LETTER_TABLE = bytes([letter_of_code(code) for code in range(GARBAGE + 1)]).ljust(256)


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
        return heights_of(&self.packed)

    @property
    def dead(self):
        """Whether column 2 is 12 high or more, which loses the game."""
        return is_dead(&self.packed)

    def to_array(self):
        """Return the (13, 6) uint8 codes, with the hidden row first."""
        return as_grid(cells_of(self))

    def __array__(self, dtype=None, copy=None):
        return as_array(self, dtype, copy)

    def cell(self, row, column):
        """Return `to_array()[row, column]` as an int, with no array made. Row -1 is the floor."""
        cdef int code = boards.cell(
            &self.packed, read_int64(row, "a row"), read_int64(column, "a column")
        )
        if code < 0:
            place = ", ".join([show_integer(read_integer(at, "an index")) for at in (row, column)])
            raise IndexError(f"index [{place}] is outside a board's 13 rows of 6")
        return code

    def group_sizes(self):
        """Return (13, 6) uint8: the size of each cell's group, laid out as `to_array` is.

        It is 0 for an empty cell, for garbage, and in the hidden row.
        """
        cdef bytearray sizes = bytearray(CELLS)
        dispatch.active.size_groups(&self.packed, sizes)
        return as_grid(sizes)

    def group_counts(self):
        """Return how many visible groups have 1, 2 and 3 puyos."""
        cdef int32_t counts[3]
        dispatch.active.count_groups(&self.packed, counts)
        return counts[0], counts[1], counts[2]

    def color_counts(self):
        """Return how many of the 78 cells have each of the codes 0 to 6."""
        cdef int32_t counts[colors.CODES]
        colors.count_colors(&self.packed, counts)
        return tuple(counts)

    def canonical_codes(self):
        """Return the code that `canonical` gives to each code, to rename pairs with."""
        cdef int32_t codes[colors.CODES]
        colors.find_canonical_codes(&self.packed, codes)
        return tuple(codes)

    def __str__(self):
        return "\n".join(rows_of(self)[max(self.heights) < ROWS:])

    def __repr__(self):
        return f"Board({'/'.join(rows_of(self)[ROWS - max(self.heights):])!r})"

    def _repr_svg_(self):
        from puyochain._formats.drawing import Frame, svg

        return svg.draw([("", [Frame(rows_of(self))])])

    # Changing, with no chain

    def mirror(self):
        """Return the board with left and right exchanged."""
        cdef Packed after
        boards.mirror(&self.packed, &after)
        return make_board(&after)

    def canonical(self):
        """Return the board with its colors renamed 1, 2, ... in order of first appearance.

        The order is column by column from the left, each from the floor up.
        """
        cdef Packed after
        colors.make_canonical(&self.packed, &after)
        return make_board(&after)

    def settle(self):
        """Return the board after every floating puyo has fallen. Nothing pops."""
        cdef Packed after
        dispatch.active.settle(&self.packed, &after)
        return make_board(&after)

    def place(self, pair, move):
        """Return the board with a pair placed as `play` does it, but before anything pops."""
        cdef Packed after
        place_checked(&self.packed, pair, move, &after)
        return make_board(&after)

    def drop(self, column, color):
        """Return the board with one more puyo, or garbage, on any column. Nothing pops.

        `color` is a code or a letter. A puyo that lands above the hidden row is lost.
        """
        cdef Packed after
        cdef int index = read_column(column), code = read_puyo(color)
        require_settled(&self.packed)
        drop_puyo(&self.packed, index, code, &after)
        return make_board(&after)

    def drop_garbage(self, count, columns=None, *, rng=None):
        """Return the board after `count` garbage puyos have fallen on it.

        Every column gets count // 6. The other count % 6 fall in the distinct `columns`, or
        in columns that `rng`, a NumPy Generator, draws. What lands above the hidden row is
        lost. A game drops at most 30 at a time; that limit is the caller's to apply.
        """
        cdef Packed after
        require_settled(&self.packed)
        garbage.drop_garbage(&self.packed, read_garbage(count, columns, rng), &after)
        return make_board(&after)

    # Playing

    def resolve(self):
        """Run the chain, and return its `Outcome`."""
        return run_chain(self.packed)

    def legal_moves(self, pair=None):
        """Return the indexes into MOVES that a pair can reach.

        A one-color `pair` gets only moves 0 to 10, which the others repeat.
        """
        cdef unsigned moves = reachable_moves(&self.packed)
        if pair is not None:
            moves = distinct_moves(&self.packed, read_pair(pair))
        require_settled(&self.packed)
        if moves == (1 << MOVE_COUNT) - 1:
            return ALL_MOVES
        return tuple([move for move in range(MOVE_COUNT) if moves >> move & 1])

    def play(self, pair, move):
        """Place a pair, run the chain, and return its `Outcome`.

        `pair` is "RG" or (1, 2), axis first, and `move` is an index into MOVES. A move that
        the pair cannot reach raises `IllegalMoveError`.
        """
        cdef Packed after
        place_checked(&self.packed, pair, move, &after)
        return run_chain(after)

    def frames(self, pair, move):
        """Return the frames, 60 to a second, that a move takes to land, and that its chain takes.

        The second is 0 if nothing pops. The arguments are those of `play`.
        """
        cdef Pair puyos = read_pair(pair)
        cdef Frames frames = frames_of(&self.packed, puyos, read_legal_move(&self.packed, move))
        return frames.landing, frames.chain

    def expand(self, pair):
        """Return a dict of each legal move's `Outcome`, in the order of the moves."""
        cdef Pair puyos = read_pair(pair)
        cdef Expansion found
        cdef int i
        require_settled(&self.packed)
        expand_board(&self.packed, puyos, &found)
        cdef dict outcomes = EVERY_MOVE.copy() if found.count == MOVE_COUNT else {}
        for i in range(found.count):
            outcome = make_outcome(&found.finals[i], found.chains[i], found.scores[i])
            outcomes[lowest_bit(found.moves)] = outcome
            found.moves &= found.moves - 1
        return outcomes

    # Searching

    def potential(self, max_added=3):
        """Return the `Trigger` of the best chain that a pile of one color would fire.

        Up to `max_added` (1 to 3) puyos are piled, never into the hidden row, on each column
        that a pair can reach. The best has the most chains, then the highest score, fewest
        added, lowest column and lowest color. If there is none, as on a dead board or one that
        pops already, every field is 0.
        """
        cdef int limit = read_max_added(max_added)
        require_settled(&self.packed)
        return make_trigger(find_best(&self.packed, limit))

    def triggers(self, max_added=3, *, min_chains=1):
        """Return a (`Trigger`, `Board`) for every pile that fires, with what its chain leaves.

        They are in order of column and then color. `potential` says which piles are tried.
        Those that fire fewer than `min_chains` steps are left out, which saves much of the work.
        """
        cdef int limit = read_max_added(max_added), least = read_min_chains(min_chains), i
        cdef Fired fired
        require_settled(&self.packed)
        fire(&self.packed, triggers_of(&self.packed, limit, least), least, True, &fired)
        return tuple([
            (make_trigger(trigger_at(&fired, i)), make_board(&fired.finals[i]))
            for i in range(fired.count)
        ])

    def lookahead(self, pairs):
        """Return the `Line` to the highest-scoring chain that 1 to 8 `pairs` can fire.

        Every sequence of legal moves is tried, and play goes on after a chain. A move that
        leaves the board dead does not count. Ties go to the fewest moves, then the lowest.
        With no chain, the numbers are 0 and there are no moves.
        """
        cdef Pair queue[MAX_PAIRS]
        cdef int32_t moves[MAX_PAIRS]
        cdef int32_t chains, score
        cdef int turns = read_queue(pairs, queue, MAX_PAIRS, False), turn
        require_settled(&self.packed)
        cdef Lookahead tree = make_lookahead(self, &self.packed, 1, queue, turns, True)
        tree.walk(0, 1, b"")
        turns = read_line(tree.ranks[0], &chains, &score, moves)
        return Line(chains, score, tuple([moves[turn] for turn in range(turns)]))

    # As a value

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        return boards.are_equal(&self.packed, &(<Board>other).packed)

    def __hash__(self):
        return <Py_hash_t>boards.positive_hash_of(&self.packed)

    @property
    def _numba_type_(self):
        return numba_type_of(Board)

    def __reduce__(self):
        return reduce_words("Board", self._to_words())

    def _to_words(self):
        return STORED_WORDS.pack(*[word for word in (<uint16_t*>&self.packed)[:WORDS]])

    @staticmethod
    def _from_words(bytes data not None):
        if len(data) != STORED_WORDS.size:
            return None
        cdef uint16_t[WORDS] words = STORED_WORDS.unpack(data)
        return make_board(<Packed*>words) if is_well_formed(<Packed*>words) else None


# What the calls return

@cython.final
@cython.no_gc
@cython.freelist(64)
@cython.dataclasses.dataclass(frozen=True, unsafe_hash=True)
cdef class Outcome:
    """The `board` that a chain leaves, its length `chains`, its Tsu `score`, and `all_clear`.

    `all_clear` is whether a chain left the board empty. Its bonus is not in the score.
    """

    board: Board
    chains: cython.int
    score: cython.int
    all_clear: cython.bint

    @property
    def _numba_type_(self):
        return numba_type_of(Outcome)

    def __reduce__(self):
        return reduce_record(self)


@cython.final
@cython.dataclasses.dataclass(frozen=True, unsafe_hash=True)
cdef class Trigger:
    """The `chains` and `score` that `added` puyos of `color` fire when piled on `column`."""

    chains: cython.int
    score: cython.int
    column: cython.int
    color: cython.int
    added: cython.int

    @property
    def _numba_type_(self):
        return numba_type_of(Trigger)

    def __reduce__(self):
        return reduce_record(self)


@cython.final
@cython.dataclasses.dataclass(frozen=True, unsafe_hash=True)
cdef class Line:
    """The `chains` and `score` that the last of some `moves` fires."""

    chains: cython.int
    score: cython.int
    moves: tuple

    def __reduce__(self):
        return reduce_record(self)


cdef inline Outcome make_outcome(const Packed* final, int chains, int score):
    cdef Outcome outcome = Outcome.__new__(Outcome)
    outcome.board, outcome.chains, outcome.score = make_board(final), chains, score
    outcome.all_clear = boards.is_all_clear(final, chains)
    return outcome


cdef inline Trigger make_trigger(FiredPile fired):
    cdef Trigger trigger = Trigger.__new__(Trigger)
    trigger.chains, trigger.score, trigger.added = fired.chains, fired.score, fired.pile.added
    trigger.column, trigger.color = fired.pile.column, fired.pile.color
    return trigger


cdef dict NUMBA_TYPES = {}


cdef object numba_type_of(type kind):
    """`numba.typeof` asks for this even before Numba has loaded its extensions."""
    if not NUMBA_TYPES:
        if sys.modules.get("numba") is None:
            raise AttributeError("_numba_type_")
        NUMBA_TYPES.update(__import__("puyochain._numba", fromlist=["register"]).register())
    return NUMBA_TYPES[kind]


# What _names.public does for a Python class.
(<PyTypeObject*>Board).tp_name = "puyochain.Board"
(<PyTypeObject*>Outcome).tp_name = "puyochain.Outcome"
(<PyTypeObject*>Trigger).tp_name = "puyochain.Trigger"
(<PyTypeObject*>Line).tp_name = "puyochain.Line"


# All that the package's Python code sees of a board's inside

cdef bytearray cells_of(Board board):
    cdef bytearray cells = bytearray(CELLS)
    dispatch.active.unpack_cells(&board.packed, ROWS, 1, cells)
    return cells


def codes_of(Board board not None):
    """Return the 78 codes, with the hidden row first."""
    return bytes(cells_of(board))


def rows_of(Board board not None):
    """Return the 13 rows as text, with the hidden row first."""
    cdef str text = cells_of(board).translate(LETTER_TABLE).decode("ascii")
    cdef int place
    return [text[place:place + COLUMNS] for place in range(0, CELLS, COLUMNS)]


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


cdef inline Outcome run_chain(Packed board):
    cdef int32_t score
    cdef int chains = dispatch.active.resolve(&board, &score)
    return make_outcome(&board, chains, score)


cdef object as_grid(bytearray cells):
    import numpy

    return numpy.frombuffer(cells, numpy.uint8).reshape(ROWS, COLUMNS)


cdef object as_array(object holder, object dtype, object copy):
    """The `__array__` of a `Board` or a `Boards`."""
    if copy is False:
        raise ValueError("boards are stored packed, so an array of their cells is always a copy")
    codes = holder.to_array()
    return codes if dtype is None else codes.astype(dtype, copy=False)


cdef tuple heights_of(const Packed* board):
    return tuple([height(board, column) for column in range(COLUMNS)])


# Why a board cannot take a move. `Boards` raises the same errors.

cdef inline int require_settled(const Packed* board) except -1:
    if not is_settled(board):
        raise floating_error(board, "")
    return 0


cdef inline int read_legal_move(const Packed* board, move) except -1:
    cdef int index = read_move(move)
    if not can_play(board, index):
        raise move_error(board, index, "")
    return index


cdef inline int place_checked(const Packed* board, pair, move, Packed* after) except -1:
    cdef Pair puyos = read_pair(pair)
    place_pair(board, puyos, read_legal_move(board, move), after)
    return 0


cdef inline unsigned floating_cells(const Packed* board, int column) noexcept nogil:
    """Nonzero if there is a gap: adding the top puyo carries through a solid column."""
    cdef unsigned puyos = occupied(board, column)
    return (puyos + (puyos & (0 - puyos))) & FIELD


cdef object floating_error(const Packed* board, str place):
    cdef int column = 0
    while column < COLUMNS - 1 and not floating_cells(board, column):
        column += 1
    row = lowest_bit(floating_cells(board, column) | 1 << ROWS) - 1
    cause = f"the puyo at index [{row}, {column}] is floating"
    return BoardError(f"{place}{cause}; moves need a settled board (in Python, call settle())")


cdef object move_error(const Packed* board, int move, str place):
    if not is_settled(board):
        return floating_error(board, place)
    from puyochain._formats.wording import describe_move

    named = f"move {move} ({describe_move(('axis', 'child'), *MOVES[move], leftmost=0)})"
    cause = "the board is dead" if is_dead(board) else f"the heights are {heights_of(board)}"
    return IllegalMoveError(f"{place}{named} is out of reach: {cause}")


# What the flood engine does in each step of a chain, for `trace`

cdef tuple cells_at(const uint8_t* places, int start, int stop):
    return tuple(sorted([(places[i] // COLUMNS, places[i] % COLUMNS) for i in range(start, stop)]))


def record_steps(Board board not None):
    """Return (groups, garbage cells, score, board after) for each step."""
    cdef flood.Grid grid
    cdef flood.Cleared step
    cdef Packed after
    cdef int group, start
    steps = []
    flood.load(&grid, &board.packed)
    while flood.advance(&grid, &step):
        groups, start = [], 0
        for group in range(step.groups):
            cells = cells_at(step.stack, start, step.group_ends[group])
            groups.append((step.group_colors[group], cells))
            start = step.group_ends[group]
        groups.sort(key=lambda found: found[1])
        cleared = cells_at(step.stack, step.popped, step.cleared)
        pack(grid.cells, ROWS, &after)
        steps.append((groups, cleared, flood.score_of(&step, len(steps) + 1), make_board(&after)))
    return steps
