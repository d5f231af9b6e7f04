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

#if defined(PUYOCHAIN_AVX512_MANY)
#include "simd_avx512.h"
#elif defined(PUYOCHAIN_AVX2_MANY)
#include "simd_avx2.h"
#elif defined(PUYOCHAIN_NEON_MANY) || defined(PUYOCHAIN_NEON_ONE)
#include "simd_neon.h"
#else
#include "simd_sse2.h"
#endif

#ifdef v_shl_by_count
#define CAN_SHIFT_BY_COUNT 1
#else
#define CAN_SHIFT_BY_COUNT 0
#define v_shl_by_count(a, bits) v_zero()
#endif

#ifdef v_pack_strips
#define CAN_PACK 1
#else
#define CAN_PACK 0
#define v_pack_strips(first, size, stride, pairs) ((void)(stride), v_zero())
#endif

#endif
