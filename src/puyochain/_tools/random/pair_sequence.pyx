"""The pair sequences of Puyo Puyo eSports."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from puyochain._engine.arguments cimport from_array_like, is_sequence, read_bounded
from puyochain._engine.batch.arguments cimport read_numbers
from puyochain._engine.batch.job cimport INT32, Block, Job, new_job

from puyochain._names import public

cdef enum:
    PUYOS = 256
    LAST_SEED = 65535

cdef uint8_t[PUYOS] THREE_COLORS = [1 + index % 3 for index in range(PUYOS)]
cdef uint8_t[PUYOS] FOUR_COLORS = [1 + index % 4 for index in range(PUYOS)]


def pair_sequence(seed):
    """Return the 128 pairs that a seed from 0 to 65535 deals, after which they repeat.

    The result has shape (128, 2): the axis's color, then the child's, as codes 1 to 4.
    A sequence or an array of N seeds gives (N, 128, 2).
    """
    seed = from_array_like(seed)
    cdef bint many = is_sequence(seed)
    cdef Job job = new_job(len(seed) if many else 1)
    job.numbers = read_numbers(job, seed, "seeds", 0, LAST_SEED, read_seed)
    job.output(INT32, PUYOS // 2, 2)
    sequences = job.run(deal_each, 4096)
    return sequences if many else sequences[0]


public(pair_sequence)


cdef int read_seed(object seed) except -1:
    return read_bounded(seed, "seed", 0, LAST_SEED)


cdef int deal_each(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        deal(job.numbers[block.start + i], <int32_t*>block.out + PUYOS * i)


cdef inline uint32_t next_state(uint32_t state) noexcept nogil:
    return state * 0x5D588B65U + 0x269EC3U


cdef void deal(uint16_t seed, int32_t* puyos) noexcept nogil:
    cdef uint8_t three_colors[PUYOS]
    cdef uint8_t four_colors[PUYOS]
    cdef uint32_t state = seed
    cdef int i, _
    for _ in range(5):
        state = next_state(state)
    memcpy(three_colors, THREE_COLORS, PUYOS)
    memcpy(four_colors, FOUR_COLORS, PUYOS)
    shuffle(four_colors, shuffle(three_colors, state))
    memcpy(four_colors, three_colors, 4)  # a game opens with at most three colors
    for i in range(PUYOS):
        puyos[i] = four_colors[i]


cdef uint32_t shuffle(uint8_t* puyos, uint32_t state) noexcept nogil:
    """Swap between neighboring runs of 16, then 32, then 64. Return the state after."""
    cdef int bits, size, run, a, b, _
    for bits in range(4, 7):
        size = 1 << bits
        for run in range(PUYOS // size - 1):
            for _ in range(size // 2):
                a = run * size + (next_state(state) >> 32 - bits)
                state = next_state(next_state(state))
                b = (run + 1) * size + (state >> 32 - bits)
                puyos[a], puyos[b] = puyos[b], puyos[a]
    return state
