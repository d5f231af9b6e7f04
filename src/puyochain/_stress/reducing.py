"""Shrinks an engine's fault: first the cases that it needs before it, and then the boards."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from puyochain._board.board import Board
from puyochain._board.trace import trace
from puyochain._stress.answers import Fault
from puyochain._stress.asking import Engine, Function, Program, examine
from puyochain._stress.cases import Case, Cases, Options, batch_of, engine_cases
from puyochain._stress.drawings import COLORS
from puyochain._stress.shrink import (
    SHRINK_SECONDS,
    Advance,
    as_columns,
    as_rows,
    fewer_puyos,
    one_by_one,
    shrink,
)

_FEW = 8  # cases, whose boards are then worth shrinking
_CARRIED = 256  # cases of the batch before, from which a callable may have kept state
_SHORTEST_LIMIT = 0.1  # seconds

Story = tuple[Case, ...]  # cases that are run in order, and of which the last fails


class Reduced(NamedTuple):
    story: Story
    fault: Fault
    shrinking: Literal["done", "out of time", "did not recur", "stuck"]  # how it ended


def reduce_fault(engine: Engine, options: Options, advance: Advance, fault: Fault) -> Reduced:
    start = batch_of(fault.at).start
    first = max(start - _CARRIED, 0)
    cases = engine_cases(options, range(first, fault.at + 1))
    if isinstance(engine, Function):
        empty = engine_cases(options, range(1))
        engine = replace(engine, reset=empty)
        if fault.at and isinstance(examine(engine, empty), Fault):
            return Reduced((cases.case(-2), cases.case(-1)), fault, "stuck")

    trials = _Trials(engine, options, advance)
    for earliest in dict.fromkeys([fault.at, start, first]):
        needed = cases[earliest - first :]
        again = examine(engine, needed)
        if isinstance(again, Fault):
            return trials.reduce(needed[: again.at + 1], again)
    return Reduced((cases.case(-1),), fault, "did not recur")


@dataclass(frozen=True)
class _Trials:
    engine: Engine
    options: Options
    advance: Advance

    def reduce(self, cases: Cases, fault: Fault) -> Reduced:
        """A hang is shrunk under a short time limit, and confirmed under the real one."""
        if fault.reason == "timeout" and isinstance(self.engine, Program):
            story, _, shrinking = self._in_haste(self.engine)._shrink(cases, fault)
            if confirmed := self._fault_of(story):
                return Reduced(story, confirmed, shrinking)
        return self._shrink(cases, fault)

    def _in_haste(self, program: Program) -> "_Trials":
        started = time.monotonic()
        if isinstance(program.ask(engine_cases(self.options, range(1)), 0), Fault):
            return self
        limit = max(4 * (time.monotonic() - started), _SHORTEST_LIMIT)
        return replace(self, engine=replace(program, timeout=min(limit, program.timeout)))

    def _shrink(self, cases: Cases, fault: Fault) -> Reduced:
        deadline = time.monotonic() + SHRINK_SECONDS
        fault_on = partial(self._fault_after, cases)
        earlier, fault, finished = shrink(
            tuple(range(len(cases) - 1)), fault, _fewer_cases, one_by_one(fault_on), SHRINK_SECONDS
        )
        story = tuple(map(cases.case, [*earlier, -1]))
        # Cases that need others before them would disturb each other in one batch.
        first_fault = one_by_one(self._fault_of) if earlier else self._first_of_batch
        story, fault, minimal = shrink(
            story, fault, self._smaller_stories, first_fault, deadline - time.monotonic()
        )
        return Reduced(story, fault, "done" if finished and minimal else "out of time")

    def _smaller_stories(self, story: Story) -> Iterator[Story]:
        for place in range(len(story))[-_FEW:]:
            smaller = list(_smaller_cases(story[place]))
            for case, allowed in zip(
                smaller, self.options.allow(Cases.of(smaller, 13)), strict=True
            ):
                if allowed:
                    yield (*story[:place], case, *story[place + 1 :])

    def _first_of_batch(self, stories: Iterator[Story]) -> tuple[Story, Fault] | None:
        left = list(stories)
        while left and (found := self._examine([case for (case,) in left])):
            if alone := self._fault_of(left[found.at]):
                return left[found.at], alone
            del left[: found.at + 1]
        return None

    def _fault_after(self, cases: Cases, earlier: tuple[int, ...]) -> Fault | None:
        return self._fault_at_end(cases[[*earlier, -1]])

    def _fault_of(self, story: Story) -> Fault | None:
        return self._fault_at_end(Cases.of(story, self.options.rows))

    def _fault_at_end(self, cases: Cases) -> Fault | None:
        self.advance(1)
        found = examine(self.engine, cases)
        return found if isinstance(found, Fault) and found.at == len(cases) - 1 else None

    def _examine(self, cases: list[Case]) -> Fault | None:
        self.advance(len(cases))
        found = examine(self.engine, Cases.of(cases, self.options.rows))
        return found if isinstance(found, Fault) else None


def _fewer_cases(earlier: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The last few, which mostly suffice. Then all but a half, all but a quarter, and so on."""
    for power in range(max(len(earlier) - 1, 0).bit_length()):
        yield earlier[-(1 << power) :]
    for pieces in (1, 2, 4, 8, 16):
        size = max(-(-len(earlier) // pieces), 1)
        for start in range(0, len(earlier), size):
            yield earlier[:start] + earlier[start + size :]


def _smaller_cases(case: Case) -> Iterator[Case]:
    """Later steps of its chain, fewer puyos, and last a color for garbage that is only a prop."""
    for step in trace(case.board).steps[-2::-1]:
        yield case._replace(board=step.board)
    rows = case.board._rows()
    for columns in fewer_puyos(as_columns(rows)):
        yield case._replace(board=Board(as_rows(columns, 13)))
    letters = "".join(rows)
    for at in (at for at, letter in enumerate(letters) if letter == "#"):
        for color in COLORS:
            yield case._replace(board=Board(letters[:at] + color + letters[at + 1 :]))
