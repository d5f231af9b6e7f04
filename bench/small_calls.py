"""What one call costs when there is next to nothing to do."""

import timeit
from functools import partial

import numpy as np

import puyochain
from timing import Rival, size
from workloads import Cells, read_text

# The first is the unit. Each of the others runs on a different board every time.
CALLS = [
    "np.empty(22, np.int32)",
    "count_chains(text)",
    "board.play('RG', 3)",
    "board.play(row, 3)",
    "board.place('RG', 3)",
    "board.group_counts()",
    "board.expand('RG')",
    "board.potential()",
    "board.lookahead(['RG', 'BY'])",
    "pair_sequence(7)",
    "Boards([board])",
    "Boards.concatenate([one])",
    "Boards.where(mask, one, board)",
    "one[0]",
    "one[:1]",
    "one[mask]",
    "one.heights",
    "one.dead",
    "one.to_array()",
    "one.one_hot()",
    "one.hashes()",
    "one.group_counts()",
    "one.color_counts()",
    "one.canonical()",
    "one.canonical_codes()",
    "one.mirror()",
    "one.settle()",
    "one.unique_indexes()",
    "one.legal_moves('RG')",
    "one.place('RG', 3)",
    "one.drop(2, 1)",
    "one.drop_garbage(8, rng=rng)",
    "one.resolve().chains",
    "one.play('RG', 3).chains",
    "one.expand('RG').chains",
    "one.potential().chains",
    "one.triggers().chains",
]


def small_calls(boards: Cells) -> list[Rival]:
    """The suite checks these calls' answers; here they only have to run."""
    packed, row = puyochain.Boards(boards[: size(2_048)]), puyochain.pair_sequence(0)[1]
    texts = read_text(boards[: len(packed)])
    names = {name: getattr(puyochain, name) for name in puyochain.__all__}
    names |= {"np": np, "row": row, "mask": np.ones(1, bool), "rng": np.random.default_rng(0)}
    names["cases"] = [(packed[at], packed[at : at + 1], texts[at]) for at in range(len(packed))]
    timers = {
        call: timeit.Timer(f"for board, one, text in cases: {call}", globals=names)
        for call in CALLS
    }
    return [
        Rival(call, partial(timer.timeit, 1), len(packed), None, lambda seconds: None)
        for call, timer in timers.items()
    ]
