"""Chain potential: the stacks of one color that fire a chain, and the best of them."""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

cimport puyochain._kernels.dispatch as dispatch
from puyochain._rules.moves cimport columns_reaching, run_between
from puyochain._kernels.layout cimport COLUMNS, Packed
from puyochain._kernels.table cimport Stacks

cdef enum:
    TRIALS = 384  # resolved at once; more would crowd the 128 kB stack of a musl thread
    MAX_TRIGGERS = 30  # of one board


cdef void find_triggers(const Packed* board, int max_added, Stacks* stacks) noexcept nogil:
    """Find the firing stacks in the columns that a pair reaches without climbing."""
    cdef unsigned high = columns_reaching(board, 12), reachable
    cdef int column
    dispatch.active.find_stacks(board, max_added, stacks)
    if high:
        reachable = run_between(high)
        for column in range(COLUMNS):
            if not reachable >> column & 1:
                stacks.firing &= ~(0xFFULL << 8 * column)


cdef inline uint64_t rank(int chains, int score, int added, int trial) noexcept nogil:
    """Most chains, then highest score, fewest added, and first found. The trial is in the rank."""
    return <uint64_t>chains << 40 | <uint64_t>score << 12 | (3 - added) << 10 | (TRIALS - trial)


cdef void find_best(const Packed* boards, Py_ssize_t n, int max_added, Best* best) noexcept nogil:
    """Set each board's best trigger. Where there is none, zeros leave the board as it is."""
    cdef Packed trials[TRIALS]
    cdef Stack tried[TRIALS]
    cdef int32_t owners[TRIALS]
    cdef int32_t chains[TRIALS]
    cdef int32_t scores[TRIALS]
    cdef uint64_t ranks[TRIALS]
    cdef Stacks stacks
    cdef uint64_t firing
    cdef int count, taken, trial, owner
    while n:
        count = taken = 0
        while taken < min(n, TRIALS) and count <= TRIALS - MAX_TRIGGERS:
            find_triggers(boards + taken, max_added, &stacks)
            firing = stacks.firing
            while firing:
                tried[count] = add_first_stack(boards + taken, &stacks, firing, trials + count)
                owners[count] = taken
                count += 1
                firing &= firing - 1
            taken += 1
        dispatch.active.resolve_many(trials, count, chains, scores)

        memset(ranks, 0, taken * sizeof(uint64_t))
        for trial in range(count):
            ranks[owners[trial]] = max(
                ranks[owners[trial]], rank(chains[trial], scores[trial], tried[trial].added, trial)
            )
        for owner in range(taken):
            if ranks[owner]:
                trial = TRIALS - (ranks[owner] & 1023)
                best[owner].chains, best[owner].score = chains[trial], scores[trial]
                best[owner].stack, best[owner].left = tried[trial], trials[trial]
            else:
                memset(best + owner, 0, sizeof(Best))
                best[owner].left = boards[owner]
        boards, best, n = boards + taken, best + taken, n - taken
