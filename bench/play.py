"""Measures a player alone, with two pairs visible, for 50 moves or until a chain of 80,000."""

import argparse
import runpy
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from puyochain import Board, pair_sequence, suggest

Player = Callable[[Board, NDArray[np.int32], int], int]


class Played(NamedTuple):
    score: int  # of the best chain
    chains: int
    moves: int
    seconds: float


def choose_move(board: Board, visible: NDArray[np.int32], moves_left: int) -> int:
    return suggest(board, visible, depth=min(16, moves_left))[0].move


@cache
def load_player(path: str | None) -> Player:
    return runpy.run_path(path)["choose_move"] if path else choose_move


def play_game(path: str | None, moves: int, seed: int) -> Played:
    player, pairs, board, best = load_player(path), pair_sequence(seed), Board(), (0, 0)
    start = time.process_time()
    for turn in range(moves):
        outcome = board.play(
            pairs[turn], player(board, pairs[turn : turn + 2].copy(), moves - turn)
        )
        board = outcome.board
        if board.dead or (best := max(best, (outcome.score, outcome.chains)))[0] >= 80_000:
            break
    return Played(*best, turn + 1, time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "a Python file with choose_move(board, visible, moves_left) (default: suggest)"
    parser.add_argument("player", nargs="?", help=about)
    parser.add_argument("--games", type=int, default=300)
    # Odd sequences: fit.py uses the even ones.
    parser.add_argument("--first", type=int, default=11, help="the first game's sequence")
    parser.add_argument("--step", type=int, default=106, help="from one sequence to the next")
    parser.add_argument("--moves", type=int, default=50, help="at most, in a game")
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()

    seeds = [(arguments.first + arguments.step * game) % 65536 for game in range(arguments.games)]
    with ProcessPoolExecutor(arguments.processes) as pool:
        played = pool.map(partial(play_game, arguments.player, arguments.moves), seeds)
        games = list(tqdm(played, total=len(seeds), unit="game", disable=None))
    scores, chains, moves, seconds = zip(*games, strict=True)
    print(f"games            {len(games)}")
    print(f"10 chains        {mean(length >= 10 for length in chains):.1%}")
    print(f"100,000 points   {mean(score >= 100_000 for score in scores):.1%}")
    print(f"under 40,000     {mean(score < 40_000 for score in scores):.1%}")
    print(f"mean best score  {mean(scores):,.0f}")
    print(f"CPU a move       {1000 * sum(seconds) / sum(moves):.1f} ms")


if __name__ == "__main__":
    main()
