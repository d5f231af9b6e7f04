# Many orders of moves reach one position. Only the first needs a walk, if nothing is found there.
#
# The table holds whole nodes, not hashes, so a collision costs time and never a find. A node that
# bore fruit is walked again for each line that reaches it, which is how all the lines are listed.
#
# Nodes are written in order, round and round, so that a search touches no more pages than it
# fills: threads would wait for each other's page faults. A hash picks a slot, which has the top
# bits of a hash, to spare most reads of the table, and then the index of a node.

cdef enum:
    MAX_TABLE_SIZE = 1 << 20  # 48 MB with the slots, shared by all threads
    TWIN_SLOTS = 4 * BLOCK


cdef inline bint is_worth_merging(int depth, int turns) noexcept nogil:
    """One turn makes hardly any twins, and the last turn costs less than looking a node up."""
    return depth >= 2 and turns - depth >= 2


cdef uint32_t table_size_for(int turns) noexcept nogil:
    """Untouched memory is slow to fault in, so a small tree gets a small table."""
    if not is_worth_merging(2, turns):
        return 0
    return min(1ULL << min(4 * turns - 7, 32), <uint64_t>MAX_TABLE_SIZE)


cdef inline uint32_t* slot_of(Tree tree, uint64_t hashed) noexcept nogil:
    return tree.slots + (hashed >> 32 & tree.table_size - 1)


cdef inline uint32_t tag_of(uint64_t hashed) noexcept nogil:
    return hashed >> 32 & ~<uint32_t>(MAX_TABLE_SIZE - 1)


cdef inline bint is_node(
    const Level* level, int node, const Packed* board, uint32_t state
) noexcept nogil:
    return level.states[node] == state and are_equal(level.boards + node, board)


cdef void set_twins_aside(Level* level, int depth) noexcept nogil:
    """Move each open node that equals an earlier one to `twins`."""
    cdef uint16_t seen[TWIN_SLOTS]  # a node's index plus 1
    cdef uint64_t hashed
    cdef int kept = 0, i, node, slot
    memset(seen, 0, sizeof(seen))
    level.twins.count = 0
    for i in range(level.open.count):
        node = level.open.indexes[i]
        hashed = hash_of(level.boards + node) + (<uint64_t>level.states[node] << 8) + depth
        level.hashes[node] = hashed * 0x9E3779B97F4A7C15ULL
    for i in range(level.open.count):
        node = level.open.indexes[i]
        slot = level.hashes[node] >> 53
        while seen[slot] and not is_node(
            level, seen[slot] - 1, level.boards + node, level.states[node]
        ):
            slot = (slot + 1) % TWIN_SLOTS
        if seen[slot]:
            level.twins.indexes[level.twins.count], level.originals[node] = node, seen[slot] - 1
            level.twins.count += 1
        else:
            seen[slot], level.open.indexes[kept] = node + 1, node
            kept += 1
    level.open.count = kept


cdef void keep_fruitful_twins(Level* level) noexcept nogil:
    cdef int kept = 0, i, node
    for i in range(level.twins.count):
        node = level.twins.indexes[kept] = level.twins.indexes[i]
        kept += level.fruitful[level.originals[node]]
    level.twins.count = kept


cdef inline bint is_fruitless(Tree tree, const Level* level, int node, int depth) noexcept nogil:
    cdef uint32_t index = slot_of(tree, level.hashes[node])[0] ^ tag_of(level.hashes[node])
    if index >= MAX_TABLE_SIZE:  # the tags differ
        return False
    cdef const Fruitless* known = tree.table + index
    return known.depth == depth and is_node(level, node, &known.board, known.state)


cdef void drop_fruitless(Tree tree, Level* level, int depth) noexcept nogil:
    cdef int kept = 0, i, node
    for i in range(level.open.count):
        prefetch(slot_of(tree, level.hashes[level.open.indexes[i]]))
    with tree.lock:
        for i in range(level.open.count):
            node = level.open.indexes[kept] = level.open.indexes[i]
            kept += not is_fruitless(tree, level, node, depth)
    level.open.count = kept


cdef void store_fruitless(Tree tree, const Level* level, int depth) noexcept nogil:
    cdef Fruitless* known
    cdef int i, node
    with tree.lock:
        for i in range(level.open.count):
            node = level.open.indexes[i]
            if not level.fruitful[node]:
                known = tree.table + tree.oldest
                known.board, known.state = level.boards[node], level.states[node]
                known.depth = depth
                slot_of(tree, level.hashes[node])[0] = tag_of(level.hashes[node]) | tree.oldest
                tree.oldest = tree.oldest + 1 & tree.table_size - 1
