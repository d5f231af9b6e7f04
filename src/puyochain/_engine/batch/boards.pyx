"""`Boards`: many positions that stay packed between calls.

A method reads its arguments into a `Job`, gives it outputs, and runs one of the loops in
loops.pxd or chains.pxd.
"""

import numpy as np

cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

cimport puyochain._engine.batch.chains as chains
cimport puyochain._engine.batch.loops as loops
from puyochain._engine.arguments cimport (
    from_array_like, is_sequence, list_queues, read_column, read_int64, read_integer,
    read_max_added, read_min_chains, read_puyo, read_queues,
)
from puyochain._engine.batch.arguments cimport (
    check_length, read_falls, read_indexes, read_keys, read_mask, read_moves, read_numbers,
    read_pairs,
)
from puyochain._engine.batch.job cimport (
    BOOL, HEAVY, INT32, MEDIUM, UINT16, UINT64, UINT8, Job, Kind, Loop, PackedBoards, data_of,
    job_on, new_array, new_job, new_words, require_settled,
)
from puyochain._engine.batch.chains cimport PileLimits
from puyochain._engine.board cimport as_array, make_board, numba_type_of
from puyochain._engine.forms cimport Position
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, GARBAGE, ROWS, WORDS, Packed, is_well_formed,
)
from puyochain._engine.kernels.table cimport BLOCK, FEW
from puyochain._engine.rules.children cimport Firing
from puyochain._engine.rules.colors cimport CODES
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair
from puyochain._engine.rules.triggers cimport FiredPile
from puyochain._engine.search.duplicates cimport SLOTS_A_BOARD, Slot, none_seen
from puyochain._engine.search.lookahead cimport MAX_PAIRS, Lookahead, make_lookahead, read_line

from puyochain._engine.arguments import read_workers
from puyochain._engine.batch.count import pack
from puyochain._engine.search.sharing import walk_tree
from puyochain._formats.pickles import reduce_words

cnp.import_array()

cdef enum:
    CONVERTED_AT_ONCE = 256  # boards, whose one-hot planes stay in the cache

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
        mask = from_array_like(mask)
        if not is_sequence(mask):
            raise TypeError(f"mask must be a 1-D array of bools, not {type(mask).__name__}")
        cdef Job job = new_job(len(mask))
        cdef loops.Source sources[2]
        job.where, job.context = read_mask(job, mask, "mask"), &sources[0]
        sources[1], sources[0] = read_source(a, job.n, "a"), read_source(b, job.n, "b")
        return new_boards(job, loops.choose)

    # As a sequence

    def __len__(self):
        return self.n

    def __getitem__(self, index):
        if isinstance(index, slice):
            return wrap(np.ascontiguousarray(self.words[index]))
        if type(index) is not int and not isinstance(index, NUMPY_INTEGER):
            index = read_indexes(index, self.n)
            if cnp.PyArray_NDIM(index):
                try:
                    return wrap(cnp.PyArray_Take(self.words, index, 0))
                except IndexError:
                    raise IndexError(f"an index is out of range for {self.n} boards") from None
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
        cdef Job job = job_on(self)
        cdef loops.Firsts firsts
        cdef const void* key_bytes = NULL
        keys = from_array_like(keys)
        if is_sequence(keys):
            keys = read_keys(keys, self.n)
            key_bytes = data_of(keys)
        elif keys is not None:
            read_integer(keys, "a key")  # the same for all, so it tells none apart
        cdef Slot* slots = <Slot*>job.allocate(SLOTS_A_BOARD * self.n * sizeof(Slot))
        firsts.seen, firsts.count = none_seen(self.boards, key_bytes, slots, self.n), 0
        firsts.indexes, job.context = <int32_t*>job.allocate(self.n * sizeof(int32_t)), &firsts
        job.run(loops.find_firsts)
        indexes = new_array(INT32, 1, &firsts.count)
        memcpy(data_of(indexes), firsts.indexes, firsts.count * sizeof(int32_t))
        return indexes

    # Looking

    @property
    def heights(self):
        """(N, 6): each column's height, from the floor to its topmost puyo."""
        return measure(self, loops.heights, INT32, COLUMNS)

    @property
    def dead(self):
        """(N,): whether column 2 is 12 high or more."""
        return measure(self, loops.dead, BOOL)

    def to_array(self):
        """Return the (N, 13, 6) codes, with the hidden row first."""
        return measure(self, loops.cell_codes, UINT8, ROWS, COLUMNS)

    def __array__(self, dtype=None, copy=None):
        return as_array(self, dtype, copy)

    def one_hot(self, dtype="float32"):
        """Return (N, 6, 13, 6) zeros and ones: a plane for each of the codes 1 to 6."""
        cdef Job job = job_on(self)
        cdef Py_ssize_t start
        if self.n <= CONVERTED_AT_ONCE:
            job.output(UINT8, GARBAGE, ROWS, COLUMNS)
            return job.run(loops.one_hot).astype(dtype, copy=False)
        planes = np.empty((self.n, GARBAGE, ROWS, COLUMNS), dtype)
        if planes.dtype.char in "?bB":
            job.result, job.out, job.out_stride = planes, <char*>data_of(planes), GARBAGE * CELLS
            return job.run(loops.one_hot)
        job.n = CONVERTED_AT_ONCE  # the loop writes bytes, from which a wider type is filled
        job.output(UINT8, GARBAGE, ROWS, COLUMNS)
        for start in range(0, self.n, CONVERTED_AT_ONCE):
            job.boards, job.n = self.boards + start, min(self.n - start, CONVERTED_AT_ONCE)
            planes[start:start + job.n] = job.run(loops.one_hot)[:job.n]
            PyErr_CheckSignals()
        return planes

    def hashes(self):
        """Return a uint64 for each board: the same on every kernel, but not in every release."""
        return measure(self, loops.hashes, UINT64)

    def group_sizes(self):
        """Return (N, 13, 6) uint8: the size of each cell's group, as `Board.group_sizes` does."""
        return measure(self, loops.group_sizes, UINT8, ROWS, COLUMNS)

    def group_counts(self):
        """Return (N, 3): how many visible groups have 1, 2 and 3 puyos."""
        return measure(self, loops.group_counts, INT32, 3)

    def color_counts(self):
        """Return (N, 7): how many of the 78 cells have each of the codes 0 to 6."""
        return measure(self, loops.color_counts, INT32, CODES)

    def canonical_codes(self):
        """Return (N, 7): the code that `canonical` gives to each code, to rename pairs with."""
        return measure(self, loops.canonical_codes, INT32, CODES)

    # Changing, with no chain

    def mirror(self):
        """Return the boards with left and right exchanged."""
        return new_boards(job_on(self), loops.mirror)

    def canonical(self):
        """Return the boards with their colors renamed, as `Board.canonical` does."""
        return new_boards(job_on(self), loops.canonical)

    def settle(self):
        """Return the boards after every floating puyo has fallen. Nothing pops."""
        return new_boards(job_on(self), loops.settle)

    def place(self, pairs, moves):
        """Return the boards with a pair placed as `play` does it, but before anything pops."""
        cdef Job job = job_on(self)
        read_moves(job, pairs, moves, None)
        return new_boards(job, loops.place)

    def drop(self, columns, colors):
        """Return the boards with one more puyo each, as `Board.drop` does."""
        cdef Job job = job_on(self)
        job.columns = read_numbers(job, columns, "columns", 0, COLUMNS - 1, read_column)
        job.numbers = read_numbers(job, colors, "colors", 1, GARBAGE, read_puyo)
        return new_boards(job, loops.drop)

    def drop_garbage(self, counts, columns=None, *, rng=None):
        """Return the boards after `counts` garbage puyos have fallen on each.

        Every column gets count // 6. The other count % 6 fall where `columns`, (N, 6) bools,
        is True, or in columns that `rng`, a NumPy Generator, draws with one number a board.
        """
        cdef Job job = job_on(self)
        read_falls(job, counts, columns, rng)
        return new_boards(job, loops.drop_garbage)

    # Playing

    def legal_moves(self, pairs=None):
        """Return an (N, 22) mask over MOVES. A one-color pair has only moves 0 to 10."""
        cdef Job job = job_on(self)
        job.pairs = read_pairs(job, "RG" if pairs is None else pairs)
        job.output(BOOL, MOVE_COUNT)
        return job.run(loops.legal_moves)

    def resolve(self, *, workers=1):
        """Run each board's chain, and return the `Outcomes`."""
        cdef Job job = job_on(self)
        job.needs_scratch = self.n > 1
        add_outcome_fields(job, self.n)
        return make_record("Outcomes", job.run(chains.resolve, MEDIUM, workers))

    def steps(self, *, workers=1):
        """Run each board's chain, and count what each step does: by board, and then by step.

        The result, `Steps`, has .parent, the .puyos that pop, their .groups and .colors, the
        .garbage that is cleared, and the .score.
        """
        cdef Job job = job_on(self)
        job.needs_scratch = self.n > 1
        cdef Py_ssize_t total = job.count_branches(chains.find_lengths, workers)
        job.needs_scratch = False
        job.fields.parents = job.numbers_field("parent", total)
        job.fields.puyos = job.numbers_field("puyos", total)
        job.fields.groups = job.numbers_field("groups", total)
        job.fields.colors = job.numbers_field("colors", total)
        job.fields.garbage = job.numbers_field("garbage", total)
        job.fields.results.scores = job.numbers_field("score", total)
        return make_record("Steps", job.run(chains.steps, MEDIUM, workers))

    def play(self, pairs, moves, *, where=None, workers=1):
        """Play one move on each board and run its chain, giving the `Outcomes`.

        `moves` are indexes into MOVES. Where the mask `where` is False, the board, its pair
        and its move are not checked, and the board comes back as it was, with 0 chains.
        """
        cdef Job job = job_on(self)
        read_moves(job, pairs, moves, where)
        job.needs_scratch = self.n > FEW
        add_outcome_fields(job, self.n)
        return make_record("Outcomes", job.run(chains.play, MEDIUM, workers))

    def frames(self, pairs, moves):
        """Return (N, 2): the frames of each move and of its chain, as `Board.frames` does."""
        cdef Job job = job_on(self)
        read_moves(job, pairs, moves, None)
        job.output(INT32, 2)
        return job.run(loops.frames, MEDIUM)

    def expand(self, pairs, *, workers=1):
        """Play every legal move of every board, in that order, keeping dead boards too.

        The result, `Children`, has what `resolve` gives, and each one's .parent and .move.
        """
        cdef Job job = job_on(self)
        job.pairs = read_pairs(job, pairs)
        cdef Py_ssize_t total = job.count_branches(chains.find_moves, workers)
        job.needs_scratch, job.extra_bytes = True, sizeof(Firing)
        add_outcome_fields(job, total)
        job.fields.parents = job.numbers_field("parent", total)
        job.fields.moves = job.numbers_field("move", total)
        return make_record("Children", job.run(chains.expand, HEAVY, workers))

    # Searching

    def triggers(self, max_added=3, *, min_chains=1, workers=1):
        """Find every pile that fires `min_chains` steps or more, by board, column and color.

        The result, `Triggers`, has .parent, .column, .color, .added, .chains, .score, and the
        .boards that the chains leave. `Board.potential` says which piles are tried.
        """
        cdef Job job = job_on(self)
        cdef PileLimits limits = PileLimits(read_max_added(max_added), read_min_chains(min_chains))
        job.context, job.needs_scratch = &limits, limits.min_chains > 1
        cdef Py_ssize_t total = job.count_branches(chains.find_piles, workers)
        job.needs_scratch = total > FEW
        add_potential_fields(job, total)
        job.fields.parents = job.numbers_field("parent", total)
        return make_record("Triggers", job.run(chains.triggers, HEAVY, workers))

    def potential(self, max_added=3, *, workers=1):
        """Find each board's best trigger, as `Board.potential` does.

        The result, `Potentials`, has .chains, .score, .column, .color and .added, all 0 where
        there is none, and the .boards that the chains leave.
        """
        cdef Job job = job_on(self)
        cdef PileLimits limits = PileLimits(read_max_added(max_added), 1)
        job.context, job.needs_scratch, job.extra_bytes = &limits, True, BLOCK * sizeof(FiredPile)
        add_potential_fields(job, self.n)
        return make_record("Potentials", job.run(chains.potential, HEAVY, workers))

    def lookahead(self, queues, *, workers=1):
        """Find each board's highest-scoring chain, as `Board.lookahead` does, giving `Lines`.

        `queues` has a list of D pairs for each board, or one list for all: (N, D, 2) or
        (1, D, 2). The result's .moves is (N, D), padded with -1.
        """
        cdef Py_ssize_t n = self.n, most = max(n, 1), i
        queues = list_queues(queues, most)
        cdef Py_ssize_t count = len(queues)
        cdef bytearray pairs
        cdef int turns
        form = 'queues has a list of pairs for each board, or one list for all: [["RG", "BY"]]'
        pairs, turns = read_queues(queues, min(count, most), MAX_PAIRS, "board", form)
        if count != 1:
            check_length(count, n, "queues")
        require_settled(self.boards, n, 0)
        cdef Lookahead tree = make_lookahead(
            (self, pairs), self.boards, n, <const Pair*><char*>pairs, turns, count == 1
        )
        walk_tree(tree, read_workers(workers))

        cdef Job job = job_on(self)  # for its arrays alone, as a tree shares its work itself
        cdef int32_t* lengths = job.numbers_field("chains", n)
        cdef int32_t* scores = job.numbers_field("score", n)
        cdef int32_t* moves = <int32_t*>job.field("moves", INT32, n, turns)
        memset(moves, -1, n * turns * sizeof(int32_t))
        for i in range(n):
            read_line(tree.ranks[i], lengths + i, scores + i, moves + i * turns)
        return make_record("Lines", job.result)

    # As a value

    def __eq__(self, other):
        if not isinstance(other, Boards):
            return NotImplemented
        cdef Boards those = other
        return self.n == those.n and not memcmp(self.boards, those.boards, self.n * sizeof(Packed))

    def __hash__(self):
        return hash(self.words.tobytes())

    def __sizeof__(self):
        return object.__sizeof__(self) + self.words.nbytes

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


cdef loops.Source read_source(object boards, Py_ssize_t n, str name) except *:
    if isinstance(boards, Position):
        return loops.Source(&(<Position>boards).packed, 0)
    if not isinstance(boards, Boards):
        raise TypeError(f"{name} must be a Boards or a Board, not {type(boards).__name__}")
    cdef Boards source = boards
    if source.n != n and source.n != 1:
        raise ValueError(f"{name} has {source.n} boards, for a mask of {n} entries")
    return loops.Source(source.boards, source.n != 1)


# Results

cdef object measure(Boards boards, Loop loop, Kind kind, Py_ssize_t a=0, Py_ssize_t b=0):
    """Run a loop that takes no argument, and fills one array."""
    cdef Job job = job_on(boards)
    job.output(kind, a, b)
    return job.run(loop)


cdef Boards new_boards(Job job, Loop loop):
    job.output(UINT16, WORDS)
    return wrap(job.run(loop))


cdef int add_outcome_fields(Job job, Py_ssize_t n) except -1:
    job.fields.results.finals = <Packed*>job.field("boards", UINT16, n, WORDS)
    job.fields.results.chains = job.numbers_field("chains", n)
    job.fields.results.scores = job.numbers_field("score", n)
    job.fields.all_clear = <uint8_t*>job.field("all_clear", BOOL, n)
    return 0


cdef int add_potential_fields(Job job, Py_ssize_t n) except -1:
    job.fields.results.chains = job.numbers_field("chains", n)
    job.fields.results.scores = job.numbers_field("score", n)
    job.fields.columns = job.numbers_field("column", n)
    job.fields.colors = job.numbers_field("color", n)
    job.fields.added = job.numbers_field("added", n)
    job.fields.results.finals = <Packed*>job.field("boards", UINT16, n, WORDS)
    return 0


cdef object make_record(str kind, dict fields):
    """As `kind(**fields)`, whose frozen `__init__` would take longer than a small call's work."""
    if not RECORDS:  # they name `Boards`, so they are loaded after it
        RECORDS.update(vars(__import__("puyochain._engine.batch.results", fromlist=[kind])))
    record = new_object(RECORDS[kind])
    if "boards" in fields:
        fields["boards"] = wrap(fields["boards"])
    PyObject_GenericSetAttr(record, "__dict__", fields)
    return record
