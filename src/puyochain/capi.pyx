"""The C-level API, for `cimport` from Cython. capi.pxd is its reference."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy

cimport puyochain._engine.rules.boards as whole
cimport puyochain._engine.rules.garbage as garbage
cimport puyochain._engine.rules.moves as rules
cimport puyochain._engine.rules.triggers as piles
cimport puyochain._engine.kernels.dispatch as dispatch
cimport puyochain._engine.kernels.layout as layout
from puyochain._engine.kernels.layout cimport ROWS, VISIBLE_ROWS, Packed
from puyochain._engine.rules.children cimport Expansion, expand_board
from puyochain._engine.rules.clock cimport Frames, frames_of
from puyochain._engine.rules.colors cimport count_colors


cdef inline bint is_board(const board_t* board) noexcept nogil:
    return board != NULL and layout.is_well_formed(<const Packed*>board)


cdef inline bint is_playable(const board_t* board) noexcept nogil:
    return is_board(board) and rules.is_settled(<const Packed*>board)


cdef inline bint is_legal(const board_t* board, int move) noexcept nogil:
    return rules.is_move(move) and is_board(board) and rules.can_play(<const Packed*>board, move)


cdef inline void give(int* results, int index, int value) noexcept nogil:
    if results != NULL:
        results[index] = value


cdef inline void give_board(board_t* board, const Packed* packed) noexcept nogil:
    board.opaque[4] = board.opaque[5] = 0  # the bytes that `packed` does not fill
    memcpy(board, packed, sizeof(Packed))


cdef int from_cells(board_t* board, const unsigned char* cells, int rows) noexcept nogil:
    cdef Packed packed
    if board == NULL or cells == NULL or not VISIBLE_ROWS <= rows <= ROWS:
        return -1
    if not dispatch.active.pack_cells(cells, rows, 1, &packed):
        return -1
    give_board(board, &packed)
    return 0


cdef int to_cells(const board_t* board, unsigned char* cells) noexcept nogil:
    if cells == NULL or not is_board(board):
        return -1
    dispatch.active.unpack_cells(<const Packed*>board, ROWS, 1, cells)
    return 0


cdef int cell(const board_t* board, int row, int column) noexcept nogil:
    if row < 0 or column < 0 or not is_board(board):
        return -1
    return whole.cell(<const Packed*>board, row, column)


cdef int height(const board_t* board, int column) noexcept nogil:
    if not rules.is_column(column) or not is_board(board):
        return -1
    return layout.height(<const Packed*>board, column)


cdef int is_dead(const board_t* board) noexcept nogil:
    return <int>rules.is_dead(<const Packed*>board) if is_board(board) else -1


cdef long long hash(const board_t* board) noexcept nogil:
    return whole.positive_hash_of(<const Packed*>board) if is_board(board) else -1


cdef int group_sizes(const board_t* board, unsigned char* sizes) noexcept nogil:
    if sizes == NULL or not is_board(board):
        return -1
    dispatch.active.size_groups(<const Packed*>board, sizes)
    return 0


cdef int group_counts(const board_t* board, int* counts) noexcept nogil:
    if counts == NULL or not is_board(board):
        return -1
    dispatch.active.count_groups(<const Packed*>board, <int32_t*>counts)
    return 0


cdef int color_counts(const board_t* board, int* counts) noexcept nogil:
    if counts == NULL or not is_board(board):
        return -1
    count_colors(<const Packed*>board, <int32_t*>counts)
    return 0


cdef int count_chains(const board_t* board) noexcept nogil:
    return dispatch.active.count(<const Packed*>board) if is_board(board) else -1


cdef inline int run_chain(board_t* board, int* score) noexcept nogil:
    cdef int32_t points
    cdef int chains = dispatch.active.resolve(<Packed*>board, &points)
    give(score, 0, points)
    return chains


cdef int resolve(board_t* board, int* score) noexcept nogil:
    return run_chain(board, score) if is_board(board) else -1


cdef int legal_moves(const board_t* board, int axis, int child) noexcept nogil:
    cdef rules.Pair pair = rules.make_pair(axis, child)
    if not pair or not is_playable(board):
        return -1
    return rules.distinct_moves(<const Packed*>board, pair)


cdef int place(board_t* board, int axis, int child, int move) noexcept nogil:
    cdef rules.Pair pair = rules.make_pair(axis, child)
    if not pair or not is_legal(board, move):
        return -1
    rules.place_pair(<Packed*>board, pair, move, <Packed*>board)
    return 0


cdef int play(board_t* board, int axis, int child, int move, int* score) noexcept nogil:
    return -1 if place(board, axis, child, move) else run_chain(board, score)


cdef int frames(const board_t* board, int axis, int child, int move, int* chain) noexcept nogil:
    cdef rules.Pair pair = rules.make_pair(axis, child)
    if not pair or not is_legal(board, move):
        return -1
    cdef Frames taken = frames_of(<const Packed*>board, pair, move)
    give(chain, 0, taken.chain)
    return taken.landing


cdef int expand(
    const board_t* board, int axis, int child, board_t* boards, int* moves, int* chains, int* scores
) noexcept nogil:
    cdef rules.Pair pair = rules.make_pair(axis, child)
    cdef Expansion found
    cdef int i = 0
    if not pair or not is_playable(board):
        return -1
    expand_board(<const Packed*>board, pair, &found)
    while found.moves:
        if boards != NULL:
            give_board(boards + i, &found.finals[i])
        give(moves, i, layout.lowest_bit(found.moves))
        give(chains, i, found.chains[i])
        give(scores, i, found.scores[i])
        i, found.moves = i + 1, found.moves & (found.moves - 1)
    return found.count


cdef int drop(board_t* board, int column, int color) noexcept nogil:
    if not rules.is_column(column) or not rules.is_puyo(color) or not is_playable(board):
        return -1
    rules.drop_puyo(<Packed*>board, column, color, <Packed*>board)
    return 0


cdef int drop_garbage(board_t* board, int count, int columns) noexcept nogil:
    if count < 0 or not garbage.can_share(count, columns) or not is_playable(board):
        return -1
    cdef garbage.Garbage falling = garbage.share_garbage(garbage.limit_garbage(count), columns)
    garbage.drop_garbage(<Packed*>board, falling, <Packed*>board)
    return 0


cdef int potential(
    const board_t* board, int max_added, int* score, int* column, int* color, int* added
) noexcept nogil:
    if not piles.is_max_added(max_added) or not is_playable(board):
        return -1
    cdef piles.FiredPile best = piles.find_best(<const Packed*>board, max_added)
    give(score, 0, best.score)
    give(column, 0, best.pile.column)
    give(color, 0, best.pile.color)
    give(added, 0, best.pile.added)
    return best.chains


cdef int triggers(
    const board_t* board, int max_added,
    board_t* boards, int* chains, int* scores, int* columns, int* colors, int* added,
) noexcept nogil:
    cdef const Packed* packed = <const Packed*>board
    cdef piles.Fired fired
    cdef piles.Pile pile
    cdef int i
    if not piles.is_max_added(max_added) or not is_playable(board):
        return -1
    piles.fire(packed, piles.triggers_of(packed, max_added, 1), 1, boards != NULL, &fired)
    for i in range(fired.count):
        pile = piles.pile_of_label(fired.labels[i])
        if boards != NULL:
            give_board(boards + i, &fired.finals[i])
        give(chains, i, fired.chains[i])
        give(scores, i, fired.scores[i])
        give(columns, i, pile.column)
        give(colors, i, pile.color)
        give(added, i, pile.added)
    return fired.count
