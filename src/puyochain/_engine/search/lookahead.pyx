"""The highest-scoring chain that some pairs can fire.

A line is kept as a rank, in which a larger number is a better line. 0 is no chain at all.

    bits   63..48        47..45       44..5                               4..0
           score / 10    8 - moves    31 - move, for each move in turn    chains
"""

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.placements cimport add_placement
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.rules.moves cimport Pair, is_dead
from puyochain._engine.search.tree cimport Level, Past, Tree, Walk, mark_find, path_to


cdef inline uint64_t rank_of(
    int chains, int score, const uint8_t* moves, int length
) noexcept nogil:
    cdef uint64_t rank = <uint64_t>(score // 10) << 48 | <uint64_t>(MAX_PAIRS - length) << 45
    cdef int turn
    for turn in range(length):
        rank |= <uint64_t>(31 - moves[turn]) << 40 - 5 * turn
    return rank | chains


cdef int read_line(uint64_t rank, int32_t* chains, int32_t* score, int32_t* moves) noexcept nogil:
    """Return the number of moves."""
    cdef int length = MAX_PAIRS - (rank >> 45 & 7) if rank else 0, turn
    chains[0], score[0] = rank & 31, 10 * (rank >> 48)
    for turn in range(length):
        moves[turn] = 31 - (rank >> 40 - 5 * turn & 31)
    return length


cdef inline bint ends_dead(const Level* level, int node) noexcept nogil:
    """The last level keeps no boards, so the few moves that matter are played again."""
    cdef Packed board
    cdef int32_t score
    cdef const Packed* parent = (level - 1).boards + level.trials.parents[node]
    add_placement(parent, level.trials.placements[node], &board)
    if is_dead(&board):
        dispatch.active.resolve(&board, &score)
    return is_dead(&board)


cdef inline int least_to_matter(const Walk* walk, Level* level) noexcept nogil:
    """The lowest of the best scores of a level's roots, which are in order. At least 1."""
    cdef const Past* pasts = (level - 1).pasts
    cdef uint32_t root, last = pasts[level.trials.parents[level.trials.count - 1]].root
    cdef uint64_t lowest = ~0ULL
    for root in range(pasts[level.trials.parents[0]].root, last + 1):
        lowest = min(lowest, walk.notes[root - walk.levels[0].pasts[0].root])
    return max(10 * <int>(lowest >> 48), 1)


@cython.final
cdef class Lookahead(Tree):
    def __dealloc__(self):
        PyMem_RawFree(self.ranks)

    cdef int judge(self, Walk* walk, int depth) except -1 nogil:
        cdef Level* level = walk.levels + depth
        cdef const Level* above = level - 1
        cdef uint32_t first_root = walk.levels[0].pasts[0].root
        cdef uint8_t moves[MAX_PAIRS]
        cdef uint64_t* best
        cdef int count = level.trials.count, node, score, key, kept = 0
        # Lines come in order, so a tie loses. But if duplicates are merged, it is still a find:
        # on another line to this node it may win.
        cdef bint ties_count = self.table_size != 0
        cdef int least = least_to_matter(walk, level) if count else 0
        for node in range(count):
            score = level.scores[node]
            if score < least:
                continue
            best = walk.notes + (above.pasts[level.trials.parents[node]].root - first_root)
            key = score // 10 << 3 | MAX_PAIRS - depth  # as the top bits of a rank
            if key + ties_count > <int>(best[0] >> 45) and not ends_dead(level, node):
                path_to(walk, depth, node, moves)
                best[0] = max(best[0], rank_of(level.chains[node], score, moves, depth))
                mark_find(walk, depth, node)
        if depth < self.turns:
            for node in range(count):
                level.pasts[node] = above.pasts[level.trials.parents[node]]
                level.open.indexes[kept] = node
                kept += not is_dead(level.boards + node)
            level.open.count = kept
        return 0

    cdef void finish_roots(self, const Walk* walk, Py_ssize_t first, int count) noexcept nogil:
        cdef int root
        with self.lock:
            for root in range(count):
                self.ranks[first + root] = max(self.ranks[first + root], walk.notes[root])


cdef Lookahead make_lookahead(
    object owners, const Packed* roots, Py_ssize_t n, const Pair* pairs, int turns, bint shared
):
    """`pairs` has `turns` for each root, or once if they are `shared`. The roots are settled."""
    cdef Lookahead tree = Lookahead.__new__(Lookahead)
    tree.owners, tree.roots, tree.root_count = owners, roots, n
    tree.pairs_a_root, tree.needs_scores = 0 if shared else turns, True
    tree.ranks = <uint64_t*>PyMem_RawCalloc(n, sizeof(uint64_t))
    if tree.ranks == NULL:
        raise MemoryError
    tree.set_turns(pairs, turns)
    return tree
