# As one_entries.pxi, for the entries that take many boards.

from puyochain._engine.kernels.layout cimport COLORS
from puyochain._engine.kernels.redraw cimport Drawing, redraw


cdef void redraw_many(Drawing* drawing, int n) noexcept nogil:
    cdef int i
    for i in range(n):
        redraw(drawing, i, COLORS)


cdef void install_many(Kernel* table) noexcept:
    table.count_cells = count_cells
    table.pack_cells = pack_cells
    table.resolve_many = resolve_many
    table.count_groups_many = count_groups_many
    table.find_piles_many = find_piles_many
    table.run_trials = run_trials
    table.filter_moves_many = filter_moves_many
    table.redraw_many = redraw_many
