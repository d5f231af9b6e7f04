"""Tests a whole engine, a batch at a time: its counts, scores, final boards and reach."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Literal

import numpy as np

from puyochain._formats.progress import progress_bar
from puyochain._input.aliases import Integer
from puyochain._input.integers import read_bounded, read_integer
from puyochain._input.workers import read_workers
from puyochain._names import public
from puyochain._stress.answers import Passed
from puyochain._stress.asking import Function, Program
from puyochain._stress.cases import Options
from puyochain._stress.process import read_command, read_timeout
from puyochain._stress.reducing import reduce_fault
from puyochain._stress.report import Counterexample
from puyochain._stress.search import ignore, search
from puyochain._stress.verdict import counterexample
from puyochain._tasks import run_tasks

CASES = 1_000_000
TIMEOUT = 10.0


@public
def stress_engine(
    engine: Callable[..., object] | Sequence[str | os.PathLike[str]],
    *,
    n: Integer = CASES,
    seed: Integer = 0,
    rows: Integer = 13,
    colors: Integer = 5,
    garbage: bool = True,
    moves: Literal["legal", "all"] | None = None,
    timeout: float = TIMEOUT,
    workers: Integer = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> Counterexample | None:
    """Try an engine on `n` cases, and return its first fault, shrunk, or None if it has none.

    A case is a settled board to resolve, or with `moves` a board at rest, a pair and a move.
    Whatever the engine gives is compared. It answers -1 chains for a move that is out of reach,
    and -2 to skip a case. An answer of the wrong form raises `ValueError`.

    Parameters
    ----------
    engine
        A callable `engine(cells)` or `engine(cells, pairs, moves)`, which takes arrays of N cases
        and returns `chains`, `(chains, score)` or `(chains, score, cells)`; `score` may be None.
        Or the argument list of a program, which reads a line for each case, `CELLS` or
        `CELLS RG 2 1` (pair, column, rotation), and writes `CHAINS [SCORE [CELLS]]` for each;
        `SCORE` may be `-`.
    rows
        13, or 12 to leave the hidden row out.
    colors
        1 to 5, and at least 3 with `moves`.
    moves
        "legal" for moves that are in reach, or "all" for any of the 22. It needs 13 rows.
    timeout
        The seconds that a program may be silent on one case. A callable has no time limit.
    workers
        How many copies of a program run at once, or -1 for one on every core. With an executor,
        for each task. The verdict is the same for any number, and for any executor.
    executor
        Any `concurrent.futures.Executor` whose workers can import or start the engine. Without
        one, a callable is called from this thread alone.
    progress
        Whether to show a progress bar on standard error.
    """
    options = read_options(seed, rows, colors, garbage, moves)
    found = try_engine(engine, options, n, timeout, workers, executor, progress)
    return found if isinstance(found, Counterexample) else None


def read_options(
    seed: Integer, rows: Integer, colors: Integer, garbage: bool, moves: str | None
) -> Options:
    if not (moves is None or (isinstance(moves, str) and moves in ("legal", "all"))):
        raise ValueError(f'moves must be None, "legal" or "all", not {moves!r}')
    if not isinstance(garbage, bool | np.bool_):
        raise TypeError(f"garbage must be True or False, not {garbage!r}")
    options = Options(
        read_bounded(seed, "seed", 0, 2**64 - 1),
        read_bounded(rows, "rows", 12, 13),
        read_bounded(colors, "colors", 1, 5),
        bool(garbage),
        moves,
    )
    if moves and options.rows == 12:
        raise ValueError("moves need 13 rows, not 12: a pair can land in the hidden row")
    if moves and options.colors < 3:
        raise ValueError(f"moves need 3 to 5 colors, not {colors}: a tall board must not pop")
    return options


def try_engine(
    given: Callable[..., object] | Sequence[str | os.PathLike[str]],
    options: Options,
    n: Integer,
    timeout: float,
    workers: Integer,
    executor: Executor | None,
    progress: bool,
) -> Passed | Counterexample:
    n, workers = read_bounded(n, "n", 0, 2**63 - 1), read_integer(workers, "workers")
    timeout = read_timeout(timeout)
    threads = read_workers(workers)  # bad arguments are refused here, not on a distant worker
    engine = Function(given) if callable(given) else Program(read_command(given, "engine"), timeout)

    with progress_bar(n, "cases", progress) as advance:
        found = search(engine, options, n, workers, executor, advance)
    if isinstance(found, Passed):
        if found.skipped == n > 0:
            raise ValueError(f"the engine skipped all {n:,} cases, so nothing was compared")
        return found

    if executor is not None:  # maybe only its workers can run the engine
        task = partial(reduce_fault, engine, options, ignore)
        with run_tasks(task, [found], executor) as results:
            return counterexample(engine, options, next(results))
    with progress_bar(None, "smaller cases tried", progress) as advance:
        reduced = reduce_fault(engine, options, advance, found)
    if reduced.shrinking == "did not recur" and isinstance(engine, Program) and threads > 1:
        # That many copies disturbed each other: they compete for time, memory and files.
        return try_engine(given, options, n, timeout, threads // 2, None, progress)
    return counterexample(engine, options, reduced)
