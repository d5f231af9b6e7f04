"""The readable engine: flood fill and gravity over a fixed array of cells.

The inner loops write first and then advance by 0 or 1, because a branch on a random
cell is mispredicted half of the time. That is why the stack has one spare entry.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from puyochain._engine.kernels.placements cimport add_placement, landing_cell
from puyochain._engine.kernels.layout cimport (
    CELLS, COLORS, COLUMNS, EMPTY, GARBAGE, MIN_GROUP, NO_CELL, PLANES, ROWS, VISIBLE_ROWS, Packed,
    code_of_letter, count_bits, height, lowest_bit, pack, unpack,
)
from puyochain._engine.kernels.one_by_one cimport resolve_each, resolve_into
from puyochain._engine.kernels.table cimport (
    FoundPiles, Letters, Piles, Results, StepCounts, Trials, Wanted,
)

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


cdef inline void find_groups(const Grid* grid, Cleared* step) noexcept nogil:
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


cdef inline void clear(Grid* grid, Cleared* step) noexcept nogil:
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


cdef bint advance(Grid* grid, Cleared* step) noexcept nogil:
    """Play one step of the chain. If nothing pops, nothing falls, and the result is False."""
    find_groups(grid, step)
    if step.groups == 0:
        return False
    clear(grid, step)
    fall(grid)
    return True


cdef inline int colors_in(const Cleared* step) noexcept nogil:
    cdef int group, colors = 0
    for group in range(step.groups):
        colors |= 1 << step.group_colors[group]
    return count_bits(colors)


cdef int score_of(const Cleared* step, int number) noexcept nogil:
    """The Tsu score of step 1, 2, ... The rule's upper clamp of 999 cannot bind on 78 cells."""
    cdef int bonus = 8 * (number - 1) if number < 4 else 32 * (number - 3)
    cdef int group, size
    for group in range(step.groups):
        size = step.group_ends[group] - (step.group_ends[group - 1] if group else 0)
        bonus += 0 if size == MIN_GROUP else size - 3 if size < 11 else 10
    bonus += 3 * (1 << colors_in(step) >> 2)  # 0, 3, 6, 12, 24
    return 10 * step.popped * max(bonus, 1)


cdef int run_chain(Grid* grid, int32_t* score) noexcept nogil:
    """Return the chain's length, and add to `score` unless it is NULL."""
    cdef Cleared step
    cdef int chains = 0
    while advance(grid, &step):
        chains += 1
        if score != NULL:
            score[0] += score_of(&step, chains)
    return chains


cdef void load(Grid* grid, const Packed* board) noexcept nogil:
    memset(grid, EMPTY, sizeof(Grid))
    unpack(board, ROWS, grid.cells)


find_neighbors()
include "flood_entries.pxi"
