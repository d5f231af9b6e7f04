"""What every move on a settled board leads to."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.layout cimport COLORS, ROWS, WORDS, Packed, count_bits, lowest_bit
from puyochain._engine.kernels.table cimport Results
from puyochain._engine.rules.boards cimport is_all_clear
from puyochain._engine.rules.moves cimport (
    MOVE_COUNT, Pair, count_moves, distinct_moves, make_pair, place_pair,
)
from puyochain._engine.rules.trials cimport list_moves, run_trials

# A template is a move on the empty board, raised to the lowest two bits. Multiplying a word of it
# by its column's landing cell puts it in place, as in `add_placement`, for all 18 words alike.
cdef Packed TEMPLATES[COLORS + 1][COLORS + 1][MOVE_COUNT + 1]  # by axis, child and move
cdef int32_t ZEROS[MOVE_COUNT]


cdef void fill_templates() noexcept:
    cdef Packed empty
    cdef uint16_t* words
    cdef int axis, child, move, word
    memset(&empty, 0, sizeof(Packed))
    for axis in range(1, COLORS + 1):
        for child in range(1, COLORS + 1):
            for move in range(MOVE_COUNT):
                words = <uint16_t*>&TEMPLATES[axis][child][move]
                place_pair(&empty, make_pair(axis, child), move, <Packed*>words)
                for word in range(WORDS):
                    words[word] >>= ROWS - 2


fill_templates()


cdef void place_children(
    const Packed* board, Pair pair, uint32_t moves, void* children, int stride
) noexcept nogil:
    """Write the board after each of the `moves`, before anything pops, `stride` bytes apart."""
    dispatch.active.place_each(
        board, TEMPLATES[pair & 0xFF][pair >> 8], moves, <char*>children, stride
    )


cdef void expand_board(const Packed* board, Pair pair, Expansion* out) noexcept nogil:
    """The board is settled. Most moves fire nothing, so only those that may are resolved."""
    cdef uint32_t moves = distinct_moves(board, pair)
    cdef uint32_t firing = moves & dispatch.active.filter_moves(board, pair)
    cdef int child
    place_children(board, pair, moves, out.finals, sizeof(Packed))
    # For a memset of this size GCC emits `rep stos`, which can slow a Skylake's clock.
    memcpy(out.chains, ZEROS, sizeof(ZEROS))
    memcpy(out.scores, ZEROS, sizeof(ZEROS))
    out.moves, out.count = moves, count_moves(moves)
    while firing:
        child = child_index(moves, lowest_bit(firing))
        out.chains[child] = dispatch.active.resolve(out.finals + child, out.scores + child)
        firing &= firing - 1


cdef inline int child_index(uint32_t moves, int move) noexcept nogil:
    if moves & (moves + 1) == 0:  # the usual case, where no move is left out before the last
        return move
    return count_bits(moves & ((1 << move) - 1))


cdef void run_firing(
    const Packed* boards, const uint64_t* moves, Results out, uint8_t* all_clear, Firing* firing,
    void* scratch,
) noexcept nogil:
    cdef Results results = Results(&firing.chains[0], &firing.scores[0], &firing.finals[0])
    cdef int trial, parent, child
    run_trials(boards, &firing.trials, results, scratch)
    for trial in range(firing.trials.count):
        parent = firing.trials.parents[trial]
        child = firing.first_children[parent]
        child += child_index(moves[parent], firing.trials.labels[trial])
        out.chains[child], out.scores[child] = results.chains[trial], results.scores[trial]
        out.finals[child] = results.finals[trial]
        all_clear[child] = is_all_clear(results.finals + trial, results.chains[trial])


cdef void expand_block(
    const Packed* boards, const Pair* pairs, const uint64_t* moves, int n,
    Results out, uint8_t* all_clear, Firing* firing, void* scratch,
) noexcept nogil:
    """Play a bit set of `moves` on each of up to BLOCK boards.

    Most moves fire nothing. So all are only placed, and those that may fire are then tried.
    """
    cdef int total = 0, listed = 0, i
    for i in range(n):
        firing.boards[i], firing.pairs[i], firing.first_children[i] = i, pairs[i], total
        place_children(boards + i, pairs[i], moves[i], out.finals + total, sizeof(Packed))
        total += count_moves(moves[i])
    memset(out.chains, 0, total * sizeof(int32_t))
    memset(out.scores, 0, total * sizeof(int32_t))
    memset(all_clear, 0, total)

    if n == 1:
        firing.moves[0] = dispatch.active.filter_moves(boards, pairs[0])
    else:
        dispatch.active.filter_moves_many(boards, firing.boards, firing.pairs, n, firing.moves)
    for i in range(n):
        firing.moves[i] &= moves[i]
    while listed < n:
        listed = list_moves(&firing.trials, listed, n, firing.boards, firing.pairs, firing.moves)
        run_firing(boards, moves, out, all_clear, firing, scratch)
