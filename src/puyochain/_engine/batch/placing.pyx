"""Putting puyos on each board, with no chain. Boards are returned as words."""

import sys

cimport cython
from libc.stdint cimport uint8_t

cimport puyochain._engine.rules.garbage as garbage
from puyochain._engine.batch.arguments cimport (
    Values, new_values, read_column_masks, read_mask, read_numbers, read_pairs,
)
from puyochain._engine.batch.arrays cimport BOOL, INT32, PackedBoards, data_of
from puyochain._engine.batch.job cimport LIGHT, Job
from puyochain._engine.board cimport move_error
from puyochain._engine.arguments cimport (
    check_garbage_source, read_column, read_garbage_count, read_move, read_puyo,
)
from puyochain._engine.kernels.layout cimport COLUMNS, GARBAGE, ROWS, Packed, count_bits
from puyochain._engine.kernels.scratch cimport Scratch
from puyochain._engine.rules.clock cimport Frames, frames_of
from puyochain._engine.rules.moves cimport MOVE_COUNT, can_play, distinct_moves, drop_puyo, place_pair


# Pairs

cdef object legal_moves(PackedBoards source, object pairs):
    cdef LegalMoves job = LegalMoves.__new__(LegalMoves)
    job.read_from(source)
    job.pairs = read_pairs("RG" if pairs is None else pairs, source.n, None)
    job.legal = <uint8_t*>job.output(BOOL, source.n, MOVE_COUNT)
    return job.run(source.n, 1, LIGHT)


@cython.final
cdef class LegalMoves(Job):
    cdef Values pairs
    cdef uint8_t* legal

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef uint8_t* legal = self.legal
        cdef Py_ssize_t i
        cdef int moves, move
        self.require_settled(start, stop)
        for i in range(start, stop):
            moves = distinct_moves(self.boards + i, self.pairs.items[i])
            for move in range(MOVE_COUNT):
                legal[MOVE_COUNT * i + move] = moves >> move & 1
        return 0


cdef int read_one_move(object move) except -1:
    return read_move(move)


cdef class Moving(Job):
    """A job with a pair and a move for each board, or for those that `where` marks."""

    cdef int read_moves(self, PackedBoards source, pairs, moves, where) except -1:
        cdef Py_ssize_t n = source.n
        self.read_from(source)
        self.where = None if where is None else read_mask(where, n, "where")
        self.pairs = read_pairs(pairs, n, self.where)
        self.moves = read_numbers(moves, n, "moves", 0, MOVE_COUNT - 1, read_one_move, self.where)
        return 0

    cdef int refuse(self, Py_ssize_t index) except -1 with gil:
        """A floating board, wherever it is, comes before a move that is out of reach."""
        cdef Py_ssize_t i
        for i in range(self.source.n):
            if self.where is None or self.where.items[i]:
                self.require_settled(i, i + 1)
        raise move_error(self.boards + index, self.moves.items[index], f"board {index}: ")


cdef object place(PackedBoards source, object pairs, object moves):
    cdef Place job = Place.__new__(Place)
    job.read_moves(source, pairs, moves, None)
    job.after = job.output_boards(source.n)
    return job.run(source.n, 1, LIGHT)


@cython.final
cdef class Place(Moving):
    cdef Packed* after

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(start, stop):
            if not can_play(self.boards + i, self.moves.items[i]):
                self.refuse(i)
            place_pair(self.boards + i, self.pairs.items[i], self.moves.items[i], self.after + i)
        return 0


cdef object frames(PackedBoards source, object pairs, object moves):
    cdef Time job = Time.__new__(Time)
    job.read_moves(source, pairs, moves, None)
    job.frames = <Frames*>job.output(INT32, source.n, 2)
    return job.run(source.n, 1, LIGHT)


@cython.final
cdef class Time(Moving):
    cdef Frames* frames

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(start, stop):
            if not can_play(self.boards + i, self.moves.items[i]):
                self.refuse(i)
            self.frames[i] = frames_of(self.boards + i, self.pairs.items[i], self.moves.items[i])
        return 0


# Single puyos

cdef object drop(PackedBoards source, object columns, object colors):
    cdef DropPuyo job = DropPuyo.__new__(DropPuyo)
    job.read_from(source)
    job.columns = read_numbers(columns, source.n, "columns", 0, COLUMNS - 1, read_column, None)
    job.codes = read_numbers(colors, source.n, "colors", 1, GARBAGE, read_puyo, None)
    job.after = job.output_boards(source.n)
    return job.run(source.n, 1, LIGHT)


@cython.final
cdef class DropPuyo(Job):
    cdef Values columns, codes
    cdef Packed* after

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef Py_ssize_t i
        self.require_settled(start, stop)
        for i in range(start, stop):
            drop_puyo(self.boards + i, self.columns.items[i], self.codes.items[i], self.after + i)
        return 0


# Garbage

cdef enum:
    CHOICES = 60  # a multiple of the number of sets of columns of each size: 1, 6, 15 and 20

cdef uint8_t COLUMN_SETS[COLUMNS][CHOICES]  # by their size


cdef void fill_column_sets():
    for size in range(COLUMNS):
        sets = [columns for columns in range(1 << COLUMNS) if count_bits(columns) == size]
        COLUMN_SETS[size][:] = sets * (CHOICES // len(sets))


fill_column_sets()


cdef object drop_garbage(PackedBoards source, object counts, object columns, object rng):
    cdef DropGarbage job = DropGarbage.__new__(DropGarbage)
    cdef Py_ssize_t n = source.n
    job.read_from(source)
    job.counts = read_numbers(counts, n, "counts", 0, COLUMNS * ROWS, read_garbage_count, None)
    check_garbage_source(columns, rng)
    job.columns = read_columns(columns, n) if columns is not None else draw(job.counts, n, rng)
    job.after = job.output_boards(n)
    return job.run(n, 1, LIGHT)


cdef Values read_columns(object columns, Py_ssize_t n):
    try:
        return read_column_masks(columns, n)
    except TypeError as error:
        difference = "Boards.drop_garbage takes a mask, and Board.drop_garbage column numbers"
        raise TypeError(f"{error}; {difference}") from None


cdef Values draw(Values counts, Py_ssize_t n, object rng):
    """One number for each board picks its columns. Without an `rng`, none are picked."""
    cdef Values columns = new_values(n)
    cdef Py_ssize_t i
    cdef const double* fractions = NULL
    if rng is not None:
        drawn = sys.modules["numpy.random"].Generator.random(rng, n)  # a subclass might lie
        fractions = <const double*>data_of(drawn)
    for i in range(n):
        columns.items[i] = 0
        if fractions != NULL:
            columns.items[i] = COLUMN_SETS[counts.items[i] % COLUMNS][<int>(fractions[i] * CHOICES)]
    return columns


@cython.final
cdef class DropGarbage(Job):
    cdef Values counts, columns
    cdef Packed* after

    cdef int work(self, Py_ssize_t start, Py_ssize_t stop, Scratch scratch) except -1 nogil:
        cdef garbage.Garbage falling
        cdef Py_ssize_t i
        self.require_settled(start, stop)
        for i in range(start, stop):
            if not garbage.can_share(self.counts.items[i], self.columns.items[i]):
                self.refuse(i)
            falling = garbage.share_garbage(self.counts.items[i], self.columns.items[i])
            garbage.drop_garbage(self.boards + i, falling, self.after + i)
        return 0

    cdef int refuse(self, Py_ssize_t index) except -1 with gil:
        extra, given = self.counts.items[index] % COLUMNS, count_bits(self.columns.items[index])
        cause = f"count % 6 is {extra}: set that many columns, not {given}, or give an rng"
        raise ValueError(f"board {index}: {cause}")
