"""Calls leak no memory and no references. PUYOCHAIN_LEAK_CALLS=10000000 makes a long run."""

import ctypes
import gc
import os
import pickle
import sys
import tracemalloc

import numpy as np
import pytest

import puyochain
from puyochain import Board, Boards, count_chains, count_chains_batch
from support import SAMPLE, SAMPLE_TEXT, to_codes

LISTS, CODES = [list(row) for row in SAMPLE], to_codes([SAMPLE] * 3)
BOARD, BOARDS, FLOATING = Board(SAMPLE), Boards(CODES), Board("R...../......")
LINK = puyochain.format_url(BOARD, [("RG", 1)])

WORKING = [
    *((count_chains, form) for form in (SAMPLE_TEXT, SAMPLE, LISTS, CODES[0], BOARD)),
    (count_chains, "Title\n" + SAMPLE_TEXT.lower()),
    *((count_chains_batch, form) for form in (CODES, CODES.astype(int), [SAMPLE], BOARDS)),
    *((call, BOARD) for call in (Board.resolve, Board.potential, Board.to_array, repr, Board)),
    *((call, BOARDS) for call in (Boards.resolve, Boards.potential, Boards.triggers, list)),
    *((call, BOARDS) for call in (Boards.steps, Boards.group_sizes, Boards.one_hot)),
    (BOARD.group_sizes,),
    (Board("RR....").triggers,),
    (BOARD.play, (1, 2), 3),
    (BOARD.frames, (1, 2), 3),
    (BOARDS.frames, (1, 2), 3),
    (BOARD.drop_garbage, 7, [1]),
    (BOARD.expand, CODES[0, 11, 1:3]),
    (BOARD.lookahead, ["RR"] * 4),  # long enough for a table of positions
    (BOARDS.expand, "RG"),
    (BOARDS.lookahead, [["RG"]]),
    (BOARDS.drop_garbage, [0, 6, 1], np.eye(3, 6, -2, bool)),
    (BOARDS.unique_indexes, [1, 2, 3]),
    (BOARDS.__getitem__, [True, False, True]),
    (Boards.where, [True] * 3, BOARD, BOARDS),
    (puyochain.Weights(), BOARDS),
    (puyochain.beam_search, BOARD, [["RG"]]),
    (puyochain.pair_sequence, [1, 2]),
    (puyochain.solve, puyochain.Puzzle(BOARD, ["RG"], puyochain.Goal("chain", 3))),
    (pickle.loads, pickle.dumps([BOARD.resolve(), BOARDS])),
    (puyochain.trace, BOARD),
    (puyochain.parse_url, LINK),
    (lambda: puyochain.survey(3, seed=1),),
]
FAILING = [
    *((count_chains, form) for form in (SAMPLE_TEXT[1:], SAMPLE[1:], [[7] * 6] * 12, None, LINK)),
    *((count_chains_batch, form) for form in (CODES + 7, CODES * 1.0, [SAMPLE, None])),
    (BOARD.cell, 13, 0),
    (BOARD.play, "RX", 0),
    (BOARD.play, "RG", 99),
    (FLOATING.play, "RG", 0),
    (BOARDS.play, np.ones((3, 2), int), [0, 1, 99]),
    (BOARDS.__getitem__, 9),
    (BOARDS.__getitem__, [0, 9]),
    (BOARDS.lookahead, [["RG"], ["RG"], ["RX"]]),
    (BOARDS.drop_garbage, 1),
    (Boards([FLOATING]).potential,),
    (puyochain.beam_search, BOARD, [["RG"]], len),
    (puyochain.parse_url, LINK + "!"),
]


def call_everything(rounds):
    refused = 0
    for _ in range(rounds):
        for call, *arguments in WORKING + FAILING:
            try:
                call(*arguments)
            except (ValueError, TypeError, IndexError):
                refused += 1
    assert refused == rounds * len(FAILING)


def references():
    arguments = [argument for _, *given in WORKING + FAILING for argument in given]
    watched = [*arguments, *SAMPLE, *LISTS, Board, Boards, puyochain.Outcome]
    return [sys.getrefcount(item) for item in watched if not isinstance(item, int | None)]


# Python's cache of attributes keeps thousands of names that C code made for one look-up.
clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def blocks_left_by(work, rounds):
    """Unlike `sys.getallocatedblocks`, tracing also sees what is taken without the GIL."""
    work(50)  # imports what is needed
    tracemalloc.start()
    try:
        counts = []
        for times in (50, rounds):  # the first fill the caches
            work(times)
            gc.collect()
            clear_caches()
            counts.append(len(tracemalloc.take_snapshot().traces))
    finally:
        tracemalloc.stop()
    return counts[1] - counts[0]


@pytest.mark.slow
def test_nothing_leaks():
    rounds = int(os.environ.get("PUYOCHAIN_LEAK_CALLS", 20_000)) // len(WORKING + FAILING)
    call_everything(1)
    gc.collect()
    before = references()
    assert blocks_left_by(call_everything, rounds) < 100  # one leaking call would leave 300
    assert references() == before


def test_a_leak_of_raw_memory_is_seen():
    allocate = ctypes.PYFUNCTYPE(None, ctypes.c_size_t)(("PyMem_RawMalloc", ctypes.pythonapi))
    assert blocks_left_by(lambda rounds: [allocate(8) for _ in range(rounds)], 300) > 100
