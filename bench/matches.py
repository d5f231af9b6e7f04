"""Prints the speed of a match, of the environments, and of the arena on two processes."""

import argparse
import runpy
import time
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from puyochain.arena import duel
from puyochain.versus import Match, builder, novice
from timing import SMOKE, Rival, checked_turns, race, size

GAMES = 1000  # in a vector environment


def playing() -> list[Rival]:
    """Replays recorded moves, so that only the environment's opponent is timed."""
    matches = duel(partial(builder, width=2), novice, games=1 if SMOKE else 10).matches

    def replay() -> list[int]:
        frames = []
        for recorded in matches:
            match = Match(recorded.seed)
            for move in recorded.moves:
                match = match.play(move)
            frames.append(match.frame)
        return frames

    moves = sum(len(match.moves) for match in matches)
    return [Rival("Match.play", replay, moves, [match.frame for match in matches])]


def stepping_one(name: str) -> Rival:
    """Replays random legal moves. Observations and resets are timed, and the policy is not."""
    env, rng = gymnasium.make(f"puyochain.envs:{name}"), np.random.default_rng(0)
    recorded: list[int] = []

    def run(steps: int) -> float:
        info, total = env.reset(seed=0)[1], 0.0
        for step in range(steps):
            if step == len(recorded):
                recorded.append(int((rng.random(22) + info["action_mask"]).argmax()))
            _, reward, terminated, truncated, info = env.step(recorded[step])
            total += reward
            if terminated or truncated:
                info = env.reset()[1]
        return total

    return Rival(name, partial(run, size(1000)), size(1000), run(size(1000)))


def stepping_many(name: str, env: Any) -> Rival:
    """As `stepping_one`, for a vector environment."""
    rng, recorded, points = np.random.default_rng(0), [], 0.0
    info = env.reset(seed=0)[1]
    for _ in range(size(512)):
        recorded.append((rng.random((GAMES, 22)) + info["action_mask"]).argmax(axis=1))
        _, rewards, _, _, info = env.step(recorded[-1])
        points += rewards.sum()

    def replay() -> float:
        env.reset(seed=0)
        return sum(env.step(actions)[1].sum() for actions in recorded)

    return Rival(name, replay, GAMES * len(recorded), points)


def stepping() -> list[Rival]:
    return [stepping_many("Puyo-v0, make_vec", gymnasium.make_vec("puyochain.envs:Puyo-v0", GAMES))]


def duel_seconds(workers: int) -> float:
    start, player = time.perf_counter(), partial(builder, width=2) if SMOKE else builder
    duel(player, novice, games=size(24), workers=workers)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "also time the vector environment `PuyoEnv` of this Python file"
    parser.add_argument("--rival", metavar="FILE", help=about)
    rivals = [*playing(), stepping_one("PuyoVersus-v0"), stepping_one("Puyo-v0"), *stepping()]
    if file := parser.parse_args().rival:
        rivals.append(stepping_many(file, runpy.run_path(file)["PuyoEnv"](GAMES)))
    for name, ns in race(checked_turns(rivals)).items():
        print(f"{name:<40}{1e9 / ns:>12,.0f} moves a second", flush=True)

    rounds = [(duel_seconds(1), duel_seconds(2)) for _ in range(1 if SMOKE else 3)]
    one, two = map(min, zip(*rounds, strict=True))
    print(f"{'duel with builder, on two workers':<40}{one / two:>12.2f} times one worker")


if __name__ == "__main__":
    main()
