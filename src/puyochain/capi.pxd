# puyochain for Cython: `from puyochain cimport capi`. No include path or library is needed.
#
# Every function runs on the selected kernel, and returns -1 on a bad argument, changing nothing.
# Any pointer to an extra result may be NULL. Cells are codes: 0 empty, 1 to 5 colors, 6 garbage.
# Nothing released here will change.

# Copy a board by assignment. Its bytes are private, but all zeros is the empty board, and equal
# boards have equal bytes.
ctypedef struct board_t:
    unsigned long long opaque[6]

# Fill `board` from `rows` (12 or 13) x 6 codes, top row first. Returns 0.
cdef int from_cells(board_t* board, const unsigned char* cells, int rows) noexcept nogil

# Write 13 x 6 codes, hidden row first. Returns 0.
cdef int to_cells(const board_t* board, unsigned char* cells) noexcept nogil

# The code in row 0 (hidden) to 12 (the floor) of column 0 to 5.
cdef int cell(const board_t* board, int row, int column) noexcept nogil

# The height of column 0 to 5. A board is dead when column 2 is 12 high or more.
cdef int height(const board_t* board, int column) noexcept nogil

# 1 if the board is dead, else 0.
cdef int is_dead(const board_t* board) noexcept nogil

# A hash of 63 bits, the same on every kernel, but not in every release.
cdef long long hash(const board_t* board) noexcept nogil

# Write 13 x 6 sizes, each that of the cell's group: 0 if empty, garbage or hidden. Returns 0.
cdef int group_sizes(const board_t* board, unsigned char* sizes) noexcept nogil

# Write 3 numbers: how many visible groups have 1, 2 and 3 puyos. Returns 0.
cdef int group_counts(const board_t* board, int* counts) noexcept nogil

# Write 7 numbers: how many of the 78 cells have each code. Returns 0.
cdef int color_counts(const board_t* board, int* counts) noexcept nogil

# The length of the board's chain.
cdef int count_chains(const board_t* board) noexcept nogil

# Replace the board by what its chain leaves. Returns the chain's length.
cdef int resolve(board_t* board, int* score) noexcept nogil

# The rest refuse a board with floating puyos.

# Bit m is set if MOVES[m] is legal. A one-color pair gets only moves 0 to 10.
cdef int legal_moves(const board_t* board, int axis, int child) noexcept nogil

# Place the pair by any reachable move, then resolve. Returns the chain's length.
cdef int play(board_t* board, int axis, int child, int move, int* score) noexcept nogil

# The frames, 60 to a second, that a reachable move takes to land. `chain` gets those of its chain.
cdef int frames(const board_t* board, int axis, int child, int move, int* chain) noexcept nogil

# Play every legal move, which is much quicker than one by one. Returns how many there are.
# Each array has room for 22, and gets an entry for each legal move, in order. Any may be NULL.
cdef int expand(
    const board_t* board, int axis, int child, board_t* boards, int* moves, int* chains, int* scores
) noexcept nogil

# As play, but nothing pops. Returns 0.
cdef int place(board_t* board, int axis, int child, int move) noexcept nogil

# Drop one puyo or garbage (code 1 to 6) on any column. Nothing pops. Returns 0.
cdef int drop(board_t* board, int column, int color) noexcept nogil

# Drop count // 6 garbage on every column, and one more on each column x for which `columns` has
# bit x. It must have count % 6 bits. Returns 0.
cdef int drop_garbage(board_t* board, int count, int columns) noexcept nogil

# As Board.potential, with `max_added` 1 to 3. Returns the best trigger's chain length.
cdef int potential(
    const board_t* board, int max_added, int* score, int* column, int* color, int* added
) noexcept nogil

# As Board.triggers. Returns how many there are. Each array has room for 30, and gets an entry for
# each trigger, in order; `boards` gets what the chains leave. Any may be NULL.
cdef int triggers(
    const board_t* board, int max_added,
    board_t* boards, int* chains, int* scores, int* columns, int* colors, int* added,
) noexcept nogil
