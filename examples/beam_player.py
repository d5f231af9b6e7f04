"""A beam-search player that builds one long chain. Run it to get its game as a link.

It sees two pairs and guesses the rest: six searches, one for each guess, share every call to
puyochain. To make a player of your own, replace `shape_value` and `chain_value`.
"""

import argparse
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from puyochain import Board, Boards, Outcome, format_url, pair_sequence

WIDTH = 250  # boards that each search keeps
SHORTLIST = 1_000  # boards of which it asks the chain potential, as that is the slow part
DEPTH = 16  # pairs that it looks ahead
GOAL = 100_000  # a chain is worth 1 from this score on,
FALLING_SHORT = 0.5  # and up to this much below it
SPENT = 5_000  # a chain of this score ends a line of play
PATIENCE = 0.995  # what a chain is worth if it comes one move later

# Each guess alternates two pairs that hold all four colors between them.
GUESSES = np.array(
    [[pair, sorted({1, 2, 3, 4} - {*pair})] for pair in combinations((1, 2, 3, 4), 2)]
)


def shape_value(boards: Boards) -> NDArray[np.int32]:
    """Say how good each board is to build on."""
    heights = boards.heights.T.astype(np.int16, order="C")  # a row for each column
    rises = np.diff(heights, axis=0)
    wells = np.minimum([rises[0], *-rises], [*rises, -rises[4]]).clip(0)  # below both neighbors
    return (
        weigh(heights, [150, -150, -150, -300, -200, -50])  # lean on the left wall
        - 55 * (rises**2).sum(0, np.int32)
        - 300 * wells.sum(0, np.int32)
        + weigh(boards.group_counts().T, [0, 110, 320])
    )


def chain_value(boards: Boards) -> NDArray[np.float64]:
    """Say how promising each board's best chain is. One more step is worth 1000."""
    heights, trigger = boards.heights.T.copy(), boards.potential()
    trigger_height = heights[trigger.column, np.arange(len(boards))]
    return (trigger.chains > 1) * (
        1000 * trigger.chains
        + 0.13 * trigger.score
        + 500 * trigger_height  # a high trigger is hard to bury,
        + 370 * (heights <= trigger_height).sum(0, np.int32)  # and has room to be extended
        + weigh(trigger.boards.group_counts().T, [-220, 150, 520])  # what could join the chain
    )


def weigh(rows: NDArray[np.integer], weights: list[int]) -> NDArray[np.int32]:
    return sum(weight * row.astype(np.int32) for weight, row in zip(weights, rows, strict=True))


def choose_move(board: Board, visible: NDArray[np.int32], depth: int = DEPTH) -> int:
    """Return the move whose best chain is worth most, summed over the guesses."""
    queues = np.array([[*visible, *np.tile(guess, (depth, 1))] for guess in GUESSES])
    beam = Boards([board] * len(queues))
    queue = np.arange(len(queues))  # which search each board belongs to, in ascending order
    first_move, chain = np.zeros(len(queues), np.int32), np.zeros(len(queues))
    worth = np.zeros((len(queues), 22))  # the best chain that each first move led to

    for turn in range(depth):
        children = beam.expand(queues[queue, turn])
        queue = queue[children.parent]
        first_move = first_move[children.parent] if turn else children.move
        alive = ~children.boards.dead

        fired = np.flatnonzero(alive & (children.chains > 0))
        share = children.score[fired] / GOAL
        value = np.where(share >= 1, 1, FALLING_SHORT * share) * PATIENCE**turn
        np.maximum.at(worth, (queue[fired], first_move[fired]), value)

        searching = worth.max(axis=1) < PATIENCE ** (turn + 1)  # could still do better
        kept = np.flatnonzero(alive & (children.score < SPENT) & searching[queue])
        if not len(kept) or turn + 1 == depth:
            break
        kept = kept[children.boards[kept].unique_indexes(queue[kept])]

        # Until its own chain is known, a board is credited with its parent's.
        shape = shape_value(children.boards[kept])
        listed = best_of_each(shape + chain[children.parent[kept]], queue[kept], SHORTLIST)
        kept, shape = kept[listed], shape[listed]
        chain = chain_value(children.boards[kept])
        best = best_of_each(shape + chain, queue[kept], WIDTH)
        # Best first, as of two equal boards the earlier stays, with its first move.
        best = best[np.lexsort((-(shape + chain)[best], queue[kept[best]]))]
        kept, chain = kept[best], chain[best]
        beam, queue, first_move = children.boards[kept], queue[kept], first_move[kept]

    return max(board.legal_moves(visible[0]), key=lambda move: worth[:, move].sum())


def best_of_each(value: NDArray[np.float64], queue: NDArray[np.intp], n: int) -> NDArray[np.intp]:
    """Return the indexes of each search's n highest values."""
    searches = np.split(np.arange(len(queue)), np.flatnonzero(np.diff(queue)) + 1)
    return np.concatenate(
        [each[np.argpartition(-value[each], n)[:n]] if len(each) > n else each for each in searches]
    )


def play_game(seed: int, moves: int = 50) -> tuple[list[tuple[NDArray[np.int32], int]], Outcome]:
    """Play until a chain of 80,000 points. Return the plays and the best chain."""
    pairs, board, plays = pair_sequence(seed), Board(), []
    best = board.resolve()
    for turn in range(moves):
        move = choose_move(board, pairs[turn : turn + 2], min(DEPTH, moves - turn))
        outcome = board.play(pairs[turn], move)
        plays.append((pairs[turn], move))
        board = outcome.board
        if board.dead:
            break
        best = max(best, outcome, key=lambda chain: chain.score)
        if best.score >= 80_000:
            break
    return plays, best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=0, help="the sequence, 0 to 65535")
    parser.add_argument("--moves", type=int, default=50, choices=range(1, 128), metavar="1..127")
    arguments = parser.parse_args()
    if not 0 <= arguments.seed <= 65535:
        parser.error("the seed must be from 0 to 65535")
    plays, best = play_game(arguments.seed, arguments.moves)
    print(f"{best.chains} chains, {best.score:,} points, after {len(plays)} moves")
    print(format_url(Board(), plays))
