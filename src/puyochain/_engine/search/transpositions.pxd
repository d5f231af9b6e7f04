# The transposition table. Many orders of moves reach one position, and if that is a dead end,
# under which nothing is found, only the first needs to search it.
#
# The table holds whole nodes, not hashes, so a collision costs time and never a result. A node with
# a find under it is searched again for each line that reaches it, so that every line is listed.
#
# Nodes are written in order, round and round, so that a search touches no more pages than it
# fills: threads would wait for each other's page faults. A hash picks a slot, which has the top
# bits of a hash, to spare most reads of the table, and then the index of a node.

from libc.stdint cimport uint32_t, uint64_t

from puyochain._engine.kernels.layout cimport prefetch
from puyochain._engine.rules.boards cimport are_equal
from puyochain._engine.search.duplicates cimport Seen, Slot, first_equal, hash_ahead, none_seen
from puyochain._engine.search.tree cimport DeadEnd, Level, Past, Tree

cdef enum:
    MAX_TABLE_SIZE = 1 << 20  # 48 MB with the slots, shared by all threads


cdef inline bint is_worth_merging(int depth, int turns) noexcept nogil:
    """One turn makes hardly any duplicates, and the last turn costs less than looking a node up."""
    return depth >= 2 and turns - depth >= 2


cdef inline uint32_t table_size_for(int turns) noexcept nogil:
    """Untouched memory is slow to fault in, so a small tree gets a small table."""
    if not is_worth_merging(2, turns):
        return 0
    return min(1ULL << min(4 * turns - 7, 32), <uint64_t>MAX_TABLE_SIZE)


cdef inline uint32_t* slot_of(Tree tree, uint64_t hashed) noexcept nogil:
    return tree.slots + (hashed >> 32 & tree.table_size - 1)


cdef inline uint32_t tag_of(uint64_t hashed) noexcept nogil:
    return hashed >> 32 & ~<uint32_t>(MAX_TABLE_SIZE - 1)


cdef inline void set_duplicates_aside(Level* level, int depth, Slot* slots) noexcept nogil:
    """Move each open node that equals an earlier one to `duplicates`."""
    cdef Seen seen = none_seen(level.boards, level.pasts, slots, level.open.count)
    cdef int kept = 0, i, node
    level.duplicates.count = 0
    for i in range(level.open.count):
        level.hashes[level.open.indexes[i]] = hash_ahead(&seen, level.open.indexes[i])
    for i in range(level.open.count):
        node = level.open.indexes[i]
        level.originals[node] = first_equal(&seen, node, level.hashes[node])
        if level.originals[node] == node:
            level.hashes[node] += <uint64_t>depth << 32  # each depth has its own slot in the table
            level.open.indexes[kept] = node
            kept += 1
        else:
            level.duplicates.indexes[level.duplicates.count] = node
            level.duplicates.count += 1
    level.open.count = kept


cdef inline void keep_duplicates_with_finds(Level* level) noexcept nogil:
    cdef int kept = 0, i, node
    for i in range(level.duplicates.count):
        node = level.duplicates.indexes[kept] = level.duplicates.indexes[i]
        kept += level.has_find[level.originals[node]]
    level.duplicates.count = kept


cdef inline bint is_dead_end(Tree tree, const Level* level, int node, int depth) noexcept nogil:
    cdef uint32_t index = slot_of(tree, level.hashes[node])[0] ^ tag_of(level.hashes[node])
    if index >= MAX_TABLE_SIZE:  # the tags differ
        return False
    cdef const DeadEnd* known = tree.table + index
    cdef Past past = level.pasts[node]
    if known.depth != depth or known.root != past.root or known.gathered != past.gathered:
        return False
    return are_equal(&known.board, level.boards + node)


cdef inline void skip_dead_ends(Tree tree, Level* level, int depth) noexcept nogil:
    cdef int kept = 0, i, node
    for i in range(level.open.count):
        prefetch(slot_of(tree, level.hashes[level.open.indexes[i]]))
    with tree.lock:
        for i in range(level.open.count):
            node = level.open.indexes[kept] = level.open.indexes[i]
            kept += not is_dead_end(tree, level, node, depth)
    level.open.count = kept


cdef inline void store_dead_ends(Tree tree, const Level* level, int depth) noexcept nogil:
    cdef DeadEnd* known
    cdef int i, node
    with tree.lock:
        for i in range(level.open.count):
            node = level.open.indexes[i]
            if not level.has_find[node]:
                known = tree.table + tree.oldest
                known.board, known.depth = level.boards[node], depth
                known.root, known.gathered = level.pasts[node].root, level.pasts[node].gathered
                slot_of(tree, level.hashes[node])[0] = tag_of(level.hashes[node]) | tree.oldest
                tree.oldest = tree.oldest + 1 & tree.table_size - 1
