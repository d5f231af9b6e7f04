"""Lists moves as trials, and hands trials to the kernel."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.drops cimport Drop
from puyochain._engine.kernels.layout cimport COLORS, Packed, lowest_bit
from puyochain._engine.kernels.one_by_one cimport ONE_BY_ONE, resolve_each, try_each
from puyochain._engine.kernels.table cimport FEW, Results, Trials
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair, drop_of_move, make_pair

cdef Drop DROPS[COLORS + 1][COLORS + 1][MOVE_COUNT]  # by axis, child and move
cdef uint8_t[MOVE_COUNT] LABELS = list(range(MOVE_COUNT))


cdef void fill_drops() noexcept:
    cdef int axis, child, move
    for axis in range(1, COLORS + 1):
        for child in range(1, COLORS + 1):
            for move in range(MOVE_COUNT):
                DROPS[axis][child][move] = drop_of_move(make_pair(axis, child), move)


fill_drops()


cdef void list_moves(Trials* trials, int parent, Pair pair, uint32_t moves) noexcept nogil:
    """Add a trial for each bit of `moves`, labeled with its move. There must be room for 22."""
    cdef const Drop* drops = DROPS[pair & 0xFF][pair >> 8]
    cdef int at = trials.count, move
    if moves == (1 << MOVE_COUNT) - 1:  # the usual case, which compiles to a few wide stores
        memcpy(trials.drops + at, drops, MOVE_COUNT * sizeof(Drop))
        for move in range(MOVE_COUNT):
            trials.parents[at + move] = parent
        memcpy(trials.labels + at, LABELS, MOVE_COUNT)
        trials.count = at + MOVE_COUNT
        return
    while moves:
        move = lowest_bit(moves)
        trials.parents[at], trials.drops[at], trials.labels[at] = parent, drops[move], move
        at += 1
        moves &= moves - 1
    trials.count = at


cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil:
    if trials.count <= ONE_BY_ONE:
        try_each(&dispatch.active, boards, trials, out)
    elif trials.count <= FEW:
        dispatch.active.run_few_trials(boards, trials, out)
    else:
        dispatch.active.run_trials(boards, trials, out, scratch)


cdef void resolve_block(const Packed* boards, int n, Results out, void* scratch) noexcept nogil:
    if n <= ONE_BY_ONE:
        resolve_each(&dispatch.active, boards, n, out)
    else:
        dispatch.active.resolve_many(boards, n, out, scratch)
