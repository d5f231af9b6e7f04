"""Finds a small case on which someone else's code fails: `stress`, and `stress_engine`."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Literal

from puyochain._engine.aliases import Integer
from puyochain._engine.arguments import read_bounded, read_flag
from puyochain._engine.constants import COLORS, ROWS, VISIBLE_ROWS
from puyochain._names import public
from puyochain._tools.stress.answers import Engine, Solver
from puyochain._tools.stress.cases import Options
from puyochain._tools.stress.report import Counterexample
from puyochain._tools.stress.rules import read_rules
from puyochain._tools.stress.search import search

__all__ = ["Counterexample", "stress", "stress_engine"]

CALLABLE_BOARDS = 10_000
PROGRAM_BOARDS = 300
SOLVER_TIMEOUT = 2.0
ENGINE_CASES = 1_000_000
ENGINE_TIMEOUT = 10.0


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
    stops after 30 seconds, or for a time-out after twice that.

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
        How many copies of a program run at once, or -1 for one on every core. The result is
        the same for any number. A callable is always called from this thread alone.
    progress
        Whether to show a progress bar on standard error.
    """
    options = read_options(seed, VISIBLE_ROWS, COLORS, garbage=False, moves=None)
    tested = Solver(_read_target(solver, "solver"), options, _read_timeout(timeout))
    if n is None:
        n = CALLABLE_BOARDS if callable(solver) else PROGRAM_BOARDS
    return search(tested, n, workers, progress).counterexample()


@public
def stress_engine(
    engine: Callable[..., object] | Sequence[str | os.PathLike[str]],
    *,
    n: Integer = ENGINE_CASES,
    seed: Integer = 0,
    rows: Integer = 13,
    colors: Integer = 5,
    garbage: bool = True,
    moves: Literal["legal", "all"] | None = None,
    skip: Iterable[str] = (),
    keep_going: bool = False,
    timeout: float = ENGINE_TIMEOUT,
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
    skip
        The rules in which the engine differs on purpose. A wrong answer is passed over if its
        case meets one of them: "purple", "row-14", "hidden-garbage", "hidden-row", "death",
        "reach", "garbage", "walls", "large-score", "all-clear", "multiplier", "chain-power",
        "group-bonus" or "color-bonus".
    keep_going
        Whether to skip each fault's `rule` and search on. The later faults are in `others`.
    timeout
        The seconds that a program may be silent on one case. A callable has no time limit.
    workers
        How many copies of a program run at once, or -1 for one on every core. With an executor,
        for each task. The result is the same for any number, and for any executor.
    executor
        Any `concurrent.futures.Executor` whose workers can import or start the engine. Without
        one, a callable is called from this thread alone.
    progress
        Whether to show a progress bar on standard error.
    """
    tested = read_engine(engine, read_options(seed, rows, colors, garbage, moves), timeout, skip)
    return search(tested, n, workers, progress, keep_going, executor).counterexample()


def read_engine(engine: object, options: Options, timeout: float, skip: Iterable[str]) -> Engine:
    return Engine(_read_target(engine, "engine"), options, _read_timeout(timeout), read_rules(skip))


def read_options(
    seed: Integer, rows: Integer, colors: Integer, garbage: bool, moves: str | None
) -> Options:
    if not (moves is None or (isinstance(moves, str) and moves in ("legal", "all"))):
        raise ValueError(f'moves must be None, "legal" or "all", not {moves!r}')
    options = Options(
        read_bounded(seed, "seed", 0, 2**64 - 1),
        read_bounded(rows, "rows", VISIBLE_ROWS, ROWS),
        read_bounded(colors, "colors", 1, COLORS),
        read_flag(garbage, "garbage"),
        moves,
    )
    if moves and options.rows < ROWS:
        raise ValueError("moves need 13 rows, not 12: a pair can land in the hidden row")
    if moves and options.colors < 3:
        raise ValueError(f"moves need 3 to 5 colors, not {colors}: a tall board must not pop")
    return options


def _read_target(target: object, name: str) -> Callable[..., object] | list[str]:
    if callable(target):
        return target
    if isinstance(target, str | bytes) or not isinstance(target, Sequence):
        raise TypeError(f'{name} must be a callable, or a list such as ["python3", "{name}.py"]')
    if not target:
        raise ValueError(f"the {name}'s argument list is empty")
    return [os.fsdecode(word) for word in target]


def _read_timeout(timeout: float) -> float:
    if not isinstance(timeout, numbers.Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)
