"""Finds the first case that an engine fails: on this thread, on several, or on an executor."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from puyochain._formats.progress import progress_bar
from puyochain._input.aliases import Integer
from puyochain._input.integers import read_bounded, read_integer, read_workers
from puyochain._stress.answers import Fault, Passed
from puyochain._stress.asking import Engine, Function, Program, examine
from puyochain._stress.cases import LARGEST_BATCH, Options, batches, engine_cases
from puyochain._stress.commands import read_command
from puyochain._stress.process import read_timeout
from puyochain._stress.reducing import reduce_fault
from puyochain._stress.report import Counterexample, counted
from puyochain._stress.shrink import Advance
from puyochain._stress.verdict import counterexample
from puyochain._tasks import check_executor, items_a_task, run_tasks, stop_if_cancelled

_CASES_A_SECOND = 1_000_000  # a guess, as the engine is not ours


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
    check_executor(executor)
    threads = read_workers(workers)  # bad arguments are refused here, not on a distant worker
    engine = Function(given) if callable(given) else Program(read_command(given, "engine"), timeout)

    with progress_bar(n, "cases", progress) as advance:
        found = _search(engine, options, n, workers, executor, advance)
    if isinstance(found, Passed):
        if found.skipped == n > 0:
            cases = "all " * (n > 1) + counted(n, "case")
            raise ValueError(f"the engine skipped {cases}, so nothing was compared")
        return found

    if executor is not None:  # maybe only its workers can run the engine
        task = partial(reduce_fault, engine, options, _ignore)
        with run_tasks(task, [found], executor) as results:
            return counterexample(engine, options, next(results))
    with progress_bar(None, "smaller cases tried", progress) as advance:
        reduced = reduce_fault(engine, options, advance, found)
    if reduced.shrinking == "did not recur" and isinstance(engine, Program) and threads > 1:
        # That many copies disturbed each other: they compete for time, memory and files.
        return try_engine(given, options, n, timeout, threads // 2, None, progress)
    return counterexample(engine, options, reduced)


def _search(
    engine: Engine,
    options: Options,
    n: int,
    workers: int,
    executor: Executor | None,
    advance: Advance,
) -> Passed | Fault:
    """The fault's `at` is its index among all cases."""
    if executor is None:
        return _search_here(engine, options, workers, advance, range(n))
    size = items_a_task(n, max(workers, 1) * _CASES_A_SECOND)
    size += -size % LARGEST_BATCH
    ranges = (range(start, min(start + size, n)) for start in range(0, n, size))
    task = partial(_search_here, engine, options, workers, _ignore)
    return _first_fault(task, ranges, executor, advance)


def _ignore(done: int) -> None:
    """Stands for the progress bar, in a task."""


def _search_here(
    engine: Engine, options: Options, workers: int, advance: Advance, indexes: range
) -> Passed | Fault:
    threads = 1 if isinstance(engine, Function) else read_workers(workers)
    task = partial(_examine_batch, engine, options)
    return _first_fault(task, batches(indexes), threads, advance)


def _examine_batch(engine: Engine, options: Options, batch: range) -> Passed | Fault:
    stop_if_cancelled()
    found = examine(engine, engine_cases(options, batch))
    return replace(found, at=batch.start + found.at) if isinstance(found, Fault) else found


def _first_fault(
    task: Callable[[range], Passed | Fault],
    ranges: Iterable[range],
    runner: Executor | int,
    advance: Advance,
) -> Passed | Fault:
    passed = Passed()
    with run_tasks(task, ranges, runner) as results:
        for found in results:
            if isinstance(found, Fault):
                return found
            passed += found
            advance(found.cases)
    return passed
