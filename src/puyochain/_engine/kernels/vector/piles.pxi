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


cdef inline void find_bearing(const Field* field, vec* bearing) noexcept nogil:
    """Mark the groups of up to three whose popping may make something fall.

        puyos       bearing
        G . . .     . . . .
        R R . B     x x . .     A group bears a puyo that is not its own, or touches garbage.
    """
    cdef Bonds bonds
    cdef vec garbage[SPAN]
    cdef vec grown[SPAN]
    cdef int x
    find_bonds(field, &bonds)
    for x in range(SPAN):
        garbage[x] = garbage_in(field, x)
    for x in range(SPAN):
        bearing[x] = v_or(
            v_without(at_above(puyos_in(field, x)), at_above(bonds.down[x])), touching(garbage, x)
        )
    for x in range(SPAN):
        grown[x] = v_or(bearing[x], bonded_to(&bonds, bearing, x))
    for x in range(SPAN):
        bearing[x] = v_or(grown[x], bonded_to(&bonds, grown, x))


cdef inline vec may_be_large(const Near* near, vec pile, const vec* rests) noexcept nogil:
    """Nonzero unless the `pile`'s cells surely complete a group of exactly four."""
    cdef vec contacts = v_and(pile, near.one)
    return or3(
        v_and(contacts, v_sub(contacts, v_splat(1))),
        v_and(v_and(pile, near.three), v_or(near.two_sides, v_or(rests[1], rests[2]))),
        v_and(v_and(pile, near.two), rests[2]),
    )


cdef inline vec mark_piles(
    const Field* field, int max_added, Wanted wanted, vec* every, vec* chosen
) noexcept nogil:
    """Give each column its ten bits of both `FoundPiles`. The result is that of `find_sizes`."""
    cdef Sizes sizes
    cdef Near near[SPAN]
    cdef vec rests[SPAN][3]  # the cell in which each added puyo would rest, if it is visible
    cdef vec own[SPAN]
    cdef vec bearing[SPAN]
    cdef vec own_bearing[SPAN]
    cdef vec garbage[SPAN]
    cdef vec pops = find_sizes(field, &sizes)
    cdef vec by_one, by_two, by_three, added, pile, matters
    cdef int code, x, puyo
    find_bearing(field, bearing)
    for x in range(SPAN):
        every[x], chosen[x], garbage[x] = v_zero(), v_zero(), garbage_in(field, x)
        for puyo in range(3):
            rests[x][puyo] = only(
                v_shr(landing_on(puyos_in(field, x)), puyo), VISIBLE if puyo < max_added else 0
            )

    for code in range(COLORS, 0, -1):
        if not v_any(find_color(field, &sizes, color_of(v_splat(code)), own)):
            continue
        find_near(&sizes, own, near)
        for x in range(SPAN):
            own_bearing[x] = v_or(v_and(own[x], bearing[x]), garbage[x])
        for x in range(SPAN):
            by_one = v_and(rests[x][0], near[x].three)
            by_two = v_or(by_one, v_and(rests[x][1], tops_of_two(&near[x])))
            by_three = v_or(by_two, v_and(rests[x][2], tops_of_three(&near[x])))
            # Each mask holds the one before, so 3, 2, 1 or 0 of them are set: 4 - added, or 0.
            added = v_add(v_add(one_if(by_one), one_if(by_two)), one_if(by_three))
            added = v_mul(only(v_sub(v_zero(), added), 3), v_splat(1 << 2 * (code - 1)))
            every[x] = v_or(every[x], added)
            if wanted != ANY_CHAIN:
                pile = v_without(  # it ends at the first puyo that fires
                    or3(rests[x][0], rests[x][1], rests[x][2]),
                    at_below(v_or(by_two, at_below(by_one))),
                )
                matters = v_and(pile, beside_or_over(own_bearing, x))
                if wanted == BEST_CHAIN:
                    matters = v_or(matters, may_be_large(&near[x], pile, rests[x]))
                added = v_mul(added, one_if(matters))
            chosen[x] = v_or(chosen[x], added)
    return pops
