/* Calls every operation of the C headers, so that a compiler has to generate code for each. */
#include "cpu.h"
#include "simd.h"

uint64_t probe(uint16_t *words, const char **names) {
    vec a = v_load(words), b = v_load_segments((const uint8_t *)words, 72);
    simd_init();
    prefetch(words);
    a = v_without(v_xor(v_or(v_and(a, v_splat(7)), b), v_zero()), v_shl(b, 3));
    a = v_min(v_equal(a, b), v_gather_segments((const uint8_t *)words, 36, words + 64));
    b = v_sub_to_zero(v_sub(v_mul(v_add(a, b), a), v_shr(a, 2)), v_max_bytes(a, b));
    a = v_zip_high64(v_zip_low16(a, b), v_zip_high16(v_count_byte_bits(a), b));
    b = v_zip_low64(v_zip_low32(a, b), v_zip_high32(a, v_shl_by_count(a, b)));
#if CAN_PACK
    a = v_or(a, v_pack_segments((const uint8_t *)words, 72, 72, (vec *)(words + 256)));
#elif LANES == 8
    a = v_zip_low8(v_from_lane_before(v_unzip8(a)), v_from_lane_after(v_equal_bytes(a, b)));
    b = v_look_up((const uint8_t *)words, v_from_low(v_low(a) + v_high(b)));
    a = v_move_bits(a, b, v_load(words + 8));
#endif
    v_store(words, a);
    v_store_segments((uint8_t *)(words + 32), 36, b);
    v_store_selected(words + 128, a, v_select(v_nonzero_lanes(b)));
    return v_any(a) + lowest_bit(words[0] | 1) + count_bits(words[1]) + cpu_features(names);
}
