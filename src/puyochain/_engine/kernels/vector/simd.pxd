# The vocabulary of the vector algorithm. simd.h and each simd_*.h define it.
#
# A vector has LANES lanes of 16 bits. A segment is 8 lanes; vectors have 1, 2 or 4 segments.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "simd.h" nogil:
    enum: LANES

    ctypedef struct vec:
        pass

    void simd_init()

    vec v_zero()
    vec v_splat(uint16_t word)
    vec v_load(const uint16_t* words)
    void v_store(uint16_t* words, vec a)
    # Segment i is the 16 bytes at `first + i * stride`.
    vec v_load_segments(const uint8_t* first, Py_ssize_t stride)
    # Segment i is the 16 bytes at `first + chosen[8 * i] * stride`.
    vec v_gather_segments(const uint8_t* first, Py_ssize_t stride, const uint16_t* chosen)
    void v_store_segments(uint8_t* first, Py_ssize_t stride, vec a)
    const bint CAN_PACK  # only AVX-512 can
    # From the `size` cells at `first + i * stride`, segment i of pairs[p] gets columns 2p and
    # 2p + 1: three planes and a spare word each, with the first row in bit 0. Returns an OR of all.
    vec v_pack_segments(const uint8_t* first, Py_ssize_t size, Py_ssize_t stride, vec* pairs)

    # Lane by lane
    vec v_and(vec a, vec b)
    vec v_or(vec a, vec b)
    vec v_xor(vec a, vec b)
    vec v_without(vec a, vec b)  # a & ~b
    vec v_add(vec a, vec b)
    vec v_sub(vec a, vec b)
    vec v_sub_to_zero(vec a, vec b)  # max(a - b, 0)
    vec v_mul(vec a, vec b)
    vec v_min(vec a, vec b)  # of numbers below 2**15
    vec v_equal(vec a, vec b)  # 0xFFFF or 0
    vec v_shl(vec a, int bits)
    vec v_shr(vec a, int bits)
    const bint CAN_SHIFT_BY_COUNT  # only AVX-512 can
    vec v_shl_by_count(vec a, vec bits)  # a << the number of set bits

    # Byte by byte
    vec v_max_bytes(vec a, vec b)
    vec v_count_byte_bits(vec a)

    # Within each segment: interleave the low or high halves, in units of 16 to 64 bits
    vec v_zip_low16(vec a, vec b)
    vec v_zip_high16(vec a, vec b)
    vec v_zip_low32(vec a, vec b)
    vec v_zip_high32(vec a, vec b)
    vec v_zip_low64(vec a, vec b)
    vec v_zip_high64(vec a, vec b)

    # Across lanes
    bint v_any(vec a)
    uint32_t v_nonzero_lanes(vec a)  # bit i for lane i

    # Store the lanes with a bit in `lanes` side by side. Up to LANES words are overwritten.
    ctypedef struct selection:
        pass
    selection v_select(uint32_t lanes)
    void v_store_selected(uint16_t* words, vec a, selection chosen)

    # For one board, so only where a vector is one segment
    vec v_equal_bytes(vec a, vec b)  # 0xFF or 0
    const bint CAN_LOOK_UP  # SSE2 cannot
    vec v_look_up(const uint8_t* table, vec indexes)  # byte by byte, in a table of 16
    const bint CAN_MOVE_BITS  # only AVX-512 can, on one board
    # The bits of `a` at `places`, in order, put at `targets`, which has as many in each lane.
    vec v_move_bits(vec a, vec places, vec targets)
    vec v_zip_low8(vec a, vec b)
    vec v_unzip8(vec a)  # the lanes' low bytes, and then their high bytes
    vec v_from_lane_before(vec a)  # lane i takes lane i - 1, and 0 at the end
    vec v_from_lane_after(vec a)
    vec v_from_low(uint64_t low)  # the high half is 0
    uint64_t v_low(vec a)
    uint64_t v_high(vec a)
