from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.rules.children cimport Firing
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair
from puyochain._engine.search.duplicates cimport Slot

cdef struct BeamLimits:
    int width  # below 2**20
    int depth
    int32_t stop_at
    int32_t prune_at

# One queue's results, by first move. The caller fills them with "no plan".
cdef struct PlanArrays:
    int32_t* chains
    int32_t* scores
    int32_t* moves  # `depth` for each
    double* values

# How a board was reached.
#
#     bits   30..10                 9..5          4..0
#            its parent's rank      first move    last move
ctypedef uint32_t Route

cdef struct Chain:
    int32_t chains
    int32_t score

cdef enum:
    PARENTS = 128  # that are expanded at once. Their children fit the second-level cache

# The `extra` scratch that `expand` needs.
cdef struct Expanding:
    Firing firing
    Pair pairs[PARENTS]
    uint64_t moves[PARENTS]
    int32_t chains[PARENTS * MOVE_COUNT]
    int32_t scores[PARENTS * MOVE_COUNT]
    uint8_t all_clear[PARENTS * MOVE_COUNT]
    uint64_t hashes[PARENTS * MOVE_COUNT]

cdef struct Ranked:
    double value
    Py_ssize_t child


cdef class Beam:
    cdef BeamLimits limits
    cdef const Pair* queue
    cdef PlanArrays plans
    cdef int turn
    cdef int width  # this turn's, up to that of the limits
    cdef int unchecked  # boards since signals were last checked

    cdef Packed* boards  # the best first
    cdef double* rewards  # their sum on the way to each
    cdef int size
    cdef Route* history  # `width` for each turn
    cdef Packed* children
    cdef Py_ssize_t child_count
    cdef Route* routes  # of the children
    cdef Chain* fired  # by the children, or NULL in a search with no reward
    cdef Slot* slots
    cdef Ranked* heap  # the start of the one allocation that holds all these arrays

    cdef int allocate(self, BeamLimits limits, bint rewarded) except -1
    cdef void start(self, const Packed* root, const Pair* queue, PlanArrays plans) noexcept nogil
    cdef Py_ssize_t expand(self, Scratch scratch) except -1 nogil
    cdef int keep(self, const double* values, const double* rewards) except -1 nogil
    cdef void note_chain(self, Route route, Chain chain) noexcept nogil
    cdef void note_plan(self, Route route, Chain chain) noexcept nogil


cdef int count_work(Beam beam, int boards) except -1 nogil


cdef inline int parent_of(Route route) noexcept nogil:
    return route >> 10


cdef inline int first_move_of(Route route) noexcept nogil:
    return route >> 5 & 31


cdef inline int last_move_of(Route route) noexcept nogil:
    return route & 31


cdef inline Route* routes_kept(Beam beam, Py_ssize_t turn) noexcept nogil:
    """By rank."""
    return beam.history + turn * beam.limits.width
