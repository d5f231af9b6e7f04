# Moves across lanes: adding a drop to each board, and telling which moves may fire.


cdef inline void add_drops(Field* field, vec drops) noexcept nogil:
    """As `add_drop` in drops.pxd, with a different column in each lane.

        lane            0   1   2
        column          1   0   1
        here[0]         -   x   -      a lane's puyos are picked from its column,
        here[1]         x   -   x      and its new cells are put back there

    Multiplying by the landing cell stands in for a shift by a different number in each lane:

                        floor ... top
        under_pile        1 1 0 0 0
        landing           0 0 1 0 0
        slots                 1 0 1      this plane's bit of the lowest, second and third puyo
        product >> 2      0 0 1 0 1
    """
    cdef vec here[COLUMNS]
    cdef vec under_pile = v_zero()
    cdef vec under_beside = v_zero()
    cdef vec slots, pile, beside
    cdef int x, plane
    for x in range(COLUMNS):
        here[x] = v_equal(v_shr(drops, 12), v_splat(x))
        under_pile = v_or(under_pile, v_and(puyos_in(field, x), here[x]))
        under_beside = v_or(under_beside, v_and(puyos_in(field, x), at_left(here, x)))
    for plane in range(PLANES):
        slots = v_shr(drops, 4 * plane)
        pile = v_shr(v_mul(landing_on(under_pile), only(slots, PILE)), 2)
        beside = v_shr(v_mul(landing_on(under_beside), only(slots, BESIDE)), 3)
        for x in range(COLUMNS):
            field.planes[plane][x] = or3(
                field.planes[plane][x], v_and(pile, here[x]), v_and(beside, at_left(here, x))
            )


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
    cdef vec places = v_zero()
    cdef vec upright, flat
    cdef int x
    for x in range(COLUMNS):
        upright = v_or(
            v_and(landing[x], first[x].three),
            v_and(only(at_below(landing[x]), VISIBLE), second[x].three),
        )
        places = v_or(places, v_shl(one_if(upright), x))
    for x in range(COLUMNS - 1):
        flat = v_or(v_and(landing[x], first[x].three), v_and(landing[x + 1], second[x + 1].three))
        places = v_or(places, v_shl(one_if(flat), COLUMNS + x))
    return places


cdef inline vec joining_places(const vec* landing, const Near* near) noexcept nogil:
    """A bit for each place where two puyos of one color may fire together.

    A flat pair needs two others if its puyos touch. If it is torn, one group must touch both,
    and is counted twice; that the group is the same is not checked.

        R * * R      others 1 + 1, level: fires        . * .      others 2 + 2, torn: passes,
                                                       * R R      and here it does fire
    """
    cdef vec others[COLUMNS]
    cdef vec places = v_zero()
    cdef vec upright, total
    cdef int x
    for x in range(COLUMNS):
        upright = v_and(only(at_below(landing[x]), VISIBLE), tops_of_two(&near[x]))
        places = v_or(places, v_shl(one_if(upright), x))
        others[x] = v_add(
            one_if(v_and(landing[x], near[x].one)), one_if(v_and(landing[x], near[x].two))
        )
    for x in range(COLUMNS - 1):
        total = v_add(v_add(others[x], others[x + 1]), one_if(v_and(landing[x], landing[x + 1])))
        places = v_or(places, v_shl(one_if(excess(total, 2)), COLUMNS + x))
    return places


cdef inline void filter_places(const Field* field, vec pairs, vec* places) noexcept nogil:
    """Set places[0] for the axis as the lower or left puyo, and places[1] for the child."""
    cdef Sizes sizes
    cdef Color color
    cdef Near near[2][COLUMNS]
    cdef vec landing[COLUMNS]
    cdef vec both = v_mul(one_if(find_sizes(field, &sizes)), v_splat((1 << PLACES) - 1))
    cdef vec one_color = v_equal(only(pairs, 0xFF), v_shr(pairs, 8))
    cdef int x, puyo
    for x in range(COLUMNS):
        landing[x] = only(landing_on(puyos_in(field, x)), VISIBLE)
    for puyo in range(2):
        color = color_of(v_shr(pairs, 8 * puyo))
        find_near(field, &sizes, &color, near[puyo])
    if v_any(one_color):
        both = v_or(both, v_and(one_color, joining_places(landing, near[0])))
    for puyo in range(2):
        places[puyo] = v_or(both, firing_places(landing, near[puyo], near[1 - puyo]))
