"""Finds a small case on which someone else's code fails: `stress`, and `stress_engine`."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from puyochain._board.board import Board
from puyochain._board.count import count_chains
from puyochain._formats.progress import progress_bar
from puyochain._input.aliases import Integer
from puyochain._input.integers import read_bounded, read_integer
from puyochain._input.workers import read_workers
from puyochain._names import public
from puyochain._stress.engines import stress_engine
from puyochain._stress.process import read_command, read_timeout
from puyochain._stress.report import OUT_OF_TIME, Counterexample
from puyochain._stress.shells import reproducing_command
from puyochain._stress.shrink import (
    SHRINK_SECONDS,
    Columns,
    as_columns,
    as_rows,
    fewer_puyos,
    one_by_one,
    shrink,
)
from puyochain._stress.solvers import Reply, ask_callable, ask_program, fault_on, first_fault

__all__ = ["Counterexample", "stress", "stress_engine"]

CALLABLE_BOARDS = 10_000
PROGRAM_BOARDS = 300
SOLVER_TIMEOUT = 2.0


@public
def stress(
    solver: Callable[[list[str]], object] | Sequence[str | os.PathLike[str]],
    *,
    n: Integer | None = None,
    seed: Integer = 0,
    timeout: float = SOLVER_TIMEOUT,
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
    timeout = read_timeout(timeout)
    threads = read_workers(read_integer(workers, "workers"))
    if callable(solver):
        words, ask, default, threads = None, partial(ask_callable, solver), CALLABLE_BOARDS, 1
    else:
        words = read_command(solver, "solver")
        ask, default = partial(ask_program, words, timeout), PROGRAM_BOARDS
    count = default if n is None else read_bounded(n, "n", 0, 2**31 - 1)
    seed = read_bounded(seed, "seed", 0, 2**64 - 1)

    with progress_bar(count, "boards", progress) as advance:
        found = first_fault(ask, seed, count, threads, advance)
    if found is None:
        return None

    with progress_bar(None, "smaller boards tried", progress) as advance:

        def try_smaller(columns: Columns) -> Reply | None:
            advance(1)
            return fault_on(ask, as_rows(columns, 12))

        columns, reply, minimal = shrink(
            as_columns(found[0]), found[1], fewer_puyos, one_by_one(try_smaller), SHRINK_SECONDS
        )
    rows = as_rows(columns, 12)
    command = reproducing_command(rows, words) if words else None
    reason = reply.failure or "wrong"
    detail = reply.detail if minimal else f"{reply.detail}\n\n{OUT_OF_TIME}".lstrip()
    return Counterexample(
        Board(rows), count_chains(rows), reply.answer, reason, detail, minimal, command
    )
