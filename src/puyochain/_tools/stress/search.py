"""Finds the cases that an engine fails: on this thread, on several, or on an executor."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from puyochain._engine.arguments import read_workers
from puyochain._formats.progress import progress_bar
from puyochain._formats.wording import counted
from puyochain._tasks import items_a_task, run_tasks, stop_if_cancelled
from puyochain._tools.stress.answers import Excuses, Fault, Passed
from puyochain._tools.stress.asking import Examiner, Program
from puyochain._tools.stress.cases import LARGEST_BATCH, batches, engine_cases
from puyochain._tools.stress.reducing import Reduced, reduce_fault
from puyochain._tools.stress.report import Counterexample
from puyochain._tools.stress.shrink import Advance
from puyochain._tools.stress.verdict import counterexample, wrong_form

_CASES_A_SECOND = 1_000_000  # a guess, as the engine is not ours


class Findings(NamedTuple):
    faults: list[Counterexample]
    passed: Passed
    excuses: Excuses  # at the end: those that were given, and those of the faults

    def counterexample(self) -> Counterexample | None:
        return replace(self.faults[0], others=tuple(self.faults[1:])) if self.faults else None


@dataclass(frozen=True)
class Search:
    n: int
    keep_going: bool
    workers: int
    executor: Executor | None
    progress: bool

    def run(self, examiner: Examiner) -> Findings:
        faults: list[Counterexample] = []
        passed, start = Passed(), 0
        while True:
            found = self._first_sure_fault(examiner, start)
            if isinstance(found, Passed):
                passed += found
                break
            fault, reduced = found
            if fault.reason == "form" and not faults:  # or they would be lost
                raise wrong_form(examiner, reduced, fault.at)
            faults.append(counterexample(examiner, reduced, fault.at))
            passed += fault.before
            excuses = _excusing(examiner.excuses, reduced)
            if not excuses:
                break
            examiner, start = replace(examiner, excuses=excuses), fault.at + 1
            if not self.keep_going:
                break
        if passed.skipped == self.n > 0:
            cases = "all " * (self.n > 1) + counted(self.n, "case")
            raise ValueError(f"the engine skipped {cases}, so nothing was compared")
        return Findings(faults, passed, examiner.excuses)

    def _first_sure_fault(self, examiner: Examiner, start: int) -> Passed | tuple[Fault, Reduced]:
        """The first from `start` on, as it was found and as it was shrunk."""
        with progress_bar(self.n, "cases", self.progress) as advance:
            advance(start)
            found = self._search(examiner, start, advance)
        if isinstance(found, Passed):
            return found
        if self.executor is not None:  # maybe only its workers can run the engine
            task = partial(reduce_fault, examiner, start, _ignore)
            with run_tasks(task, [found], self.executor) as results:
                return found, next(results)
        with progress_bar(None, "smaller cases tried", self.progress) as advance:
            reduced = reduce_fault(examiner, start, advance, found)
        threads = _threads(examiner, self.workers)
        if reduced.shrinking == "did not recur" and threads > 1:
            # That many copies disturbed each other: they compete for time, memory and files.
            return replace(self, workers=threads // 2)._first_sure_fault(examiner, start)
        return found, reduced

    def _search(self, examiner: Examiner, start: int, advance: Advance) -> Passed | Fault:
        """The fault's `at` is its index among all cases."""
        if self.executor is None:
            return _search_here(examiner, self.workers, advance, range(start, self.n))
        size = items_a_task(self.n, max(self.workers, 1) * _CASES_A_SECOND)
        size += -size % LARGEST_BATCH  # so that the batches are the same as on one thread
        starts = range(start - start % size, self.n, size)
        ranges = (range(max(at, start), min(at + size, self.n)) for at in starts)
        task = partial(_search_here, examiner, self.workers, _ignore)
        return _first_fault(task, ranges, self.executor, advance)


def _excusing(excuses: Excuses, reduced: Reduced) -> Excuses | None:
    """What it takes to go on after a fault, or None if the search ends with it."""
    fault = reduced.fault
    if fault.reason != "wrong":
        return None
    if reduced.rule:
        return replace(excuses, rules=(*excuses.rules, reduced.rule))
    if fault.field == "chains":  # every other field depends on it
        return None
    return replace(excuses, fields=excuses.fields | {fault.field})


def _ignore(done: int) -> None:
    """Stands for the progress bar, in a task."""


def _threads(examiner: Examiner, workers: int) -> int:
    return read_workers(workers) if isinstance(examiner.engine, Program) else 1


def _search_here(
    examiner: Examiner, workers: int, advance: Advance, indexes: range
) -> Passed | Fault:
    task = partial(_examine_batch, examiner)
    return _first_fault(task, batches(indexes), _threads(examiner, workers), advance)


def _examine_batch(examiner: Examiner, batch: range) -> Passed | Fault:
    stop_if_cancelled()
    found = examiner.examine(engine_cases(examiner.options, batch))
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
                return found.after(passed)
            passed += found
            advance(found.cases)
    return passed
