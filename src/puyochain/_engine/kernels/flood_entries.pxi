# The flood engine as a kernel; table.pxd says what each entry does.

cdef Kernel own_entries


cdef bint copy_cells(Grid* grid, const uint8_t* cells, int rows) noexcept nogil:
    # The copy is what gets checked, as another thread may be changing the original.
    cdef uint8_t highest = 0
    cdef int place
    memset(grid, EMPTY, sizeof(Grid))
    memcpy(grid.cells + (ROWS - rows) * COLUMNS, cells, rows * COLUMNS)
    for place in range(CELLS):
        highest = max(highest, grid.cells[place])
    return highest <= GARBAGE


cdef bint copy_letters(Grid* grid, const Letters* letters) noexcept nogil:
    cdef int row, column, code
    memset(grid, EMPTY, sizeof(Grid))
    for row in range(0 if letters.has_hidden_row else 1, ROWS):
        for column in range(COLUMNS):
            code = code_of_letter(<Py_UCS4>(letters.rows[row] >> 8 * column & 0xFF))
            if code == NO_CELL:
                return False
            grid.cells[row * COLUMNS + column] = code
    return True


# One board

cdef int count(const Packed* board) noexcept nogil:
    cdef Grid grid
    load(&grid, board)
    return run_chain(&grid, NULL)


cdef int count_letters(const Letters* letters) noexcept nogil:
    cdef Grid grid
    if not copy_letters(&grid, letters):
        return -1
    return run_chain(&grid, NULL)


cdef bint pack_letters(const Letters* letters, Packed* board) noexcept nogil:
    cdef Grid grid
    if not copy_letters(&grid, letters):
        return False
    pack(grid.cells, ROWS, board)
    return True


cdef int resolve(Packed* board, int32_t* score) noexcept nogil:
    cdef Grid grid
    load(&grid, board)
    score[0] = 0
    cdef int chains = run_chain(&grid, score)
    if chains:
        pack(grid.cells, ROWS, board)
    return chains


cdef void settle(const Packed* before, Packed* after) noexcept nogil:
    cdef Grid grid
    load(&grid, before)
    fall(&grid)
    pack(grid.cells, ROWS, after)


cdef void count_groups(const Packed* board, int32_t* counts) noexcept nogil:
    cdef Grid grid
    cdef uint8_t seen[CELLS]
    cdef uint8_t stack[CELLS + 1]
    cdef int place, size
    load(&grid, board)
    memset(seen, False, CELLS)
    memset(counts, 0, 3 * sizeof(int32_t))
    for place in range(COLUMNS, CELLS):
        if is_colored(grid.cells[place]) and not seen[place]:
            size = flood(grid.cells, place, seen, stack)
            if size < MIN_GROUP:
                counts[size - 1] += 1


cdef void size_groups(const Packed* board, uint8_t* sizes) noexcept nogil:
    cdef Grid grid
    cdef uint8_t seen[CELLS]
    cdef uint8_t stack[CELLS + 1]
    cdef int place, size, i
    load(&grid, board)
    memset(seen, False, CELLS)
    memset(sizes, 0, CELLS)
    for place in range(COLUMNS, CELLS):
        if is_colored(grid.cells[place]) and not seen[place]:
            size = flood(grid.cells, place, seen, stack)
            for i in range(size):
                sizes[stack[i]] = size


cdef int count_steps(const Packed* board, StepCounts* steps) noexcept nogil:
    cdef Grid grid
    cdef Cleared step
    cdef StepCounts* counts
    cdef int chains = 0
    load(&grid, board)
    while True:
        find_groups(&grid, &step)
        if step.groups == 0:
            return chains
        counts, chains = steps + chains, chains + 1
        clear(&grid, &step)
        counts.puyos, counts.groups, counts.colors = step.popped, step.groups, colors_in(&step)
        counts.garbage, counts.score = step.cleared - step.popped, score_of(&step, chains)
        pack(grid.cells, ROWS, &counts.cleared)
        fall(&grid)


cdef FoundPiles find_piles(const Packed* board, int max_added, Wanted wanted) noexcept nogil:
    """Every pile is wanted, so a search on flood checks what the vector kernels leave out."""
    cdef Grid grid, trial
    cdef Cleared step
    cdef uint8_t seen[CELLS]
    cdef Piles piles = 0
    cdef int column, color, row, lowest
    load(&grid, board)
    find_groups(&grid, &step)
    if step.groups:
        return FoundPiles(0, 0)
    for column in range(COLUMNS):
        lowest = VISIBLE_ROWS - height(board, column)
        for color in range(1, COLORS + 1):
            trial = grid
            for row in range(lowest, max(lowest - max_added, 0), -1):
                trial.cells[row * COLUMNS + column] = color
                memset(seen, False, CELLS)
                if flood(trial.cells, row * COLUMNS + column, seen, step.stack) >= MIN_GROUP:
                    piles |= <Piles>(lowest - row + 1) << 2 * (COLORS * column + color - 1)
                    break
    return FoundPiles(piles, piles)


cdef uint32_t filter_moves(const Packed* board, uint16_t pair) noexcept nogil:
    """Every move passes, for the same reason."""
    return ~0U


cdef void place_each(
    const Packed* board, const Packed* templates, uint32_t moves, char* children, int stride
) noexcept nogil:
    cdef const Packed* template
    cdef unsigned added
    cdef int plane, column
    while moves:
        template = templates + lowest_bit(moves)
        for column in range(COLUMNS):
            for plane in range(PLANES):
                added = template.planes[plane][column] * landing_cell(board, column) >> 1
                (<Packed*>children).planes[plane][column] = board.planes[plane][column] | added
        children, moves = children + stride, moves & (moves - 1)


cdef void unpack_cells(const Packed* boards, int rows, Py_ssize_t n, uint8_t* cells) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        unpack(boards + i, rows, cells + i * rows * COLUMNS)


# Many boards

cdef bint count_cells(
    const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains, void* scratch
) noexcept nogil:
    cdef Grid grid
    cdef Py_ssize_t i
    for i in range(n):
        if not copy_cells(&grid, cells + i * rows * COLUMNS, rows):
            return False
        chains[i] = run_chain(&grid, NULL)
    return True


cdef bint pack_cells(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil:
    cdef Grid grid
    cdef Py_ssize_t i
    for i in range(n):
        if not copy_cells(&grid, cells + i * rows * COLUMNS, rows):
            return False
        pack(grid.cells, ROWS, boards + i)
    return True


cdef void resolve_many(const Packed* boards, int n, Results out, void* scratch) noexcept nogil:
    resolve_each(&own_entries, boards, n, out)


cdef void count_groups_many(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        count_groups(boards + i, counts + 3 * i)


cdef void find_piles_many(
    const Packed* boards, Py_ssize_t n, int max_added, Wanted wanted, FoundPiles* piles
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        piles[i] = find_piles(boards + i, max_added, wanted)


cdef void run_few_trials(const Packed* boards, const Trials* trials, Results out) noexcept nogil:
    cdef Packed board
    cdef int i
    for i in range(trials.count):
        add_placement(boards + trials.parents[i], trials.placements[i], &board)
        resolve_into(&own_entries, board, out, i)


cdef void run_trials(
    const Packed* boards, Trials* trials, Results out, void* scratch
) noexcept nogil:
    run_few_trials(boards, trials, out)


cdef void filter_moves_many(
    const Packed* boards, const uint16_t* chosen, const uint16_t* pairs, int n, uint32_t* moves
) noexcept nogil:
    memset(moves, 0xFF, n * sizeof(uint32_t))


include "one_entries.pxi"
include "many_entries.pxi"
install_one(&own_entries)
