from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from puyochain._engine.kernels.layout cimport COLORS, MAX_CHAINS, Packed, count_bits
from puyochain._engine.kernels.table cimport ANY_CHAIN, LONG_CHAIN, Piles, Trials, Wanted

cdef enum:
    MAX_ADDED = 3
    MAX_TRIGGERS = 30  # of one board

cdef struct Pile:
    int32_t column
    int32_t color
    int32_t added

cdef struct FiredPile:
    int32_t chains
    int32_t score
    Pile pile

# What each trigger of one board fires, by column and color.
cdef struct Fired:
    int count
    uint8_t labels[MAX_TRIGGERS]
    int32_t chains[MAX_TRIGGERS]
    int32_t scores[MAX_TRIGGERS]
    Packed finals[MAX_TRIGGERS]

cdef void find_triggers(
    const Packed* boards, int n, int max_added, Wanted wanted, Piles* piles
) noexcept nogil
cdef Piles in_columns(unsigned columns) noexcept nogil
cdef void keep_long_triggers(
    const Packed* boards, int n, int min_chains, Piles* piles, void* scratch
) noexcept nogil
cdef int list_triggers(Trials* trials, int first, int n, const Piles* piles) noexcept nogil
cdef void fire(
    const Packed* board, Piles piles, int min_chains, bint needs_finals, Fired* out
) noexcept nogil
cdef FiredPile find_best(const Packed* board, int max_added) noexcept nogil
cdef void find_each_best(
    const Packed* boards, int n, int max_added, FiredPile* best, Packed* left, void* scratch
) noexcept nogil


cdef inline bint is_max_added(int64_t number) noexcept nogil:
    return 1 <= number <= MAX_ADDED


cdef inline bint is_min_chains(int64_t number) noexcept nogil:
    return 1 <= number <= MAX_CHAINS


cdef inline Wanted wanted_for(int min_chains) noexcept nogil:
    return LONG_CHAIN if min_chains > 1 else ANY_CHAIN


cdef inline uint64_t firing_slots(Piles piles) noexcept nogil:
    """The low bit of each pile that is not 0."""
    return (piles | piles >> 1) & 0x5555555555555555ULL


cdef inline int count_triggers(Piles piles) noexcept nogil:
    return count_bits(firing_slots(piles))


cdef inline Piles triggers_of(const Packed* board, int max_added, int min_chains) noexcept nogil:
    """These include all that fire `min_chains` steps. `fire` leaves out the others."""
    cdef Piles piles
    find_triggers(board, 1, max_added, wanted_for(min_chains), &piles)
    return piles


cdef inline Pile pile_of_label(int label) noexcept nogil:
    """A trigger's label is its place in `Piles` (0 to 29) << 2 | its puyos."""
    return Pile((label >> 2) // COLORS, (label >> 2) % COLORS + 1, label & 3)


cdef inline FiredPile trigger_at(const Fired* fired, int index) noexcept nogil:
    cdef FiredPile trigger
    trigger.chains, trigger.score = fired.chains[index], fired.scores[index]
    trigger.pile = pile_of_label(fired.labels[index])
    return trigger
