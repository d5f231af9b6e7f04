# From codes to planes: a 4x4 transpose of bits in every nibble of four vectors.
#
#     four[0]  a3 a2 a1 a0        c1 c0 a1 a0        d0 c0 b0 a0      plane 0
#     four[1]  b3 b2 b1 b0   ->   d1 d0 b1 b0   ->   d1 c1 b1 a1      plane 1
#     four[2]  c3 c2 c1 c0        c3 c2 a3 a2        d2 c2 b2 a2      plane 2
#     four[3]  d3 d2 d1 d0        d3 d2 b3 b2        d3 c3 b3 a3


cdef inline void swap_bits(vec* a, vec* b, int distance, uint16_t low_bits) noexcept nogil:
    """Exchange the `low_bits` of b with the bits `distance` higher in a."""
    cdef vec changes = only(v_xor(v_shr(a[0], distance), b[0]), low_bits)
    b[0] = v_xor(b[0], changes)
    a[0] = v_xor(a[0], v_shl(changes, distance))


cdef inline void nibbles_to_planes(vec* four) noexcept nogil:
    """Nibble n of four[i] is a code; make bit 4n + i of four[p] that code's bit p."""
    cdef int i
    for i in range(2):
        swap_bits(&four[i], &four[i + 2], 2, 0x3333)
    for i in range(0, 4, 2):
        swap_bits(&four[i], &four[i + 1], 1, 0x5555)
