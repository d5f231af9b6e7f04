/* Stands in for the compiler's header: AVX-512 in portable C, from SIMDe (libsimde-dev). */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <string.h>

/* The operations that SIMDe 0.7 lacks. */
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

static inline __m512i shift_parts(__m512i a, int bytes) {
    uint8_t in[64], out[64];
    memcpy(in, &a, 64);
    for (int at = 0; at < 64; at++)
        out[at] = (unsigned)(at % 16 - bytes) < 16 ? in[at - bytes] : 0;
    memcpy(&a, out, 64);
    return a;
}
#define _mm512_bslli_epi128(a, bytes) shift_parts(a, bytes)
#define _mm512_bsrli_epi128(a, bytes) shift_parts(a, -(bytes))
#define _mm512_zextsi128_si512(a) _mm512_inserti32x4(_mm512_setzero_si512(), a, 0)
