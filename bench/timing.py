"""Times rivals in turns, so that a change in the machine's speed reaches them all."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from puyochain import kernels

# The module is private, and version 0.4 keeps it in another package.
_dispatch = sys.modules.get("puyochain._engine.kernels.dispatch")
use_kernel = (_dispatch or sys.modules["puyochain._kernels.dispatch"]).use_kernel

# A smoke run only shows that every benchmark works. Its times mean nothing.
SMOKE = os.environ.get("PUYOCHAIN_SMOKE") == "1"
ROUNDS = 1 if SMOKE else 30  # a shared machine is seldom quiet
SECONDS_A_TURN = 0 if SMOKE else 0.1  # a short call is repeated, as it needs many passes to settle
OTHER = ", other build"  # ends the name of a rival that ran there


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


Turn = Callable[[], float]  # runs a rival for a while, and gives its best nanoseconds an item


def checked_turns(rivals: Sequence[Rival]) -> dict[str, Turn]:
    for rival in rivals:
        use_kernel(rival.kernel)
        if not np.array_equal(rival.answers(rival.run()), rival.expected):
            raise SystemExit(f"{rival.name} gives wrong answers")
    return {rival.name: partial(take_turn, rival) for rival in rivals}


def take_turn(rival: Rival) -> float:
    use_kernel(rival.kernel)
    best, end, deadline = float("inf"), 0.0, time.perf_counter() + SECONDS_A_TURN
    while end < deadline:
        start = time.perf_counter()
        rival.run()
        end = time.perf_counter()
        best = min(best, end - start)
    use_kernel(kernels()[0])
    return best * 1e9 / rival.items


def race(turns: dict[str, Turn]) -> dict[str, float]:
    """Return each one's best time."""
    rounds = [{name: turn() for name, turn in turns.items()} for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in turns}


def print_table(title: str, columns: dict[str, dict[str, float]], as_cost: bool = False) -> None:
    """Print each time, and how many times faster it is than the first row (`as_cost`: slower).

    Beside a time of the other build stands how many times faster this one is.
    """
    print(f"\n{title:<44}" + "".join(f"{heading:>20}" for heading in columns))
    names = list(next(iter(columns.values())))
    for name in names:
        cells = []
        for ns in columns.values():
            ratio = (ns[names[0]] / ns[name]) ** (-1 if as_cost else 1)
            if name.endswith(OTHER):
                ratio = ns[name] / ns[name.removesuffix(OTHER)]
            cells.append(f"{ns[name]:,.1f} {ratio:7.2f}x")
        shown = "  on the other build" if name.endswith(OTHER) else name
        print(f"  {shown:<42}" + "".join(f"{cell:>20}" for cell in cells), flush=True)
