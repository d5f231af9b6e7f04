# Groups of one, two and three puyos. Their sizes show in their bonds, with no fill:
#
#     puyos              R . G G . B B B
#     in_two_or_more     . . x x . x x x      the ends of the bonds
#     bonds.two          . . . . . . x .
#     in_three           . . . . . x x x      those, and what is bonded to them

cdef struct Sizes:
    vec colored[SPAN]
    vec in_two_or_more[SPAN]
    vec in_three[SPAN]

# The empty cells where one more puyo of a color would join at least 1, 2 and 3 others.
cdef struct Near:
    vec one
    vec two
    vec three
    vec two_sides  # those that touch the color on two sides or more


cdef inline void count_small_groups(const Field* field, vec* counts) noexcept nogil:
    cdef Bonds bonds
    cdef vec popping[SPAN]
    cdef vec marks[3][SPAN]  # one cell of each group of size 1, 2 and 3
    cdef int x, size
    find_bonds(field, &bonds)
    find_popping(&bonds, popping)
    for x in range(SPAN):
        marks[0][x] = v_without(visible_colors_in(field, x), ends_of(bonds.down[x], bonds.right, x))
        marks[1][x] = v_without(
            v_or(bonds.down[x], bonds.right[x]), v_or(bonds.two[x], bonded_to(&bonds, bonds.two, x))
        )
        marks[2][x] = v_without(bonds.two[x], popping[x])
    for size in range(3):
        counts[size] = size_of(marks[size])


cdef inline vec find_sizes(const Field* field, Sizes* sizes) noexcept nogil:
    """The result is nonzero in some lane of each board that pops, where the sizes mean nothing."""
    cdef Bonds bonds
    cdef vec popping[SPAN]
    cdef int x
    find_bonds(field, &bonds)
    for x in range(SPAN):
        sizes.colored[x] = visible_colors_in(field, x)
        sizes.in_two_or_more[x] = ends_of(bonds.down[x], bonds.right, x)
        sizes.in_three[x] = v_or(bonds.two[x], bonded_to(&bonds, bonds.two, x))
    return find_popping(&bonds, popping)


cdef inline vec beside_or_over(const vec* mask, int x) noexcept nogil:
    return or3(at_left(mask, x), at_right(mask, x), at_below(mask[x]))


cdef inline vec find_color(
    const Field* field, const Sizes* sizes, Color color, vec* cells
) noexcept nogil:
    """Mark the visible puyos of a color. The result is nonzero where there are some."""
    cdef int x
    for x in range(SPAN):
        cells[x] = of_color(field, x, sizes.colored[x], &color)
    return union_of(cells)


cdef inline void find_near(const Sizes* sizes, const vec* cells, Near* near) noexcept nogil:
    """Add up the groups of a color's `cells` on a cell's left, on its right and below it.

        puyos        two_sides    near_pair    near.three
        . . . .      . . . .      . . x .      . . . .
        R . R .      . x . .      . x . x      . x . .      1 + 2 puyos
        G G R G      . . . .      . . . .      . . . .

    One group on two sides is an L of three, so nothing is counted twice that would matter.
    """
    cdef Sizes own
    cdef vec left, right, below, two_sides, near_pair
    cdef int x
    for x in range(SPAN):
        own.colored[x] = cells[x]
        own.in_two_or_more[x] = v_and(own.colored[x], sizes.in_two_or_more[x])
        own.in_three[x] = v_and(own.colored[x], sizes.in_three[x])
    for x in range(SPAN):
        left, right = at_left(own.colored, x), at_right(own.colored, x)
        below = at_below(own.colored[x])
        two_sides = v_or(v_and(left, right), v_and(v_or(left, right), below))
        near_pair = beside_or_over(own.in_two_or_more, x)
        near[x].one, near[x].two_sides = or3(left, right, below), two_sides
        near[x].two = v_or(two_sides, near_pair)
        near[x].three = or3(
            beside_or_over(own.in_three, x),
            v_and(two_sides, near_pair),
            v_and(v_and(left, right), below),
        )
