"""The pair sequences of Puyo Puyo eSports."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from puyochain._engine.batch.arguments cimport Values, read_numbers
from puyochain._engine.batch.arrays cimport INT32
from puyochain._engine.batch.job cimport Job
from puyochain._engine.arguments cimport read_bounded
from puyochain._engine.arguments cimport is_sequence
from puyochain._engine.kernels.scratch cimport Scratch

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
    cdef bint many = is_sequence(seed)
    cdef Py_ssize_t n = len(seed) if many else 1
    cdef Deal job = Deal.__new__(Deal)
    job.seeds = read_numbers(seed, n, "seeds", 0, LAST_SEED, read_seed, None)
    if many:
        job.puyos = <int32_t*>job.output(INT32, n, PUYOS // 2, 2)
    else:
        job.puyos = <int32_t*>job.output(INT32, PUYOS // 2, 2)
    return job.run(n, 1, 4096)


public(pair_sequence)


cdef int read_seed(object seed) except -1:
    return read_bounded(seed, "seed", 0, LAST_SEED)


@cython.final
cdef class Deal(Job):
    cdef Values seeds
    cdef int32_t* puyos

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(start, stop):
            deal(self.seeds.items[i], self.puyos + PUYOS * i)
        return 0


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
