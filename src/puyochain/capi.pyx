"""The C-level API, for `cimport` from Cython or a call from Numba. capi.pxd is its reference."""

from libc.stdint cimport int32_t
from libc.string cimport memset

cimport puyochain._rules.moves as moves
cimport puyochain._rules.triggers as triggers
cimport puyochain._kernels.dispatch as dispatch
cimport puyochain._kernels.layout as layout
from puyochain._kernels.layout cimport ROWS, VISIBLE_ROWS, Packed


cdef inline bint is_board(const board_t* board) noexcept nogil:
    return board != NULL and layout.is_well_formed(<const Packed*>board)


cdef inline bint is_playable(const board_t* board) noexcept nogil:
    return is_board(board) and moves.is_settled(<const Packed*>board)


cdef inline void give(int* result, int value) noexcept nogil:
    if result != NULL:
        result[0] = value


cdef int from_cells(board_t* board, const unsigned char* cells, int rows) noexcept nogil:
    cdef Packed packed
    if board == NULL or cells == NULL or not VISIBLE_ROWS <= rows <= ROWS:
        return -1
    if not dispatch.active.pack_cells(cells, rows, 1, &packed):
        return -1
    memset(board, 0, sizeof(board_t))
    (<Packed*>board)[0] = packed
    return 0


cdef int to_cells(const board_t* board, unsigned char* cells) noexcept nogil:
    if cells == NULL or not is_board(board):
        return -1
    layout.unpack(<const Packed*>board, ROWS, cells)
    return 0


cdef int height(const board_t* board, int column) noexcept nogil:
    if not moves.is_column(column) or not is_board(board):
        return -1
    return layout.height(<const Packed*>board, column)


cdef int count_chains(const board_t* board) noexcept nogil:
    return dispatch.active.count(<const Packed*>board) if is_board(board) else -1


cdef inline int run_chain(board_t* board, int* score) noexcept nogil:
    cdef int32_t points
    cdef int chains = dispatch.active.resolve(<Packed*>board, &points)
    give(score, points)
    return chains


cdef int resolve(board_t* board, int* score) noexcept nogil:
    return run_chain(board, score) if is_board(board) else -1


cdef int legal_moves(const board_t* board, int axis, int child) noexcept nogil:
    cdef moves.Pair pair = moves.make_pair(axis, child)
    if not pair or not is_playable(board):
        return -1
    return moves.distinct_moves(<const Packed*>board, pair)


cdef int place(board_t* board, int axis, int child, int move) noexcept nogil:
    cdef moves.Pair pair = moves.make_pair(axis, child)
    if not pair or not moves.is_move(move) or not is_board(board):
        return -1
    if not moves.can_play(<Packed*>board, move):
        return -1
    moves.place_pair(<Packed*>board, pair, move, <Packed*>board)
    return 0


cdef int play(board_t* board, int axis, int child, int move, int* score) noexcept nogil:
    return -1 if place(board, axis, child, move) else run_chain(board, score)


cdef int drop(board_t* board, int column, int color) noexcept nogil:
    if not moves.is_column(column) or not moves.is_puyo(color) or not is_playable(board):
        return -1
    moves.drop_puyo(<Packed*>board, column, color, <Packed*>board)
    return 0


cdef int potential(
    const board_t* board, int max_added, int* score, int* column, int* color, int* added
) noexcept nogil:
    if not triggers.is_max_added(max_added) or not is_playable(board):
        return -1
    cdef triggers.Best best = triggers.find_best(<const Packed*>board, max_added)
    give(score, best.score)
    give(column, best.pile.column)
    give(color, best.pile.color)
    give(added, best.pile.added)
    return best.chains
