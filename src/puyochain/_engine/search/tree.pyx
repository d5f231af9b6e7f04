"""Walks the tree of all sequences of moves, depth first but a block of nodes at a time.

    level 0    roots           A level is filled with the successors of some nodes above it,
    level 1    . . . . .       judged, walked to the end, and then filled again. So one level
    level 2    . . . . . . .   a turn bounds the memory, and every vector is full.

Most nodes are in the last level, where only the moves that may fire are made at all.
A search is a subclass of `Tree`. Any number of threads may each walk a part of it.
"""

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.kernels.scratch cimport Scratch, borrow, give_back
from puyochain._engine.kernels.table cimport BLOCK, Results
from puyochain._engine.rules.garbage cimport drop_garbage
from puyochain._engine.rules.moves cimport MOVE_COUNT, distinct_moves
from puyochain._engine.rules.trials cimport list_moves, run_trials
from puyochain._engine.search.transpositions cimport (
    is_worth_merging, keep_duplicates_with_finds, set_duplicates_aside, skip_dead_ends,
    store_dead_ends, table_size_for,
)

from puyochain._threads import check_signals

cdef enum:
    CHECK_EVERY = 1 << 18  # trials: some milliseconds, and a fraction of a second on flood


cdef class Tree:
    def __dealloc__(self):
        PyMem_RawFree(self.table)
        PyMem_RawFree(self.slots)

    cdef int set_turns(self, const Pair* pairs, int turns) except -1:
        cdef int turn
        self.pairs, self.turns = pairs, turns
        for turn in range(turns if self.root_count else 0):
            self.pair_count += pairs[turn] != 0
        self.table_size = table_size_for(self.turns)
        if self.table_size:
            self.table = <DeadEnd*>PyMem_RawCalloc(self.table_size, sizeof(DeadEnd))
            self.slots = <uint32_t*>PyMem_RawCalloc(self.table_size, sizeof(uint32_t))
            if self.table == NULL or self.slots == NULL:
                raise MemoryError
        return 0

    def walk(self, Py_ssize_t first, Py_ssize_t stop, bytes prefix not None):
        """Search the roots in a range, along the lines that agree with the moves of `prefix`."""
        if first < 0 or stop > self.root_count:
            raise IndexError(f"the tree has {self.root_count} roots")
        if prefix and (len(prefix) > self.pair_count or max(prefix) >= MOVE_COUNT):
            raise ValueError(f"{list(prefix)} are not the first moves of this tree")
        cdef Scratch scratch = borrow(sizeof(Walk) + (self.turns + 1) * sizeof(Level))
        cdef Walk* walk = <Walk*>scratch.extra
        cdef uint8_t move
        walk.levels, walk.scratch, walk.unchecked = <Level*>(walk + 1), scratch.kernel, 0
        memset(walk.allowed, 0xFF, sizeof(walk.allowed))
        walk.whole_from = 0
        for move in prefix:
            while self.pairs[walk.whole_from] == 0:
                walk.whole_from += 1
            walk.allowed[walk.whole_from] = 1U << move
            walk.whole_from += 1
        with nogil:
            while first < stop:
                walk_roots(self, walk, first, min(stop - first, BLOCK))
                first += BLOCK
        give_back(scratch)

    cdef int judge(self, Walk* walk, int depth) except -1 nogil:
        """Look at a level's nodes, and call `mark_find` for each that is a find.

        Unless it is the last level, also list the `open` nodes in order, and set their pasts.
        """
        return 0

    cdef bint is_past_end(self, const Walk* walk, int depth, int node) noexcept nogil:
        """Whether nothing more is wanted from this node on, in the order of moves."""
        return False

    cdef void finish_roots(self, const Walk* walk, Py_ssize_t first, int count) noexcept nogil:
        pass


cdef int walk_roots(Tree tree, Walk* walk, Py_ssize_t first, int count) except -1 nogil:
    cdef Level* level = walk.levels
    cdef int root
    memcpy(level.boards, tree.roots + first, count * sizeof(Packed))
    level.open.count = count
    for root in range(count):
        level.open.indexes[root], walk.notes[root] = root, 0
        level.pasts[root] = Past(first + root, 0)
    expand(tree, walk, 0, &level.open)
    tree.finish_roots(walk, first, count)
    return 0


cdef int expand(Tree tree, Walk* walk, int depth, const Nodes* nodes) except -1 nogil:
    """Give some nodes of a level their next turn, and walk all that follows."""
    cdef Level* below = walk.levels + depth + 1
    cdef bint is_garbage = tree.pairs[depth] == 0
    cdef int taken = 0, i
    if not is_garbage:
        choose_moves(tree, walk, depth, nodes)
    while taken < nodes.count:
        if tree.may_end_early and tree.is_past_end(walk, depth, nodes.indexes[taken]):
            for i in range(taken, nodes.count):  # another line may reach them in time
                mark_find(walk, depth, nodes.indexes[i])
            return 0
        if is_garbage:
            taken = take_garbage(tree, walk, depth, nodes)
        else:
            taken = take_moves(tree, walk, depth, nodes, taken)
        memset(below.has_find, False, below.trials.count)
        below.open.count = 0
        tree.judge(walk, depth + 1)
        if below.open.count:
            descend(tree, walk, depth + 1)
        walk.unchecked += below.trials.count + MOVE_COUNT
        if walk.unchecked > CHECK_EVERY:
            walk.unchecked = 0
            with gil:
                check_signals()
    return 0


cdef void choose_moves(Tree tree, Walk* walk, int depth, const Nodes* nodes) noexcept nogil:
    cdef Level* level = walk.levels + depth
    cdef const Pair* pairs = tree.pairs + depth
    cdef Py_ssize_t stride = tree.pairs_a_root
    cdef uint32_t allowed = walk.allowed[depth]
    cdef int count = nodes.count, i
    for i in range(count):
        level.pairs[i], level.moves[i] = pairs[0], ~0U
    for i in range(count if stride else 0):
        level.pairs[i] = pairs[level.pasts[nodes.indexes[i]].root * stride]
    if depth + 1 == tree.turns and not tree.may_end_quietly:
        dispatch.active.filter_moves_many(
            level.boards, nodes.indexes, level.pairs, nodes.count, level.moves
        )
    for i in range(count):
        level.moves[i] &= allowed & distinct_moves(level.boards + nodes.indexes[i], level.pairs[i])


cdef int take_moves(Tree tree, Walk* walk, int depth, const Nodes* nodes, int taken) noexcept nogil:
    """Fill the level below from the nodes after those `taken`. Return how many are taken then."""
    cdef Level* level = walk.levels + depth
    cdef Level* below = level + 1
    cdef Results out = Results(&below.chains[0], NULL, NULL)
    taken = list_moves(&below.trials, taken, nodes.count, nodes.indexes, level.pairs, level.moves)
    if tree.needs_scores:
        out.scores = below.scores
    if tree.needs_finals or depth + 1 < tree.turns:
        out.finals = below.boards
    run_trials(level.boards, &below.trials, out, walk.scratch)
    return taken


cdef int take_garbage(Tree tree, Walk* walk, int depth, const Nodes* nodes) noexcept nogil:
    cdef Level* level = walk.levels + depth
    cdef Level* below = level + 1
    cdef int i
    below.trials.count = nodes.count
    for i in range(nodes.count):
        below.trials.parents[i], below.trials.labels[i] = nodes.indexes[i], NO_MOVE
        drop_garbage(level.boards + nodes.indexes[i], tree.garbage[depth], below.boards + i)
        below.chains[i] = dispatch.active.resolve(below.boards + i, below.scores + i)
    return nodes.count


cdef int descend(Tree tree, Walk* walk, int depth) except -1 nogil:
    """Walk on from a level's open nodes. A duplicate is walked only if its original has a find."""
    cdef Level* level = walk.levels + depth
    if not is_worth_merging(depth, tree.turns) or depth < walk.whole_from:
        return expand(tree, walk, depth, &level.open)
    set_duplicates_aside(level, depth, walk.duplicate_slots)
    skip_dead_ends(tree, level, depth)
    expand(tree, walk, depth, &level.open)
    store_dead_ends(tree, level, depth)
    keep_duplicates_with_finds(level)
    return expand(tree, walk, depth, &level.duplicates)
