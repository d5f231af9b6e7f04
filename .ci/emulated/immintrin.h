/* Stands in for the compiler's header: AVX-512 in portable C, from SIMDe (libsimde-dev). */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/gfni.h>
#include <string.h>

/* The operations that SIMDe 0.7 lacks. */
#define __mmask16 simde__mmask16
#define __mmask32 simde__mmask32

#undef _mm512_mask_compress_epi16
static inline __m512i _mm512_mask_compress_epi16(__m512i rest, __mmask32 lanes, __m512i a) {
    uint16_t in[32], out[32];
    memcpy(in, &a, 64);
    memcpy(out, &rest, 64);
    for (int lane = 0, next = 0; lane < 32; lane++)
        if (lanes >> lane & 1) out[next++] = in[lane];
    memcpy(&a, out, 64);
    return a;
}

#undef _mm512_maskz_loadu_epi8
static inline __m512i _mm512_maskz_loadu_epi8(uint64_t bytes, const void *address) {
    uint8_t out[64];
    __m512i a;
    for (int at = 0; at < 64; at++) out[at] = bytes >> at & 1 ? ((const uint8_t *)address)[at] : 0;
    memcpy(&a, out, 64);
    return a;
}

#undef _mm512_cmpeq_epi16_mask
#define _mm512_cmpeq_epi16_mask(a, b) \
    (~_mm512_test_epi16_mask(_mm512_xor_si512(a, b), _mm512_set1_epi16(-1)))

#undef _mm_sllv_epi16
static inline __m128i _mm_sllv_epi16(__m128i a, __m128i counts) {
    uint16_t words[8], by[8];
    memcpy(words, &a, 16);
    memcpy(by, &counts, 16);
    for (int lane = 0; lane < 8; lane++) words[lane] = by[lane] < 16 ? words[lane] << by[lane] : 0;
    memcpy(&a, words, 16);
    return a;
}

static inline uint64_t _pext_u64(uint64_t a, uint64_t places) {
    uint64_t bits = 0;
    for (uint64_t bit = 1; places; bit <<= 1, places &= places - 1)
        if (a & places & -places) bits |= bit;
    return bits;
}

static inline uint64_t _pdep_u64(uint64_t bits, uint64_t places) {
    uint64_t a = 0;
    for (; places; bits >>= 1, places &= places - 1)
        if (bits & 1) a |= places & -places;
    return a;
}
