# What the calls of `Board` return. From board.pyx this needs `Board` and `make_board`.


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
