# How long a move and its chain take, in frames of a sixtieth of a second.
# The figures are those of puyoai, which models the arcade game.

from libc.stdlib cimport abs

cimport puyochain._engine.kernels.dispatch as dispatch
from puyochain._engine.kernels.layout cimport (
    COLUMNS, MAX_CHAINS, VISIBLE_ROWS, Packed, count_bits, height, occupied,
)
from puyochain._engine.kernels.table cimport StepCounts
from puyochain._engine.rules.moves cimport START_COLUMN, Pair, column_of, place_pair, rotation_of

cdef enum:
    TO_APPEAR = 12
    TO_LAND = 20
    TO_POP = 50
    PER_ROW = 2  # of a pair that the player pushes down, and of a fall within a chain

cdef struct Frames:
    int landing  # of the move
    int chain  # 0 if nothing pops


cdef inline int slow_fall(int rows) noexcept nogil:
    """A fall of 0 to 13 rows from rest. constants.py has the same table for Python."""
    cdef int[14] frames = [0, 10, 16, 22, 24, 28, 32, 34, 36, 40, 42, 44, 46, 48]
    return frames[rows]


cdef inline int landing_frames(const Packed* board, int move) noexcept nogil:
    cdef int column = column_of(move), rotation = rotation_of(move)
    cdef int distance = abs(column - START_COLUMN), under_axis = height(board, column), under_child
    cdef int frames = TO_APPEAR + (2 + 2 * distance if distance else 0) + TO_LAND
    if rotation == 0:
        return frames + PER_ROW * (VISIBLE_ROWS - under_axis if under_axis < VISIBLE_ROWS else 3)
    if rotation == 2:
        return frames + PER_ROW * max(VISIBLE_ROWS - 1 - under_axis, 6)
    under_child = height(board, column + 1 if rotation == 1 else column - 1)
    frames += PER_ROW * max(VISIBLE_ROWS - max(under_axis, under_child), 3)
    if under_axis != under_child:  # the pair splits, and one puyo falls on alone
        frames += slow_fall(abs(under_axis - under_child)) + TO_LAND
    return frames


cdef inline int chain_frames(const Packed* board) noexcept nogil:
    cdef StepCounts steps[MAX_CHAINS]
    cdef const Packed* cleared
    cdef int frames = 0, step, column, holes, longest_fall
    for step in range(dispatch.active.count_steps(board, steps)):
        cleared, longest_fall = &steps[step].cleared, 0
        for column in range(COLUMNS):
            holes = height(cleared, column) - count_bits(occupied(cleared, column))
            longest_fall = max(longest_fall, holes)
        frames += TO_POP + (PER_ROW * longest_fall + TO_LAND if longest_fall else 0)
    return frames


cdef inline Frames frames_of(const Packed* board, Pair pair, int move) noexcept nogil:
    """The board is settled, and the move is in reach."""
    cdef Packed placed
    place_pair(board, pair, move, &placed)
    return Frames(landing_frames(board, move), chain_frames(&placed))
