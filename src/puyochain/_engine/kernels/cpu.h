/* CPU detection: the features that both this CPU and the operating system support. */
#ifndef PUYOCHAIN_CPU_H
#define PUYOCHAIN_CPU_H

#include <stdint.h>

#define CPU_FEATURES_MAX 24

#if defined(__x86_64__) || defined(_M_X64)

#ifdef _MSC_VER
#include <intrin.h>
static void cpuid(uint32_t leaf, uint32_t out[4]) { __cpuidex((int *)out, (int)leaf, 0); }
static uint64_t saved_registers(void) { return _xgetbv(0); }
#else
#include <cpuid.h>
static void cpuid(uint32_t leaf, uint32_t out[4]) {
    __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3]);
}
static uint64_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low | (uint64_t)high << 32;
}
#endif

/* Fills `names` and returns how many there are. */
static int cpu_features(const char *names[CPU_FEATURES_MAX]) {
    enum { EAX, EBX, ECX, EDX };
    uint32_t top[4], basic[4], extended[4], leaf7[4] = {0, 0, 0, 0};
    uint64_t saved;
    int ymm, zmm, count = 0;

    cpuid(0, top);
    cpuid(1, basic);
    cpuid(0x80000001u, extended);
    if (top[EAX] >= 7) cpuid(7, leaf7);

    /* Wide registers are usable only if the system saves them when it switches threads.
       macOS reports the ZMM state late, so an Intel Mac stays on AVX2. */
    saved = (basic[ECX] >> 27 & 1) ? saved_registers() : 0;
    ymm = (saved & 0x06) == 0x06 && (basic[ECX] >> 28 & 1);
    zmm = ymm && (saved & 0xE0) == 0xE0;

#define FEATURE(name, enabled, word, bit) \
    if ((enabled) && ((word) >> (bit) & 1)) names[count++] = name
    FEATURE("sse2", 1, basic[EDX], 26);
    FEATURE("sse4.2", 1, basic[ECX], 20);
    FEATURE("popcnt", 1, basic[ECX], 23);
    FEATURE("lzcnt", 1, extended[ECX], 5);
    FEATURE("bmi1", 1, leaf7[EBX], 3);
    FEATURE("bmi2", 1, leaf7[EBX], 8);
    FEATURE("fma", ymm, basic[ECX], 12);
    FEATURE("avx2", ymm, leaf7[EBX], 5);
    FEATURE("avx512f", zmm, leaf7[EBX], 16);
    FEATURE("avx512dq", zmm, leaf7[EBX], 17);
    FEATURE("avx512cd", zmm, leaf7[EBX], 28);
    FEATURE("avx512bw", zmm, leaf7[EBX], 30);
    FEATURE("avx512vl", zmm, leaf7[EBX], 31);
    FEATURE("avx512vbmi", zmm, leaf7[ECX], 1);
    FEATURE("avx512vbmi2", zmm, leaf7[ECX], 6);
    FEATURE("avx512bitalg", zmm, leaf7[ECX], 12);
    FEATURE("gfni", 1, leaf7[ECX], 8);
#undef FEATURE
    return count;
}

#else

static int cpu_features(const char *names[CPU_FEATURES_MAX]) {
    int count = 0;
#if defined(__AARCH64EL__) || defined(_M_ARM64)
    names[count++] = "neon"; /* every 64-bit Arm CPU has it */
#endif
    return count;
}

#endif
#endif
