"""Fits the defaults of `Weights`, starting from the present ones, by the cross-entropy method.

A whole game of `suggest` takes a second, so weights are judged by what a narrow beam builds on a
sequence that it knows. Only even sequences are used: play.py reports on the odd ones.
"""

import argparse
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from puyochain import Board, Weights, beam_search, pair_sequence
from timing import size

WIDTH, PAIRS, GOAL = 10, 46, 100_000
TRIED, KEPT = 32, 8  # in each round
# `chains` sets the scale, and solo play has no garbage.
FITTED = [name for name in asdict(Weights()) if name not in ("chains", "garbage")]


def strength(numbers: NDArray[np.float64], seeds: NDArray[np.int64]) -> float:
    """The mean share of the goal that the best chain reaches."""
    queues = pair_sequence(seeds)[:, :PAIRS]
    plans = beam_search(Board(), queues, as_weights(numbers), width=WIDTH, workers=-1)
    return float(np.minimum(plans.score.max(axis=1) / GOAL, 1.2).mean())


def as_weights(numbers: NDArray[np.float64]) -> Weights:
    return Weights(**dict(zip(FITTED, map(round, numbers), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    rounds, rng = parser.parse_args().rounds, np.random.default_rng(0)
    held_out, training = np.split(2 * rng.permutation(32_768), [size(4_000)])
    center = np.array([getattr(Weights(), name) for name in FITTED], float)
    spread = 0.25 * np.abs(center) + 20
    print(f"before: {strength(center, held_out):.3f}")
    for _ in range(rounds):
        seeds = rng.choice(training, size(500))
        tried = center + spread * rng.standard_normal((TRIED, len(center)))
        kept = tried[np.argsort([strength(each, seeds) for each in tried])[-KEPT:]]
        spread = 0.8 * spread + 0.2 * np.sqrt(((kept - center) ** 2).mean(axis=0))
        center = kept.mean(axis=0)
    print(f"after:  {strength(center, held_out):.3f}\n{as_weights(center)}")


if __name__ == "__main__":
    main()
