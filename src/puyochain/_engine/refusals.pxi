# Why a board cannot take a move. `Boards` raises the same errors.
# From board.pyx this needs `heights_of`.


cdef inline int require_settled(const Packed* board) except -1:
    if not is_settled(board):
        raise floating_error(board, "")
    return 0


cdef inline int read_legal_move(const Packed* board, move) except -1:
    cdef int index = read_move(move)
    if not can_play(board, index):
        raise move_error(board, index, "")
    return index


cdef inline int place_checked(const Packed* board, pair, move, Packed* after) except -1:
    cdef Pair puyos = read_pair(pair)
    place_pair(board, puyos, read_legal_move(board, move), after)
    return 0


cdef inline unsigned floating_cells(const Packed* board, int column) noexcept nogil:
    """Nonzero if there is a gap: adding the top puyo carries through a solid column."""
    cdef unsigned puyos = occupied(board, column)
    return (puyos + (puyos & (0 - puyos))) & FIELD


cdef object floating_error(const Packed* board, str place):
    cdef int column = 0
    while column < COLUMNS - 1 and not floating_cells(board, column):
        column += 1
    row = lowest_bit(floating_cells(board, column) | 1 << ROWS) - 1
    cause = f"the puyo at index [{row}, {column}] is floating"
    return BoardError(f"{place}{cause}; moves need a settled board (in Python, call settle())")


cdef object move_error(const Packed* board, int move, str place):
    if not is_settled(board):
        return floating_error(board, place)
    from puyochain._formats.wording import describe_move

    named = f"move {move} ({describe_move(('axis', 'child'), column_of(move), rotation_of(move))})"
    cause = "the board is dead" if is_dead(board) else f"the heights are {heights_of(board)}"
    return IllegalMoveError(f"{place}{named} is out of reach: {cause}")
