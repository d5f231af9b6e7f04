#include <arm_neon.h>

#define LANES 8
typedef uint16x8_t vec;

/* Applies an instruction that works on units of another width. */
#define IN_UNITS(unit, instruction, a, b) \
    vreinterpretq_u16_##unit(             \
        instruction##_##unit(vreinterpretq_##unit##_u16(a), vreinterpretq_##unit##_u16(b)))

OPERATION vec v_splat(uint16_t word) { return vdupq_n_u16(word); }
OPERATION vec v_zero(void) { return v_splat(0); }
OPERATION vec v_load(const uint16_t *words) { return vld1q_u16(words); }
OPERATION void v_store(uint16_t *words, vec a) { vst1q_u16(words, a); }
OPERATION vec v_load_segments(const uint8_t *first, ptrdiff_t stride) {
    (void)stride;
    return vreinterpretq_u16_u8(vld1q_u8(first));
}
OPERATION vec v_gather_segments(const uint8_t *first, ptrdiff_t stride, const uint16_t *chosen) {
    return v_load_segments(first + *chosen * stride, 0);
}
OPERATION void v_store_segments(uint8_t *first, ptrdiff_t stride, vec a) {
    (void)stride;
    vst1q_u8(first, vreinterpretq_u8_u16(a));
}

OPERATION vec v_and(vec a, vec b) { return vandq_u16(a, b); }
OPERATION vec v_or(vec a, vec b) { return vorrq_u16(a, b); }
OPERATION vec v_xor(vec a, vec b) { return veorq_u16(a, b); }
OPERATION vec v_without(vec a, vec b) { return vbicq_u16(a, b); }
OPERATION vec v_add(vec a, vec b) { return vaddq_u16(a, b); }
OPERATION vec v_sub(vec a, vec b) { return vsubq_u16(a, b); }
OPERATION vec v_sub_to_zero(vec a, vec b) { return vqsubq_u16(a, b); }
OPERATION vec v_mul(vec a, vec b) { return vmulq_u16(a, b); }
OPERATION vec v_min(vec a, vec b) { return vminq_u16(a, b); }
OPERATION vec v_equal(vec a, vec b) { return vceqq_u16(a, b); }
OPERATION vec v_shl(vec a, int bits) { return vshlq_u16(a, vdupq_n_s16((int16_t)bits)); }
OPERATION vec v_shr(vec a, int bits) { return v_shl(a, -bits); }
OPERATION vec v_max_bytes(vec a, vec b) { return IN_UNITS(u8, vmaxq, a, b); }
OPERATION vec v_count_byte_bits(vec a) {
    return vreinterpretq_u16_u8(vcntq_u8(vreinterpretq_u8_u16(a)));
}
OPERATION vec v_equal_bytes(vec a, vec b) { return IN_UNITS(u8, vceqq, a, b); }
#define CAN_LOOK_UP 1
OPERATION vec v_look_up(const uint8_t *table, vec indexes) {
    return vreinterpretq_u16_u8(vqtbl1q_u8(vld1q_u8(table), vreinterpretq_u8_u16(indexes)));
}

OPERATION vec v_zip_low8(vec a, vec b) { return IN_UNITS(u8, vzip1q, a, b); }
OPERATION vec v_unzip8(vec a) {
    return vreinterpretq_u16_u8(vcombine_u8(vmovn_u16(a), vshrn_n_u16(a, 8)));
}
OPERATION vec v_zip_low16(vec a, vec b) { return vzip1q_u16(a, b); }
OPERATION vec v_zip_high16(vec a, vec b) { return vzip2q_u16(a, b); }
OPERATION vec v_zip_low32(vec a, vec b) { return IN_UNITS(u32, vzip1q, a, b); }
OPERATION vec v_zip_high32(vec a, vec b) { return IN_UNITS(u32, vzip2q, a, b); }
OPERATION vec v_zip_low64(vec a, vec b) { return IN_UNITS(u64, vzip1q, a, b); }
OPERATION vec v_zip_high64(vec a, vec b) { return IN_UNITS(u64, vzip2q, a, b); }
OPERATION vec v_from_lane_before(vec a) { return vextq_u16(v_zero(), a, 7); }
OPERATION vec v_from_lane_after(vec a) { return vextq_u16(a, v_zero(), 1); }

OPERATION vec v_from_low(uint64_t low) { return vcombine_u16(vcreate_u16(low), vdup_n_u16(0)); }
OPERATION uint64_t v_low(vec a) { return vgetq_lane_u64(vreinterpretq_u64_u16(a), 0); }
OPERATION uint64_t v_high(vec a) { return vgetq_lane_u64(vreinterpretq_u64_u16(a), 1); }

OPERATION int v_any(vec a) { return v_low(vpmaxq_u16(a, a)) != 0; }
OPERATION uint32_t v_nonzero_lanes(vec a) {
    static const uint16_t LANE_BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vtstq_u16(a, a), v_load(LANE_BITS)));
}

typedef uint8x16_t selection;

OPERATION selection v_select(uint32_t lanes) { return vld1q_u8(SHUFFLES[lanes]); }
OPERATION void v_store_selected(uint16_t *words, vec a, selection chosen) {
    v_store(words, vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(a), chosen)));
}
