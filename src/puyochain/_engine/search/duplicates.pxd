# Finds the first of equal boards, exactly. Boards under different keys are distinct.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from puyochain._engine.kernels.layout cimport Packed, prefetch
from puyochain._engine.rules.boards cimport are_equal

cdef enum:
    SLOTS_A_BOARD = 2

cdef struct Slot:
    uint32_t check  # the low half of a hash; the high half chose the slot
    uint32_t number  # the board's index plus 1, or 0 in a free slot

# The boards of an array that have been met so far.
cdef struct Seen:
    const Packed* boards
    const void* keys  # 8 bytes for each board, or NULL
    Slot* slots
    uint64_t size


cdef inline Seen none_seen(
    const Packed* boards, const void* keys, Slot* slots, Py_ssize_t most
) noexcept nogil:
    """`slots` has room for `most` boards."""
    memset(slots, 0, SLOTS_A_BOARD * most * sizeof(Slot))
    return Seen(boards, keys, slots, SLOTS_A_BOARD * most)


cdef inline uint64_t key_at(const Seen* seen, Py_ssize_t index) noexcept nogil:
    cdef uint64_t key = 0
    if seen.keys != NULL:
        memcpy(&key, <const char*>seen.keys + 8 * index, 8)
    return key


cdef inline uint64_t home_of(const Seen* seen, uint64_t hashed) noexcept nogil:
    return (hashed >> 32) * seen.size >> 32


cdef inline uint64_t hash_ahead(const Seen* seen, Py_ssize_t index) noexcept nogil:
    """Return the hash that `first_equal` takes, and start to fetch its slot."""
    cdef uint64_t[4] factors = [
        0xBF58476D1CE4E5B9ULL, 0x94D049BB133111EBULL, 0xD6E8FEB86659FD93ULL, 0xA0761D6478BD642FULL
    ]
    cdef uint64_t hashed = key_at(seen, index), words = 0
    cdef uint32_t last = 0
    cdef int i
    # `hash_of` mixes better, but here a collision costs only time, and this takes a third of it.
    for i in range(4):
        memcpy(&words, <const char*>(seen.boards + index) + 8 * i, 8)
        hashed += (words ^ words >> 29) * factors[i]
    memcpy(&last, <const char*>(seen.boards + index) + 32, 4)
    hashed += last * 0xE7037ED1A0B428DBULL
    hashed = (hashed ^ hashed >> 32) * 0x9E3779B97F4A7C15ULL
    prefetch(seen.slots + home_of(seen, hashed))
    return hashed


cdef inline Py_ssize_t first_equal(Seen* seen, Py_ssize_t index, uint64_t hashed) noexcept nogil:
    """Meet a board. Return the index of an equal one that was met before, or else its own."""
    cdef uint64_t at = home_of(seen, hashed)
    cdef Py_ssize_t other
    while seen.slots[at].number:
        other = seen.slots[at].number - 1
        if seen.slots[at].check == <uint32_t>hashed and key_at(seen, other) == key_at(seen, index):
            if are_equal(seen.boards + other, seen.boards + index):
                return other
        at = at + 1 if at + 1 < seen.size else 0
    seen.slots[at] = Slot(<uint32_t>hashed, index + 1)
    return index
