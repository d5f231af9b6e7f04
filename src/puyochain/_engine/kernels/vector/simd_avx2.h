#include <immintrin.h>

#define LANES 16
typedef __m256i vec;
#define X86(name) _mm256_##name
#define X86_WHOLE(name) _mm256_##name##_si256

#define v_load(words) _mm256_loadu_si256((const vec *)(words))
#define v_store(words, a) _mm256_storeu_si256((vec *)(words), a)
OPERATION vec join_segments(const uint8_t *a, const uint8_t *b) {
    vec low = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)a));
    return _mm256_inserti128_si256(low, _mm_loadu_si128((const __m128i *)b), 1);
}
OPERATION vec v_load_segments(const uint8_t *first, ptrdiff_t stride) {
    return join_segments(first, first + stride);
}
OPERATION vec v_gather_segments(const uint8_t *first, ptrdiff_t stride, const uint16_t *chosen) {
    return join_segments(first + chosen[0] * stride, first + chosen[8] * stride);
}
OPERATION void v_store_segments(uint8_t *first, ptrdiff_t stride, vec a) {
    _mm_storeu_si128((__m128i *)first, _mm256_castsi256_si128(a));
    _mm_storeu_si128((__m128i *)(first + stride), _mm256_extracti128_si256(a, 1));
}

#define v_equal _mm256_cmpeq_epi16
OPERATION vec v_count_byte_bits(vec a) {
    __m128i of_nibble = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    vec counts = _mm256_broadcastsi128_si256(of_nibble);
    vec low = v_and(a, v_splat(0x0F0F)), high = v_and(v_shr(a, 4), v_splat(0x0F0F));
    return v_add(_mm256_shuffle_epi8(counts, low), _mm256_shuffle_epi8(counts, high));
}

OPERATION int v_any(vec a) { return !_mm256_testz_si256(a, a); }
OPERATION uint32_t v_nonzero_lanes(vec a) {
    vec zeros = _mm256_cmpeq_epi16(a, v_zero());
    __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(zeros), _mm256_extracti128_si256(zeros, 1));
    return _mm_movemask_epi8(bytes) ^ 0xFFFF;
}

/* A shuffle cannot cross segments, so each segment is stored on its own. */
typedef struct { vec shuffle; ptrdiff_t first_segment_bytes; } selection;

OPERATION selection v_select(uint32_t lanes) {
    selection chosen;
    ptrdiff_t low = lanes & 0xFF, high = lanes >> 8;
    chosen.shuffle = v_load_segments((const uint8_t *)SHUFFLES + 16 * low, 16 * (high - low));
    chosen.first_segment_bytes = 2 * count_bits(low);
    return chosen;
}
OPERATION void v_store_selected(uint16_t *words, vec a, selection chosen) {
    vec in_front = _mm256_shuffle_epi8(a, chosen.shuffle);
    v_store_segments((uint8_t *)words, chosen.first_segment_bytes, in_front);
}
