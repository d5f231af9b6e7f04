# The entries that tell one board's groups apart; table.pxd says what each does.
# From one.pxi this needs the arrangement.


cdef inline int split_groups(
    const Field* field, vec popping, vec* groups, int32_t* colors
) noexcept nogil:
    """Return how many groups pop, with a mask for each, and count their colors."""
    cdef Color color
    cdef vec cells, before
    cdef int code, count = 0
    colors[0] = 0
    for code in range(1, COLORS + 1):
        color = color_of(v_splat(code))
        cells = of_color(field, 0, popping, &color)
        if not v_any(cells):
            continue
        while number_of(size_of(&cells)) > ONE_GROUP:
            before = cells
            take_group(&cells)
            groups[count] = v_xor(before, cells)
            count += 1
        groups[count] = cells
        count += 1 if v_any(cells) else 0
        colors[0] += 1
    return count


cdef inline void fill_cells(vec mask, uint8_t number, uint8_t* cells) noexcept nogil:
    cdef uint64_t bits
    cdef int half, bit
    for half in range(2):
        bits = v_high(mask) if half else v_low(mask)
        while bits:
            bit = lowest_bit(bits)
            cells[COLUMNS * (bit & 15) + 4 * half + (bit >> 4)] = number
            bits &= bits - 1


cdef void size_groups(const Packed* board, uint8_t* sizes) noexcept nogil:
    """Sizes up to 3 are written as the planes of a board, which is then unpacked.

        puyos       R . G G . B B B
        plane 0     x . . . . x x x
        plane 1     . . x x . x x x
    """
    cdef Field field, small
    cdef Sizes marks
    cdef Bonds bonds
    cdef vec groups[MAX_CHAINS]
    cdef vec popping
    cdef int32_t colors
    cdef int group
    load_board(&field, board)
    cdef bint pops = v_any(find_sizes(&field, &marks))
    small.planes[0][0] = v_xor(v_xor(marks.colored[0], marks.in_two_or_more[0]), marks.in_three[0])
    small.planes[1][0], small.planes[2][0] = marks.in_two_or_more[0], v_zero()
    store_cells(&small, ROWS, sizes)
    if pops:
        find_bonds(&field, &bonds)
        find_popping(&bonds, &popping)
        for group in range(split_groups(&field, popping, groups, &colors)):
            fill_cells(groups[group], number_of(size_of(&groups[group])), sizes)


cdef int count_steps(const Packed* board, StepCounts* steps) noexcept nogil:
    cdef Field field
    cdef Bonds bonds
    cdef vec groups[MAX_CHAINS]
    cdef vec popping, cleared
    cdef StepCounts* step
    cdef int chains = 0
    load_board(&field, board)
    while True:
        find_bonds(&field, &bonds)
        if not v_any(find_popping(&bonds, &popping)):
            return chains
        step, chains = steps + chains, chains + 1
        step.puyos = number_of(size_of(&popping))
        step.groups = split_groups(&field, popping, groups, &step.colors)
        step.score = 10 * number_of(score_step(&field, &popping, chains, NULL))
        cleared = garbage_in(&field, 0)
        clear(&field, &popping, True)
        cleared = v_without(cleared, garbage_in(&field, 0))
        step.garbage = number_of(size_of(&cleared))
        store_board(&field, &step.cleared)
        fall(&field)
