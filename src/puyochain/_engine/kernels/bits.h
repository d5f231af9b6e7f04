/* Scalar operations that each compiler spells in its own way. */
#ifndef PUYOCHAIN_BITS_H
#define PUYOCHAIN_BITS_H

#include <stdint.h>
#ifdef _MSC_VER
#include <intrin.h>
#endif

/* Asks for an address to be brought into the second-level cache. */
#if !defined(_MSC_VER) || defined(__clang__)
#define prefetch(address) __builtin_prefetch(address, 0, 2)
#elif defined(_M_ARM64)
#define prefetch(address) __prefetch(address)
#else
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#endif

/* The index of the lowest set bit. `bits` must not be 0. */
static inline int lowest_bit(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long index;
#ifdef _WIN64
    _BitScanForward64(&index, bits);
#else
    if (!_BitScanForward(&index, (uint32_t)bits)) {
        _BitScanForward(&index, (uint32_t)(bits >> 32));
        index += 32;
    }
#endif
    return (int)index;
#else
    return __builtin_ctzll(bits);
#endif
}

static inline int count_bits(uint64_t bits) {
#if defined(_MSC_VER) && defined(__AVX2__)
    return (int)__popcnt64(bits);
#elif defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
#endif
}

#endif
