# Which moves may fire, found without trying any.

cdef enum:
    ALL_PLACES = (1 << PLACES) - 1


cdef inline vec firing_places(
    const vec* landing, const Near* first, const Near* second
) noexcept nogil:
    """A bit for each place where either puyo fires alone. `first` is the lower or the left one.

        puyos       landing     first.three     second.three
        . . . .     x . . .     x . . .         . . . .
        R . . .     . x . .     . x . .         . . . .
        R R . .     . . x x     . . x .         . . . .

    For red and then green, a mark in both `landing` and `first.three` gives upright 0 to 2, and
    flat from 0 to 2. The second puyo is tested one cell up, or on the next column's landing.
    """
    cdef vec upright[SPAN]
    cdef vec flat[SPAN]
    cdef vec by_second[SPAN]
    cdef int x
    for x in range(SPAN):
        by_second[x] = v_and(landing[x], second[x].three)
    for x in range(SPAN):
        upright[x] = flat[x] = v_and(landing[x], first[x].three)
        upright[x] = v_or(upright[x], v_and(only(at_below(landing[x]), VISIBLE), second[x].three))
        flat[x] = v_or(flat[x], at_right(by_second, x))
    return as_places(upright, flat)


cdef inline vec joining_places(const vec* landing, const Near* near) noexcept nogil:
    """A bit for each place where two puyos of one color may fire together.

    A flat pair needs two others if its puyos touch. If it is torn, one group must touch both,
    and is counted twice; that the group is the same is not checked.

        R * * R      others 1 + 1, level: fires        . * .      others 2 + 2, torn: passes,
                                                       * R R      and here it does fire
    """
    cdef vec others[SPAN]
    cdef vec upright[SPAN]
    cdef vec flat[SPAN]
    cdef vec level
    cdef int x
    for x in range(SPAN):
        upright[x] = v_and(only(at_below(landing[x]), VISIBLE), tops_of_two(&near[x]))
        others[x] = v_add(
            one_if(v_and(landing[x], near[x].one)), one_if(v_and(landing[x], near[x].two))
        )
    for x in range(SPAN):
        level = one_if(v_and(landing[x], at_right(landing, x)))
        flat[x] = excess(v_add(v_add(others[x], at_right(others, x)), level), 2)
    return as_places(upright, flat)


cdef inline vec as_places(const vec* upright, const vec* flat) noexcept nogil:
    """A flat pair is marked in its left column."""
    return v_or(columns_with(upright), only(v_shl(columns_with(flat), COLUMNS), ALL_PLACES))


cdef inline void filter_places(const Field* field, vec pairs, vec* places) noexcept nogil:
    """Set places[0] for the axis as the lower or left puyo, and places[1] for the child."""
    cdef Sizes sizes
    cdef Near near[2][SPAN]
    cdef vec landing[SPAN]
    cdef vec cells[SPAN]
    cdef vec pops = find_sizes(field, &sizes)
    cdef vec both = v_mul(one_if(on_board(pops)), v_splat(ALL_PLACES))
    cdef vec one_color = v_equal(only(pairs, 0xFF), v_shr(pairs, 8))
    cdef int x, puyo
    for x in range(SPAN):
        landing[x] = only(landing_on(puyos_in(field, x)), VISIBLE)
    for puyo in range(2):
        find_color(field, &sizes, color_of(v_shr(pairs, 8 * puyo)), cells)
        find_near(&sizes, cells, near[puyo])
    if v_any(one_color):
        both = v_or(both, v_and(one_color, joining_places(landing, near[0])))
    for puyo in range(2):
        places[puyo] = v_or(both, firing_places(landing, near[puyo], near[1 - puyo]))
