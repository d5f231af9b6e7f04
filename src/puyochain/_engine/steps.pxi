# Records what the flood engine does in each step of a chain, for `trace`.
# From board.pyx this needs `Board` and `make_board`.


cdef tuple cells_at(const uint8_t* places, int start, int stop):
    return tuple(sorted([(places[i] // COLUMNS, places[i] % COLUMNS) for i in range(start, stop)]))


def record_steps(Board board not None):
    """Return (groups, garbage cells, score, board after) for each step."""
    cdef flood.Grid grid
    cdef flood.Cleared step
    cdef Packed after
    cdef int group, start
    steps = []
    flood.load(&grid, &board.packed)
    while flood.advance(&grid, &step):
        groups, start = [], 0
        for group in range(step.groups):
            cells = cells_at(step.stack, start, step.group_ends[group])
            groups.append((step.group_colors[group], cells))
            start = step.group_ends[group]
        groups.sort(key=lambda found: found[1])
        garbage = cells_at(step.stack, step.popped, step.cleared)
        pack(grid.cells, ROWS, &after)
        steps.append((groups, garbage, flood.score_of(&step, len(steps) + 1), make_board(&after)))
    return steps
