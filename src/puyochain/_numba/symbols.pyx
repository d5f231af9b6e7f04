"""The functions that compiled code calls, as `puyochain_NAME`. Users' caches need each forever.

A result is written through the last pointer. Those that return an int may refuse, with -1.
A pair is the `length` of what was given, and its two colors, which are 0 unless that is 2.
Unlike capi they do not check a board's bytes, as Numba code cannot forge them.
"""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

cimport puyochain._engine.kernels.dispatch as dispatch
cimport puyochain._engine.kernels.layout as layout
cimport puyochain._engine.rules.boards as boards
cimport puyochain._engine.rules.clock as clock
cimport puyochain._engine.rules.colors as colors
cimport puyochain._engine.rules.garbage as garbage
cimport puyochain._engine.rules.moves as moves
cimport puyochain._engine.rules.triggers as triggers
from puyochain._engine.batch.job cimport PackedBoards, data_of, new_words
from puyochain._engine.board cimport Board, make_board
from puyochain._engine.arguments cimport IntegerArray, item_at
from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, GARBAGE, ROWS, Packed
from puyochain._engine.rules.children cimport place_children

from puyochain._engine.batch.boards import boards_of_words
from puyochain._engine.board import Outcome, Trigger

# These match the `fields` in values.py.
ctypedef struct board_value:
    Packed packed
    uint16_t zeros[6]  # pads it to the size of a capi.board_t
    int64_t dead  # stored, as a search asks this of every child and a call would be slow

ctypedef struct outcome_value:
    board_value board
    int64_t chains, score, all_clear

ctypedef struct trigger_value:
    int64_t chains, score, column, color, added

ctypedef struct fired_value:
    trigger_value trigger
    board_value left


# A board is built in its final place if it can be, as copying words that were just written stalls
# the CPU. These fill in the other fields from `packed`: that board, or the one that it copies.

cdef inline void finish_board(const Packed* packed, board_value* out) noexcept nogil:
    out.dead = moves.is_dead(packed)
    memset(out.zeros, 0, sizeof(out.zeros))


cdef inline void finish_outcome(
    const Packed* packed, int chains, int score, outcome_value* out
) noexcept nogil:
    finish_board(packed, &out.board)
    out.chains, out.score = chains, score
    out.all_clear = chains and boards.is_all_clear(packed, chains)


cdef inline void write_board(const Packed* packed, board_value* out) noexcept nogil:
    out.packed = packed[0]
    finish_board(packed, out)


cdef inline void write_numbers(const int32_t* numbers, int count, int64_t* out) noexcept nogil:
    cdef int i
    for i in range(count):
        out[i] = numbers[i]


cdef inline void write_trigger(triggers.FiredPile fired, trigger_value* out) noexcept nogil:
    out.chains, out.score = fired.chains, fired.score
    out.column, out.color, out.added = fired.pile.column, fired.pile.color, fired.pile.added


cdef inline void run_chain(outcome_value* out) noexcept nogil:
    cdef int32_t score
    cdef int chains = dispatch.active.resolve(&out.board.packed, &score)
    finish_outcome(&out.board.packed, chains, score, out)


# Each thread's last refused call, from which refusal.py makes the exception.

# A uint64 that no int64 holds is refused wherever it is given. So that the message can quote it,
# it is kept in `huge`, and replaced by PLACEHOLDER plus its index, which is refused as well.
cdef enum:
    HUGE_KEPT = 8

cdef int64_t PLACEHOLDER = -0x5EED5EED5EED5EEDLL

ctypedef struct Call:
    const char* name
    int64_t numbers[9]
    uint64_t huge[HUGE_KEPT]
    uint8_t huge_count
    Packed board

cdef extern from * nogil:
    """
    #ifdef _MSC_VER
    static __declspec(thread) int64_t refused_words[24];
    #else
    static _Thread_local int64_t refused_words[24];
    #endif
    """
    int64_t refused_words[24]  # large enough for a Call


cdef api Call* refused_call() noexcept nogil:
    return <Call*>refused_words


cdef api int64_t narrow(uint64_t number) noexcept nogil:
    if number <= INT64_MAX:
        return number
    cdef Call* call = refused_call()
    cdef int index = call.huge_count % HUGE_KEPT
    call.huge[index], call.huge_count = number, call.huge_count + 1
    return PLACEHOLDER + index


cdef int refuse(
    const char* name, const board_value* board, int64_t a, int64_t b, int64_t c
) noexcept nogil:
    cdef Call* call = refused_call()
    call.name, call.numbers[0], call.numbers[1], call.numbers[2] = name, a, b, c
    if board != NULL:
        call.board = board.packed
    return -1


cdef int refuse_pair(
    const char* name, const board_value* board, int64_t length, int64_t axis, int64_t child,
    int64_t move
) noexcept nogil:
    if length != 2:
        return refuse("pair_length", NULL, length, 0, 0)
    return refuse(name, board, axis, child, move)


cdef api int refuse_key(int64_t move) noexcept nogil:
    return refuse("key", NULL, move, 0, 0)


def last_refused():
    """Return the call's name, its board and its numbers. Those that it did not set are stale."""
    cdef Call call = refused_call()[0]
    cdef int i
    huge = {PLACEHOLDER + i: call.huge[i] for i in range(HUGE_KEPT) if call.huge[i]}
    numbers = [huge.get(number, number) for number in call.numbers]
    return call.name.decode() if call.name != NULL else "", make_board(&call.board), numbers


# Making

cdef api void from_words(const uint16_t* words, board_value* out) noexcept nogil:
    """A constant is compiled as the words of its pickle, which every release reads."""
    write_board(<const Packed*>words, out)


cdef api int from_cells(
    const char* data, const int64_t* shape, const int64_t* strides, int64_t size, board_value* out
) noexcept nogil:
    """`size` is that of an item, and negative if it is signed."""
    cdef IntegerArray view
    cdef uint8_t cells[CELLS]
    cdef int64_t code
    cdef int row, column
    if shape[0] > ROWS or shape[0] and shape[1] != COLUMNS:
        return refuse("shape", NULL, shape[0], shape[1], 0)
    view.data, view.size = data, size
    for row in range(shape[0]):
        for column in range(COLUMNS):
            code = item_at(&view, row * strides[0] + column * strides[1])
            if not 0 <= code <= GARBAGE:
                if size == 8 and code == INT64_MAX:  # `item_at` may have clamped it
                    code = narrow((<uint64_t*>(data + row * strides[0] + column * strides[1]))[0])
                return refuse("cell", NULL, row, column, code)
            cells[row * COLUMNS + column] = code
    layout.pack(cells, shape[0], &out.packed)
    finish_board(&out.packed, out)
    return 0


cdef api int board_at(
    const uint16_t* words, int64_t length, int64_t index, board_value* out
) noexcept nogil:
    """Index a `Boards`, whose words are laid out as in its pickle."""
    if not -length <= index < length:
        return refuse("board_at", NULL, length, 0, 0)
    write_board(<const Packed*>words + index + length * (index < 0), out)
    return 0


# Looking

cdef api int cell(
    const board_value* board, int64_t row, int64_t column, int64_t* out
) noexcept nogil:
    out[0] = boards.cell(&board.packed, row, column)
    return refuse("cell_at", board, row, column, 0) if out[0] < 0 else 0


cdef api void heights(const board_value* board, int64_t* out) noexcept nogil:
    cdef int column
    for column in range(COLUMNS):
        out[column] = layout.height(&board.packed, column)


cdef api void to_cells(const board_value* board, uint8_t* out) noexcept nogil:
    dispatch.active.unpack_cells(&board.packed, ROWS, 1, out)


cdef api void group_sizes(const board_value* board, uint8_t* out) noexcept nogil:
    dispatch.active.size_groups(&board.packed, out)


cdef api void group_counts(const board_value* board, int64_t* out) noexcept nogil:
    cdef int32_t counts[3]
    dispatch.active.count_groups(&board.packed, counts)
    write_numbers(counts, 3, out)


cdef api void color_counts(const board_value* board, int64_t* out) noexcept nogil:
    cdef int32_t counts[colors.CODES]
    colors.count_colors(&board.packed, counts)
    write_numbers(counts, colors.CODES, out)


cdef api void canonical_codes(const board_value* board, int64_t* out) noexcept nogil:
    cdef int32_t codes[colors.CODES]
    colors.find_canonical_codes(&board.packed, codes)
    write_numbers(codes, colors.CODES, out)


cdef api void hash_of(const board_value* board, int64_t* out) noexcept nogil:
    out[0] = boards.positive_hash_of(&board.packed)


# Changing, with no chain

cdef api void mirror(const board_value* board, board_value* out) noexcept nogil:
    boards.mirror(&board.packed, &out.packed)
    finish_board(&out.packed, out)


cdef api void canonical(const board_value* board, board_value* out) noexcept nogil:
    colors.make_canonical(&board.packed, &out.packed)
    finish_board(&out.packed, out)


cdef api void settle(const board_value* board, board_value* out) noexcept nogil:
    dispatch.active.settle(&board.packed, &out.packed)
    finish_board(&out.packed, out)


cdef inline int check_move(
    const board_value* board, int64_t length, int64_t axis, int64_t child, int64_t move
) noexcept nogil:
    if moves.make_pair(axis, child) and moves.is_move(move) and moves.can_play(&board.packed, move):
        return 0
    return refuse_pair("place", board, length, axis, child, move)


cdef api int place(
    const board_value* board, int64_t length, int64_t axis, int64_t child, int64_t move,
    board_value* out
) noexcept nogil:
    if check_move(board, length, axis, child, move):
        return -1
    moves.place_pair(&board.packed, moves.make_pair(axis, child), move, &out.packed)
    finish_board(&out.packed, out)
    return 0


cdef api int drop(
    const board_value* board, int64_t column, int64_t code, board_value* out
) noexcept nogil:
    if not (moves.is_column(column) and moves.is_puyo(code) and moves.is_settled(&board.packed)):
        return refuse("drop", board, column, code, 0)
    moves.drop_puyo(&board.packed, column, code, &out.packed)
    finish_board(&out.packed, out)
    return 0


cdef api int drop_garbage(
    const board_value* board, int64_t count, int64_t given, const int64_t* columns, board_value* out
) noexcept nogil:
    """Of the six `columns`, the first `given` count."""
    cdef unsigned chosen = 0
    cdef int i
    for i in range(given):
        chosen |= 1 << (columns[i] if moves.is_column(columns[i]) else COLUMNS)
    if count < 0 or chosen >> COLUMNS or not moves.is_settled(&board.packed):
        memcpy(refused_call().numbers + 3, columns, COLUMNS * sizeof(int64_t))
        return refuse("drop_garbage", board, count, given, 0)
    if layout.count_bits(chosen) != given or not garbage.can_share(count, chosen):
        return refuse("garbage_columns", NULL, count, 0, 0)
    cdef garbage.Garbage falling = garbage.share_garbage(garbage.limit_garbage(count), chosen)
    garbage.drop_garbage(&board.packed, falling, &out.packed)
    finish_board(&out.packed, out)
    return 0


# Playing

cdef api void resolve(const board_value* board, outcome_value* out) noexcept nogil:
    out.board.packed = board.packed
    run_chain(out)


cdef api int legal_moves(
    const board_value* board, int64_t length, int64_t axis, int64_t child, int64_t* out
) noexcept nogil:
    cdef moves.Pair pair = moves.make_pair(axis, child)
    if not (pair and moves.is_settled(&board.packed)):
        return refuse_pair("legal_moves", board, length, axis, child, 0)
    out[0] = moves.distinct_moves(&board.packed, pair)
    return 0


cdef api int play(
    const board_value* board, int64_t length, int64_t axis, int64_t child, int64_t move,
    outcome_value* out
) noexcept nogil:
    if check_move(board, length, axis, child, move):
        return -1
    moves.place_pair(&board.packed, moves.make_pair(axis, child), move, &out.board.packed)
    run_chain(out)
    return 0


cdef api int frames(
    const board_value* board, int64_t length, int64_t axis, int64_t child, int64_t move,
    int64_t* out
) noexcept nogil:
    if check_move(board, length, axis, child, move):
        return -1
    cdef clock.Frames taken = clock.frames_of(&board.packed, moves.make_pair(axis, child), move)
    out[0], out[1] = taken.landing, taken.chain
    return 0


cdef api void expand(
    const board_value* board, int64_t axis, int64_t child, outcome_value* by_move
) noexcept nogil:
    """`legal_moves` has accepted these, and says which of the 22 outcomes count.

    This is `expand_board`, but writes each child where it will stay.
    """
    cdef moves.Pair pair = moves.make_pair(axis, child)
    cdef unsigned firing = dispatch.active.filter_moves(&board.packed, pair)
    cdef int move
    for move in range(moves.MOVE_COUNT):
        memset(<char*>(by_move + move) + sizeof(Packed), 0, sizeof(outcome_value) - sizeof(Packed))
    place_children(&board.packed, pair, moves.ALL_MOVES, by_move, sizeof(outcome_value))
    if layout.height(&board.packed, moves.START_COLUMN) + 2 >= layout.VISIBLE_ROWS:
        for move in range(moves.MOVE_COUNT):
            by_move[move].board.dead = moves.is_dead(&by_move[move].board.packed)
    firing &= moves.distinct_moves(&board.packed, pair)
    while firing:
        run_chain(by_move + layout.lowest_bit(firing))
        firing &= firing - 1


cdef api int potential(
    const board_value* board, int64_t max_added, trigger_value* out
) noexcept nogil:
    if not (triggers.is_max_added(max_added) and moves.is_settled(&board.packed)):
        return refuse("potential", board, max_added, 0, 0)
    write_trigger(triggers.find_best(&board.packed, max_added), out)
    return 0


cdef api int find_long_triggers(
    const board_value* board, int64_t max_added, int64_t min_chains, int64_t* out
) noexcept nogil:
    """Write how many there may be, and then their set, as `fire_long_triggers` takes it."""
    cdef bint in_range = triggers.is_max_added(max_added) and triggers.is_min_chains(min_chains)
    if not (in_range and moves.is_settled(&board.packed)):
        return refuse("triggers", board, max_added, min_chains, 0)
    out[1] = triggers.triggers_of(&board.packed, max_added, min_chains)
    out[0] = triggers.count_triggers(out[1])
    return 0


cdef api int64_t fire_long_triggers(
    const board_value* board, int64_t found, int64_t min_chains, fired_value* out
) noexcept nogil:
    """Return how many fire `min_chains` steps."""
    cdef triggers.Fired fired
    cdef int i
    triggers.fire(&board.packed, found, min_chains, True, &fired)
    for i in range(fired.count):
        write_trigger(triggers.trigger_at(&fired, i), &out[i].trigger)
        write_board(&fired.finals[i], &out[i].left)
    return fired.count


# The caches of version 0.4 call these two.

cdef api int find_triggers(
    const board_value* board, int64_t max_added, int64_t* out
) noexcept nogil:
    return find_long_triggers(board, max_added, 1, out)


cdef api void fire_triggers(
    const board_value* board, int64_t found, fired_value* out
) noexcept nogil:
    fire_long_triggers(board, found, 1, out)


# Between Python's objects and Numba's values. The caller holds the GIL.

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
    write_board(&(<Board>board).packed, out)
    return 0


cdef api int unbox_outcome(object outcome, outcome_value* out) except -1:
    out.chains, out.score, out.all_clear = outcome.chains, outcome.score, outcome.all_clear
    return unbox_board(outcome.board, &out.board)


cdef api int unbox_trigger(object trigger, trigger_value* out) except -1:
    out.chains, out.score, out.added = trigger.chains, trigger.score, trigger.added
    out.column, out.color = trigger.column, trigger.color
    return 0
