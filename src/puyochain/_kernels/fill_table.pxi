# Each engine names its functions after the entries of table.pxd, and ends by including this.

table.count = count
table.count_letters = count_letters
table.pack_letters = pack_letters
table.resolve = resolve
table.find_stacks = find_stacks
table.count_cells = count_cells
table.pack_cells = pack_cells
table.count_many = count_many
table.resolve_many = resolve_many
table.count_groups = count_groups
