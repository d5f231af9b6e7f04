"""Boards give their cells to NumPy, and whatever gives NumPy an array is an argument."""

import io

import numpy as np
import pytest

from puyochain import (
    Board,
    Boards,
    beam_search,
    count_chains,
    count_chains_batch,
    pair_sequence,
    suggest,
)
from support import SAMPLE, to_codes

BOARDS = Boards([Board(), Board("RRR..."), Board("G#....")])


@pytest.mark.parametrize("boards", [BOARDS, BOARDS[1], BOARDS[:0]], ids=["many", "one", "none"])
def test_numpy_sees_the_cells(boards):
    file = io.BytesIO()
    np.save(file, boards)
    file.seek(0)
    loaded = np.load(file)
    assert (loaded.dtype, type(boards)(loaded)) == (np.uint8, boards)
    assert np.count_nonzero(boards) == np.count_nonzero(boards.to_array())
    assert np.asarray(boards, float).dtype == float
    with pytest.raises(ValueError, match="always a copy"):
        boards.__array__(copy=False)


def test_a_list_of_boards_is_an_array_of_cells():
    assert np.array_equal(np.array(list(BOARDS)), BOARDS.to_array())


class Series:
    """As pandas': it has a `mask`, is no `Sequence`, and its [0] need not be its first item."""

    def __init__(self, values):
        self.values = np.array(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __len__(self):
        return len(self.values)

    def __getitem__(self, label):
        return self.values[::-1][label]

    def mask(self):
        raise AssertionError


CALLS = {
    "moves": lambda form: BOARDS.play("RG", form([0, 3, 9])),
    "pairs": lambda form: BOARDS.expand(form(["RG", "RR", "BY"])),
    "pairs of codes": lambda form: BOARDS.place(form([[1, 2], [1, 1], [3, 4]]), 0),
    "one pair": lambda form: BOARDS[1].play(form([1, 2]), 0),
    "where": lambda form: BOARDS.play("RG", 3, where=form([True, True, False])),
    "mask": lambda form: Boards.where(form([True, False, False]), BOARDS, Board("Y.....")),
    "index": lambda form: BOARDS[form([2, 0])],
    "mask as index": lambda form: BOARDS[form([True, False, False])],
    "keys": lambda form: BOARDS[[0, 0, 0]].unique_indexes(form([5, 5, 7])).tolist(),
    "drop": lambda form: BOARDS.drop(form([0, 1, 2]), form(["R", "G", "#"])),
    "garbage": lambda form: BOARDS.drop_garbage(form([1, 7, 13]), form([True] + [False] * 5)),
    "seeds": lambda form: pair_sequence(form([4, 9])).tolist(),
    "queue": lambda form: BOARDS[1].lookahead(form(["GG", "RB"])),
    "queues": lambda form: BOARDS.lookahead(form([["GG", "RB"], ["RR", "YY"], ["GG", "GG"]])),
    "beams": lambda form: beam_search("RRR...", form([["GG", "RB"], ["RR", "YY"]]), width=2),
    "seen": lambda form: suggest("RRR...", form(["GG", "RB"]), width=2, depth=2),
    "board": lambda form: count_chains(form(SAMPLE)),
    "boards": lambda form: count_chains_batch(form(to_codes([SAMPLE, ["......"] * 12]))).tolist(),
}


@pytest.mark.parametrize("name", CALLS)
def test_an_array_like_is_read_by_position(name):
    assert CALLS[name](Series) == CALLS[name](np.array)


def test_an_unsigned_index_does_not_wrap():
    assert BOARDS[np.array([2], np.uint64)] == BOARDS[2:]
    with pytest.raises(IndexError, match="out of range for 3 boards"):
        BOARDS[np.array([2**64 - 1], np.uint64)]
