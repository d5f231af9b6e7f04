"""Lists moves as trials, and hands trials to the kernel."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.placements cimport Placement
from puyochain._engine.kernels.layout cimport COLORS, Packed
from puyochain._engine.kernels.one_by_one cimport ONE_BY_ONE, resolve_each
from puyochain._engine.kernels.table cimport BLOCK, Results, Trials
from puyochain._engine.rules.moves cimport MOVE_COUNT, Pair, make_pair, placement_of

cdef enum:
    SPREAD = 24  # entries that listing a board may overwrite
    FILLS_NO_VECTOR = 12  # trials; up to here they are quicker one after another

cdef Placement PLACEMENTS[COLORS + 1][COLORS + 1][MOVE_COUNT]  # by axis, child and move
# Listing a byte of a set of moves is a copy from here, where a loop over its bits would be
# mispredicted on every board.
cdef uint8_t PLACES_OF_BITS[256][8]
cdef uint8_t BIT_COUNTS[256]


cdef void fill_tables() noexcept:
    cdef int axis, child, move, byte, bit
    for axis in range(1, COLORS + 1):
        for child in range(1, COLORS + 1):
            for move in range(MOVE_COUNT):
                PLACEMENTS[axis][child][move] = placement_of(make_pair(axis, child), move)
    for byte in range(256):
        for bit in range(8):
            if byte >> bit & 1:
                PLACES_OF_BITS[byte][BIT_COUNTS[byte]] = bit
                BIT_COUNTS[byte] += 1


fill_tables()


cdef int list_moves(
    Trials* trials, int first, int n, const uint16_t* parents, const Pair* pairs,
    const uint32_t* moves,
) noexcept nogil:
    """Make a trial of each of the `moves` of the `parents` from `first` up to n, labeled with it.

    Return the first that did not fit.
    """
    cdef uint16_t sources[BLOCK]
    cdef uint64_t labels = 0
    cdef Pair pair
    cdef int at = 0, byte, bits, i
    while first < n and at <= BLOCK - SPREAD:
        for i in range(SPREAD):
            sources[at + i] = first
        for byte in range(3):
            bits = moves[first] >> 8 * byte & 0xFF
            memcpy(&labels, PLACES_OF_BITS[bits], 8)
            labels += 0x0808080808080808ULL * byte
            memcpy(trials.labels + at, &labels, 8)
            at += BIT_COUNTS[bits]
        first += 1
    for i in range(at):
        trials.parents[i], pair = parents[sources[i]], pairs[sources[i]]
        trials.placements[i] = PLACEMENTS[pair & 0xFF][pair >> 8][trials.labels[i]]
    trials.count = at
    return first


cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil:
    """With no `scratch`, there may be no more than FEW."""
    if scratch == NULL or trials.count <= FILLS_NO_VECTOR:
        dispatch.active.run_few_trials(boards, trials, out)
    else:
        dispatch.active.run_trials(boards, trials, out, scratch)


cdef void resolve_block(const Packed* boards, int n, Results out, void* scratch) noexcept nogil:
    if n <= ONE_BY_ONE:
        resolve_each(&dispatch.active, boards, n, out)
    else:
        dispatch.active.resolve_many(boards, n, out, scratch)
