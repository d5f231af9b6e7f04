"""`Boards`: many positions that stay packed between calls. The loops are in the jobs it calls."""

import numpy as np

from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject
from libc.string cimport memcmp, memcpy

cimport puyochain._engine.batch.chains as running
cimport puyochain._engine.batch.features as features
cimport puyochain._engine.batch.placing as placing
cimport puyochain._engine.batch.selection as selection
from puyochain._engine.batch.arrays cimport PackedBoards, data_of, new_words
from puyochain._engine.batch.count cimport pack
from puyochain._engine.batch.features cimport measure
from puyochain._engine.board cimport make_board, numba_type_of
from puyochain._engine.arguments cimport read_int64
from puyochain._engine.kernels.layout cimport WORDS, Packed, is_well_formed

from puyochain._formats.pickles import reduce_words

cdef object UNFILLED = object()
cdef object NUMPY_INTEGER = np.integer
cdef object new_object = object.__new__
cdef dict RECORDS = {}


cdef class Boards(PackedBoards):
    """Boards(boards)\n--\n
Many positions, at 36 bytes each. Immutable and picklable.

`boards` is anything that `count_chains_batch` takes, or boards as `repr` prints them.
An integer index gives a `Board`; a slice, indexes or a mask give a `Boards`.

`pairs`, `moves` and the like are one value for all boards, or one for each: a pair is "RG" or
(1, 2), axis first, and N pairs are an (N, 2) array. `workers` is a number of threads, or -1
for every core.
    """

    def __cinit__(self, boards):
        if boards is not UNFILLED:
            fill(self, pack(boards, True))

    def __init__(self, boards):
        pass  # for a subclass to call

    @classmethod  # a compiled static method cannot be pickled
    def concatenate(cls, parts):
        """Join several `Boards` in order."""
        cdef list checked = list(parts)
        cdef Py_ssize_t n = 0
        cdef PackedBoards boards
        for each in checked:
            if not isinstance(each, Boards):
                raise TypeError(f"only Boards can be concatenated, not {type(each).__name__}")
            n += (<Boards>each).n
        words = new_words(n)
        cdef Packed* joined = <Packed*>data_of(words)
        for boards in checked:
            memcpy(joined, boards.boards, boards.n * sizeof(Packed))
            joined += boards.n
        return wrap(words)

    @classmethod
    def where(cls, mask, a, b):
        """Take each board from `a` where `mask` is True, else from `b`. Either may be one Board."""
        return wrap(selection.choose(mask, a, b))

    # As a sequence

    def __len__(self):
        return self.n

    def __getitem__(self, index):
        if isinstance(index, slice):
            return wrap(np.ascontiguousarray(self.words[index]))
        if type(index) is not int and not isinstance(index, NUMPY_INTEGER):
            index = selection.take(self, index)
            if type(index) is not int:
                return wrap(index)
        cdef long long at = read_int64(index, "an index")
        if not -self.n <= at < self.n:
            raise IndexError(f"the index is out of range for {self.n} boards")
        return make_board(self.boards + at + self.n * (at < 0))

    def __iter__(self):
        return map(self.__getitem__, range(self.n))  # unlike a generator, it can be pickled

    def unique_indexes(self, keys=None):
        """Return the index of the first of each distinct board, in ascending order.

        With integer `keys`, one for each board, boards under different keys are distinct.
        """
        return selection.unique_indexes(self, keys)

    # Looking

    @property
    def heights(self):
        """(N, 6): each column's height, from the floor to its topmost puyo."""
        return measure(self, features.HEIGHTS)

    @property
    def dead(self):
        """(N,): whether column 2 is 12 high or more."""
        return measure(self, features.DEAD)

    def to_array(self):
        """Return the (N, 13, 6) codes, with the hidden row first."""
        return measure(self, features.CELL_CODES)

    def one_hot(self, dtype="float32"):
        """Return (N, 6, 13, 6) zeros and ones: a plane for each of the codes 1 to 6."""
        return features.one_hot(self, dtype)

    def hashes(self):
        """Return a uint64 for each board: the same on every kernel, but not in every release."""
        return measure(self, features.HASHES)

    def group_sizes(self):
        """Return (N, 13, 6) uint8: the size of each cell's group, as `Board.group_sizes` does."""
        return measure(self, features.GROUP_SIZES)

    def group_counts(self):
        """Return (N, 3): how many visible groups have 1, 2 and 3 puyos."""
        return measure(self, features.GROUP_COUNTS)

    def color_counts(self):
        """Return (N, 7): how many of the 78 cells have each of the codes 0 to 6."""
        return measure(self, features.COLOR_COUNTS)

    def canonical_codes(self):
        """Return (N, 7): the code that `canonical` gives to each code, to rename pairs with."""
        return measure(self, features.CANONICAL_CODES)

    # Changing, with no chain

    def mirror(self):
        """Return the boards with left and right exchanged."""
        return wrap(measure(self, features.MIRRORED))

    def canonical(self):
        """Return the boards with their colors renamed, as `Board.canonical` does."""
        return wrap(measure(self, features.CANONICAL))

    def settle(self):
        """Return the boards after every floating puyo has fallen. Nothing pops."""
        return wrap(measure(self, features.SETTLED))

    def place(self, pairs, moves):
        """Return the boards with a pair placed as `play` does it, but before anything pops."""
        return wrap(placing.place(self, pairs, moves))

    def drop(self, columns, colors):
        """Return the boards with one more puyo each, as `Board.drop` does."""
        return wrap(placing.drop(self, columns, colors))

    def drop_garbage(self, counts, columns=None, *, rng=None):
        """Return the boards after `counts` garbage puyos have fallen on each.

        Every column gets count // 6. The other count % 6 fall where `columns`, (N, 6) bools,
        is True, or in columns that `rng`, a NumPy Generator, draws with one number a board.
        """
        return wrap(placing.drop_garbage(self, counts, columns, rng))

    # Playing

    def legal_moves(self, pairs=None):
        """Return an (N, 22) mask over MOVES. A one-color pair has only moves 0 to 10."""
        return placing.legal_moves(self, pairs)

    def resolve(self, *, workers=1):
        """Run each board's chain, and return the `Outcomes`."""
        return make_record("Outcomes", running.resolve(self, workers))

    def steps(self, *, workers=1):
        """Run each board's chain, and count what each step does: by board, and then by step.

        The result, `Steps`, has .parent, the .puyos that pop, their .groups and .colors, the
        .garbage that is cleared, and the .score.
        """
        return make_record("Steps", running.steps(self, workers))

    def play(self, pairs, moves, *, where=None, workers=1):
        """Play one move on each board and run its chain, giving the `Outcomes`.

        `moves` are indexes into MOVES. Where the mask `where` is False, the board, its pair
        and its move are not checked, and the board comes back as it was, with 0 chains.
        """
        return make_record("Outcomes", running.play(self, pairs, moves, where, workers))

    def frames(self, pairs, moves):
        """Return (N, 2): the frames of each move and of its chain, as `Board.frames` does."""
        return placing.frames(self, pairs, moves)

    def expand(self, pairs, *, workers=1):
        """Play every legal move of every board, in that order, keeping dead boards too.

        The result, `Children`, has what `resolve` gives, and each one's .parent and .move.
        """
        return make_record("Children", running.expand(self, pairs, workers))

    # Searching

    def triggers(self, max_added=3, *, workers=1):
        """Find every pile of one color that fires a chain, by board, column and color.

        The result, `Triggers`, has .parent, .column, .color, .added, .chains, .score, and the
        .boards that the chains leave. `Board.potential` says which piles are tried.
        """
        return make_record("Triggers", running.triggers(self, max_added, workers))

    def potential(self, max_added=3, *, workers=1):
        """Find each board's best trigger, as `Board.potential` does.

        The result, `Potentials`, has .chains, .score, .column, .color and .added, all 0 where
        there is none, and the .boards that the chains leave.
        """
        return make_record("Potentials", running.potential(self, max_added, workers))

    def lookahead(self, queues, *, workers=1):
        """Find each board's highest-scoring chain, as `Board.lookahead` does, giving `Lines`.

        `queues` has a list of D pairs for each board, or one list for all: (N, D, 2) or
        (1, D, 2). The result's .moves is (N, D), padded with -1.
        """
        return make_record("Lines", running.lookahead(self, queues, workers))

    # As a value

    def __eq__(self, other):
        if not isinstance(other, Boards):
            return NotImplemented
        cdef Boards those = other
        return self.n == those.n and not memcmp(self.boards, those.boards, self.n * sizeof(Packed))

    def __hash__(self):
        return hash(self.words.tobytes())

    def __repr__(self):
        return f"<Boards of {self.n}>"

    @property
    def _numba_type_(self):
        return numba_type_of(Boards)

    @property
    def _words(self):
        return self.words

    def __reduce__(self):
        return reduce_words("Boards", self.words.astype("<u2", copy=False).tobytes())

    @staticmethod
    def _from_words(bytes data not None):
        cdef Boards loaded = wrap(np.frombuffer(data, "<u2").astype(np.uint16).reshape(-1, WORDS))
        cdef Py_ssize_t i
        for i in range(loaded.n):
            if not is_well_formed(loaded.boards + i):
                return None
        return loaded


(<PyTypeObject*>Boards).tp_name = "puyochain.Boards"  # what `public` does for a Python class


cdef inline int fill(Boards boards, object words) except -1:
    boards.words, boards.boards, boards.n = words, <const Packed*>data_of(words), len(words)
    return 0


cdef Boards wrap(object words):
    cdef Boards boards = Boards.__new__(Boards, UNFILLED)
    fill(boards, words)
    return boards


def boards_of_words(words):
    """For our own callers, whose words are well formed."""
    return wrap(words)


cdef object make_record(str kind, dict fields):
    """As `kind(**fields)`, whose frozen `__init__` would take longer than a small call's work."""
    if not RECORDS:  # they name `Boards`, so they are loaded after it
        RECORDS.update(vars(__import__("puyochain._engine.batch.results", fromlist=[kind])))
    record = new_object(RECORDS[kind])
    if "boards" in fields:
        fields["boards"] = wrap(fields["boards"])
    PyObject_GenericSetAttr(record, "__dict__", fields)
    return record
