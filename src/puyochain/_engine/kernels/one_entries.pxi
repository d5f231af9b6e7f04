# Each engine names its functions after the entries of table.pxd, and includes this.


cdef void install_one(Kernel* table) noexcept:
    table.count = count
    table.count_letters = count_letters
    table.pack_letters = pack_letters
    table.resolve = resolve
    table.settle = settle
    table.count_groups = count_groups
    table.size_groups = size_groups
    table.count_steps = count_steps
    table.find_piles = find_piles
    table.filter_moves = filter_moves
    table.place_each = place_each
    table.run_few_trials = run_few_trials
    table.unpack_cells = unpack_cells
