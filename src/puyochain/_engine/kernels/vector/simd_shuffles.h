/* For each set of 8 lanes, the byte shuffle that moves them to the front. */
static uint8_t SHUFFLES[256][16];

static inline void simd_init(void) {
    for (int lanes = 0; lanes < 256; lanes++) {
        int next = 0;
        for (int byte = 0; byte < 16; byte++)
            if (lanes >> byte / 2 & 1) SHUFFLES[lanes][next++] = (uint8_t)byte;
    }
}
