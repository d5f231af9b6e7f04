"""The calls of `Boards` that run chains, with one result for each board."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.batch.arguments cimport Values, check_length, read_pairs
from puyochain._engine.batch.arrays cimport BOOL, INT32, PackedBoards
from puyochain._engine.batch.job cimport HEAVY, LIGHT, Job
from puyochain._engine.batch.placing cimport Moving
from puyochain._engine.arguments cimport list_queues, read_max_added, read_queues
from puyochain._engine.kernels.layout cimport MAX_CHAINS, Packed, count_bits, lowest_bit
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.kernels.table cimport BLOCK, FEW, Results, StepCounts, Trials
from puyochain._engine.rules.boards cimport is_all_clear
from puyochain._engine.rules.children cimport Firing, expand_block
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair, can_play, distinct_moves, drop_of_move
from puyochain._engine.rules.trials cimport resolve_block, results_from, run_trials
from puyochain._engine.rules.triggers cimport (
    FiredPile, Pile, count_triggers, find_each_best, find_triggers, list_triggers, pile_of_label,
)
from puyochain._engine.search.lookahead cimport MAX_PAIRS, Lookahead, make_lookahead, read_line

from puyochain._engine.arguments import read_workers
from puyochain._engine.search.sharing import walk_tree

cdef struct OutcomeArrays:
    Results results
    uint8_t* all_clear

cdef struct PileArrays:
    int32_t* columns
    int32_t* colors
    int32_t* added


cdef OutcomeArrays output_outcomes(Job job, Py_ssize_t n) except *:
    cdef OutcomeArrays out
    out.results.finals = job.field_of_boards(n)
    out.results.chains = job.field_of_numbers("chains", n)
    out.results.scores = job.field_of_numbers("score", n)
    out.all_clear = <uint8_t*>job.field("all_clear", BOOL, n)
    return out


cdef int output_potentials(Job job, Py_ssize_t n, Results* results, PileArrays* piles) except -1:
    results.chains = job.field_of_numbers("chains", n)
    results.scores = job.field_of_numbers("score", n)
    piles.columns = job.field_of_numbers("column", n)
    piles.colors = job.field_of_numbers("color", n)
    piles.added = job.field_of_numbers("added", n)
    results.finals = job.field_of_boards(n)
    return 0


cdef inline void mark_all_clears(
    OutcomeArrays out, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(start, stop):
        out.all_clear[i] = is_all_clear(out.results.finals + i, out.results.chains[i])


cdef inline void set_pile(PileArrays piles, Py_ssize_t i, Pile pile) noexcept nogil:
    piles.columns[i], piles.colors[i], piles.added[i] = pile.column, pile.color, pile.added


cdef inline void* for_kernel(Scratch scratch) noexcept nogil:
    return NULL if scratch is None else scratch.kernel


# Resolving

cdef dict resolve(PackedBoards source, object workers):
    cdef Resolve job = Resolve.__new__(Resolve)
    job.read_from(source)
    job.out, job.needs_scratch = output_outcomes(job, source.n), source.n > 1
    return job.run(source.n, workers, LIGHT // 4)


@cython.final
cdef class Resolve(Job):
    cdef OutcomeArrays out

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Results results = results_from(self.out.results, start)
        resolve_block(self.boards + start, stop - start, results, for_kernel(scratch))
        mark_all_clears(self.out, start, stop)
        return 0


# Playing

cdef dict play(PackedBoards source, object pairs, object moves, object where, object workers):
    cdef Play job = Play.__new__(Play)
    job.read_moves(source, pairs, moves, where)
    job.out, job.needs_scratch = output_outcomes(job, source.n), source.n > FEW
    return job.run(source.n, workers, LIGHT // 4)


@cython.final
cdef class Play(Moving):
    cdef OutcomeArrays out

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Trials trials
        cdef Results results = results_from(self.out.results, start)
        cdef Py_ssize_t i
        trials.count = 0
        for i in range(start, stop):
            if self.where is None or self.where.items[i]:
                if not can_play(self.boards + i, self.moves.items[i]):
                    self.refuse(i)
                trials.parents[trials.count] = i - start
                trials.drops[trials.count] = drop_of_move(self.pairs.items[i], self.moves.items[i])
                trials.count += 1
        run_trials(self.boards + start, &trials, results, for_kernel(scratch))
        if trials.count < stop - start:
            spread(self.boards + start, stop - start, &trials, results)
        mark_all_clears(self.out, start, stop)
        return 0


cdef void spread(const Packed* boards, int n, const Trials* trials, Results out) noexcept nogil:
    """Move each trial's results to its board's place, and let the other boards stand."""
    cdef int trial = trials.count - 1, i
    for i in range(n - 1, -1, -1):
        if trial >= 0 and trials.parents[trial] == i:
            out.finals[i], out.chains[i] = out.finals[trial], out.chains[trial]
            out.scores[i] = out.scores[trial]
            trial -= 1
        else:
            out.finals[i], out.chains[i], out.scores[i] = boards[i], 0, 0


# Chain potential

cdef dict potential(PackedBoards source, object max_added, object workers):
    cdef Potential job = Potential.__new__(Potential)
    job.read_from(source)
    job.max_added = read_max_added(max_added)
    job.needs_scratch, job.extra_bytes = True, BLOCK * sizeof(FiredPile)
    output_potentials(job, source.n, &job.out, &job.piles)
    return job.run(source.n, workers, HEAVY)


@cython.final
cdef class Potential(Job):
    cdef int max_added
    cdef Results out
    cdef PileArrays piles

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef FiredPile* best = <FiredPile*>scratch.extra
        cdef Packed* left = self.out.finals + start
        cdef int size = stop - start, i
        self.require_settled(start, stop)
        find_each_best(self.boards + start, size, self.max_added, best, left, scratch.kernel)
        for i in range(size):
            self.out.chains[start + i], self.out.scores[start + i] = best[i].chains, best[i].score
            set_pile(self.piles, start + i, best[i].pile)
        return 0


# Looking ahead

cdef dict lookahead(PackedBoards source, object queues, object workers):
    cdef Py_ssize_t n = source.n, most = max(n, 1), i
    queues = list_queues(queues, most)
    cdef Py_ssize_t count = len(queues)
    cdef bytearray pairs
    cdef int turns
    form = 'queues has a list of pairs for each board, or one list for all, as in [["RG", "BY"]]'
    pairs, turns = read_queues(queues, min(count, most), MAX_PAIRS, "board", form)
    if count != 1:
        check_length(count, n, "queues")
    cdef Job job = Job.__new__(Job)
    job.read_from(source)
    job.require_settled(0, n)
    cdef Lookahead tree = make_lookahead(
        (source, pairs), source.boards, n, <const Pair*><char*>pairs, turns, count == 1
    )
    walk_tree(tree, read_workers(workers))

    cdef int32_t* chains = job.field_of_numbers("chains", n)
    cdef int32_t* scores = job.field_of_numbers("score", n)
    cdef int32_t* moves = <int32_t*>job.field("moves", INT32, n, turns)
    memset(moves, -1, n * turns * sizeof(int32_t))
    for i in range(n):
        read_line(tree.ranks[i], chains + i, scores + i, moves + i * turns)
    return job.result


include "branching.pxi"
