"""Chain potential: the piles of one color that fire a chain, and the best of them.

Boards are settled.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.placements cimport Placement, on_column, pile_of
from puyochain._engine.kernels.layout cimport COLORS, COLUMNS, Packed, in_four
from puyochain._engine.kernels.table cimport (
    BEST_CHAIN, BLOCK, FoundPiles, Piles, Results, Trials, Wanted,
)
from puyochain._engine.rules.moves cimport is_tall, reachable_columns
from puyochain._engine.rules.trials cimport run_trials

cdef enum:
    COLUMN_BITS = 2 * COLORS  # of Piles
    SPREAD = 40  # entries that listing a board may overwrite

# The triggers of column 0, for each value of its bits. Listing a column is then a copy, where
# a loop over the bits would be mispredicted on every board.
cdef struct Listing:
    uint8_t labels[8]
    Placement placements[COLORS]
    uint16_t count

cdef Listing LISTINGS[1 << COLUMN_BITS]
cdef Piles IN_COLUMNS[1 << COLUMNS]  # all the bits of a set of columns
cdef Pile PILES[128]  # by a rank's low bits
cdef Placement PLACEMENTS[128]


cdef void fill_tables() noexcept:
    cdef Listing* listing
    cdef Pile pile
    cdef int bits, color, added, label, low, column
    for bits in range(1 << COLUMNS):
        for column in range(COLUMNS):
            if bits >> column & 1:
                IN_COLUMNS[bits] |= ((1ULL << COLUMN_BITS) - 1) << COLUMN_BITS * column
    for bits in range(1 << COLUMN_BITS):
        listing = LISTINGS + bits
        for color in range(COLORS):
            added = bits >> 2 * color & 3
            if added:
                listing.placements[listing.count] = pile_of(0, color + 1, added)
                listing.labels[listing.count] = 4 * color + added
                listing.count += 1
    for label in range(4 * MAX_TRIGGERS):
        pile = pile_of_label(label)
        if pile.added:
            low = rank(0, 0, label)
            PILES[low], PLACEMENTS[low] = pile, pile_of(pile.column, pile.color, pile.added)


fill_tables()


cdef Piles in_columns(unsigned columns) noexcept nogil:
    return IN_COLUMNS[columns]


cdef inline Piles first_of_fewest(Piles piles) noexcept nogil:
    """The pile that wins where all fire the same chain: the first listed of the fewest puyos."""
    cdef uint64_t slots = firing_slots(piles)
    cdef uint64_t ones = slots & ~(piles >> 1), twos = slots & ~piles
    slots = ones if ones else twos if twos else slots
    return piles & 3 * (slots & (0 - slots))


cdef inline Piles choose_piles(const Packed* board, FoundPiles found, Wanted wanted) noexcept nogil:
    cdef Piles in_reach = IN_COLUMNS[reachable_columns(board)] if is_tall(board) else ~0ULL
    if wanted == BEST_CHAIN:  # each of the others pops four puyos and stops, so only one can win
        found.wanted |= first_of_fewest(found.every & in_reach)
    return found.wanted & in_reach


cdef void find_triggers(
    const Packed* boards, int n, int max_added, Wanted wanted, Piles* piles
) noexcept nogil:
    """Up to BLOCK boards."""
    cdef FoundPiles found[BLOCK]
    cdef int i
    if n == 1:
        found[0] = dispatch.active.find_piles(boards, max_added, wanted)
    else:
        dispatch.active.find_piles_many(boards, n, max_added, wanted, found)
    for i in range(n):
        piles[i] = choose_piles(boards + i, found[i], wanted)


cdef inline void copy_adding(void* target, const void* source, uint16_t addend) noexcept nogil:
    """Copy four words, and add to each."""
    cdef uint64_t words = 0
    memcpy(&words, source, 8)
    words += in_four(addend)
    memcpy(target, &words, 8)


cdef int list_triggers(Trials* trials, int first, int n, const Piles* piles) noexcept nogil:
    """Make a trial of each pile, by board, column and color, for the boards from `first` up to n.

    Return the first board that did not fit.
    """
    cdef const Listing* listing
    cdef int at = 0, column, i
    while first < n and at <= BLOCK - SPREAD:
        for i in range(SPREAD):
            trials.parents[at + i] = first
        for column in range(COLUMNS):
            listing = LISTINGS + (piles[first] >> COLUMN_BITS * column) % (1 << COLUMN_BITS)
            copy_adding(trials.placements + at, listing.placements, on_column(column))
            trials.placements[at + 4] = listing.placements[4] + on_column(column)
            copy_adding(trials.labels + at, listing.labels, 0x0404 * COLORS * column)
            at += listing.count
        first += 1
    trials.count = at
    return first


cdef void keep_long_triggers(
    const Packed* boards, int n, int min_chains, Piles* piles, void* scratch
) noexcept nogil:
    """Take out of each board's `piles` those that fire fewer than `min_chains` steps."""
    cdef Trials trials
    cdef int32_t chains[BLOCK]
    cdef Piles is_short
    cdef int listed = 0, trial
    while listed < n:
        listed = list_triggers(&trials, listed, n, piles)
        run_trials(boards, &trials, Results(&chains[0], NULL, NULL), scratch)
        for trial in range(trials.count):
            is_short = chains[trial] < min_chains
            piles[trials.parents[trial]] &= ~(3 * is_short << 2 * (trials.labels[trial] >> 2))


cdef void fire(
    const Packed* board, Piles piles, int min_chains, bint needs_finals, Fired* out
) noexcept nogil:
    cdef Trials trials
    cdef Packed* finals = &out.finals[0] if needs_finals else NULL
    cdef int kept = 0, trial
    list_triggers(&trials, 0, 1, &piles)
    run_trials(board, &trials, Results(&out.chains[0], &out.scores[0], finals), NULL)
    out.count = trials.count
    memcpy(out.labels, trials.labels, MAX_TRIGGERS)
    if min_chains == 1:
        return
    for trial in range(trials.count):
        out.labels[kept], out.chains[kept] = out.labels[trial], out.chains[trial]
        out.scores[kept], out.finals[kept] = out.scores[trial], out.finals[trial]
        kept += out.chains[trial] >= min_chains
    out.count = kept


cdef inline uint32_t rank(uint32_t chains, uint32_t score, uint32_t label) noexcept nogil:
    """Most chains, then highest score, fewest added, and first listed. 0 stands for no trigger.

        bits   31..27    26..7    6..5         4..0
               chains    score    3 - added    30 - its place in Piles
    """
    return chains << 27 | score << 7 | (~label & 3) << 5 | MAX_TRIGGERS - (label >> 2)


cdef inline FiredPile best_of(uint32_t rank) noexcept nogil:
    cdef FiredPile best
    best.chains, best.score, best.pile = rank >> 27, (rank >> 7) % (1 << 20), PILES[rank % 128]
    return best


cdef FiredPile find_best(const Packed* board, int max_added) noexcept nogil:
    """All zeros if there is no trigger."""
    cdef Fired fired
    cdef Piles piles
    cdef uint32_t best = 0
    cdef int i
    find_triggers(board, 1, max_added, BEST_CHAIN, &piles)
    fire(board, piles, 1, False, &fired)
    for i in range(fired.count):
        best = max(best, rank(fired.chains[i], fired.scores[i], fired.labels[i]))
    return best_of(best)


cdef void find_each_best(
    const Packed* boards, int n, int max_added, FiredPile* best, Packed* left, void* scratch
) noexcept nogil:
    """Up to BLOCK boards. Only each one's best chain is run again for what it has `left`."""
    cdef Trials trials
    cdef Piles piles[BLOCK]
    cdef uint32_t ranks[BLOCK]
    cdef uint32_t best_ranks[BLOCK]
    cdef int32_t chains[BLOCK]
    cdef int32_t scores[BLOCK]
    cdef Results out = Results(&chains[0], &scores[0], NULL)
    cdef uint64_t so_far = 0
    cdef int listed = 0, trial, i
    find_triggers(boards, n, max_added, BEST_CHAIN, piles)
    memset(best_ranks, 0, n * sizeof(uint32_t))
    while listed < n:
        listed = list_triggers(&trials, listed, n, piles)
        run_trials(boards, &trials, out, scratch)
        for trial in range(trials.count):
            ranks[trial] = rank(chains[trial], scores[trial], trials.labels[trial])
        for trial in range(trials.count):
            # With the board on top, a running maximum starts afresh at each board.
            so_far = max(so_far, <uint64_t>trials.parents[trial] << 32 | ranks[trial])
            best_ranks[so_far >> 32] = <uint32_t>so_far

    for i in range(n):
        best[i] = best_of(best_ranks[i])
        # A board with no trigger gets an empty placement.
        trials.parents[i], trials.placements[i] = i, PLACEMENTS[best_ranks[i] % 128]
    trials.count = n
    run_trials(boards, &trials, Results(out.chains, NULL, left), scratch)
    for i in range(n):
        if chains[i] != best[i].chains:  # it has no trigger, as it pops already
            left[i] = boards[i]
