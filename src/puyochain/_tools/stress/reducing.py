"""Shrinks an engine's fault: first the cases that it needs before it, and then the boards."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Literal

from puyochain._engine.trace import trace
from puyochain._tools.stress.answers import Excuses, Fault, Passed
from puyochain._tools.stress.asking import Examiner, Function, Program
from puyochain._tools.stress.cases import Case, Cases, batch_of, engine_cases
from puyochain._tools.stress.hints import Suspect
from puyochain._tools.stress.rules import Facts, blame
from puyochain._tools.stress.shrink import SHRINK_SECONDS, Advance, one_by_one, shrink
from puyochain._tools.stress.smaller import rearranged, with_fewer_puyos

_FEW = 8  # cases, whose boards are then worth shrinking
_CARRIED = 256  # cases of the batch before, from which a callable may have kept state
_SHORTEST_LIMIT = 0.1  # seconds

Story = tuple[Case, ...]  # cases that are run in order, and of which the last fails


@dataclass(frozen=True)
class Reduced:
    story: Story
    fault: Fault
    shrinking: Literal["done", "not tried", "out of time", "did not recur", "stuck"]
    rule: str | None = None
    hint: str = ""


def reduce_fault(examiner: Examiner, since: int, advance: Advance, fault: Fault) -> Reduced:
    """The cases before `since` are left out, as an earlier fault is among them."""
    options, start = examiner.options, batch_of(fault.at).start
    first = max(start - _CARRIED, 0)
    cases = engine_cases(options, range(first, fault.at + 1))
    if fault.reason == "form":
        return _reproduce_form(examiner, cases, fault)
    if isinstance(examiner.engine, Function):
        empty = engine_cases(options, range(1))
        examiner = replace(examiner, engine=replace(examiner.engine, reset=empty))
        if fault.at and isinstance(examiner.examine(empty), Fault):
            return Reduced((cases.case(-2), cases.case(-1)), fault, "stuck")

    trials = _Trials(examiner, advance)
    for earliest in dict.fromkeys([fault.at, max(start, since), max(first, since)]):
        needed = cases[earliest - first :]
        again = examiner.examine(needed)
        if isinstance(again, Fault) and again.reason != "form":
            return _with_rule(examiner, trials.reduce(needed[: again.at + 1], again))
    return Reduced((cases.case(-1),), fault, "did not recur")


def _reproduce_form(examiner: Examiner, cases: Cases, fault: Fault) -> Reduced:
    """Some need a case before them, as when a program answers only its first line."""
    for size in (1, 2, _FEW):
        last = cases[-size:]
        again = examiner.ask(last)
        if isinstance(again, Fault) and again.reason == "form":
            return Reduced(tuple(map(last.case, range(len(last)))), again, "not tried")
    return Reduced((cases.case(-1),), fault, "did not recur")


def _with_rule(examiner: Examiner, reduced: Reduced) -> Reduced:
    (*earlier, case), fault, options = reduced.story, reduced.fault, examiner.options
    if earlier or reduced.shrinking != "done":
        return reduced

    def error_on(probe: Case) -> int | None:
        found = replace(examiner, excuses=Excuses()).ask(Cases.of([probe], options.rows))
        if isinstance(found, Passed):
            return None if found.skipped else 0
        if found.field == "score" and isinstance(found.got, int):
            return found.got - trace(probe.placed()).score
        return None

    suspect = Suspect(case, trace(case.placed()), fault.field, fault.got, options, error_on)
    final = None if fault.final is None else fault.final.to_array()[None]
    facts = Facts(Cases.of([case], options.rows), final)
    rule, hint = blame(suspect, facts, fault.reason == "wrong") or (None, "")
    return replace(reduced, rule=rule, hint=hint)


@dataclass(frozen=True)
class _Trials:
    examiner: Examiner
    advance: Advance

    def reduce(self, cases: Cases, fault: Fault) -> Reduced:
        """A hang is shrunk under a short time limit, and confirmed under the real one."""
        if fault.reason == "timeout" and isinstance(self.examiner.engine, Program):
            hasty = self._in_haste(self.examiner.engine)._shrink(cases, fault)
            if confirmed := self._fault_of(hasty.story):
                return replace(hasty, fault=confirmed)
        return self._shrink(cases, fault)

    def _in_haste(self, program: Program) -> "_Trials":
        started = time.monotonic()
        if isinstance(self.examiner.ask(engine_cases(self.examiner.options, range(1))), Fault):
            return self
        limit = max(4 * (time.monotonic() - started), _SHORTEST_LIMIT)
        program = replace(program, timeout=min(limit, program.timeout))
        return replace(self, examiner=replace(self.examiner, engine=program))

    def _shrink(self, cases: Cases, fault: Fault) -> Reduced:
        deadline = time.monotonic() + SHRINK_SECONDS
        first_failing = one_by_one(partial(self._fault_after, cases))
        earlier, fault, finished = shrink(
            tuple(range(len(cases) - 1)), fault, [_fewer_cases], first_failing, SHRINK_SECONDS
        )
        story = tuple(map(cases.case, [*earlier, -1]))
        ways = [partial(self._stories, way) for way in (with_fewer_puyos, rearranged)]
        first_fault: Callable[[Iterator[Story]], tuple[Story, Fault] | None]
        if earlier:
            # Such stories would disturb each other in a batch. One by one, removals are enough.
            ways, first_fault = ways[:1], one_by_one(self._fault_of)
        else:
            first_fault = partial(self._first_of, deadline)
        story, fault, _ = shrink(story, fault, ways, first_fault, deadline - time.monotonic())
        in_time = finished and time.monotonic() <= deadline
        return Reduced(story, fault, "done" if in_time else "out of time")

    def _stories(self, way: Callable[[Case], Iterable[Case]], story: Story) -> Iterator[Story]:
        for place in range(len(story))[-_FEW:]:
            case, options = story[place], self.examiner.options
            if options.moves and case.move in case.board.legal_moves():
                options = replace(options, moves="legal")  # or a fault of reach could take over
            if smaller := list(way(case)):
                for other in compress(smaller, options.allow(Cases.of(smaller, 13))):
                    yield (*story[:place], other, *story[place + 1 :])

    def _first_of(self, deadline: float, stories: Iterator[Story]) -> tuple[Story, Fault] | None:
        """Of stories of one case each, which are run as a batch."""
        left = list(stories)
        while left and time.monotonic() <= deadline:
            self.advance(len(left))
            batch = Cases.of([case for (case,) in left], self.examiner.options.rows)
            found = self.examiner.examine(batch)
            if isinstance(found, Passed):
                break
            if alone := self._fault_of(left[found.at]):
                return left[found.at], alone
            del left[: found.at + 1]
        return None

    def _fault_after(self, cases: Cases, earlier: tuple[int, ...]) -> Fault | None:
        return self._fault_at_end(cases[[*earlier, -1]])

    def _fault_of(self, story: Story) -> Fault | None:
        return self._fault_at_end(Cases.of(story, self.examiner.options.rows))

    def _fault_at_end(self, cases: Cases) -> Fault | None:
        """An answer of the wrong form would take the place of the fault, so it does not count."""
        self.advance(1)
        found = self.examiner.examine(cases)
        if isinstance(found, Fault) and found.at == len(cases) - 1 and found.reason != "form":
            return found
        return None


def _fewer_cases(earlier: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The last few, which mostly suffice. Then all but a half, all but a quarter, and so on."""
    for power in range(max(len(earlier) - 1, 0).bit_length()):
        yield earlier[-(1 << power) :]
    for pieces in (1, 2, 4, 8, 16):
        size = max(-(-len(earlier) // pieces), 1)
        for start in range(0, len(earlier), size):
            yield earlier[:start] + earlier[start + size :]
