"""Times rivals in turns, so that a change in the machine's speed reaches them all."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from puyochain import kernels
from puyochain._kernels.dispatch import use_kernel

# A smoke run only shows that every benchmark works. Its times mean nothing.
SMOKE = os.environ.get("PUYOCHAIN_SMOKE") == "1"
ROUNDS = 1 if SMOKE else 30  # a shared machine is seldom quiet
SECONDS_A_TURN = 0 if SMOKE else 0.1  # a short call is repeated, as it needs many passes to settle


def size(n: int) -> int:
    return max(n // 256, 2) if SMOKE else n


@dataclass(frozen=True)
class Rival:
    name: str
    run: Callable[[], Any]
    items: int  # how many boards, nodes or calls one run handles
    expected: Any  # the right answers
    answers: Callable[[Any], Any] = lambda result: result
    kernel: str = kernels()[0]


def race(rivals: Sequence[Rival]) -> dict[str, float]:
    """Check each rival's answers, and return its best time in nanoseconds an item."""
    best = {}
    for rival in rivals:
        use_kernel(rival.kernel)
        if not np.array_equal(rival.answers(rival.run()), rival.expected):
            raise SystemExit(f"{rival.name} gives wrong answers")
        best[rival.name] = float("inf")
    for _ in range(ROUNDS):
        for rival in rivals:
            use_kernel(rival.kernel)
            deadline = time.perf_counter() + SECONDS_A_TURN
            end = 0.0
            while end < deadline:
                start = time.perf_counter()
                rival.run()
                end = time.perf_counter()
                best[rival.name] = min(best[rival.name], (end - start) * 1e9 / rival.items)
    use_kernel(kernels()[0])
    return best


def print_table(title: str, columns: dict[str, dict[str, float]], as_cost: bool = False) -> None:
    """Print each time, and how many times faster it is than the first row (`as_cost`: slower)."""
    print(f"\n{title:<44}" + "".join(f"{heading:>20}" for heading in columns))
    names = list(next(iter(columns.values())))
    for name in names:
        power = -1 if as_cost else 1
        cells = [
            f"{ns[name]:,.1f} {(ns[names[0]] / ns[name]) ** power:7.2f}x" for ns in columns.values()
        ]
        print(f"  {name:<42}" + "".join(f"{cell:>20}" for cell in cells), flush=True)
