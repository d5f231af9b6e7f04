# A kernel's entries for one board, whose six columns are lanes 0 to 5 of one 128-bit vector.
# A number about the board is in every lane. NAME_one.pyx includes this, with its own flags.

cdef enum:
    SPAN = 1

ctypedef void Crowds  # one board's are split at once

include "algorithm.pxi"
include "letters.pxi"


# The arrangement

cdef inline vec from_halves(uint64_t low, uint64_t high) noexcept nogil:
    return v_zip_low64(v_from_low(low), v_from_low(high))


cdef inline vec at_left(const vec* mask, int x) noexcept nogil:
    return v_from_lane_before(mask[0])


cdef inline vec at_right(const vec* mask, int x) noexcept nogil:
    return v_from_lane_after(mask[0])


cdef inline vec size_of(const vec* mask) noexcept nogil:
    return v_splat(count_bits(v_low(mask[0])) + count_bits(v_high(mask[0])))


cdef inline int number_of(vec number) noexcept nogil:
    return <uint16_t>v_low(number)


cdef inline void first_cells(const vec* mask, vec* first) noexcept nogil:
    cdef uint64_t low = v_low(mask[0]), high = v_high(mask[0])
    first[0] = from_halves(low & (0 - low), high & (0 - high) if low == 0 else 0)


cdef inline vec leave_for_later(
    Crowds* later, const vec* cells, vec size, vec puyos, int step
) noexcept nogil:
    return size


cdef inline void load_board(Field* field, const Packed* board) noexcept nogil:
    cdef uint64_t low = 0
    cdef uint32_t high = 0
    cdef int plane
    for plane in range(PLANES):
        memcpy(&low, &board.planes[plane][0], 8)
        memcpy(&high, &board.planes[plane][4], 4)
        field.planes[plane][0] = from_halves(low, high)


cdef inline void store_board(const Field* field, Packed* board) noexcept nogil:
    cdef uint64_t low, high
    cdef int plane
    for plane in range(PLANES):
        low, high = v_low(field.planes[plane][0]), v_high(field.planes[plane][0])
        memcpy(&board.planes[plane][0], &low, 8)
        memcpy(&board.planes[plane][4], &high, 4)


# The entries; table.pxd says what each does.

cdef int count(const Packed* board) noexcept nogil:
    cdef Field field
    load_board(&field, board)
    return run_chain(&field, NULL, NULL)


cdef int resolve(Packed* board, int32_t* score) noexcept nogil:
    cdef Field field
    cdef vec tens = v_zero()
    load_board(&field, board)
    cdef int chains = run_chain(&field, NULL, &tens)
    store_board(&field, board)
    score[0] = 10 * number_of(tens)
    return chains


cdef void settle(const Packed* before, Packed* after) noexcept nogil:
    cdef Field field
    load_board(&field, before)
    fall(&field)
    store_board(&field, after)


cdef void count_groups(const Packed* board, int32_t* counts) noexcept nogil:
    cdef Field field
    cdef vec totals[3]
    cdef int size
    load_board(&field, board)
    count_small_groups(&field, totals)
    for size in range(3):
        counts[size] = number_of(totals[size])


cdef Piles find_piles(const Packed* board, int max_added) noexcept nogil:
    cdef Field field
    cdef vec piles
    cdef uint16_t words[LANES]
    load_board(&field, board)
    if v_any(mark_piles(&field, max_added, &piles)):
        return 0
    v_store(words, piles)
    return join_columns(words, 1)


include "one_groups.pxi"
include "../one_entries.pxi"
capsule = PyCapsule_New(<void*>install_one, "puyochain.Install", NULL)
