"""Finds a small board on which someone else's solver fails."""

from __future__ import annotations

import math
import numbers
import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from puyochain._board.board import Board
from puyochain._board.count import count_chains
from puyochain._board.trace import trace
from puyochain._formats.pickles import Record
from puyochain._formats.printable import printable
from puyochain._input.integers import check_integer
from puyochain._stress.cases import judge_boards
from puyochain._stress.shrink import shrink
from puyochain._stress.solvers import Reply, ask_callable, ask_program

CALLABLE_BOARDS = 10_000
PROGRAM_BOARDS = 300
SHRINK_SECONDS = 30


@dataclass(frozen=True)
class Counterexample(Record):
    """A `board` whose count is `expected`, and on which a solver fails. Print it for a report.

    `reason` is "wrong", with the solver's answer in `got`, or "crash" or "timeout", with `got`
    None and what is known of the cause in `detail`. `minimal` is whether shrinking finished, so
    that the solver passes once any one puyo is removed. `command` reproduces a program's fault.
    """

    board: Board
    expected: int
    got: object
    reason: Literal["wrong", "crash", "timeout"]
    detail: str = ""
    minimal: bool = True
    command: str | None = None

    def __str__(self) -> str:
        fault = {"wrong": "Wrong answer", "crash": "Crash", "timeout": "Time-out"}[self.reason]
        size = "No puyo can be removed" if self.minimal else "Shrinking ran out of time"
        got = repr(self.got)[:200] if self.reason == "wrong" else "no answer"
        parts = [
            f"{fault} on this board. {size}.\n{self.board}",
            f"expected  {self.expected}\ngot       {got}",
            self.detail,
            f"Our trace: {trace(self.board)}",
            f"To reproduce it:\n{printable(self.command)}" if self.command else "",
        ]
        return "\n".join(map(printable, "\n\n".join(filter(None, parts)).split("\n")))


def stress(
    solver: Callable[[list[str]], object] | Sequence[str | os.PathLike[str]],
    *,
    n: int | None = None,
    seed: int = 0,
    timeout: float = 2.0,
) -> Counterexample | None:
    """Try a solver of BOJ 11559, and return its first fault, shrunk, or None if it has none.

    It gets only boards that the judge allows: edge cases first, then random ones. Shrinking
    takes at most 30 seconds, and the one run that is under way then.

    Parameters
    ----------
    solver
        A callable that takes a list of 12 strings and returns the count. It runs in this
        process with no time limit. Or the argument list of a program, run without a shell,
        that reads 12 lines and whose last non-empty line of output is the count.
    n
        How many boards to try: by default 10,000 for a callable and 300 for a program.
    timeout
        The seconds that a program gets for each board.
    """
    if not isinstance(timeout, numbers.Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    if callable(solver):
        words, ask, default = None, partial(ask_callable, solver), CALLABLE_BOARDS
    else:
        words = _read_command(solver)
        ask, default = partial(ask_program, words, timeout), PROGRAM_BOARDS
    count = default if n is None else check_integer(n, "n", 0, 2**31 - 1)

    def fault_on(rows: list[str]) -> Reply | None:
        reply = ask(list(rows))
        return None if reply.is_right(count_chains(rows)) else reply

    for rows in islice(judge_boards(check_integer(seed, "seed", 0, 2**64 - 1)), count):
        if reply := fault_on(rows):
            rows, reply, minimal = shrink(rows, reply, fault_on, SHRINK_SECONDS)
            command = words and f"printf '%s\\n' {' '.join(rows)} | {shlex.join(words)}"
            reason = reply.failure or "wrong"
            expected = count_chains(rows)
            return Counterexample(
                Board(rows), expected, reply.answer, reason, reply.detail, minimal, command or None
            )
    return None


def _read_command(solver: object) -> list[str]:
    if isinstance(solver, str | bytes) or not isinstance(solver, Sequence):
        raise TypeError('solver must be a callable, or a list such as ["python3", "solver.py"]')
    if not solver:
        raise ValueError("the solver's argument list is empty")
    return [os.fsdecode(word) for word in solver]
