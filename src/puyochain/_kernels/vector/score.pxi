# The Tsu score of one step, in tens of points so that a whole chain's fits a lane.
#
# A number about a board is in its lane (span = MANY), or in every lane (span = ONE).


cdef inline vec at_most(vec a, uint16_t limit) noexcept nogil:
    return v_sub(a, v_sub_to_zero(a, v_splat(limit)))


cdef inline vec excess(vec a, uint16_t limit) noexcept nogil:
    return v_sub_to_zero(a, v_splat(limit))


cdef inline vec size_of(const vec* mask, int span) noexcept nogil:
    """How many cells each board has in a mask."""
    if span == ONE:
        return v_splat(count_bits(v_low(mask[0])) + count_bits(v_high(mask[0])))
    cdef vec total = v_zero()
    cdef vec twos, fours
    cdef int x, half
    for half in range(2):
        fours = v_zero()  # three columns' counts fit a nibble
        for x in range(3 * half, 3 * half + 3):
            twos = v_sub(mask[x], only(v_shr(mask[x], 1), 0x5555))
            fours = v_add(fours, v_add(only(twos, 0x3333), only(v_shr(twos, 2), 0x3333)))
        total = v_add(total, v_add(only(fours, 0x0F0F), only(v_shr(fours, 4), 0x0F0F)))
    return only(v_add(total, v_shr(total, 8)), 0x00FF)


cdef inline void first_cells(const vec* mask, vec skipped, vec* first, int span) noexcept nogil:
    """Pick each board's first cell of a mask, except where `skipped` has its top bit set."""
    cdef uint64_t low, high
    cdef vec negated
    cdef int x
    if span == ONE:
        low, high = v_low(mask[0]), v_high(mask[0])
        first[0] = from_halves(low & (0 - low), high & (0 - high) if low == 0 else 0)
        return
    for x in range(span):
        negated = v_sub(v_zero(), mask[x])  # has the top bit set, unless the column is empty
        first[x] = v_sub_to_zero(v_and(mask[x], negated), skipped)
        skipped = v_or(skipped, negated)


cdef inline vec grow_in_column(vec cells, vec down) noexcept nogil:
    """Follow links one row up, and then all the way down, as the carry of a sum does."""
    cells = v_or(cells, v_and(down, at_below(cells)))
    return v_or(cells, v_xor(v_add(down, v_and(down, cells)), down))


cdef inline void grow(const Links* links, vec* group, int span) noexcept nogil:
    """Extend cells to their whole groups."""
    cdef vec joined, missing
    cdef int x
    while True:
        for x in range(span):
            joined = v_and(at_left(links.right, x, span), at_left(group, x, span))
            group[x] = grow_in_column(v_or(group[x], joined), links.down[x])
        for x in range(span - 1, -1, -1):
            joined = v_and(links.right[x], at_right(group, x, span))
            group[x] = grow_in_column(v_or(group[x], joined), links.down[x])
        missing = v_zero()
        for x in range(span):
            missing = v_or(missing, v_without(linked_to(links, group, x, span), group[x]))
        if not v_any(missing):
            return


cdef inline vec group_bonus(vec size) noexcept nogil:
    """0 up to size 4, then 2, 3, 4, 5, 6, 7, and 10 from size 11."""
    cdef vec extra = excess(size, MIN_GROUP)
    return at_most(v_add(v_add(extra, at_most(extra, 1)), v_shl(excess(size, 10), 1)), 10)


cdef inline vec color_bonus(const Field* field, const vec* popping, int span) noexcept nogil:
    """0, 3, 6, 12 and 24 for one to five colors."""
    cdef vec doubled = v_splat(1)
    cdef vec cells, present
    cdef int color, x
    for color in range(1, COLORS + 1):
        cells = v_zero()
        for x in range(span):
            cells = v_or(cells, with_code(field, x, popping[x], color))
        present = v_splat(v_any(cells)) if span == ONE else at_most(cells, 1)
        doubled = v_add(doubled, v_mul(doubled, present))
    return v_mul(v_shr(doubled, 2), v_splat(3))


cdef inline vec score_step(
    const Field* field, const Links* links, const vec* popping, int step, int span
) noexcept nogil:
    cdef vec rest[COLUMNS]
    cdef vec group[COLUMNS]
    cdef vec puyos = size_of(popping, span)
    cdef vec left = puyos
    cdef vec bonus = v_splat(8 * (step - 1) if step < 4 else 32 * (step - 3))
    cdef vec size
    cdef int x

    # Fewer than eight popping cells are a single group, so take groups off until then.
    if v_any(excess(left, 7)):
        bonus = v_add(bonus, color_bonus(field, popping, span))
        for x in range(span):
            rest[x] = popping[x]
        while v_any(excess(left, 7)):
            first_cells(rest, only(v_sub(left, v_splat(8)), 0x8000), group, span)
            grow(links, group, span)
            size = size_of(group, span)
            bonus, left = v_add(bonus, group_bonus(size)), v_sub(left, size)
            for x in range(span):
                rest[x] = v_xor(rest[x], group[x])
    bonus = v_add(bonus, group_bonus(left))
    return v_mul(puyos, v_add(excess(bonus, 1), v_splat(1)))  # the bonus is at least 1
