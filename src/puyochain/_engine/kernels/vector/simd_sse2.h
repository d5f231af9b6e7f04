/* 128-bit vectors on x86. The wider kernels use them for one board, with their own flags. */
#include <immintrin.h>

#define LANES 8
typedef __m128i vec;
#define X86(name) _mm_##name
#define X86_WHOLE(name) _mm_##name##_si128

#define v_load(words) _mm_loadu_si128((const vec *)(words))
#define v_store(words, a) _mm_storeu_si128((vec *)(words), a)
#define v_load_segments(first, stride) ((void)(stride), v_load(first))
#define v_gather_segments(first, stride, chosen) v_load((first) + *(chosen) * (stride))
#define v_store_segments(first, stride, a) ((void)(stride), v_store(first, a))

#define v_equal _mm_cmpeq_epi16
OPERATION vec v_count_byte_bits(vec a) {
    a = v_sub(a, v_and(v_shr(a, 1), v_splat(0x5555)));
    a = v_add(v_and(a, v_splat(0x3333)), v_and(v_shr(a, 2), v_splat(0x3333)));
    return v_and(v_add(a, v_shr(a, 4)), v_splat(0x0F0F));
}
#define v_equal_bytes _mm_cmpeq_epi8
#ifdef __AVX2__
#define CAN_LOOK_UP 1
#define v_look_up(table, indexes) _mm_shuffle_epi8(v_load(table), indexes)
#else
#define CAN_LOOK_UP 0
#define v_look_up(table, indexes) v_zero()
#endif

#define v_zip_low8 _mm_unpacklo_epi8
OPERATION vec v_unzip8(vec a) { return _mm_packus_epi16(v_and(a, v_splat(0xFF)), v_shr(a, 8)); }
#define v_from_lane_before(a) _mm_slli_si128(a, 2)
#define v_from_lane_after(a) _mm_srli_si128(a, 2)

#define v_from_low(low) _mm_cvtsi64_si128((long long)(low))
#define v_low(a) ((uint64_t)_mm_cvtsi128_si64(a))
OPERATION uint64_t v_high(vec a) { return v_low(v_zip_high64(a, a)); }

/* Not for AVX2: before Zen 3, AMD's PEXT and PDEP are microcoded. */
#ifdef PUYOCHAIN_AVX512_ONE
#define v_shl_by_count(a, bits) _mm_sllv_epi16(a, _mm_popcnt_epi16(bits))
#define v_move_bits(a, places, targets) _mm_set_epi64x( \
    (long long)_pdep_u64(_pext_u64(v_high(a), v_high(places)), v_high(targets)), \
    (long long)_pdep_u64(_pext_u64(v_low(a), v_low(places)), v_low(targets)))
#endif

#ifdef __AVX2__
OPERATION int v_any(vec a) { return !_mm_testz_si128(a, a); }
#else
OPERATION int v_any(vec a) { return _mm_movemask_epi8(_mm_cmpeq_epi8(a, v_zero())) != 0xFFFF; }
#endif
OPERATION uint32_t v_nonzero_lanes(vec a) {
    return _mm_movemask_epi8(_mm_packs_epi16(_mm_cmpeq_epi16(a, v_zero()), v_zero())) ^ 0xFF;
}

/* SSE2 has no shuffle by table, so lanes move by 1, then 2, then 4 places.
   ARRIVALS[lanes][stage] marks the lanes that receive one. */
static uint16_t ARRIVALS[256][3][LANES];

static inline void simd_init(void) {
    for (int lanes = 0; lanes < 256; lanes++)
        for (int lane = 0; lane < LANES; lane++) {
            int distance = lane - count_bits(lanes & ((1 << lane) - 1));
            for (int stage = 0; stage < 3; stage++)
                if ((lanes >> lane & 1) && (distance >> stage & 1))
                    ARRIVALS[lanes][stage][lane - distance % (2 << stage)] = 0xFFFF;
        }
}

typedef struct { vec by1, by2, by4; } selection;

OPERATION selection v_select(uint32_t lanes) {
    selection chosen;
    chosen.by1 = v_load(ARRIVALS[lanes][0]);
    chosen.by2 = v_load(ARRIVALS[lanes][1]);
    chosen.by4 = v_load(ARRIVALS[lanes][2]);
    return chosen;
}
OPERATION void v_store_selected(uint16_t *words, vec a, selection chosen) {
    a = v_xor(a, v_and(v_xor(a, _mm_srli_si128(a, 2)), chosen.by1));
    a = v_xor(a, v_and(v_xor(a, _mm_srli_si128(a, 4)), chosen.by2));
    v_store(words, v_xor(a, v_and(v_xor(a, _mm_srli_si128(a, 8)), chosen.by4)));
}
