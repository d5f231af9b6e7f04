"""The readable engine: flood fill and gravity over a fixed array of cells.

The inner loops write first and then advance by 0 or 1, because a branch on a random
cell is mispredicted half of the time. That is why the stack has one spare entry.
"""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

from puyochain._kernels.layout cimport (
    CELLS, COLORS, COLUMNS, EMPTY, GARBAGE, MIN_GROUP, NO_CELL, ROWS, VISIBLE_ROWS, Packed,
    code_of_letter, count_bits, height, pack, unpack,
)
from puyochain._kernels.table cimport Letters, Stacks

# Beyond a wall, the floor or the top visible row, a place is its own neighbor.
cdef uint8_t NEIGHBORS[CELLS][4]


cdef void find_neighbors() noexcept:
    cdef int place, row, column
    for place in range(COLUMNS, CELLS):
        row, column = place // COLUMNS, place % COLUMNS
        NEIGHBORS[place][0] = place - COLUMNS if row > 1 else place
        NEIGHBORS[place][1] = place + COLUMNS if row < ROWS - 1 else place
        NEIGHBORS[place][2] = place - 1 if column > 0 else place
        NEIGHBORS[place][3] = place + 1 if column < COLUMNS - 1 else place


# The rules

cdef inline bint is_colored(uint8_t code) noexcept nogil:
    return <uint8_t>(code - 1) < COLORS


cdef inline int flood(
    const uint8_t* cells, int start, uint8_t* seen, uint8_t* stack
) noexcept nogil:
    """Push the places of the group around `start` on `stack`, and return its size."""
    cdef uint8_t color = cells[start]
    cdef int size = 1, done = 0, place, side, neighbor, joins
    stack[0] = start
    seen[start] = True
    while done < size:
        place = stack[done]
        done += 1
        for side in range(4):
            neighbor = NEIGHBORS[place][side]
            joins = (cells[neighbor] == color) & ~seen[neighbor]
            seen[neighbor] |= joins
            stack[size] = neighbor
            size += joins
    return size


cdef inline int find_seeds(const uint8_t* cells, uint8_t* seeds) noexcept nogil:
    """List the puyos that have two neighbors like them, as every group of four has one.

    Walls are ignored here, which only adds a few seeds that lead to nothing.
    """
    cdef uint8_t promising[CELLS]
    cdef uint8_t color, alike
    cdef int place, count = 0
    for place in range(COLUMNS, CELLS):
        color = cells[place]
        alike = (cells[place - 1] == color) + (cells[place + 1] == color)
        alike += (cells[place - COLUMNS] == color) + (cells[place + COLUMNS] == color)
        promising[place] = is_colored(color) & (alike >= 2)
    for place in range(COLUMNS, CELLS):
        seeds[count] = place
        count += promising[place]
    return count


cdef inline void find_groups(const Grid* grid, Step* step) noexcept nogil:
    cdef uint8_t seen[CELLS]
    cdef uint8_t seeds[CELLS]
    cdef int i, place, size, groups = 0, popped = 0
    memset(seen, False, CELLS)
    for i in range(find_seeds(grid.cells, seeds)):
        place = seeds[i]
        if seen[place]:
            continue
        size = flood(grid.cells, place, seen, step.stack + popped)
        step.group_ends[groups] = popped + size
        step.group_colors[groups] = grid.cells[place]
        groups += size >= MIN_GROUP
        popped += size * (size >= MIN_GROUP)
    step.groups, step.popped = groups, popped


cdef inline void clear(Grid* grid, Step* step) noexcept nogil:
    """Empty the groups and the visible garbage that touches them."""
    cdef int i, side, neighbor, cleared = step.popped
    for i in range(step.popped):
        grid.cells[step.stack[i]] = EMPTY
        for side in range(4):
            neighbor = NEIGHBORS[step.stack[i]][side]
            if grid.cells[neighbor] == GARBAGE:
                grid.cells[neighbor] = EMPTY
                step.stack[cleared] = neighbor
                cleared += 1
    step.cleared = cleared


cdef void fall(Grid* grid) noexcept nogil:
    cdef int column, row, place, landing
    cdef uint8_t code
    for column in range(COLUMNS):
        landing = (ROWS - 1) * COLUMNS + column
        for row in range(ROWS - 1, -1, -1):
            place = row * COLUMNS + column
            code = grid.cells[place]
            grid.cells[place] = EMPTY
            grid.cells[landing] = code
            landing -= COLUMNS * (code != EMPTY)


cdef bint advance(Grid* grid, Step* step) noexcept nogil:
    """Play one step of the chain. If nothing pops, nothing falls, and the result is False."""
    find_groups(grid, step)
    if step.groups == 0:
        return False
    clear(grid, step)
    fall(grid)
    return True


cdef int score_of(const Step* step, int number) noexcept nogil:
    """The Tsu score of step 1, 2, ... The rule's upper clamp of 999 cannot bind on 78 cells."""
    cdef int bonus = 8 * (number - 1) if number < 4 else 32 * (number - 3)
    cdef int group, size, colors = 0
    for group in range(step.groups):
        size = step.group_ends[group] - (step.group_ends[group - 1] if group else 0)
        bonus += 0 if size == MIN_GROUP else size - 3 if size < 11 else 10
        colors |= 1 << step.group_colors[group]
    bonus += 3 * (1 << count_bits(colors) >> 2)  # 0, 3, 6, 12, 24
    return 10 * step.popped * max(bonus, 1)


cdef int run_chain(Grid* grid, int32_t* score) noexcept nogil:
    """Return the chain's length, and add to `score` unless it is NULL."""
    cdef Step step
    cdef int chains = 0
    while advance(grid, &step):
        chains += 1
        if score != NULL:
            score[0] += score_of(&step, chains)
    return chains


# Filling a grid

cdef void load(Grid* grid, const Packed* board) noexcept nogil:
    memset(grid, EMPTY, sizeof(Grid))
    unpack(board, ROWS, grid.cells)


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


# The kernel table; table.pxd says what each entry does.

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


cdef void find_stacks(const Packed* board, int max_added, Stacks* stacks) noexcept nogil:
    cdef Grid grid, trial
    cdef Step step
    cdef uint8_t seen[CELLS]
    cdef int column, color, row, lowest
    stacks.firing = 0
    load(&grid, board)
    find_groups(&grid, &step)
    if step.groups:
        return
    for column in range(COLUMNS):
        lowest = VISIBLE_ROWS - height(board, column)
        for color in range(1, COLORS + 1):
            trial = grid
            for row in range(lowest, max(lowest - max_added, 0), -1):
                trial.cells[row * COLUMNS + column] = color
                memset(seen, False, CELLS)
                if flood(trial.cells, row * COLUMNS + column, seen, step.stack) >= MIN_GROUP:
                    stacks.firing |= 1ULL << (8 * column + color - 1)
                    stacks.cells[color - 1][column] = (2 << lowest) - (1 << row)
                    break


cdef bint count_cells(const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains) noexcept nogil:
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


cdef void count_many(const Packed* boards, Py_ssize_t n, int32_t* chains) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        chains[i] = count(boards + i)


cdef void resolve_many(
    Packed* boards, Py_ssize_t n, int32_t* chains, int32_t* scores
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        chains[i] = resolve(boards + i, scores + i)


cdef void count_groups(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil:
    cdef Grid grid
    cdef uint8_t seen[CELLS]
    cdef uint8_t stack[CELLS + 1]
    cdef Py_ssize_t i
    cdef int place, size
    memset(counts, 0, 3 * n * sizeof(int32_t))
    for i in range(n):
        load(&grid, boards + i)
        memset(seen, False, CELLS)
        for place in range(COLUMNS, CELLS):
            if is_colored(grid.cells[place]) and not seen[place]:
                size = flood(grid.cells, place, seen, stack)
                if size < MIN_GROUP:
                    counts[3 * i + size - 1] += 1


find_neighbors()
include "fill_table.pxi"
