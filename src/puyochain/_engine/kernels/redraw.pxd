# Gives random boards their colors by rejection: a code is drawn for every cell, and again for
# those whose code is no color. Stored seeds depend on every draw that is made here.
#
# It is among the kernels for their flags, with which compilers make vector code of a round.

from libc.stdint cimport uint64_t

from puyochain._engine.kernels.layout cimport COLORS, PLANES
from puyochain._engine.kernels.splitmix cimport draw

cdef enum:
    DRAWN_AT_ONCE = 128  # boards; GCC would unroll a round of 64 whole, which is slower

# A bit for each cell, as in a plane: half 0 has four columns' words, and half 1 has two.
cdef struct Drawing:
    uint64_t states[DRAWN_AT_ONCE]
    uint64_t blank[2][DRAWN_AT_ONCE]  # the cells that still need a color
    uint64_t planes[2][PLANES][DRAWN_AT_ONCE]


cdef inline uint64_t within(uint64_t low, uint64_t mid, uint64_t high, int colors) noexcept nogil:
    """Where the three bits spell a code from 1 to `colors`, which is not 4."""
    if colors == COLORS:
        return (low | mid | high) & ~(mid & high)
    return low & ~mid if colors == 1 else low ^ mid if colors == 2 else low | mid


cdef inline void keep_colors(
    Drawing* drawing, int half, int i, uint64_t low, uint64_t mid, uint64_t high, int colors
) noexcept nogil:
    cdef uint64_t kept = drawing.blank[half][i] & within(low, mid, high, colors)
    drawing.planes[half][0][i] |= low & kept
    drawing.planes[half][1][i] |= mid & kept
    drawing.planes[half][2][i] |= high & kept
    drawing.blank[half][i] ^= kept


cdef inline void redraw(Drawing* drawing, int i, int colors) noexcept nogil:
    """One round for board i. Once it has no blank cell, a round changes nothing that matters."""
    cdef uint64_t state = drawing.states[i], high = 0, right_high = 0
    cdef uint64_t low = draw(&state)
    cdef uint64_t mid = draw(&state)
    cdef uint64_t rights = draw(&state)
    if colors == COLORS:
        high = draw(&state)
        right_high = draw(&state)
    keep_colors(drawing, 0, i, low, mid, high, colors)
    keep_colors(drawing, 1, i, rights, rights >> 32, right_high, colors)
    drawing.states[i] = state
