# Between Python's objects and Numba's values. The caller holds the GIL.
# From symbols.pyx this needs the structs and `give_board`.


cdef api object box_board(const board_value* board):
    return make_board(&board.packed)


cdef api object box_outcome(const outcome_value* value):
    return Outcome(box_board(&value.board), value.chains, value.score, value.all_clear != 0)


cdef api object box_trigger(const trigger_value* value):
    return Trigger(value.chains, value.score, value.column, value.color, value.added)


cdef api object box_moves(int64_t legal):
    cdef int move
    return tuple([move for move in range(moves.MOVE_COUNT) if legal >> move & 1])


cdef api object box_expansion(int64_t legal, const outcome_value* by_move):
    return {move: box_outcome(by_move + <int>move) for move in box_moves(legal)}


cdef api object box_keys(int64_t legal, const outcome_value* by_move):
    return box_expansion(legal, by_move).keys()


cdef api object box_values(int64_t legal, const outcome_value* by_move):
    return box_expansion(legal, by_move).values()


cdef api object box_items(int64_t legal, const outcome_value* by_move):
    return box_expansion(legal, by_move).items()


cdef api object box_triggers(const fired_value* fired, int64_t n):
    return tuple([(box_trigger(&fired[i].trigger), box_board(&fired[i].left)) for i in range(n)])


cdef api object box_boards(const uint16_t* words, int64_t n):
    copy = new_words(n)
    memcpy(data_of(copy), words, n * sizeof(Packed))
    return boards_of_words(copy)


cdef api int unbox_boards(object given, const uint16_t** words, int64_t* n) except -1:
    if not isinstance(given, PackedBoards):
        raise TypeError(f"a Boards is expected, not {type(given).__name__}")
    words[0], n[0] = <const uint16_t*>(<PackedBoards>given).boards, (<PackedBoards>given).n
    return 0


cdef api int unbox_board(object board, board_value* out) except -1:
    if not isinstance(board, Board):
        raise TypeError(f"a Board is expected, not {type(board).__name__}")
    give_board(&(<Board>board).packed, out)
    return 0


cdef api int unbox_outcome(object outcome, outcome_value* out) except -1:
    out.chains, out.score, out.all_clear = outcome.chains, outcome.score, outcome.all_clear
    return unbox_board(outcome.board, &out.board)


cdef api int unbox_trigger(object trigger, trigger_value* out) except -1:
    out.chains, out.score, out.added = trigger.chains, trigger.score, trigger.added
    out.column, out.color = trigger.column, trigger.color
    return 0
