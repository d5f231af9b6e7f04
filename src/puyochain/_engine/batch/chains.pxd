# The loops of `Boards` that run chains. Each is a `Loop` (job.pxd), and works on one block.
# Where a board has many results, `find_*` is the loop for `Job.count_branches`.

from libc.stdint cimport int32_t, uint32_t

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.batch.job cimport Block, Fields, Job, require_settled
from puyochain._engine.batch.loops cimport require_legal
from puyochain._engine.kernels.layout cimport MAX_CHAINS, Packed, lowest_bit
from puyochain._engine.kernels.table cimport BLOCK, Piles, Results, StepCounts, Trials
from puyochain._engine.rules.boards cimport is_all_clear
from puyochain._engine.rules.children cimport Firing, expand_block
from puyochain._engine.rules.moves cimport (
    ALL_MOVES, MOVE_COUNT, count_moves, distinct_moves, placement_of,
)
from puyochain._engine.rules.trials cimport resolve_block, results_from, run_trials
from puyochain._engine.rules.triggers cimport (
    FiredPile, Pile, count_triggers, find_each_best, find_triggers, keep_long_triggers,
    list_triggers, pile_of_label, wanted_for,
)

cdef struct PileLimits:
    int max_added
    int min_chains


cdef inline void mark_all_clears(Fields out, Block block) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(block.start, block.start + block.n):
        out.all_clear[i] = is_all_clear(out.results.finals + i, out.results.chains[i])


cdef inline int resolve(Job job, Block block) except -1 nogil:
    cdef Results results = results_from(job.fields.results, block.start)
    resolve_block(block.boards, block.n, results, block.scratch)
    mark_all_clears(job.fields, block)


cdef inline int play(Job job, Block block) except -1 nogil:
    cdef Trials trials
    cdef Results results = results_from(job.fields.results, block.start)
    cdef Py_ssize_t i
    trials.count = 0
    for i in range(block.start, block.start + block.n):
        if job.where == NULL or job.where[i]:
            require_legal(job, i)
            trials.parents[trials.count] = i - block.start
            trials.placements[trials.count] = placement_of(job.pairs[i], job.moves[i])
            trials.count += 1
    run_trials(block.boards, &trials, results, block.scratch)
    if trials.count < block.n:
        spread(block.boards, block.n, &trials, results)
    mark_all_clears(job.fields, block)


cdef inline void spread(
    const Packed* boards, int n, const Trials* trials, Results out
) noexcept nogil:
    """Move each trial's results to its board's index. The other boards stay as they were."""
    cdef int trial = trials.count - 1, i
    for i in range(n - 1, -1, -1):
        if trial >= 0 and trials.parents[trial] == i:
            out.finals[i], out.chains[i] = out.finals[trial], out.chains[trial]
            out.scores[i] = out.scores[trial]
            trial -= 1
        else:
            out.finals[i], out.chains[i], out.scores[i] = boards[i], 0, 0


# Every move

cdef inline int find_moves(Job job, Block block) except -1 nogil:
    cdef Py_ssize_t i
    require_settled(block.boards, block.n, block.start)
    for i in range(block.start, block.start + block.n):
        job.branches[i] = distinct_moves(job.boards + i, job.pairs[i])
        job.starts[i] = count_moves(job.branches[i])


cdef inline int expand(Job job, Block block) except -1 nogil:
    """`block.extra` is a `Firing`."""
    cdef Fields out = job.fields
    cdef Py_ssize_t at = job.starts[block.start], i
    expand_block(
        block.boards, job.pairs + block.start, job.branches + block.start, block.n,
        results_from(out.results, at), out.all_clear + at, <Firing*>block.extra, block.scratch,
    )
    for i in range(block.start, block.start + block.n):
        at = job.starts[i]
        name_children(i, job.branches[i], out.parents + at, out.moves + at)


cdef inline void name_children(
    int32_t parent, uint32_t legal, int32_t* parents, int32_t* moves
) noexcept nogil:
    cdef int child = 0
    if legal == ALL_MOVES:  # the usual case, which compiles to a few wide stores
        for child in range(MOVE_COUNT):
            parents[child] = parent
        for child in range(MOVE_COUNT):
            moves[child] = child
        return
    while legal:
        parents[child], moves[child] = parent, lowest_bit(legal)
        child, legal = child + 1, legal & (legal - 1)


# Triggers. `job.context` is a `PileLimits`.

cdef inline void set_pile(const Fields* out, Py_ssize_t i, Pile pile) noexcept nogil:
    out.columns[i], out.colors[i], out.added[i] = pile.column, pile.color, pile.added


cdef inline int potential(Job job, Block block) except -1 nogil:
    """`block.extra` has room for a `FiredPile` for each board."""
    cdef Fields out = job.fields
    cdef Results results = results_from(out.results, block.start)
    cdef FiredPile* best = <FiredPile*>block.extra
    cdef int max_added = (<PileLimits*>job.context).max_added, i
    require_settled(block.boards, block.n, block.start)
    find_each_best(block.boards, block.n, max_added, best, results.finals, block.scratch)
    for i in range(block.n):
        results.chains[i], results.scores[i] = best[i].chains, best[i].score
        set_pile(&out, block.start + i, best[i].pile)


cdef inline int find_piles(Job job, Block block) except -1 nogil:
    cdef PileLimits limits = (<PileLimits*>job.context)[0]
    cdef Piles* piles = job.branches + block.start
    cdef Py_ssize_t i
    require_settled(block.boards, block.n, block.start)
    find_triggers(block.boards, block.n, limits.max_added, wanted_for(limits.min_chains), piles)
    if limits.min_chains > 1:
        keep_long_triggers(block.boards, block.n, limits.min_chains, piles, block.scratch)
    for i in range(block.start, block.start + block.n):
        job.starts[i] = count_triggers(job.branches[i])


cdef inline int triggers(Job job, Block block) except -1 nogil:
    cdef Trials trials
    cdef Fields out = job.fields
    cdef Py_ssize_t at = job.starts[block.start]
    cdef int listed = 0, i
    while listed < block.n:
        listed = list_triggers(&trials, listed, block.n, job.branches + block.start)
        run_trials(block.boards, &trials, results_from(out.results, at), block.scratch)
        for i in range(trials.count):
            out.parents[at + i] = block.start + trials.parents[i]
            set_pile(&out, at + i, pile_of_label(trials.labels[i]))
        at += trials.count


# Every step. A board's `branches` is its chain's length.

cdef inline int find_lengths(Job job, Block block) except -1 nogil:
    cdef int32_t chains[BLOCK]
    cdef int i
    resolve_block(block.boards, block.n, Results(&chains[0], NULL, NULL), block.scratch)
    for i in range(block.n):
        job.branches[block.start + i] = job.starts[block.start + i] = chains[i]


cdef inline int steps(Job job, Block block) except -1 nogil:
    cdef StepCounts counts[MAX_CHAINS]
    cdef StepCounts step
    cdef Fields out = job.fields
    cdef Py_ssize_t at = job.starts[block.start], i
    for i in range(block.start, block.start + block.n):
        if job.branches[i]:
            for step in counts[:dispatch.active.count_steps(job.boards + i, counts)]:
                out.parents[at], out.puyos[at], out.groups[at] = i, step.puyos, step.groups
                out.colors[at], out.garbage[at] = step.colors, step.garbage
                out.results.scores[at] = step.score
                at += 1
