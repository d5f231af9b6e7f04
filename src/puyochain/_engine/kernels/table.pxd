# What every kernel provides. A `Packed` argument is always well formed; bytes are checked here.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from puyochain._engine.kernels.placements cimport Placement
from puyochain._engine.kernels.layout cimport ROWS, Packed
from puyochain._engine.kernels.redraw cimport Drawing

cdef enum:
    BLOCK = 512  # boards that go through their chains together; they fit the first-level cache
    FEW = 32  # trials that can run with no scratch space
    SCRATCH_BYTES = 65536  # at an address that is a multiple of 64

# A board in letters. Byte c of a row is column c; its two high bytes are ignored.
cdef struct Letters:
    uint64_t rows[ROWS]
    bint has_hidden_row  # if not, rows[0] is unset

# For each column and color, the fewest puyos (1 to 3, or 0 for none) that fire a chain when piled
# there: two bits, from bit 2 * (COLORS * column + color - 1). Reach is not considered.
ctypedef uint64_t Piles

# Most triggers stop after one step, and for half of them that shows without running them. A search
# for piles can also give those that may matter, which is some or all of the others too.
cdef enum Wanted:
    ANY_CHAIN
    LONG_CHAIN  # two steps or more, so something must fall after the first
    BEST_CHAIN  # those, and any in which more than four puyos pop at once

cdef struct FoundPiles:
    Piles every
    Piles wanted

# A trial is a placement on a settled board, its parent, and the chain that follows.
cdef struct Trials:
    int count
    uint16_t parents[BLOCK]  # indexes of boards
    Placement placements[BLOCK]
    uint8_t labels[BLOCK]  # the caller's own: which move or pile each is

# Where results go, one entry a board or trial. Those that are not needed cost time: pass NULL.
# Give it `&array[0]`: Cython's struct constructor would copy a bare array's items to the pointer.
cdef struct Results:
    int32_t* chains  # never NULL
    int32_t* scores
    Packed* finals  # what the chains leave

# What one step of a chain does, in numbers.
cdef struct StepCounts:
    int32_t puyos  # that pop
    int32_t groups
    int32_t colors
    int32_t garbage  # that is cleared
    int32_t score
    Packed cleared  # the board before anything falls

cdef struct Kernel:
    # One board. Letters other than ".RGBYP#" may be declined, with -1 or False.
    int (*count)(const Packed* board) noexcept nogil
    int (*count_letters)(const Letters* letters) noexcept nogil
    bint (*pack_letters)(const Letters* letters, Packed* board) noexcept nogil
    int (*resolve)(Packed* board, int32_t* score) noexcept nogil
    void (*settle)(const Packed* before, Packed* after) noexcept nogil
    # Three numbers: the visible groups of size 1, 2 and 3.
    void (*count_groups)(const Packed* board, int32_t* counts) noexcept nogil
    # For each of the 78 cells, the size of its visible group, or 0.
    void (*size_groups)(const Packed* board, uint8_t* sizes) noexcept nogil
    # Returns the chain's length. `steps` has room for MAX_CHAINS.
    int (*count_steps)(const Packed* board, StepCounts* steps) noexcept nogil
    # `board` is settled. One that pops already has no piles.
    FoundPiles (*find_piles)(const Packed* board, int max_added, Wanted wanted) noexcept nogil
    # A bit for each move of a pair (axis | child << 8) that may fire a chain on a settled board.
    # The others surely do not.
    uint32_t (*filter_moves)(const Packed* board, uint16_t pair) noexcept nogil
    # For each bit of `moves`, in order, writes a child `stride` bytes after the one before: the
    # settled board with that move's template (rules/children.pyx), of which there is one spare.
    void (*place_each)(
        const Packed* board, const Packed* templates, uint32_t moves, char* children, int stride
    ) noexcept nogil
    # Up to FEW trials, one after another.
    void (*run_few_trials)(const Packed* boards, const Trials* trials, Results out) noexcept nogil
    # Writes the codes of the lowest `rows` (12 or 13) rows of n boards, one board after another.
    void (*unpack_cells)(
        const Packed* boards, int rows, Py_ssize_t n, uint8_t* cells
    ) noexcept nogil

    # n boards of `rows` x 6 codes. False means that some code is above 6.
    bint (*count_cells)(
        const uint8_t* cells, int rows, Py_ssize_t n, int32_t* chains, void* scratch
    ) noexcept nogil
    bint (*pack_cells)(const uint8_t* cells, int rows, Py_ssize_t n, Packed* boards) noexcept nogil

    # n packed boards. `resolve_many` takes at most BLOCK.
    void (*resolve_many)(const Packed* boards, int n, Results out, void* scratch) noexcept nogil
    void (*count_groups_many)(const Packed* boards, Py_ssize_t n, int32_t* counts) noexcept nogil
    void (*find_piles_many)(
        const Packed* boards, Py_ssize_t n, int max_added, Wanted wanted, FoundPiles* piles
    ) noexcept nogil
    # Entries of `trials` past its count may be overwritten.
    void (*run_trials)(
        const Packed* boards, Trials* trials, Results out, void* scratch
    ) noexcept nogil
    # `filter_moves` for each of n `chosen` boards. `pairs` has BLOCK entries.
    void (*filter_moves_many)(
        const Packed* boards, const uint16_t* chosen, const uint16_t* pairs, int n, uint32_t* moves
    ) noexcept nogil

    # A round of `redraw`, in five colors, for each of the first n boards.
    void (*redraw_many)(Drawing* drawing, int n) noexcept nogil

# Each module of a kernel has one of these, which sets its own entries.
ctypedef void (*Install)(Kernel* table) noexcept
