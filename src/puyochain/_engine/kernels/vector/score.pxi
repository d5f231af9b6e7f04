# The Tsu score of one step, in tens of points so that a whole chain's fits a lane.
#
# Only the group bonus needs to know the groups. Fewer than eight popping cells are one group, and
# so are fewer than eight of one color. Only a large pop, of eight or more of a color, is split.

cdef enum:
    ONE_GROUP = 2 * MIN_GROUP - 1  # cells, at most


cdef inline vec group_bonus(vec size) noexcept nogil:
    """0 up to size 4, then 2, 3, 4, 5, 6, 7, and 10 from size 11."""
    cdef vec extra = excess(size, MIN_GROUP)
    return at_most(v_add(v_add(extra, one_if(extra)), v_shl(excess(size, 10), 1)), 10)


cdef inline vec grow_in_column(vec cells, vec popping) noexcept nogil:
    """Extend cells one row up, and then all the way down, as the carry of a sum does.

                   floor ... top
        popping    1 0 1 1 1 1 1
        cells      0 0 0 0 1 1 0      after the step up
        sum        1 1 0 0 1 0 1
        changed    0 1 1 1 0 1 0      sum ^ popping
        result     0 0 1 1 1 1 0      (changed | cells) & popping
    """
    cells = v_and(v_or(cells, at_below(cells)), popping)
    return v_and(v_or(cells, v_xor(v_add(popping, cells), popping)), popping)


cdef inline vec take_group(vec* popping) noexcept nogil:
    """Remove a group from each board's cells of one color, and return its size."""
    cdef vec group[SPAN]
    cdef vec missing
    cdef int x
    first_cells(popping, group)
    while True:
        for x in range(SPAN):
            group[x] = v_or(group[x], v_and(at_left(group, x), popping[x]))
            group[x] = grow_in_column(group[x], popping[x])
        for x in range(SPAN - 1, -1, -1):
            group[x] = v_or(group[x], v_and(at_right(group, x), popping[x]))
            group[x] = grow_in_column(group[x], popping[x])
        missing = v_zero()
        for x in range(SPAN):
            missing = v_or(missing, v_and(touching(group, x), v_xor(popping[x], group[x])))
        if not v_any(missing):
            break
    for x in range(SPAN):
        popping[x] = v_xor(popping[x], group[x])
    return size_of(group)


cdef inline vec score_step(
    const Field* field, const vec* popping, int step, LargePops* later
) noexcept nogil:
    """Large pops are split here if `later` is NULL. Otherwise their bonus is left for it to add."""
    cdef vec cells[SPAN]
    cdef vec puyos = size_of(popping)
    cdef vec bonus = v_splat(8 * (step - 1) if step < 4 else 32 * (step - 3))
    cdef vec doubled = v_splat(1)  # once for each color
    cdef vec size, taken
    cdef Color color
    cdef int code, x
    if not v_any(excess(puyos, ONE_GROUP)):
        return times_bonus(puyos, v_add(bonus, group_bonus(puyos)))

    for code in range(1, COLORS + 1):
        color = color_of(v_splat(code))
        for x in range(SPAN):
            cells[x] = of_color(field, x, popping[x], &color)
        if not v_any(union_of(cells)):
            continue
        size = size_of(cells)
        doubled = v_add(doubled, v_mul(doubled, one_if(size)))
        if later != NULL:
            size = leave_for_later(later, cells, size, puyos, step)
        while v_any(excess(size, ONE_GROUP)):
            taken = take_group(cells)
            bonus, size = v_add(bonus, group_bonus(taken)), v_sub(size, taken)
        bonus = v_add(bonus, group_bonus(size))
    bonus = v_add(bonus, v_mul(v_shr(doubled, 2), v_splat(3)))  # 0, 3, 6, 12, 24 for the colors
    return times_bonus(puyos, bonus)


cdef inline vec times_bonus(vec puyos, vec bonus) noexcept nogil:
    return v_mul(puyos, v_add(excess(bonus, 1), v_splat(1)))  # the bonus is at least 1
