/* Picks the vectors for the module that setup.py names. simd.pxd describes the operations. */
#ifndef PUYOCHAIN_SIMD_H
#define PUYOCHAIN_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include "../bits.h"

/* The algorithm is many small functions that pass vectors, and is fast only when inlined. */
#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#endif
#undef CYTHON_INLINE
#define CYTHON_INLINE ALWAYS_INLINE
#define OPERATION static ALWAYS_INLINE

#if defined(PUYOCHAIN_NEON_MANY) || defined(PUYOCHAIN_NEON_ONE) || defined(PUYOCHAIN_AVX2_MANY)
/* For each set of 8 lanes, the byte shuffle that moves them to the front. */
static uint8_t SHUFFLES[256][16];

static inline void simd_init(void) {
    for (int lanes = 0; lanes < 256; lanes++) {
        int next = 0;
        for (int byte = 0; byte < 16; byte++)
            if (lanes >> byte / 2 & 1) SHUFFLES[lanes][next++] = (uint8_t)byte;
    }
}
#endif

#if defined(PUYOCHAIN_NEON_MANY) || defined(PUYOCHAIN_NEON_ONE)
#include "simd_neon.h"
#else

/* On x86, most operations differ only in the width that their names state. */
#define v_zero X86_WHOLE(setzero)
#define v_splat(word) X86(set1_epi16)((short)(word))
#define v_and X86_WHOLE(and)
#define v_or X86_WHOLE(or)
#define v_xor X86_WHOLE(xor)
#define v_without(a, b) X86_WHOLE(andnot)(b, a)
#define v_add X86(add_epi16)
#define v_sub X86(sub_epi16)
#define v_sub_to_zero X86(subs_epu16)
#define v_mul X86(mullo_epi16)
#define v_min X86(min_epi16)
#define v_shl X86(slli_epi16)
#define v_shr X86(srli_epi16)
#define v_max_bytes X86(max_epu8)
#define v_zip_low16 X86(unpacklo_epi16)
#define v_zip_high16 X86(unpackhi_epi16)
#define v_zip_low32 X86(unpacklo_epi32)
#define v_zip_high32 X86(unpackhi_epi32)
#define v_zip_low64 X86(unpacklo_epi64)
#define v_zip_high64 X86(unpackhi_epi64)

#if defined(PUYOCHAIN_AVX512_MANY) || defined(PUYOCHAIN_AVX512BW_MANY)
#include "simd_avx512.h"
#elif defined(PUYOCHAIN_AVX2_MANY)
#include "simd_avx2.h"
#else
#include "simd_sse2.h"
#endif
#endif

#ifdef v_shl_by_count
#define CAN_SHIFT_BY_COUNT 1
#else
#define CAN_SHIFT_BY_COUNT 0
#define v_shl_by_count(a, bits) v_zero()
#endif

#ifdef v_move_bits
#define CAN_MOVE_BITS 1
#else
#define CAN_MOVE_BITS 0
#define v_move_bits(a, places, targets) ((void)(places), (void)(targets), v_zero())
#endif

#ifdef v_pack_segments
#define CAN_PACK 1
#else
#define CAN_PACK 0
#define v_pack_segments(first, size, stride, pairs) ((void)(stride), v_zero())
#endif

#endif
