# Builds a long chain backward: wedge in a group of four, so that its pop restores the board.
#
#     . . . .      . G . .
#     . . . .      . G . .      the reds pop first,
#     G G . .  ->  G R R .      and the greens fall together again
#     G G . .      G R R .
#
# Stored seeds depend on every draw that is made here, and on their order.


cdef enum:
    SHORTEST = 11
    LONGEST = 18  # all 72 cells
    TRIALS = 48  # wedges drawn, and then checked at once
    ROUNDS = 12  # of trials, for one step
    CHOICES = 3  # good wedges that are enough to choose from
    SETBACKS = 60  # before starting again

# Where the group that pops first is. The next wedge has to split it.
cdef struct Spot:
    int column
    int width
    int top

cdef struct Stage:
    Packed board
    Spot spot
    int puyos


cdef inline bint wedge(Packed* board, Spot* spot, uint64_t dice, int colors) noexcept nogil:
    """Push a random group of four under what stands at `spot`. False if it does not fit."""
    cdef int sizes[MIN_GROUP]  # of the group's run in each of its columns
    cdef int color = 1 + take_digit(&dice, colors), left = MIN_GROUP, width = 0
    while left:
        sizes[width] = 1 + take_digit(&dice, left)
        left -= sizes[width]
        width += 1
    cdef int first = spot.column - (width - 1) + take_digit(&dice, spot.width + width - 1)
    if first < 0 or first + width > COLUMNS:
        return False

    cdef int base = take_digit(&dice, min(height(board, first), spot.top) + 1), top = 0, i, plane
    cdef unsigned above, word
    for i in range(width):
        if i:  # each run touches the one before
            base += take_digit(&dice, sizes[i - 1] + sizes[i] - 1) - (sizes[i] - 1)
        if not 0 <= base <= height(board, first + i) <= VISIBLE_ROWS - sizes[i]:
            return False
        above = (1 << (ROWS - base)) - 1
        for plane in range(PLANES):
            word = board.planes[plane][first + i]
            board.planes[plane][first + i] = word & ~above | (word & above) >> sizes[i]
        put(board, first + i, above ^ above >> sizes[i], color)
        top = max(top, base + sizes[i])
    spot[0] = Spot(first, width, top)
    return True


cdef int awkwardness(const Packed* board) noexcept nogil:
    """Low when the room that is left is level and in one piece, so that it can all be filled."""
    cdef int total = 0, room, column, other, apart
    for column in range(COLUMNS):
        room = VISIBLE_ROWS - height(board, column)
        total += 6 * room * room
        for other in range(column):
            apart = column - other - 1
            total += room * (VISIBLE_ROWS - height(board, other)) * apart * apart
    return total


cdef bint lengthen(const Stage* before, Stage* after, uint64_t* state, int colors) noexcept nogil:
    cdef Packed trials[TRIALS]
    cdef Spot spots[TRIALS]
    cdef int32_t groups[TRIALS][3]
    cdef int choices = 0, fitting, trial, _round, _
    after.puyos = before.puyos + MIN_GROUP
    for _round in range(ROUNDS):
        fitting = 0
        for _ in range(TRIALS):
            trials[fitting], spots[fitting] = before.board, before.spot
            fitting += wedge(trials + fitting, spots + fitting, draw(state) >> 8, colors)
        dispatch.active.count_groups_many(trials, fitting, groups[0])
        for trial in range(fitting):
            # The wedge alone pops when every older puyo is in a small group.
            if groups[trial][0] + 2 * groups[trial][1] + 3 * groups[trial][2] == before.puyos:
                if not choices or awkwardness(trials + trial) < awkwardness(&after.board):
                    after.board, after.spot = trials[trial], spots[trial]
                choices += 1
                if choices == CHOICES:
                    return True
    return choices > 0


cdef void scatter(Stage* stage, int drops, uint64_t* state, int colors) noexcept nogil:
    """Start with a few puyos that do not pop: what the chain will leave behind."""
    cdef Packed trial
    cdef int column, _
    memset(stage, 0, sizeof(Stage))
    stage.spot = Spot(0, COLUMNS, VISIBLE_ROWS)
    for _ in range(drops):
        trial, column = stage.board, draw_below(state, COLUMNS)
        put(&trial, column, landing_cell(&trial, column), 1 + draw_below(state, colors))
        if height(&trial, column) <= VISIBLE_ROWS and dispatch.active.count(&trial) == 0:
            stage.board = trial
            stage.puyos += 1


cdef void build_long_chain(uint64_t state, int colors, Packed* board) noexcept nogil:
    cdef Stage stages[LONGEST + 1]  # by the length of their chain
    cdef int target = SHORTEST + draw_below(&state, LONGEST - SHORTEST + 1)
    cdef int chains = 0, setbacks = SETBACKS, drops
    while chains < target:
        if setbacks == SETBACKS:
            chains = setbacks = 0
            drops = draw_below(&state, 2 * (LONGEST - target) + 1)
            scatter(stages, drops, &state, colors)
        if lengthen(stages + chains, stages + chains + 1, &state, colors):
            chains += 1
        else:
            setbacks += 1
            chains -= draw_below(&state, min(chains, 3) + 1)
    board[0] = stages[target].board
