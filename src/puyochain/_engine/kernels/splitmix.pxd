# SplitMix64 (Steele, Lea and Flood, 2014), used as a counter-based generator: output i of the
# stream with key k is mix(k + (i + 1) * GAMMA). Stored seeds depend on every bit of this.

from libc.stdint cimport uint64_t


cdef inline uint64_t output_at(uint64_t key, uint64_t index) noexcept nogil:
    cdef uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15ULL
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return z ^ z >> 31


cdef inline uint64_t draw(uint64_t* state) noexcept nogil:
    """The next output of the stream whose key `state` started as."""
    state[0] += 0x9E3779B97F4A7C15ULL
    return output_at(state[0], <uint64_t>-1)


cdef inline int draw_below(uint64_t* state, int limit) noexcept nogil:
    return (draw(state) >> 32) * limit >> 32


cdef inline int take_digit(uint64_t* fraction, int base) noexcept nogil:
    """Take the leading digit off a fraction of 56 bits: many small numbers from one draw."""
    cdef uint64_t scaled = fraction[0] * base
    fraction[0] = scaled & 0xFFFFFFFFFFFFFFULL
    return scaled >> 56
