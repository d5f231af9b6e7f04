/* 512-bit vectors. `avx512bw` is for Skylake and Cascade Lake, which lack VBMI, BITALG and GFNI. */
#include <immintrin.h>

#define LANES 32
typedef __m512i vec;
#define X86(name) _mm512_##name
#define X86_WHOLE(name) _mm512_##name##_si512

#define simd_init() ((void)0)

#define v_load(words) _mm512_loadu_si512((const void *)(words))
#define v_store(words, a) _mm512_storeu_si512((void *)(words), a)
OPERATION vec join_segments(const uint8_t *a, const uint8_t *b, const uint8_t *c, const uint8_t *d) {
    vec segments = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)a));
    segments = _mm512_inserti32x4(segments, _mm_loadu_si128((const __m128i *)b), 1);
    segments = _mm512_inserti32x4(segments, _mm_loadu_si128((const __m128i *)c), 2);
    return _mm512_inserti32x4(segments, _mm_loadu_si128((const __m128i *)d), 3);
}
OPERATION vec v_load_segments(const uint8_t *first, ptrdiff_t stride) {
    return join_segments(first, first + stride, first + 2 * stride, first + 3 * stride);
}
OPERATION vec v_gather_segments(const uint8_t *first, ptrdiff_t stride, const uint16_t *chosen) {
    return join_segments(first + chosen[0] * stride, first + chosen[8] * stride,
                      first + chosen[16] * stride, first + chosen[24] * stride);
}
OPERATION void v_store_segments(uint8_t *first, ptrdiff_t stride, vec a) {
    _mm_storeu_si128((__m128i *)first, _mm512_castsi512_si128(a));
    _mm_storeu_si128((__m128i *)(first + stride), _mm512_extracti32x4_epi32(a, 1));
    _mm_storeu_si128((__m128i *)(first + 2 * stride), _mm512_extracti32x4_epi32(a, 2));
    _mm_storeu_si128((__m128i *)(first + 3 * stride), _mm512_extracti32x4_epi32(a, 3));
}

#define v_equal(a, b) _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b))
OPERATION uint32_t v_nonzero_lanes(vec a) { return _mm512_test_epi16_mask(a, a); }
#define v_any(a) (v_nonzero_lanes(a) != 0)

#ifdef PUYOCHAIN_AVX512BW_MANY

OPERATION vec v_count_byte_bits(vec a) {
    vec counts = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100); /* by nibble */
    vec low = v_and(a, v_splat(0x0F0F)), high = v_and(v_shr(a, 4), v_splat(0x0F0F));
    return v_add(_mm512_shuffle_epi8(counts, low), _mm512_shuffle_epi8(counts, high));
}

/* Only 32-bit units can be compressed. So the lanes' indexes are, a half at a time, and the two
   results are joined into one permutation that serves every store. */
typedef vec selection;

OPERATION selection v_select(uint32_t lanes) {
    const vec units = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const vec low_words = _mm512_set_epi32( /* where each lane finds its index: 0, 2, 4, ... */
        0x3E003C, 0x3A0038, 0x360034, 0x320030, 0x2E002C, 0x2A0028, 0x260024, 0x220020,
        0x1E001C, 0x1A0018, 0x160014, 0x120010, 0x0E000C, 0x0A0008, 0x060004, 0x020000);
    int in_low = count_bits(lanes & 0xFFFF);
    vec low = _mm512_maskz_compress_epi32((__mmask16)lanes, units);
    vec high = _mm512_maskz_compress_epi32((__mmask16)(lanes >> 16), v_add(units, v_splat(16)));
    vec to_high = v_splat(32 - 2 * in_low);
    vec sources = _mm512_mask_add_epi16(low_words, ~0u << in_low, low_words, to_high);
    return _mm512_permutex2var_epi16(low, sources, high);
}
OPERATION void v_store_selected(uint16_t *words, vec a, selection chosen) {
    v_store(words, _mm512_permutexvar_epi16(chosen, a));
}

#else

#define v_shl_by_count(a, bits) _mm512_sllv_epi16(a, _mm512_popcnt_epi16(bits))
#define v_count_byte_bits _mm512_popcnt_epi8

typedef __mmask32 selection;

#define v_select(lanes) ((selection)(lanes))
/* Not the compressing store, which is microcoded on Zen 4. */
OPERATION void v_store_selected(uint16_t *words, vec a, selection chosen) {
    v_store(words, _mm512_mask_compress_epi16(a, chosen, a));
}

/* Packs one board for each segment. GFNI transposes the 8x8 bits of every 8 bytes:

       bytes of one column      8 bytes, once transposed
       row 7 | row 15 << 4      plane 0, rows 0 to 7
       row 6 | row 14 << 4      plane 0, rows 8 to 15
       ...                 ->   plane 1, rows 0 to 7
       row 0 | row  8 << 4      ...                       rows past the board's last are 0 */
#define v_pack_segments pack_segments
OPERATION vec pack_segments(const uint8_t *first, ptrdiff_t size, ptrdiff_t stride, vec pairs[3]) {
    const long long column = 0x00060C12181E242A, next = 0x0101010101010101; /* byte indexes */
    const vec two_columns = _mm512_set4_epi64(column + next, column, column + next, column);
    vec all_cells = v_zero();
    for (int segment = 0; segment < 4; segment++, first += stride) {
        vec top = v_load(first);
        vec bottom = _mm512_maskz_loadu_epi8((1ULL << (size - 48)) - 1, first + 48);
        vec both = v_or(top, v_shl(bottom, 4));
        /* An OR of three. Plain ORs GCC would regroup, and keep every load on the stack. */
        all_cells = _mm512_ternarylogic_epi32(all_cells, top, bottom, 0xFE);
        for (int pair = 0; pair < 3; pair++) {
            vec indexes = v_add(two_columns, v_splat(0x0202 * pair));
            pairs[pair] = segment ? _mm512_mask_permutexvar_epi8(pairs[pair], 0xFFFFULL << 16 * segment,
                                                              indexes, both)
                               : _mm512_permutexvar_epi8(indexes, both);
        }
    }
    const vec bit_of_each_byte = _mm512_set1_epi64(0x400420021001);
    for (int pair = 0; pair < 3; pair++)
        pairs[pair] = _mm512_gf2p8affine_epi64_epi8(bit_of_each_byte, pairs[pair], 0);
    return all_cells;
}

#endif
