# Popping and falling, for all colors at once and with no flood fill.
#
# Every lane holds one column's word (see layout.pxd), in one of two arrangements:
#
#     span = ONE    one board: its six columns are lanes 0 to 5 of a single vector
#     span = MANY   LANES boards: lane i of vector x is column x of board i
#
# A mask is an array of `span` vectors. `span` is always a constant, so the compiler
# unrolls the loops over it and keeps one side of each test.

cdef enum:
    ONE = 1
    MANY = 6

cdef struct Field:
    vec planes[PLANES][COLUMNS]

# Two neighbors are linked when both are visible and have the same color.
cdef struct Links:
    vec down[COLUMNS]  # the cells linked to the one below
    vec right[COLUMNS]
    vec two[COLUMNS]  # the cells with two links or more
    vec three[COLUMNS]


cdef inline vec or3(vec a, vec b, vec c) noexcept nogil:
    return v_or(v_or(a, b), c)


cdef inline vec only(vec a, uint16_t bits) noexcept nogil:
    return v_and(a, v_splat(bits))


cdef inline vec from_halves(uint64_t low, uint64_t high) noexcept nogil:
    return v_zip_low64(v_from_low(low), v_from_low(high))


# Each cell's view of a mask at its four neighbors

cdef inline vec at_above(vec mask) noexcept nogil:
    return v_add(mask, mask)


cdef inline vec at_below(vec mask) noexcept nogil:
    return v_shr(mask, 1)


cdef inline vec at_left(const vec* mask, int x, int span) noexcept nogil:
    if span == ONE:
        return v_from_lane_before(mask[0])
    return mask[x - 1] if x > 0 else v_zero()


cdef inline vec at_right(const vec* mask, int x, int span) noexcept nogil:
    if span == ONE:
        return v_from_lane_after(mask[0])
    return mask[x + 1] if x < COLUMNS - 1 else v_zero()


# Kinds of cell

cdef inline vec puyos_in(const Field* field, int x) noexcept nogil:
    return or3(field.planes[0][x], field.planes[1][x], field.planes[2][x])


cdef inline vec garbage_in(const Field* field, int x) noexcept nogil:
    return v_and(field.planes[1][x], field.planes[2][x])


cdef inline vec visible_colors_in(const Field* field, int x) noexcept nogil:
    # Of the codes 0 to 6, only 000 and 110 are even with equal high bits.
    return only(v_or(field.planes[0][x], v_xor(field.planes[1][x], field.planes[2][x])), VISIBLE)


cdef inline vec with_code(const Field* field, int x, vec cells, int code) noexcept nogil:
    cdef int plane
    for plane in range(PLANES):
        if code >> plane & 1:
            cells = v_and(cells, field.planes[plane][x])
        else:
            cells = v_without(cells, field.planes[plane][x])
    return cells


# Popping

cdef inline void find_links(const Field* field, Links* links, int span) noexcept nogil:
    cdef vec colored, unlike_below, unlike_right, word
    cdef vec up, left, both_vertical, any_vertical, both_sideways, any_sideways
    cdef int x, plane
    for x in range(span):
        unlike_below = unlike_right = v_zero()
        for plane in range(PLANES):
            word = field.planes[plane][x]
            unlike_below = v_or(unlike_below, v_xor(word, at_below(word)))
            unlike_right = v_or(unlike_right, v_xor(word, at_right(field.planes[plane], x, span)))
        colored = visible_colors_in(field, x)
        links.down[x] = v_without(colored, unlike_below)
        links.right[x] = v_without(colored, unlike_right) if x < COLUMNS - 1 else v_zero()

        up, left = at_above(links.down[x]), at_left(links.right, x, span)
        both_vertical, any_vertical = v_and(up, links.down[x]), v_or(up, links.down[x])
        both_sideways, any_sideways = v_and(left, links.right[x]), v_or(left, links.right[x])
        links.two[x] = or3(both_vertical, both_sideways, v_and(any_vertical, any_sideways))
        links.three[x] = v_or(
            v_and(both_vertical, any_sideways), v_and(both_sideways, any_vertical)
        )


cdef inline vec ends_of(vec down, const vec* right, int x, int span) noexcept nogil:
    """The cells at either end of some links."""
    return v_or(v_or(down, at_above(down)), v_or(right[x], at_left(right, x, span)))


cdef inline vec linked_to(const Links* links, const vec* mask, int x, int span) noexcept nogil:
    return v_or(
        v_or(v_and(links.down[x], at_below(mask[x])), at_above(v_and(links.down[x], mask[x]))),
        v_or(
            v_and(links.right[x], at_right(mask, x, span)),
            v_and(at_left(links.right, x, span), at_left(mask, x, span)),
        ),
    )


cdef inline vec find_popping(const Links* links, vec* popping, int span) noexcept nogil:
    """Mark the groups of four or more. The result is nonzero in the lanes that have a core.

    A core has three links, or has two and is linked to another cell with two. Every
    group of four or more has one, no smaller group does, and its other cells touch one:

        group      links      cores
        R . . .    1 . . .    - . . .
        R R R .    2 2 1 .    C C - .
    """
    cdef vec cores[COLUMNS]
    cdef vec right[COLUMNS]
    cdef vec down, any_core = v_zero()
    cdef int x
    for x in range(span):  # the links with two at both ends
        down = v_and(links.down[x], v_and(links.two[x], at_below(links.two[x])))
        right[x] = v_and(links.right[x], v_and(links.two[x], at_right(links.two, x, span)))
        cores[x] = v_or(links.three[x], ends_of(down, right, x, span))
        any_core = v_or(any_core, cores[x])
    for x in range(span):  # the links with a core at either end
        down = v_and(links.down[x], v_or(cores[x], at_below(cores[x])))
        right[x] = v_and(links.right[x], v_or(cores[x], at_right(cores, x, span)))
        popping[x] = ends_of(down, right, x, span)
    return any_core


cdef inline void clear(Field* field, const vec* popping, bint garbage, int span) noexcept nogil:
    """Empty the popping cells and, if there may be `garbage`, the visible garbage beside them."""
    cdef vec gone[COLUMNS]
    cdef vec touched
    cdef int x, plane
    for x in range(span):
        gone[x] = popping[x]
    if garbage:
        for x in range(span):
            touched = v_or(
                v_or(at_above(popping[x]), at_below(popping[x])),
                v_or(at_left(popping, x, span), at_right(popping, x, span)),
            )
            gone[x] = v_or(gone[x], v_and(touched, only(garbage_in(field, x), VISIBLE)))
    for x in range(span):
        for plane in range(PLANES):
            field.planes[plane][x] = v_without(field.planes[plane][x], gone[x])


# Falling

cdef inline vec holes_in(const Field* field, int x) noexcept nogil:
    """The empty cells under a puyo. Negation flips every bit past the topmost one."""
    cdef vec puyos = puyos_in(field, x)
    return only(v_without(v_sub(v_zero(), puyos), puyos), FIELD)


cdef inline vec close_top_hole(Field* field, int x, vec holes) noexcept nogil:
    """Move all that is above the topmost hole down one row, and return the other holes.

                 floor ... top
        word       1 0 1 0 1 1
        holes      0 1 0 1 0 0
        above      0 0 0 0 1 1
        sum        1 0 1 1 1 0      word + (word & above)
    """
    cdef vec borrowed = v_sub_to_zero(holes, v_splat(1))
    cdef vec above = v_without(borrowed, holes)
    cdef int plane
    for plane in range(PLANES):
        field.planes[plane][x] = v_add(field.planes[plane][x], v_and(field.planes[plane][x], above))
    return v_and(holes, borrowed)


cdef inline void fall(Field* field, int span) noexcept nogil:
    cdef vec holes[COLUMNS]
    cdef vec remaining
    cdef int x, _
    for x in range(span):
        holes[x] = holes_in(field, x)
        for _ in range(4):  # closing holes that are not there is cheaper than asking
            holes[x] = close_top_hole(field, x, holes[x])
    while True:
        remaining = v_zero()
        for x in range(span):
            holes[x] = close_top_hole(field, x, holes[x])
            remaining = v_or(remaining, holes[x])
        if not v_any(remaining):
            return
