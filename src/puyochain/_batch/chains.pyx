"""Loops over one block of a batch, without the GIL.

Callers allocate the outputs at the right length, and never pass an empty block to a loop that
writes. A row of `boards` is one packed board.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

cimport puyochain._kernels.dispatch as dispatch
from puyochain._board.board cimport hash_of, make_board
from puyochain._rules.moves cimport (
    MOVE_COUNT, distinct_moves, is_dead, is_settled, place_pair, reachable_moves,
)
from puyochain._rules.triggers cimport Best, Stack, add_first_stack, find_best, find_triggers
from puyochain._kernels.layout cimport (
    COLUMNS, ROWS, Packed, count_bits, height, is_empty, is_well_formed, unpack,
)
from puyochain._kernels.table cimport Stacks

cdef enum:
    BEST_AT_ONCE = 128  # on the stack


# Cells in and out

def count_cells(const uint8_t[:, :, ::1] cells, int32_t[::1] chains):
    cdef bint valid
    with nogil:
        valid = dispatch.active.count_cells(
            &cells[0, 0, 0], cells.shape[1], cells.shape[0], &chains[0]
        )
    return valid


def pack_cells(const uint8_t[:, :, ::1] cells, uint16_t[:, ::1] boards):
    cdef bint valid
    with nogil:
        valid = dispatch.active.pack_cells(
            &cells[0, 0, 0], cells.shape[1], cells.shape[0], <Packed*>&boards[0, 0]
        )
    return valid


def unpack_cells(const uint16_t[:, ::1] boards, uint8_t[:, :, ::1] cells):
    cdef Py_ssize_t i
    with nogil:
        for i in range(boards.shape[0]):
            unpack(<const Packed*>&boards[i, 0], ROWS, &cells[i, 0, 0])


def as_board(const uint16_t[::1] words):
    return make_board(<const Packed*>&words[0])


# Checks

def all_well_formed(const uint16_t[:, ::1] boards):
    cdef Py_ssize_t i
    for i in range(boards.shape[0]):
        if not is_well_formed(<const Packed*>&boards[i, 0]):
            return False
    return True


def first_floating(const uint16_t[:, ::1] boards):
    """Return the index of the first board that is not settled, or -1."""
    cdef Py_ssize_t i = 0
    with nogil:
        while i < boards.shape[0] and is_settled(<const Packed*>&boards[i, 0]):
            i += 1
    return i if i < boards.shape[0] else -1


# Features

def heights(const uint16_t[:, ::1] boards, int32_t[:, ::1] out):
    cdef Py_ssize_t i, column
    with nogil:
        for i in range(boards.shape[0]):
            for column in range(COLUMNS):
                out[i, column] = height(<const Packed*>&boards[i, 0], column)


def dead(const uint16_t[:, ::1] boards, uint8_t[::1] out):
    cdef Py_ssize_t i
    with nogil:
        for i in range(boards.shape[0]):
            out[i] = is_dead(<const Packed*>&boards[i, 0])


def hashes(const uint16_t[:, ::1] boards, uint64_t[::1] out):
    cdef Py_ssize_t i
    with nogil:
        for i in range(boards.shape[0]):
            out[i] = hash_of(<const Packed*>&boards[i, 0])


def count_groups(const uint16_t[:, ::1] boards, int32_t[:, ::1] out):
    with nogil:
        dispatch.active.count_groups(<const Packed*>&boards[0, 0], boards.shape[0], &out[0, 0])


# Chains

def count(const uint16_t[:, ::1] boards, int32_t[::1] chains):
    with nogil:
        dispatch.active.count_many(<const Packed*>&boards[0, 0], boards.shape[0], &chains[0])


def resolve(
    uint16_t[:, ::1] boards, int32_t[::1] chains, int32_t[::1] scores, uint8_t[::1] all_clear
):
    """Replace each board by what its chain leaves."""
    cdef Packed* packed = <Packed*>&boards[0, 0]
    cdef Py_ssize_t i
    with nogil:
        dispatch.active.resolve_many(packed, boards.shape[0], &chains[0], &scores[0])
        for i in range(boards.shape[0]):
            all_clear[i] = is_empty(packed + i) and chains[i] > 0


# Moves. Boards are settled, and `pairs` holds colors.

def move_masks(
    const uint16_t[:, ::1] boards, const uint8_t[:, :] pairs, uint32_t[::1] masks,
    int32_t[::1] counts,
):
    cdef Py_ssize_t i
    with nogil:
        for i in range(boards.shape[0]):
            masks[i] = distinct_moves(<const Packed*>&boards[i, 0], pairs[i, 0], pairs[i, 1])
            counts[i] = count_bits(masks[i])


def place_pairs(uint16_t[:, ::1] boards, const uint8_t[:, :] pairs, const uint8_t[::1] moves):
    """Return the index of the first move that is out of reach, or -1."""
    cdef Packed* packed = <Packed*>&boards[0, 0]
    cdef Py_ssize_t i = 0
    with nogil:
        while i < boards.shape[0] and reachable_moves(packed + i) >> moves[i] & 1:
            place_pair(packed + i, pairs[i, 0], pairs[i, 1], moves[i], packed + i)
            i += 1
    return i if i < boards.shape[0] else -1


def make_children(
    const uint16_t[:, ::1] boards, const uint8_t[:, :] pairs, const uint32_t[::1] masks,
    int32_t first_parent, uint16_t[:, ::1] children, int32_t[::1] parents, int32_t[::1] moves,
):
    """Place the pair in every way that each board's mask allows."""
    cdef Packed board
    cdef Py_ssize_t i, at = 0
    cdef int axis, child, move
    cdef uint32_t mask
    with nogil:
        for i in range(boards.shape[0]):
            board, mask = (<const Packed*>&boards[i, 0])[0], masks[i]
            axis, child = pairs[i, 0], pairs[i, 1]
            for move in range(MOVE_COUNT):
                if mask >> move & 1:
                    place_pair(&board, axis, child, move, <Packed*>&children[at, 0])
                    parents[at], moves[at] = first_parent + i, move
                    at += 1


# Triggers. Boards are settled.

def count_triggers(const uint16_t[:, ::1] boards, int max_added, int32_t[::1] counts):
    cdef Stacks stacks
    cdef Py_ssize_t i
    with nogil:
        for i in range(boards.shape[0]):
            find_triggers(<const Packed*>&boards[i, 0], max_added, &stacks)
            counts[i] = count_bits(stacks.firing)


def add_stacks(
    const uint16_t[:, ::1] boards, int max_added, int32_t first_parent, uint16_t[:, ::1] stacked,
    int32_t[::1] parents, int32_t[::1] columns, int32_t[::1] colors, int32_t[::1] added,
):
    """Make a board for each trigger that `count_triggers` counted."""
    cdef const Packed* packed = <const Packed*>&boards[0, 0]
    cdef Stacks stacks
    cdef Stack stack
    cdef uint64_t firing
    cdef Py_ssize_t i, at = 0
    with nogil:
        for i in range(boards.shape[0]):
            find_triggers(packed + i, max_added, &stacks)
            firing = stacks.firing
            while firing:
                stack = add_first_stack(packed + i, &stacks, firing, <Packed*>&stacked[at, 0])
                parents[at], columns[at] = first_parent + i, stack.column
                colors[at], added[at] = stack.color, stack.added
                at += 1
                firing &= firing - 1


def potential(
    const uint16_t[:, ::1] boards, int max_added, int32_t[::1] chains, int32_t[::1] scores,
    int32_t[::1] columns, int32_t[::1] colors, int32_t[::1] added, uint16_t[:, ::1] left,
):
    cdef Best best[BEST_AT_ONCE]
    cdef Best* found
    cdef Py_ssize_t i, n = boards.shape[0]
    with nogil:
        for i in range(n):
            found = best + i % BEST_AT_ONCE
            if found == best:
                find_best(<const Packed*>&boards[i, 0], min(n - i, BEST_AT_ONCE), max_added, best)
            chains[i], scores[i], columns[i] = found.chains, found.score, found.stack.column
            colors[i], added[i] = found.stack.color, found.stack.added
            (<Packed*>&left[i, 0])[0] = found.left
