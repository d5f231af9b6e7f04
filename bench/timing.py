"""Times rivals in turns, so that a change in the machine's speed reaches them all."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from puyochain import kernels
from puyochain._kernels.dispatch import use_kernel

ROUNDS = 10
SECONDS_A_TURN = 0.1  # a short call is repeated for this long, as it needs many passes to settle


@dataclass(frozen=True)
class Rival:
    name: str
    run: Callable[[], Any]
    items: int  # how many boards or children one run handles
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
            while (start := time.perf_counter()) < deadline:
                rival.run()
                nanoseconds = (time.perf_counter() - start) * 1e9 / rival.items
                best[rival.name] = min(best[rival.name], nanoseconds)
    use_kernel(kernels()[0])
    return best


def print_table(title: str, columns: dict[str, dict[str, float]]) -> None:
    """Print each time, and how many times faster it is than the first row's."""
    print(f"\n{title:<44}" + "".join(f"{heading:>20}" for heading in columns))
    names = list(next(iter(columns.values())))
    for name in names:
        cells = [f"{ns[name]:,.1f} {ns[names[0]] / ns[name]:7.2f}x" for ns in columns.values()]
        print(f"  {name:<42}" + "".join(f"{cell:>20}" for cell in cells), flush=True)
