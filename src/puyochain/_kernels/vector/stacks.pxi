# The stacks of one to three puyos that would fire a chain, found without trying any.
#
# Where nothing pops, every group has one, two or three puyos. A stack of k fires if the
# groups of its color that it touches hold 4 - k puyos between them.


cdef inline vec touching(vec cells) noexcept nogil:
    """The cells beside or directly above one of `cells`."""
    return or3(at_left(&cells, 0, ONE), at_right(&cells, 0, ONE), at_below(cells))


cdef void find_stacks(const Packed* board, int max_added, Stacks* stacks) noexcept nogil:
    cdef Field field
    cdef Links links
    cdef vec popping
    load_board(&field, board)
    find_links(&field, &links, ONE)
    stacks.firing = 0
    if v_any(find_popping(&links, &popping, ONE)):
        return

    cdef vec colored = visible_colors_in(&field, 0)
    cdef vec in_two_or_more = ends_of(links.down[0], links.right, 0, ONE)
    cdef vec in_three = v_or(links.two[0], linked_to(&links, links.two, 0, ONE))

    # The cell in which each added puyo would rest, if it is visible.
    cdef vec puyos = puyos_in(&field, 0)
    cdef vec floor = from_halves(0x1000100010001000ULL, 0x10001000ULL)
    cdef vec first = only(v_without(v_or(at_below(puyos), floor), puyos), VISIBLE)
    cdef vec second = only(at_below(first), VISIBLE if max_added > 1 else 0)
    cdef vec third = only(at_below(second), VISIBLE if max_added > 2 else 0)
    cdef vec room = or3(first, second, third)

    cdef vec own, left, right, below, two_sides, near_pair, near1, near2, near3, fires, cells
    cdef uint64_t firing = 0, low, high
    cdef int color
    for color in range(1, COLORS + 1):
        own = with_code(&field, 0, colored, color)
        left, right, below = at_left(&own, 0, ONE), at_right(&own, 0, ONE), at_below(own)
        two_sides = v_or(v_and(left, right), v_and(v_or(left, right), below))
        near_pair = touching(v_and(own, in_two_or_more))

        # A puyo in a cell of near<n> would join at least n others.
        near1 = or3(left, right, below)
        near2 = v_or(two_sides, near_pair)
        near3 = or3(
            touching(v_and(own, in_three)),
            v_and(two_sides, near_pair),
            v_and(v_and(left, right), below),
        )
        fires = or3(
            v_and(first, near3),
            v_and(second, or3(near2, at_below(near2), v_and(near1, at_below(near1)))),
            v_and(third, or3(near1, at_below(near1), at_below(at_below(near1)))),
        )

        # The stack ends at the first puyo that fires.
        cells = v_without(room, at_below(fires))
        low, high = v_low(cells), v_high(cells)
        memcpy(&stacks.cells[color - 1][0], &low, 8)
        memcpy(&stacks.cells[color - 1][4], &high, 8)
        # The product moves bit c to bit 8 * c.
        firing |= (v_nonzero_lanes(fires) * 0x810204081ULL & 0x010101010101ULL) << (color - 1)
    stacks.firing = firing
