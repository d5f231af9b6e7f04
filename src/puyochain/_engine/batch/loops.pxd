# The loops of `Boards` that run no chain. Each is a `Loop` (job.pxd), and works on one block.

from libc.stdint cimport int32_t, uint8_t, uint64_t

cimport puyochain._engine.kernels.dispatch as dispatch
cimport puyochain._engine.rules.boards as whole
cimport puyochain._engine.rules.colors as colors
cimport puyochain._engine.rules.garbage as garbage
from puyochain._engine.batch.job cimport Block, Job, require_settled
from puyochain._engine.board cimport move_error
from puyochain._engine.kernels.layout cimport (
    CELLS, COLUMNS, GARBAGE, ROWS, Packed, count_bits, height,
)
from puyochain._engine.rules.clock cimport Frames, frames_of
from puyochain._engine.rules.moves cimport (
    MOVE_COUNT, can_play, distinct_moves, drop_puyo, is_dead, place_pair,
)
from puyochain._engine.search.duplicates cimport Seen, first_equal, hash_ahead

cdef enum:
    UNPACKED_AT_ONCE = 32
    PREFETCHED = 16  # boards whose hash slots are fetched together

# One of the two sources of `Boards.where`.
cdef struct Source:
    const Packed* boards
    Py_ssize_t step  # 0 if one board stands for all

# The first of each distinct board so far.
cdef struct Firsts:
    Seen seen
    int32_t* indexes
    Py_ssize_t count


# Looking

cdef inline int heights(Job job, Block block) except -1 nogil:
    cdef int i, column
    for i in range(block.n):
        for column in range(COLUMNS):
            (<int32_t*>block.out)[COLUMNS * i + column] = height(block.boards + i, column)


cdef inline int dead(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        (<uint8_t*>block.out)[i] = is_dead(block.boards + i)


cdef inline int cell_codes(Job job, Block block) except -1 nogil:
    dispatch.active.unpack_cells(block.boards, ROWS, block.n, <uint8_t*>block.out)


cdef inline int one_hot(Job job, Block block) except -1 nogil:
    """Several boards are unpacked at once, as reading what was just written stalls the CPU."""
    cdef uint8_t cells[UNPACKED_AT_ONCE][CELLS]
    cdef uint8_t* plane = <uint8_t*>block.out
    cdef uint8_t code
    cdef int i, place, count
    for i in range(block.n):
        if i % UNPACKED_AT_ONCE == 0:
            count = min(block.n - i, UNPACKED_AT_ONCE)
            dispatch.active.unpack_cells(block.boards + i, ROWS, count, cells[0])
        for code in range(1, GARBAGE + 1):
            for place in range(CELLS):
                plane[place] = cells[i % UNPACKED_AT_ONCE][place] == code
            plane += CELLS


cdef inline int hashes(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        (<uint64_t*>block.out)[i] = whole.hash_of(block.boards + i)


cdef inline int group_sizes(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        dispatch.active.size_groups(block.boards + i, <uint8_t*>block.out + CELLS * i)


cdef inline int group_counts(Job job, Block block) except -1 nogil:
    if block.n == 1:
        dispatch.active.count_groups(block.boards, <int32_t*>block.out)
    else:
        dispatch.active.count_groups_many(block.boards, block.n, <int32_t*>block.out)


cdef inline int color_counts(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        colors.count_colors(block.boards + i, <int32_t*>block.out + colors.CODES * i)


cdef inline int canonical_codes(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        colors.find_canonical_codes(block.boards + i, <int32_t*>block.out + colors.CODES * i)


cdef inline int legal_moves(Job job, Block block) except -1 nogil:
    cdef int i, moves, move
    require_settled(block.boards, block.n, block.start)
    for i in range(block.n):
        moves = distinct_moves(block.boards + i, job.pairs[block.start + i])
        for move in range(MOVE_COUNT):
            (<uint8_t*>block.out)[MOVE_COUNT * i + move] = moves >> move & 1


# Changing

cdef inline int mirror(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        whole.mirror(block.boards + i, <Packed*>block.out + i)


cdef inline int canonical(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        colors.make_canonical(block.boards + i, <Packed*>block.out + i)


cdef inline int settle(Job job, Block block) except -1 nogil:
    cdef int i
    for i in range(block.n):
        dispatch.active.settle(block.boards + i, <Packed*>block.out + i)


cdef inline int require_legal(Job job, Py_ssize_t index) except -1 nogil:
    """A floating board, wherever it is, is reported before a move that is out of reach."""
    cdef Py_ssize_t i
    if can_play(job.boards + index, job.moves[index]):
        return 0
    for i in range(job.n):
        if job.where == NULL or job.where[i]:
            require_settled(job.boards + i, 1, i)
    with gil:
        raise move_error(job.boards + index, job.moves[index], f"board {index}: ")


cdef inline int place(Job job, Block block) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(block.start, block.start + block.n):
        require_legal(job, i)
        place_pair(job.boards + i, job.pairs[i], job.moves[i], <Packed*>job.out + i)


cdef inline int frames(Job job, Block block) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(block.start, block.start + block.n):
        require_legal(job, i)
        (<Frames*>job.out)[i] = frames_of(job.boards + i, job.pairs[i], job.moves[i])


cdef inline int drop(Job job, Block block) except -1 nogil:
    cdef Py_ssize_t i
    require_settled(block.boards, block.n, block.start)
    for i in range(block.start, block.start + block.n):
        drop_puyo(job.boards + i, job.columns[i], job.numbers[i], <Packed*>job.out + i)


cdef inline int drop_garbage(Job job, Block block) except -1 nogil:
    cdef garbage.Garbage falling
    cdef Py_ssize_t i
    require_settled(block.boards, block.n, block.start)
    for i in range(block.start, block.start + block.n):
        if not garbage.can_share(job.numbers[i], job.columns[i]):
            with gil:
                raise ValueError(
                    f"board {i}: count % 6 is {job.numbers[i] % COLUMNS}: set that many columns, "
                    f"not {count_bits(job.columns[i])}, or give an rng"
                )
        falling = garbage.share_garbage(job.numbers[i], job.columns[i])
        garbage.drop_garbage(job.boards + i, falling, <Packed*>job.out + i)


# Picking

cdef inline int choose(Job job, Block block) except -1 nogil:
    """`job.context` has two `Source`s: for False and for True. `np.where` is twice as slow."""
    cdef const Source* source
    cdef Py_ssize_t i
    for i in range(block.start, block.start + block.n):
        source = <const Source*>job.context + job.where[i]
        (<Packed*>job.out)[i] = source.boards[i * source.step]


cdef inline int find_firsts(Job job, Block block) except -1 nogil:
    """`job.context` is a `Firsts`, so the blocks must come in order, on one thread."""
    cdef Firsts* firsts = <Firsts*>job.context
    cdef Seen seen = firsts.seen
    cdef uint64_t hashed[PREFETCHED]
    cdef Py_ssize_t start = block.start, stop = block.start + block.n
    cdef int size, i
    while start < stop:
        size = min(stop - start, PREFETCHED)
        for i in range(size):
            hashed[i] = hash_ahead(&seen, start + i)
        for i in range(size):
            if first_equal(&seen, start + i, hashed[i]) == start + i:
                firsts.indexes[firsts.count] = start + i
                firsts.count += 1
        start += size
