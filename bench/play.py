"""Measures `suggest` over many games, with two pairs visible.

A solo game ends with a chain of 80,000 points or after 50 moves, and the player is told how many
are left. An endless game has 128 moves, and the player is not told. Margins hold 95 times in 100.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from puyochain import Board, Suggestion, pair_sequence, suggest

SOLO_MOVES, SOLO_END = 50, 80_000
ENDLESS_MOVES, GARBAGE_EVERY = 128, 8
DEPTH = 16  # the default of `suggest`
SIGMAS = 1.96


class Played(NamedTuple):
    score: int  # of the best chain
    chains: int
    points: int  # of all chains
    dead: bool
    moves: int
    seconds: float


@cache
def load_player(path: Path | None) -> Callable[..., list[Suggestion]]:
    if path is None:
        return suggest
    sys.path.insert(0, str(path.parent))
    module = import_module(path.stem)
    player = partial(suggest, evaluate=module.evaluate, reward=getattr(module, "reward", None))
    player(Board(), ["RG"], depth=2)  # so that Numba compiles before the clock starts
    return player


def play_game(path: Path | None, moves: int, garbage: int | None, seed: int) -> Played:
    """`garbage` is None in a solo game."""
    player, rng, solo = load_player(path), random.Random(seed), garbage is None
    pairs, board, best, points = pair_sequence(seed), Board(), (0, 0), 0
    start = time.process_time()
    for turn in range(moves):
        visible = pairs.take([turn, turn + 1], axis=0, mode="wrap")
        advice = player(board, visible, depth=min(DEPTH, moves - turn) if solo else DEPTH)
        outcome = board.play(visible[0], advice[0].move)
        board, points = outcome.board, points + outcome.score
        if board.dead:
            break
        best = max(best, (outcome.score, outcome.chains))
        if garbage and (turn + 1) % GARBAGE_EVERY == 0:
            board = board.drop_garbage(garbage, rng.sample(range(6), garbage % 6))
        if board.dead or (solo and outcome.score >= SOLO_END):
            break
    return Played(*best, points, board.dead, turn + 1, time.process_time() - start)


def share(cases: Sequence[bool]) -> str:
    """With Wilson's interval, which holds near 0 and 100% too."""
    n, hits = len(cases), sum(cases)
    middle = (hits + SIGMAS**2 / 2) / (n + SIGMAS**2)
    margin = SIGMAS * (hits * (n - hits) / n + SIGMAS**2 / 4) ** 0.5 / (n + SIGMAS**2)
    return f"{hits / n:.1%} ({max(middle - margin, 0):.1%} to {middle + margin:.1%})"


def mean(numbers: Sequence[float]) -> str:
    return f"{np.mean(numbers):,.0f} +- {SIGMAS * np.std(numbers) / len(numbers) ** 0.5:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "a Python file with an `evaluate`, and perhaps a `reward` (default: the built-in one)"
    parser.add_argument("player", type=Path, nargs="?", help=about)
    about = f"play endless games, in which this much garbage falls every {GARBAGE_EVERY} moves"
    parser.add_argument("--endless", type=int, nargs="?", const=0, metavar="GARBAGE", help=about)
    parser.add_argument("--games", type=int, help="default: 600 solo games, or 100 endless ones")
    # Odd sequences: the player was tuned on the even ones.
    parser.add_argument("--first", type=int, default=11, help="the first game's sequence")
    parser.add_argument("--step", type=int, default=106, help="from one sequence to the next")
    parser.add_argument("--moves", type=int, help="at most, in a game")
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()
    solo = arguments.endless is None
    count = arguments.games or (600 if solo else 100)
    length = arguments.moves or (SOLO_MOVES if solo else ENDLESS_MOVES)

    seeds = [(arguments.first + arguments.step * game) % 65536 for game in range(count)]
    with ProcessPoolExecutor(arguments.processes) as pool:
        played = pool.map(partial(play_game, arguments.player, length, arguments.endless), seeds)
        games = list(tqdm(played, total=count, unit="game", disable=None))
    scores, chains, points, deaths, moves, seconds = zip(*games, strict=True)
    print(f"games            {count}")
    print(f"die              {share(deaths)}")
    if solo:
        print(f"10 chains        {share([each >= 10 for each in chains])}")
        print(f"100,000 points   {share([score >= 100_000 for score in scores])}")
        print(f"under 40,000     {share([score < 40_000 for score in scores])}")
    else:
        print(f"points a move    {mean([total / length for total in points])}")
    print(f"mean best score  {mean(scores)}")
    print(f"CPU a move       {1000 * sum(seconds) / sum(moves):.1f} ms")


if __name__ == "__main__":
    main()
