"""Finds the cases that an engine fails: on this thread, on several, or on an executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from puyochain._engine.aliases import Integer
from puyochain._engine.arguments import read_bounded, read_flag, read_integer, read_workers
from puyochain._formats.progress import progress_bar
from puyochain._formats.wording import counted
from puyochain._tasks import check_executor, items_a_task, run_tasks, stop_if_cancelled
from puyochain._tools.stress.answers import LARGEST_BATCH, Engine
from puyochain._tools.stress.cases import split_range
from puyochain._tools.stress.process import ending_programs_on_signals
from puyochain._tools.stress.report import Counterexample, Fault, Passed
from puyochain._tools.stress.shrink import Advance, shrink_fault

_CASES_A_SECOND = 1_000_000  # a guess, as the engine is not ours

Searched = tuple[Passed, Fault | None]  # the batches that passed, and the fault in the next one


class Findings(NamedTuple):
    faults: list[Counterexample]
    passed: Passed
    engine: Engine  # with all that was skipped by the end

    def counterexample(self) -> Counterexample | None:
        return replace(self.faults[0], others=tuple(self.faults[1:])) if self.faults else None


def search(
    engine: Engine,
    n: Integer,
    workers: Integer,
    progress: bool,
    keep_going: bool = False,
    executor: Executor | None = None,
) -> Findings:
    n, workers = read_bounded(n, "n", 0, 2**63 - 1), read_integer(workers, "workers")
    keep_going = read_flag(keep_going, "keep_going")
    read_workers(workers)  # bad arguments are refused here, not on a distant worker
    check_executor(executor)
    faults: list[Counterexample] = []
    total, start, since = Passed(), 0, 0
    with nullcontext() if callable(engine.target) else ending_programs_on_signals():
        while True:
            with progress_bar(n, engine.unit, progress) as advance:
                advance(start)
                passed, found = _search(engine, workers, executor, advance, range(start, n))
            total += passed
            if found is None:
                break
            fault = _shrink(engine, since, found, executor, progress)
            copies = _threads(engine, workers)
            if fault.shrinking == "did not recur" and copies > 1 and executor is None:
                # A fault counts only if it recurs while no other copy runs. Copies compete for
                # time, memory and files, so go on with fewer.
                start, workers = start + passed.cases, copies // 2
                continue
            if fault.reason == "form" and not faults:  # raising would lose the earlier faults
                raise _wrong_form(fault, engine.command(fault.cases))
            faults.append(fault.counterexample(engine.name, engine.command(fault.cases)))
            total += found.before
            skipping = _skipping(engine, fault)
            engine, start, since = skipping or engine, fault.index + 1, fault.index + 1
            if not (skipping and keep_going):
                break
    if total.skipped == n > 0:
        cases = f"all {counted(n, 'case')}" if n > 1 else "1 case"
        raise ValueError(f"the engine skipped {cases}, so nothing was compared")
    return Findings(faults, total, engine)


def _search(
    engine: Engine, workers: int, executor: Executor | None, advance: Advance, indexes: range
) -> Searched:
    if executor is None:
        batches = _batches(engine, indexes)
        return _first_fault(partial(_check, engine), batches, _threads(engine, workers), advance)
    size = items_a_task(indexes.stop, max(workers, 1) * _CASES_A_SECOND)
    size += -size % LARGEST_BATCH  # so that the batches are the same as on one thread
    ranges = split_range(indexes, size)
    return _first_fault(partial(_search, engine, workers, None, _no_bar), ranges, executor, advance)


def _first_fault(
    task: Callable[[range], Searched],
    ranges: Iterable[range],
    runner: Executor | int,
    advance: Advance,
) -> Searched:
    total = Passed()
    with run_tasks(task, ranges, runner) as results:
        for passed, fault in results:
            total += passed
            if fault:
                return total, fault
            advance(passed.cases)
    return total, None


def _batches(engine: Engine, indexes: range) -> Iterator[range]:
    start = indexes.start
    while start < indexes.stop:
        stop = min(engine.batch_of(start).stop, indexes.stop)
        yield range(start, stop)
        start = stop


def _check(engine: Engine, batch: range) -> Searched:
    stop_if_cancelled()
    found = engine.check(engine.cases(batch))
    if isinstance(found, Passed):
        return found, None
    return Passed(), replace(found, index=batch.start + found.index)


def _shrink(
    engine: Engine, since: int, fault: Fault, executor: Executor | None, progress: bool
) -> Fault:
    if executor is not None:  # maybe only its workers can run the engine
        with run_tasks(partial(shrink_fault, engine, since, _no_bar), [fault], executor) as results:
            return next(results)
    with progress_bar(None, f"smaller {engine.unit} tried", progress) as advance:
        return shrink_fault(engine, since, advance, fault)


def _threads(engine: Engine, workers: int) -> int:
    return 1 if callable(engine.target) else read_workers(workers)


def _no_bar(done: int) -> None:
    """Stands for the progress bar, in a task."""


def _skipping(engine: Engine, fault: Fault) -> Engine | None:
    """Skip what it takes to go on after a fault. None if the search ends with it."""
    if fault.reason != "wrong":
        return None
    if fault.rule:
        return replace(engine, skipped_rules=(*engine.skipped_rules, fault.rule))
    if fault.field == "chains":  # every other field depends on it
        return None
    return replace(engine, skipped_fields=engine.skipped_fields | {fault.field})


def _wrong_form(fault: Fault, command: str | None) -> ValueError:
    board, pair, move = fault.cases[-1]
    play = f" with pair {pair} and move {move}" if pair else ""
    message = f"{fault.detail}. This is case {fault.index:,}, {board!r}{play}"
    if fault.shrinking == "did not recur":
        return ValueError(f"{message}, though only after many others, or by chance")
    return ValueError(f"{message}; to reproduce it: {command}" if command else message)
