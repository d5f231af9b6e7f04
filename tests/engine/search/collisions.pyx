# cython: language_level=3, freethreading_compatible=True
"""Gives every board the same hash, so that only the exact comparisons can tell two apart."""

from libc.stdint cimport uint64_t

from puyochain._engine.board cimport Board
from puyochain._engine.kernels.layout cimport Packed
from puyochain._engine.search.duplicates cimport SLOTS_A_BOARD, Seen, Slot, first_equal, none_seen
from puyochain._engine.search.transpositions cimport is_dead_end, store_dead_ends
from puyochain._engine.search.tree cimport Level, Past, Tree

cdef enum:
    MOST = 8

cdef uint64_t HASH = ~0ULL  # its home is the last slot, so a probe must wrap around
cdef Level level


def first_equals(items):
    """For each (board, key), the index of the first that equals it."""
    cdef Packed boards[MOST]
    cdef uint64_t keys[MOST]
    cdef Slot slots[SLOTS_A_BOARD * MOST]
    cdef Seen seen = none_seen(boards, keys, slots, MOST)
    assert len(items) <= MOST
    for i, (board, key) in enumerate(items):
        boards[i], keys[i] = (<Board?>board).packed, key
    return [first_equal(&seen, i, HASH) for i in range(len(items))]


cdef int set_node(Board board, int depth, int root, int gathered):
    level.boards[0], level.pasts[0], level.hashes[0] = board.packed, Past(root, gathered), HASH
    level.open.count = 1
    return depth


def is_in_table(stored, asked):
    """Whether a table with one node knows another. Each is (board, depth, root, gathered)."""
    cdef Tree tree = Tree()
    tree.set_turns(NULL, 5)
    store_dead_ends(tree, &level, set_node(stored[0], stored[1], stored[2], stored[3]))
    return is_dead_end(tree, &level, 0, set_node(asked[0], asked[1], asked[2], asked[3]))
