"""Chain potential: the piles of one color that fire a chain, and the best of them.

Boards are settled.
"""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

cimport puyochain._kernels.dispatch as dispatch
from puyochain._kernels.drops cimport Drop, pile_of
from puyochain._kernels.layout cimport COLORS, COLUMNS, Packed, lowest_bit
from puyochain._kernels.table cimport BLOCK, Piles, Results, Trials
from puyochain._rules.moves cimport columns_reaching, is_tall, run_between
from puyochain._rules.trials cimport run_trials

cdef Drop DROPS[4 * MAX_TRIGGERS]  # by label


cdef void fill_drops() noexcept:
    cdef Pile pile
    cdef int label
    for label in range(4 * MAX_TRIGGERS):
        pile = pile_of_label(label)
        DROPS[label] = pile_of(pile.column, pile.color, pile.added)


fill_drops()


cdef inline Piles within_reach(const Packed* board, Piles piles) noexcept nogil:
    """Keep the columns that a pair reaches without climbing."""
    if not is_tall(board):
        return piles
    cdef unsigned reachable = run_between(columns_reaching(board, 12))
    cdef int column
    for column in range(COLUMNS):
        if not reachable >> column & 1:
            piles &= ~(((1ULL << 2 * COLORS) - 1) << 2 * COLORS * column)
    return piles


cdef void find_triggers(const Packed* boards, int n, int max_added, Piles* piles) noexcept nogil:
    cdef int i
    if n == 1:
        piles[0] = dispatch.active.find_piles(boards, max_added)
    else:
        dispatch.active.find_piles_many(boards, n, max_added, piles)
    for i in range(n):
        piles[i] = within_reach(boards + i, piles[i])


cdef void list_triggers(Trials* trials, int parent, Piles piles) noexcept nogil:
    """Add a trial for each pile, by column and then color. There must be room for 30."""
    cdef uint64_t slots = firing_slots(piles)
    cdef int at = trials.count, bit, label
    while slots:
        bit = lowest_bit(slots)
        label = 2 * bit | piles >> bit & 3
        trials.parents[at], trials.drops[at], trials.labels[at] = parent, DROPS[label], label
        at += 1
        slots &= slots - 1
    trials.count = at


cdef inline uint64_t rank(const Trials* trials, Results out, int trial) noexcept nogil:
    """Most chains, then highest score, fewest added, and first listed."""
    return (
        <uint64_t>out.chains[trial] << 40
        | <uint64_t>out.scores[trial] << 12
        | (MAX_ADDED - (trials.labels[trial] & 3)) << 10
        | BLOCK - trial
    )


cdef inline int trial_of(uint64_t rank) noexcept nogil:
    return BLOCK - (rank & 1023)


cdef inline Best describe(const Trials* trials, Results out, int trial) noexcept nogil:
    cdef Best best
    best.chains, best.score = out.chains[trial], out.scores[trial]
    best.pile = pile_of_label(trials.labels[trial])
    return best


cdef Best find_best(const Packed* board, int max_added) noexcept nogil:
    """All zeros if there is no trigger."""
    cdef Trials trials
    cdef Piles piles
    cdef int32_t chains[MAX_TRIGGERS]
    cdef int32_t scores[MAX_TRIGGERS]
    cdef Results out = Results(&chains[0], &scores[0], NULL)
    cdef uint64_t best = 0
    cdef Best none
    memset(&none, 0, sizeof(Best))
    cdef int trial
    find_triggers(board, 1, max_added, &piles)
    trials.count = 0
    list_triggers(&trials, 0, piles)
    run_trials(board, &trials, out, NULL)
    for trial in range(trials.count):
        best = max(best, rank(&trials, out, trial))
    return describe(&trials, out, trial_of(best)) if best else none


cdef void find_each_best(
    const Packed* boards, int n, int max_added, Best* best, Packed* left, void* scratch
) noexcept nogil:
    """Up to BLOCK boards. Only each one's best chain is run again for what it has `left`."""
    cdef Trials trials, winners
    cdef Piles piles[BLOCK]  # each gives way to its board's best rank, once it is listed
    cdef uint64_t* ranks = piles
    cdef uint64_t so_far = 0
    cdef int32_t chains[BLOCK]
    cdef int32_t scores[BLOCK]
    cdef Results out = Results(&chains[0], &scores[0], NULL)
    cdef int listed = 0, parent = -1, first, trial, i
    find_triggers(boards, n, max_added, piles)
    while listed < n:
        first, trials.count = listed, 0
        while listed < n and trials.count <= BLOCK - MAX_TRIGGERS:
            list_triggers(&trials, listed, piles[listed])
            ranks[listed] = 0
            listed += 1
        run_trials(boards, &trials, out, scratch)

        for trial in range(trials.count):
            so_far &= 0 - <uint64_t>(trials.parents[trial] == parent)
            parent, so_far = trials.parents[trial], max(so_far, rank(&trials, out, trial))
            ranks[parent] = so_far
        for i in range(first, listed):
            winners.parents[i], winners.drops[i] = i, 0  # an empty drop, if it has no trigger
            memset(best + i, 0, sizeof(Best))
            if ranks[i]:
                trial = trial_of(ranks[i])
                best[i], winners.drops[i] = describe(&trials, out, trial), trials.drops[trial]

    winners.count = n
    run_trials(boards, &winners, Results(out.chains, NULL, left), scratch)
    for i in range(n):
        if not ranks[i]:  # it may be one that pops already
            left[i] = boards[i]
