# As one_entries.pxi, for the entries that take many boards.


cdef void install_many(Kernel* table) noexcept:
    table.count_cells = count_cells
    table.pack_cells = pack_cells
    table.resolve_many = resolve_many
    table.count_groups_many = count_groups_many
    table.find_piles_many = find_piles_many
    table.run_trials = run_trials
    table.screen_moves = screen_moves
