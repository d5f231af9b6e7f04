# The piles of one to three puyos that would fire a chain, found without trying any.
#
# A pile of k fires if the groups of its color that it touches hold 4 - k puyos between them:
#
#     puyos      near.one    near.two
#     R . .      . x .       . . .        <- second
#     G . R      . x .       . . .        <- first      two reds here join 1 + 1 others


cdef inline vec tops_of_two(const Near* near) noexcept nogil:
    """The cells at which a pile of two would end and fire."""
    return or3(near.two, at_below(near.two), v_and(near.one, at_below(near.one)))


cdef inline vec tops_of_three(const Near* near) noexcept nogil:
    return or3(near.one, at_below(near.one), at_below(at_below(near.one)))


cdef inline vec mark_piles(const Field* field, int max_added, vec* piles) noexcept nogil:
    """Give each column its ten bits of `Piles`. The result is that of `find_sizes`."""
    cdef Sizes sizes
    cdef Color color
    cdef Near near[SPAN]
    cdef vec rests[SPAN][3]  # the cell in which each added puyo would rest, if it is visible
    cdef vec pops = find_sizes(field, &sizes)
    cdef vec by_one, by_two, by_three, added
    cdef int code, x, puyo
    for x in range(SPAN):
        piles[x] = v_zero()
        for puyo in range(3):
            rests[x][puyo] = only(
                v_shr(landing_on(puyos_in(field, x)), puyo), VISIBLE if puyo < max_added else 0
            )

    for code in range(COLORS, 0, -1):
        color = color_of(v_splat(code))
        find_near(field, &sizes, &color, near)
        for x in range(SPAN):
            by_one = v_and(rests[x][0], near[x].three)
            by_two = v_or(by_one, v_and(rests[x][1], tops_of_two(&near[x])))
            by_three = v_or(by_two, v_and(rests[x][2], tops_of_three(&near[x])))
            # Each mask holds the one before, so 3, 2, 1 or 0 of them are set: 4 - added, or 0.
            added = v_add(v_add(one_if(by_one), one_if(by_two)), one_if(by_three))
            piles[x] = v_or(v_shl(piles[x], 2), only(v_sub(v_zero(), added), 3))
    return pops


cdef inline Piles join_columns(const uint16_t* words, int stride) noexcept nogil:
    cdef Piles piles = 0
    cdef int column
    for column in range(COLUMNS):
        piles |= <Piles>words[column * stride] << 2 * COLORS * column
    return piles
