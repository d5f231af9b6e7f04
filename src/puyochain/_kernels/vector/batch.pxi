# The entries of the kernel table that take many boards; table.pxd says what each does.


# A batch's last boards are copied, so that a whole vector of them can be read.

cdef inline const uint8_t* padded(
    const void* records, Py_ssize_t left, int size, uint8_t* spare
) noexcept nogil:
    if left >= LANES:
        return <const uint8_t*>records
    memset(spare, 0, LANES * size)
    memcpy(spare, records, left * size)
    return spare


cdef inline void fetch_boards(Field* field, const Packed* boards, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * WORDS * 2]
    load_boards(field, <const Packed*>padded(boards, left, sizeof(Packed), spare))


cdef bint fetch_cells(Field* field, const uint8_t* cells, int rows, Py_ssize_t left) noexcept nogil:
    cdef uint8_t spare[LANES * CELLS]
    cdef int size = rows * COLUMNS, line
    if left >= BLOCK + LANES:
        for line in range(LANES * CELLS // 64):
            prefetch(cells + BLOCK * size + 64 * line)
    cells = padded(cells, left, size, spare)
    if rows == ROWS:
        return not v_any(load_cells(field, cells, ROWS))
    return not v_any(load_cells(field, cells, VISIBLE_ROWS))


cdef bint count_cells(const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains) noexcept nogil:
    cdef Block block
    cdef Lanes lanes
    cdef int size, at
    while n:
        size, at = min(n, BLOCK), 0
        start_block(&block)
        while at < size:
            if not fetch_cells(&lanes.field, cells + at * rows * COLUMNS, rows, n - at):
                return False
            first_step(&block, &lanes, at, size, False)
            at += LANES
        finish_counting(&block, size, chains)
        cells, chains, n = cells + size * rows * COLUMNS, chains + size, n - size
    return True


cdef inline int start_packed(
    Block* block, const Packed* boards, Py_ssize_t n, bint scoring
) noexcept nogil:
    """Take the first step on the next block, and return its size."""
    cdef Lanes lanes
    cdef int size = min(n, BLOCK), at = 0
    start_block(block)
    while at < size:
        fetch_boards(&lanes.field, boards + at, size - at)
        first_step(block, &lanes, at, size, scoring)
        at += LANES
    return size


cdef void count_many(const Packed* boards, Py_ssize_t n, int32_t* chains) noexcept nogil:
    cdef Block block
    cdef int size
    while n:
        size = start_packed(&block, boards, n, False)
        finish_counting(&block, size, chains)
        boards, chains, n = boards + size, chains + size, n - size


cdef void resolve_many(
    Packed* boards, Py_ssize_t n, int32_t* chains, int32_t* scores
) noexcept nogil:
    cdef Block block
    cdef int size
    while n:
        size = start_packed(&block, boards, n, True)
        finish_resolving(&block, size, boards, chains, scores)
        boards, chains, scores, n = boards + size, chains + size, scores + size, n - size


cdef bint pack_cells(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil:
    cdef Field field
    cdef Packed last[LANES]
    cdef Py_ssize_t at = 0
    while at < n:
        if not fetch_cells(&field, cells + at * rows * COLUMNS, rows, n - at):
            return False
        store_boards(&field, boards + at if n - at >= LANES else &last[0])
        if n - at < LANES:
            memcpy(boards + at, last, (n - at) * sizeof(Packed))
        at += LANES
    return True


cdef void count_groups(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil:
    cdef Field field
    cdef Links links
    cdef vec popping[COLUMNS]
    cdef vec marks[3][COLUMNS]  # one cell of each group of size 1, 2 and 3
    cdef vec linked
    cdef uint16_t totals[3][LANES]
    cdef Py_ssize_t at = 0
    cdef int x, size, lane
    while at < n:
        fetch_boards(&field, boards + at, n - at)
        find_links(&field, &links, MANY)
        find_popping(&links, popping, MANY)
        for x in range(COLUMNS):
            linked = ends_of(links.down[x], links.right, x, MANY)
            marks[1][x] = v_without(
                v_or(links.down[x], links.right[x]),
                v_or(links.two[x], linked_to(&links, links.two, x, MANY)),
            )
            marks[0][x] = v_without(visible_colors_in(&field, x), linked)
            marks[2][x] = v_without(links.two[x], popping[x])
        for size in range(3):
            v_store(totals[size], size_of(marks[size], MANY))
        for lane in range(min(n - at, LANES)):
            for size in range(3):
                counts[3 * (at + lane) + size] = totals[size][lane]
        at += LANES
