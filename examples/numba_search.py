"""A Monte Carlo player in Numba, on every core. It prints its game as a link."""

import argparse

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

from puyochain import MOVES, Board, format_url, pair_sequence

Colors = NDArray[np.integer]
MOVE_COUNT = len(MOVES)
FIRE_AT = 20_000  # points


@njit(cache=True)
def shape_value(board: Board) -> int:
    """Joined puyos are good, and so is room in the column where pairs appear."""
    _, twos, threes = board.group_counts()
    return 2 * twos + 5 * threes - board.heights[2]


@njit(cache=True)
def play_out(board: Board, pairs: Colors) -> int:
    """Build greedily, popping nothing, and return the best score that was on offer on the way."""
    best_score = 0
    for pair in pairs:
        chosen, best_value = board, -np.inf
        for outcome in board.expand(pair).values():
            if outcome.board.dead:
                continue
            best_score = max(best_score, outcome.score)
            value = shape_value(outcome.board)
            if outcome.chains == 0 and value > best_value:
                chosen, best_value = outcome.board, value
        if chosen == board:
            break
        board = chosen
    return max(best_score, board.potential().score)


@njit(cache=True, parallel=True)
def move_values(board: Board, pair: Colors, futures: Colors) -> NDArray[np.float64]:
    """Return each move's mean score over `futures`, (N, D, 2), or -1 if it is illegal or dies."""
    for future in futures:  # an error inside prange would be lost, so any is raised here
        for later in future:
            board.legal_moves(later)
    outcomes, values = board.expand(pair), np.full(MOVE_COUNT, -1.0)
    for move in prange(MOVE_COUNT):
        if move in outcomes and not outcomes[move].board.dead:
            outcome, total = outcomes[move], 0
            for future in futures:
                total += max(outcome.score, play_out(outcome.board, future))
            values[move] = total / len(futures) + outcome.score * (outcome.score >= FIRE_AT)
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=0, help="the sequence, 0 to 65535")
    parser.add_argument("--moves", type=int, default=40, choices=range(1, 128), metavar="1..127")
    arguments = parser.parse_args()
    if not 0 <= arguments.seed <= 65535:
        parser.error("the seed must be from 0 to 65535")

    pairs, rng = pair_sequence(arguments.seed), np.random.default_rng(arguments.seed)
    board, plays, best = Board(), [], 0
    for turn in range(arguments.moves):
        futures = rng.integers(1, 5, (200, 8, 2))
        futures[:, 0] = pairs[turn + 1]  # the next pair is visible
        values = move_values(board, pairs[turn], futures)
        if values.max() < 0:
            break
        plays.append((pairs[turn], int(values.argmax())))
        outcome = board.play(*plays[-1])
        board, best = outcome.board, max(best, outcome.score)
    print(f"The best chain scored {best:,} points\n{format_url(Board(), plays)}")


if __name__ == "__main__":
    main()
