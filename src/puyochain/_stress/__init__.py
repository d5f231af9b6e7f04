"""Finds a small board on which someone else's solver fails."""

import math
import numbers
import os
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
from puyochain._formats.progress import progress_bar
from puyochain._input.aliases import Integer
from puyochain._input.integers import as_integer, check_integer
from puyochain._input.workers import thread_count
from puyochain._names import public
from puyochain._stress.cases import judge_boards
from puyochain._stress.search import fault_on, first_fault
from puyochain._stress.shells import reproducing_command
from puyochain._stress.shrink import shrink
from puyochain._stress.solvers import Reply, ask_callable, ask_program

CALLABLE_BOARDS = 10_000
PROGRAM_BOARDS = 300
SHRINK_SECONDS = 30


@public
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
        got = repr(self.got)[:200] if self.reason == "wrong" else "no answer"
        if self.command and self.board == Board():
            cause = "The program probably did not start, or does not read standard input"
            heading, our_trace = f"{fault} even on the empty board. {cause}.", ""
        else:
            size = "No puyo can be removed" if self.minimal else "Shrinking ran out of time"
            heading = f"{fault} on this board. {size}.\n{self.board}"
            our_trace = f"Our trace: {trace(self.board)}"
        parts = [
            heading,
            f"expected  {self.expected}\ngot       {got}",
            self.detail,
            our_trace,
            f"To reproduce it:\n{printable(self.command)}" if self.command else "",
        ]
        return "\n".join(map(printable, "\n\n".join(filter(None, parts)).split("\n")))


@public
def stress(
    solver: Callable[[list[str]], object] | Sequence[str | os.PathLike[str]],
    *,
    n: Integer | None = None,
    seed: Integer = 0,
    timeout: float = 2.0,
    workers: Integer = 1,
    progress: bool = False,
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
    workers
        How many copies of a program run at once, or -1 for one on every core. The verdict is
        the same for any number. A callable is always called from this thread alone.
    progress
        Whether to show a progress bar on standard error.
    """
    if not isinstance(timeout, numbers.Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    threads = thread_count(as_integer(workers, "workers"))
    if callable(solver):
        words, ask, default, threads = None, partial(ask_callable, solver), CALLABLE_BOARDS, 1
    else:
        words = _read_command(solver)
        ask, default = partial(ask_program, words, timeout), PROGRAM_BOARDS
    count = default if n is None else check_integer(n, "n", 0, 2**31 - 1)
    boards = islice(judge_boards(check_integer(seed, "seed", 0, 2**64 - 1)), count)

    with progress_bar(count, "boards", progress) as advance:
        found = first_fault(ask, boards, threads, advance)
    if found is None:
        return None

    with progress_bar(None, "smaller boards tried", progress) as advance:

        def try_smaller(rows: list[str]) -> Reply | None:
            advance(1)
            return fault_on(ask, rows)

        rows, reply, minimal = shrink(*found, try_smaller, SHRINK_SECONDS)
    command = reproducing_command(rows, words) if words else None
    reason = reply.failure or "wrong"
    return Counterexample(
        Board(rows), count_chains(rows), reply.answer, reason, reply.detail, minimal, command
    )


def _read_command(solver: object) -> list[str]:
    if isinstance(solver, str | bytes) or not isinstance(solver, Sequence):
        raise TypeError('solver must be a callable, or a list such as ["python3", "solver.py"]')
    if not solver:
        raise ValueError("the solver's argument list is empty")
    return [os.fsdecode(word) for word in solver]
