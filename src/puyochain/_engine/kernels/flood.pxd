from libc.stdint cimport uint8_t

from puyochain._engine.kernels.layout cimport CELLS, COLUMNS, MAX_CHAINS, Packed
from puyochain._engine.kernels.table cimport Kernel

# A place is a cell's index, 6 * row + column.
cdef struct Grid:
    uint8_t cells[CELLS + COLUMNS]  # the hidden row, the 12x6 visible cells, and an empty row

# What one step of a chain takes off the board.
cdef struct Cleared:
    uint8_t stack[CELLS + 1]  # the places cleared: group after group, then the garbage
    uint8_t group_ends[MAX_CHAINS]  # where each group ends in `stack`
    uint8_t group_colors[MAX_CHAINS]
    int groups
    int popped  # colored puyos
    int cleared  # those and the garbage

cdef void install_one(Kernel* table) noexcept
cdef void install_many(Kernel* table) noexcept

cdef void load(Grid* grid, const Packed* board) noexcept nogil
cdef bint advance(Grid* grid, Cleared* step) noexcept nogil
cdef int score_of(const Cleared* step, int number) noexcept nogil
