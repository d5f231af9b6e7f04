"""Plays the example player for 50 moves a game, or until a chain of 80,000 points."""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from tqdm import tqdm

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))
from beam_player import play_game


def timed_game(moves: int, seed: int) -> tuple[int, int, int, float]:
    start = time.process_time()
    plays, best = play_game(seed, moves)
    return best.chains, best.score, len(plays), time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first", type=int, default=11, help="the first game's sequence")
    parser.add_argument("--step", type=int, default=630, help="from one sequence to the next")
    parser.add_argument("--moves", type=int, default=50, help="at most, in a game")
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()

    seeds = [(arguments.first + arguments.step * game) % 65536 for game in range(arguments.games)]
    with ProcessPoolExecutor(arguments.processes) as pool:
        played = pool.map(partial(timed_game, arguments.moves), seeds)
        games = list(tqdm(played, total=len(seeds), unit="game", disable=None))
    chains, scores, moves, seconds = zip(*games, strict=True)
    print(f"games            {len(games)}")
    print(f"10 chains        {sum(length >= 10 for length in chains)}")
    print(f"100,000 points   {sum(score >= 100_000 for score in scores)}")
    print(f"mean best score  {mean(scores):,.0f}")
    print(f"CPU a move       {sum(seconds) / sum(moves):.3f} s")


if __name__ == "__main__":
    main()
