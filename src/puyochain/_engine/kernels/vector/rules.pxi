# Popping and falling, for all colors at once and with no flood fill.
#
# Every lane holds one column's word (see layout.pxd), and a mask is an array of SPAN vectors.
# one.pxi and many.pxi arrange the lanes in two ways, and say what lies to the left and right.

cdef struct Field:
    vec planes[PLANES][SPAN]

# A color for each lane, as the planes of a column that is full of it.
cdef struct Color:
    vec planes[PLANES]

# Two neighbors are bonded when both are visible and have the same color.
cdef struct Bonds:
    vec down[SPAN]  # the cells bonded to the one below
    vec right[SPAN]
    vec two[SPAN]  # the cells with two bonds or more
    vec three[SPAN]


cdef inline vec or3(vec a, vec b, vec c) noexcept nogil:
    return v_or(v_or(a, b), c)


cdef inline vec only(vec a, uint16_t bits) noexcept nogil:
    return v_and(a, v_splat(bits))


cdef inline vec excess(vec a, uint16_t limit) noexcept nogil:
    return v_sub_to_zero(a, v_splat(limit))


cdef inline vec at_most(vec a, uint16_t limit) noexcept nogil:
    return v_min(a, v_splat(limit))


cdef inline vec one_if(vec a) noexcept nogil:
    return at_most(a, 1)


# Each cell's view of a mask at its neighbors

cdef inline vec at_above(vec mask) noexcept nogil:
    return v_add(mask, mask)


cdef inline vec at_below(vec mask) noexcept nogil:
    return v_shr(mask, 1)


cdef inline vec touching(const vec* mask, int x) noexcept nogil:
    return or3(at_left(mask, x), at_right(mask, x), v_or(at_above(mask[x]), at_below(mask[x])))


cdef inline vec union_of(const vec* mask) noexcept nogil:
    cdef vec cells = mask[0]
    cdef int x
    for x in range(1, SPAN):
        cells = v_or(cells, mask[x])
    return cells


# Kinds of cell

cdef inline vec puyos_in(const Field* field, int x) noexcept nogil:
    return or3(field.planes[0][x], field.planes[1][x], field.planes[2][x])


cdef inline vec garbage_in(const Field* field, int x) noexcept nogil:
    return v_and(field.planes[1][x], field.planes[2][x])


cdef inline vec visible_colors_in(const Field* field, int x) noexcept nogil:
    # Of the codes 0 to 6, only 000 and 110 are even with equal high bits.
    return only(v_or(field.planes[0][x], v_xor(field.planes[1][x], field.planes[2][x])), VISIBLE)


cdef inline bint has_garbage(const Field* field) noexcept nogil:
    cdef vec garbage = v_zero()
    cdef int x
    for x in range(SPAN):
        garbage = v_or(garbage, garbage_in(field, x))
    return v_any(garbage)


cdef inline Color color_of(vec codes) noexcept nogil:
    cdef Color color
    cdef int plane
    for plane in range(PLANES):
        color.planes[plane] = v_sub(v_zero(), only(v_shr(codes, plane), 1))
    return color


cdef inline vec of_color(const Field* field, int x, vec cells, const Color* color) noexcept nogil:
    cdef int plane
    for plane in range(PLANES):
        cells = v_without(cells, v_xor(field.planes[plane][x], color.planes[plane]))
    return cells


cdef inline vec landing_on(vec puyos) noexcept nogil:
    """The cell above a settled column's puyos. A full column has none."""
    return v_without(v_or(at_below(puyos), v_splat(1 << (ROWS - 1))), puyos)


# Popping

cdef inline void find_bonds(const Field* field, Bonds* bonds) noexcept nogil:
    cdef vec colored, unlike_below, unlike_right, word
    cdef vec up, left, both_vertical, any_vertical, both_sideways, any_sideways
    cdef int x, plane
    for x in range(SPAN):
        unlike_below = unlike_right = v_zero()
        for plane in range(PLANES):
            word = field.planes[plane][x]
            unlike_below = v_or(unlike_below, v_xor(word, at_below(word)))
            unlike_right = v_or(unlike_right, v_xor(word, at_right(field.planes[plane], x)))
        colored = visible_colors_in(field, x)
        bonds.down[x] = v_without(colored, unlike_below)
        bonds.right[x] = v_without(colored, unlike_right) if x < COLUMNS - 1 else v_zero()

        up, left = at_above(bonds.down[x]), at_left(bonds.right, x)
        both_vertical, any_vertical = v_and(up, bonds.down[x]), v_or(up, bonds.down[x])
        both_sideways, any_sideways = v_and(left, bonds.right[x]), v_or(left, bonds.right[x])
        bonds.two[x] = or3(both_vertical, both_sideways, v_and(any_vertical, any_sideways))
        bonds.three[x] = v_or(
            v_and(both_vertical, any_sideways), v_and(both_sideways, any_vertical)
        )


cdef inline vec ends_of(vec down, const vec* right, int x) noexcept nogil:
    """The cells at either end of some bonds."""
    return v_or(v_or(down, at_above(down)), v_or(right[x], at_left(right, x)))


cdef inline vec bonded_to(const Bonds* bonds, const vec* mask, int x) noexcept nogil:
    return v_or(
        v_or(v_and(bonds.down[x], at_below(mask[x])), at_above(v_and(bonds.down[x], mask[x]))),
        v_or(
            v_and(bonds.right[x], at_right(mask, x)),
            v_and(at_left(bonds.right, x), at_left(mask, x)),
        ),
    )


cdef inline vec find_popping(const Bonds* bonds, vec* popping) noexcept nogil:
    """Mark the groups of four or more. The result is nonzero in the lanes that have a core.

    A core has three bonds, or has two and is bonded to another cell with two. Every
    group of four or more has one, no smaller group does, and its other cells touch one:

        group      bonds      cores
        R . . .    1 . . .    - . . .
        R R R .    2 2 1 .    C C - .
    """
    cdef vec cores[SPAN]
    cdef vec right[SPAN]
    cdef vec down, any_core = v_zero()
    cdef int x
    for x in range(SPAN):  # the bonds with two at both ends
        down = v_and(bonds.down[x], v_and(bonds.two[x], at_below(bonds.two[x])))
        right[x] = v_and(bonds.right[x], v_and(bonds.two[x], at_right(bonds.two, x)))
        cores[x] = v_or(bonds.three[x], ends_of(down, right, x))
        any_core = v_or(any_core, cores[x])
    for x in range(SPAN):  # the bonds with a core at either end
        down = v_and(bonds.down[x], v_or(cores[x], at_below(cores[x])))
        right[x] = v_and(bonds.right[x], v_or(cores[x], at_right(cores, x)))
        popping[x] = ends_of(down, right, x)
    return any_core


cdef inline void clear(Field* field, const vec* popping, bint garbage) noexcept nogil:
    """Empty the popping cells and, if there may be `garbage`, the visible garbage beside them."""
    cdef vec gone[SPAN]
    cdef vec beside
    cdef int x, plane
    for x in range(SPAN):
        gone[x] = popping[x]
    if garbage:
        for x in range(SPAN):
            beside = v_and(touching(popping, x), only(garbage_in(field, x), VISIBLE))
            gone[x] = v_or(gone[x], beside)
    for x in range(SPAN):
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


cdef inline vec close_top_run(Field* field, int x, vec holes) noexcept nogil:
    """As `close_top_hole`, for the topmost hole and all those directly under it.

                 floor ... top
        word       1 0 1 0 0 1
        holes      0 1 0 1 1 0
        filled     0 1 0 1 1 1      holes | (holes - 1)
        carried    0 1 1 0 0 0      filled + 1
        moving     0 0 0 1 1 1      filled & ~carried: it has two holes, so it moves two rows
        result     1 0 1 1 0 0
    """
    cdef vec filled = v_or(holes, v_sub(holes, v_splat(1)))
    cdef vec moving = v_without(filled, v_add(filled, v_splat(1)))
    cdef vec word
    cdef int plane
    for plane in range(PLANES):
        word = field.planes[plane][x]
        field.planes[plane][x] = v_or(
            v_and(v_shl_by_count(word, v_and(holes, moving)), moving), v_without(word, moving)
        )
    return v_without(holes, moving)


cdef inline vec close_holes(Field* field, int x, vec holes) noexcept nogil:
    return close_top_run(field, x, holes) if CAN_SHIFT_BY_COUNT else close_top_hole(field, x, holes)


cdef inline void fall_at_once(Field* field) noexcept nogil:
    """Move every puyo of one board, whose columns share a vector, straight to where it will rest.

                 floor ... top
        puyos      1 0 1 0 0 1
        settled    1 1 1 0 0 0      a full column, shifted once for each empty cell
    """
    cdef vec puyos = puyos_in(field, 0)
    cdef vec settled = only(v_shl_by_count(v_splat(FIELD), v_xor(puyos, v_splat(FIELD))), FIELD)
    cdef int plane
    for plane in range(PLANES):
        field.planes[plane][0] = v_move_bits(field.planes[plane][0], puyos, settled)


cdef inline void fall(Field* field) noexcept nogil:
    cdef vec holes[SPAN]
    cdef int x, _
    if CAN_MOVE_BITS:  # so there is one board
        fall_at_once(field)
        return
    for x in range(SPAN):
        holes[x] = holes_in(field, x)
    # Up to here, closing holes that are not there is cheaper than asking.
    for _ in range(2 if CAN_SHIFT_BY_COUNT else 4):
        for x in range(SPAN):
            holes[x] = close_holes(field, x, holes[x])
    while v_any(union_of(holes)):
        for x in range(SPAN):
            holes[x] = close_holes(field, x, holes[x])
