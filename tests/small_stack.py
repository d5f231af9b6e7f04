"""Makes every public call, and every call of capi, on threads with 64 kB of stack."""

import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import puyochain as p
from support import SAMPLE_TEXT
from test_capi import SIGNATURES, call, to_struct

ONE = p.Board("R...../GG..../GRRR..")
MANY = p.Boards(p.random_boards(2_100, seed=0)).resolve().boards
MANY = MANY[np.resize(np.flatnonzero(~MANY.dead), 2_100)]
PUZZLE = p.Puzzle(ONE, ["GB", *[p.GarbageDrop((0,) * 6)] * 62, "RR"], p.Goal("chain", 1))
STRUCT, CELLS, COUNTS = to_struct(ONE), np.zeros(78, np.uint8), np.zeros(7, np.intc)

FUNCTIONS = {
    "beam_search": lambda: p.beam_search(ONE, [["RG"] * 3] * 2, width=30, workers=2),
    "count_chains": lambda: p.count_chains("A title\n" + SAMPLE_TEXT),
    "count_chains_batch": lambda: p.count_chains_batch(np.ones((40_000, 12, 6), int), workers=2),
    "format_url": lambda: p.format_url(ONE),
    "kernel": p.kernel,
    "kernels": p.kernels,
    "pair_sequence": lambda: p.pair_sequence(range(9)),
    "parse_url": lambda: p.parse_url(PUZZLE.to_url()),
    "random_boards": lambda: p.random_boards(2, seed=0, kind="long"),
    "solve": lambda: p.solve(PUZZLE, workers=2),
    "stress": lambda: p.stress(lambda rows: 0),
    "stress_engine": lambda: p.stress_engine(lambda *case: [0] * len(case[0]), moves="all"),
    "suggest": lambda: p.suggest(ONE, ["RG"], lambda layer: p.Weights()(layer), width=3, depth=3),
    "survey": lambda: p.survey(140_000, seed=0, workers=2),
    "trace": lambda: str(p.trace(SAMPLE_TEXT)),
}
ARGUMENTS = {
    "cell": [0, 0],
    "concatenate": [[MANY]],
    "drop": [0, 1],
    "drop_garbage": [6],
    "expand": ["RG"],
    "frames": ["RG", 2],
    "place": ["RG", 2],
    "play": ["RG", 2],
    "where": [MANY.dead, MANY, ONE],
}
C_ARGUMENTS = {
    "from_cells": [CELLS.ctypes.data, 13],
    "to_cells": [CELLS.ctypes.data],
    "group_sizes": [CELLS.ctypes.data],
    "group_counts": [COUNTS.ctypes.data],
    "color_counts": [COUNTS.ctypes.data],
    "expand": [1, 2, None, None, None, None],
    "drop_garbage": [7, 1],
    "height": [0],
    "cell": [0, 0],
    "triggers": [3, *[None] * 6],
    "legal_moves": [1, 2],
    "play": [1, 2, 0, None],
    "frames": [1, 2, 0, None],
    "place": [1, 2, 0],
    "drop": [0, 1],
    "resolve": [None],
    "potential": [3, None, None, None, None],
}


def call_everything():
    for name in p.__all__:
        if name.islower():
            FUNCTIONS[name]()
    for target, queue in ((ONE, ["RR"] * 4), (MANY, [["RR"]])):
        for name in vars(type(target)):
            if not name.startswith("_") and callable(member := getattr(target, name)):
                pickle.dumps(member(*{**ARGUMENTS, "lookahead": [queue]}.get(name, [])))
    for name in SIGNATURES:
        assert call(name, type(STRUCT)(*STRUCT), *C_ARGUMENTS.get(name, [])) >= 0
    return "done"


if __name__ == "__main__":
    call_everything()  # importing a module takes more stack than calling it
    # glibc on aarch64 makes no thread with less than 128 kB.
    threading.stack_size(max(64 << 10, os.sysconf("SC_THREAD_STACK_MIN")))
    with ThreadPoolExecutor(1) as pool:
        print(pool.submit(call_everything).result())
