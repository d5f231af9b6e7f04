cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.table cimport BLOCK, Trials
from puyochain._engine.rules.garbage cimport Garbage
from puyochain._engine.rules.moves cimport Pair
from puyochain._engine.search.duplicates cimport SLOTS_A_BOARD, Slot

cdef enum:
    MAX_TURNS = 64
    NO_MOVE = 0xFF  # the label of a garbage drop

# Some nodes, by their indexes in a level.
cdef struct Nodes:
    int count
    uint16_t indexes[BLOCK]

# All that matters about a node but its board and its depth.
cdef struct Past:
    uint32_t root  # its index
    uint32_t gathered  # by the search, on the way from there; below 2**16

# A block of the nodes that have had the same number of turns, in the order of their moves.
cdef struct Level:
    Trials trials  # how each was reached: its parent in the level above, and its move
    Packed boards[BLOCK]  # after the chain; in the last level, only if `needs_finals`
    int32_t chains[BLOCK]
    int32_t scores[BLOCK]  # if `needs_scores`
    Past pasts[BLOCK]
    uint8_t has_find[BLOCK]  # whether anything was found at or below it, or may have been missed
    Nodes open  # those to go on from
    Nodes duplicates  # those that equal an earlier one,
    uint16_t originals[BLOCK]  # which is this
    uint64_t hashes[BLOCK]
    Pair pairs[BLOCK]  # for each node being expanded, its pair and the moves to try
    uint32_t moves[BLOCK]

# One thread's way through a part of the tree.
cdef struct Walk:
    Level* levels  # one for the roots, and one for each turn
    void* scratch
    uint32_t allowed[MAX_TURNS]  # a bit for each move to try in each turn
    int whole_from  # the first depth under which all are allowed
    int unchecked  # trials since signals were last checked
    uint64_t notes[BLOCK]  # the search's own, one for each root; they start as 0
    Slot duplicate_slots[SLOTS_A_BOARD * BLOCK]

# A node under which nothing is found.
cdef struct DeadEnd:
    Packed board
    uint32_t root
    uint16_t gathered
    uint16_t depth  # at least 1, so a node of zeros matches nothing


cdef class Tree:
    cdef readonly Py_ssize_t root_count
    cdef int turns
    cdef readonly int pair_count  # the turns that are not garbage drops
    cdef object owners  # of the memory that the pointers below refer to
    cdef const Packed* roots
    cdef const Pair* pairs  # for each turn; 0 for a garbage drop
    cdef Py_ssize_t pairs_a_root  # 0 if all roots have the same
    cdef const Garbage* garbage  # for each turn
    cdef bint needs_scores, needs_finals
    cdef bint may_end_quietly  # whether a last move that fires nothing could be a find
    cdef readonly bint may_end_early  # whether to ask `is_past_end`
    cdef DeadEnd* table
    cdef uint32_t* slots  # as many as the table has nodes
    cdef uint32_t table_size, oldest  # the next node to be overwritten
    cdef cython.pymutex lock  # for the table, and for what threads find

    cdef int set_turns(self, const Pair* pairs, int turns) except -1

    # What a search defines
    cdef int judge(self, Walk* walk, int depth) except -1 nogil
    cdef bint is_past_end(self, const Walk* walk, int depth, int node) noexcept nogil
    cdef void finish_roots(self, const Walk* walk, Py_ssize_t first, int count) noexcept nogil


cdef inline int path_to(const Walk* walk, int depth, int node, uint8_t* moves) noexcept nogil:
    """Write a label for each of a node's `depth` turns, and return its root's place in level 0."""
    while depth:
        moves[depth - 1] = walk.levels[depth].trials.labels[node]
        node = walk.levels[depth].trials.parents[node]
        depth -= 1
    return node


cdef inline void mark_find(Walk* walk, int depth, int node) noexcept nogil:
    while depth and not walk.levels[depth].has_find[node]:
        walk.levels[depth].has_find[node] = True
        node = walk.levels[depth].trials.parents[node]
        depth -= 1
