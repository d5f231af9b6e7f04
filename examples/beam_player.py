"""A player with an evaluation of its own. Run it to get its game as a link."""

import argparse

import numpy as np
from numpy.typing import NDArray

from puyochain import Board, Boards, Weights, format_url, pair_sequence, suggest

WEIGHTS = Weights(lean=80)


def evaluate(boards: Boards) -> NDArray[np.int32]:
    """The built-in terms, and one more: keep the column where pairs appear low."""
    return WEIGHTS(boards) - 100 * np.maximum(boards.heights[:, 2] - 8, 0)


def choose_move(board: Board, visible: NDArray[np.int32], moves_left: int) -> int:
    return suggest(board, visible, evaluate, depth=min(16, moves_left))[0].move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=0, help="the sequence, 0 to 65535")
    parser.add_argument("--moves", type=int, default=50, choices=range(1, 128), metavar="1..127")
    arguments = parser.parse_args()
    if not 0 <= arguments.seed <= 65535:
        parser.error("the seed must be from 0 to 65535")

    pairs, board, plays, best = pair_sequence(arguments.seed), Board(), [], 0
    for turn in range(arguments.moves):
        move = choose_move(board, pairs[turn : turn + 2], arguments.moves - turn)
        outcome = board.play(pairs[turn], move)
        plays.append((pairs[turn], move))
        board, best = outcome.board, max(best, outcome.score)
        if board.dead or best >= 80_000:
            break
    print(f"The best chain scored {best:,} points, in {len(plays)} moves")
    print(format_url(Board(), plays))


if __name__ == "__main__":
    main()
