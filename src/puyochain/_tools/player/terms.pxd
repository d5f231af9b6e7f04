# What `Weights` measures; weights.py says what each term means.
#
# Running the triggers is most of the work. So all are first run for their length alone, which is
# enough to rank them. Only a board's best are run again, for the terms of their outcome: the score
# and the groups that are left.

from libc.stdint cimport INT32_MIN, int16_t, int32_t, uint16_t

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.layout cimport COLUMNS, Packed, height
from puyochain._engine.kernels.table cimport BLOCK, LONG_CHAIN, Piles, Results, Trials
from puyochain._engine.rules.colors cimport count_garbage
from puyochain._engine.rules.moves cimport columns_reaching, is_tall, run_between
from puyochain._engine.rules.trials cimport run_trials
from puyochain._engine.rules.triggers cimport (
    MAX_ADDED, Pile, find_triggers, in_columns, list_triggers, pile_of_label,
)

cdef struct TermWeights:
    int32_t puyos, edges, lean, high, roughness, wells, twos, threes, garbage
    int32_t chains, added, trigger_height, room
    int32_t score, ones_left, threes_left

cdef enum:
    LOW_ROWS = 9
    SHORTEST_CHAIN = 2

cdef struct GroupCounts:
    int32_t ones, twos, threes

# Working memory for a block of boards.
cdef struct Workspace:
    Packed remains[BLOCK]
    Piles piles[BLOCK]
    GroupCounts groups[BLOCK]
    int32_t chains[BLOCK]
    int32_t scores[BLOCK]
    int32_t ranks[BLOCK]  # of the long trials
    int32_t best_ranks[BLOCK]  # of boards
    int32_t best_outcomes[BLOCK]
    uint16_t long_trials[BLOCK]
    int32_t height_values[BLOCK]
    int16_t heights[COLUMNS][BLOCK]  # by column first, so that loops over boards become vector code
    int16_t rooms[COLUMNS][BLOCK]
    Trials trials
    Trials chosen


cdef inline void value_heights(TermWeights weights, Workspace* work, int n) noexcept nogil:
    cdef int16_t heights[COLUMNS]
    cdef int16_t left, right, high, roughness, wells, before, after
    cdef int i, x
    for i in range(n):
        left = right = high = roughness = wells = 0
        for x in range(COLUMNS):
            heights[x] = work.heights[x][i]
        for x in range(COLUMNS):
            left += heights[x] * (x < COLUMNS // 2)
            right += heights[x] * (x >= COLUMNS // 2)
            high += at_least_0(heights[x] - LOW_ROWS)
            before = heights[x - 1 if x > 0 else x + 1] - heights[x]
            after = heights[x + 1 if x < COLUMNS - 1 else x - 1] - heights[x]
            roughness += before * before * (x > 0)
            wells += at_least_0(min(before, after))
        work.height_values[i] = (
            (weights.puyos + weights.lean) * left
            + (weights.puyos - weights.lean) * right
            + weights.edges * (heights[0] + heights[COLUMNS - 1])
            + weights.high * high
            + weights.roughness * roughness
            + weights.wells * wells
        )


cdef inline int16_t at_least_0(int16_t number) noexcept nogil:
    return number if number > 0 else 0


cdef inline void find_rooms(Workspace* work, int n) noexcept nogil:
    cdef int16_t room
    cdef int i, x, other
    for i in range(n):
        for x in range(COLUMNS):
            room = 0
            for other in range(COLUMNS):
                room += work.heights[other][i] <= work.heights[x][i]
            work.rooms[x][i] = room


cdef inline int32_t rank_of(
    const TermWeights* weights, const Workspace* work, int board, Pile pile, int chains
) noexcept nogil:
    return (
        weights.chains * chains
        + weights.added * pile.added
        + weights.trigger_height * work.heights[pile.column][board]
        + weights.room * work.rooms[pile.column][board]
    )


cdef inline int32_t outcome_value(
    const TermWeights* weights, int score, GroupCounts left
) noexcept nogil:
    return (
        weights.score * (score // 1000)
        + weights.ones_left * left.ones
        + weights.threes_left * left.threes
    )


cdef inline int rank_triggers(const TermWeights* weights, Workspace* work) noexcept nogil:
    """Of the trials that have just run, list the long ones. Return how many there are."""
    cdef const Trials* trials = &work.trials
    cdef int count = 0, trial, board, i
    cdef Pile pile
    for trial in range(trials.count):
        work.long_trials[count] = trial
        count += work.chains[trial] >= SHORTEST_CHAIN
    for i in range(count):
        trial = work.long_trials[i]
        board, pile = trials.parents[trial], pile_of_label(trials.labels[trial])
        work.ranks[i] = rank_of(weights, work, board, pile, work.chains[trial])
        work.best_ranks[board] = max(work.best_ranks[board], work.ranks[i])
    return count


cdef inline void choose_trials(Workspace* work, int long_count) noexcept nogil:
    cdef const Trials* trials = &work.trials
    cdef int at = work.chosen.count, trial, i
    for i in range(long_count):
        trial = work.long_trials[i]
        work.chosen.parents[at] = trials.parents[trial]
        work.chosen.placements[at] = trials.placements[trial]
        at += work.ranks[i] == work.best_ranks[trials.parents[trial]]
    work.chosen.count = at


cdef inline void run_chosen(
    const TermWeights* weights, const Packed* boards, Workspace* work, void* scratch
) noexcept nogil:
    cdef Results out = Results(&work.chains[0], &work.scores[0], &work.remains[0])
    cdef int trial, board, value
    run_trials(boards, &work.chosen, out, scratch)
    dispatch.active.count_groups_many(work.remains, work.chosen.count, <int32_t*>work.groups)
    for trial in range(work.chosen.count):
        board = work.chosen.parents[trial]
        value = outcome_value(weights, work.scores[trial], work.groups[trial])
        work.best_outcomes[board] = max(work.best_outcomes[board], value)
    work.chosen.count = 0


# Each of these takes up to BLOCK settled boards.

cdef inline void measure_heights(const Packed* boards, int n, Workspace* work) noexcept nogil:
    """The other two need it first."""
    cdef int i, x
    for i in range(n):
        for x in range(COLUMNS):
            work.heights[x][i] = height(boards + i, x)


cdef inline void value_shapes(
    const TermWeights* weights, const Packed* boards, int n, int32_t* values, Workspace* work
) noexcept nogil:
    cdef int i
    dispatch.active.count_groups_many(boards, n, <int32_t*>work.groups)
    value_heights(weights[0], work, n)
    for i in range(n):
        values[i] = (
            work.height_values[i]
            + weights.twos * work.groups[i].twos
            + weights.threes * work.groups[i].threes
        )
    if weights.garbage:
        for i in range(n):
            values[i] += weights.garbage * count_garbage(boards + i)


cdef inline void value_triggers(
    const TermWeights* weights, const Packed* boards, int n, int32_t* values, Workspace* work,
    void* scratch,
) noexcept nogil:
    cdef int listed = 0, long_count, i
    find_rooms(work, n)
    for i in range(n):
        work.best_ranks[i] = work.best_outcomes[i] = INT32_MIN

    find_triggers(boards, n, MAX_ADDED, LONG_CHAIN, work.piles)
    # A trigger behind a full column rests on a kick, which the next move may take away.
    # With those counted, `suggest` built slightly smaller chains.
    for i in range(n):
        if is_tall(boards + i):
            work.piles[i] &= in_columns(run_between(columns_reaching(boards + i, 12)))
    work.chosen.count = 0
    while listed < n:
        listed = list_triggers(&work.trials, listed, n, work.piles)
        run_trials(boards, &work.trials, Results(&work.chains[0], NULL, NULL), scratch)
        long_count = rank_triggers(weights, work)
        if work.chosen.count + long_count > BLOCK:
            run_chosen(weights, boards, work, scratch)
        choose_trials(work, long_count)
    run_chosen(weights, boards, work, scratch)

    for i in range(n):
        values[i] = 0
        if work.best_ranks[i] != INT32_MIN:
            values[i] = work.best_ranks[i] + work.best_outcomes[i]


cdef inline void evaluate(
    const TermWeights* weights, const Packed* boards, int n, int32_t* values, Workspace* work,
    void* scratch,
) noexcept nogil:
    cdef int32_t of_triggers[BLOCK]
    cdef int i
    measure_heights(boards, n, work)
    value_shapes(weights, boards, n, values, work)
    value_triggers(weights, boards, n, of_triggers, work, scratch)
    for i in range(n):
        values[i] += of_triggers[i]
