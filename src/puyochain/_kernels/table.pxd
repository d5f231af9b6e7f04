# What every kernel provides. A `Packed` argument is always well formed; bytes are checked here.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from puyochain._kernels.layout cimport COLORS, ROWS, Packed

# A board in letters. Byte c of a row is column c; its two high bytes are ignored.
cdef struct Letters:
    uint64_t rows[ROWS]
    bint has_hidden_row  # if not, rows[0] is unset

# The stacks of one color that would fire a chain, whether or not a pair could reach them.
cdef struct Stacks:
    uint64_t firing  # bit 8 * column + color - 1
    uint16_t cells[COLORS][8]  # [color - 1][column]: the cells to fill, where `firing` says so

cdef struct Kernel:
    # One board. Letters other than ".RGBYP#" may be declined, with -1 or False.
    int (*count)(const Packed* board) noexcept nogil
    int (*count_letters)(const Letters* letters) noexcept nogil
    bint (*pack_letters)(const Letters* letters, Packed* board) noexcept nogil
    int (*resolve)(Packed* board, int32_t* score) noexcept nogil
    # `board` is settled. One that pops already has no stacks.
    void (*find_stacks)(const Packed* board, int max_added, Stacks* stacks) noexcept nogil

    # n boards of `rows` x 6 codes. False means that some code is above 6.
    bint (*count_cells)(
        const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains
    ) noexcept nogil
    bint (*pack_cells)(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil

    # n packed boards.
    void (*count_many)(const Packed* boards, Py_ssize_t n, int32_t* chains) noexcept nogil
    void (*resolve_many)(
        Packed* boards, Py_ssize_t n, int32_t* chains, int32_t* scores
    ) noexcept nogil
    # Three numbers a board: its visible groups of size 1, 2 and 3.
    void (*count_groups)(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil
