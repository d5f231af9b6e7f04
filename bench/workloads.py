"""The boards that are timed: (N, 12, 6) codes in 4 colors, too many for a branch predictor."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

import puyochain
from puyochain import Board, Boards, count_chains_batch, pair_sequence, random_boards, trace
from timing import size

Cells = NDArray[np.uint8]
SIZE = 65_536
DISTINCT = 4_096  # of the workloads that are slow to make


def ragged() -> Cells:
    """Each column's height is uniform in 0 to 12."""
    heights = np.random.default_rng(1).integers(0, 13, (size(SIZE), 1, 6), np.uint8)
    return full() * (np.arange(12, 0, -1, dtype=np.uint8)[:, None] <= heights)


def full(n: int = SIZE) -> Cells:
    return np.random.default_rng(2).integers(1, 5, (size(n), 12, 6), np.uint8)


@cache
def deep() -> Cells:
    """Full boards, hill-climbed to 10 chains or more, then repeated and shuffled."""
    rng = np.random.default_rng(3)
    boards = full(DISTINCT)
    chains = count_chains_batch(boards)
    while (short := np.flatnonzero(chains < 10)).size:
        trials = boards[short]
        rows, columns, colors = rng.integers((0, 0, 1), (12, 6, 5), (short.size, 3)).T
        trials[np.arange(short.size), rows, columns] = colors
        counts = count_chains_batch(trials)
        kept = counts >= chains[short]
        boards[short[kept]], chains[short[kept]] = trials[kept], counts[kept]
    return rng.permutation(np.tile(boards, (SIZE // DISTINCT, 1, 1)))


@cache
def midgame() -> Cells:
    """Boards after 10 to 28 random moves that pop nothing, with no column above 11."""
    rng = np.random.default_rng(4)
    boards = np.zeros((size(DISTINCT), 12, 6), np.uint8)
    moves_left = rng.integers(10, 29, len(boards))
    while (playing := np.flatnonzero(moves_left)).size:
        trials, each = boards[playing], np.arange(playing.size)
        axis = rng.integers(0, 6, playing.size)
        child = np.clip(axis + rng.choice([-1, 0, 0, 1], playing.size), 0, 5)
        for column in (axis, child):
            row = 11 - np.count_nonzero(trials[each, :, column], axis=1)
            trials[each, row, column] = rng.integers(1, 5, playing.size)
        kept = (count_chains_batch(trials) == 0) & ~trials[:, 0].any(axis=1)
        boards[playing[kept]] = trials[kept]
        moves_left[playing[kept]] -= 1
    return boards


@cache
def tall() -> Cells:
    """As late in a beam search: a long chain less a step and a puyo, and one more pair."""
    unfired = []
    for board in Boards(random_boards(size(1_024), seed=5, kind="long")):
        first, second, *_ = trace(board).steps
        cells = first.board.to_array()
        cells[min(cell for group in second.groups for cell in group.cells)] = 0
        unfired.append(cells)
    children = Boards(unfired).settle().expand("RG")
    quiet = children.boards[(children.chains == 0) & (children.boards.heights.max(axis=1) <= 12)]
    return np.random.default_rng(5).choice(quiet.to_array()[:, 1:], size(DISTINCT))


@cache
def built() -> Cells:
    """A long chain in the making, after 0, 8, 16 and 24 moves."""
    pairs, boards = pair_sequence(0)[:40], [Board()]
    plans = puyochain.beam_search(Board(), [pairs], width=50)  # another build may lack it
    for pair, move in zip(pairs[:24], plans.moves[0, plans.score.argmax()], strict=False):
        boards.append(boards[-1].play(pair, move).board)
    return Boards(boards[::8]).to_array()[:, 1:]


def read_text(boards: Cells) -> list[str]:
    """Each board as the judge writes it: 12 lines."""
    letters = np.frombuffer(b".RGBYP#", np.uint8)[boards]
    lines = np.pad(letters, ((0, 0), (0, 0), (0, 1)), constant_values=ord("\n"))
    return [board.tobytes().decode() for board in lines]


WORKLOADS = {make.__name__: make for make in (ragged, full, deep, midgame, tall, built)}

# Made by taking 5, 6, 7 and 7 pairs off random long chains. Each has its number of solutions.
PUZZLES = [
    (f"https://ishikawapuyo.net/simu/pn.html?{query}", solutions)
    for query, solutions in (
        ("101203103101p03b83xojAa_01g1g1E1E1__u08", 24),
        ("z00y00y00a00c00y00j08jgxb8xh_e1E1q1E1c1C1__u08", 520),
        ("o00g00g00k00q00s00q00k80pg0rjo_41e1610101q1g1__u09", 4),
        ("1204301h02jwykj9sapahk_o101G1e1q141G1__u09", 0),
    )
]
