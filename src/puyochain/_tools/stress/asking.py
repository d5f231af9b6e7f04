"""Gives a batch to a callable or a program, and traces each kind of fault to its case."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from puyochain._formats.wording import counted
from puyochain._tools.stress.answers import (
    Answers,
    Excuses,
    Fault,
    Passed,
    WrongFormError,
    compare,
    read_output,
    read_result,
)
from puyochain._tools.stress.cases import Cases, Options
from puyochain._tools.stress.process import MAX_OUTPUT, Limits, run_program
from puyochain._tools.stress.report import describe_error, describe_exit

_ERROR_BYTES = 1024  # for each case: room to draw its board
_PIECES = 16  # of a silent batch. A piece that passes is cheap; one that hangs costs the time limit


@dataclass(frozen=True)
class Function:
    function: Callable[..., object]
    # A function cannot be started anew. The nearest thing is a call with the empty board, which
    # leaves the same state behind every time. These are the cases of that call, if it is made.
    reset: Cases | None = None

    def answer(self, cases: Cases, grace: float) -> Answers | Fault:
        if self.reset:
            with suppress(Exception, SystemExit):
                self._call(self.reset)
        try:
            result = self._call(cases)
        except (Exception, SystemExit) as error:
            return Fault(len(cases) - 1, "crash", describe_error(error))
        return read_result(result, cases)

    def _call(self, cases: Cases) -> object:
        play = () if cases.plays is None else (cases.pairs, cases.moves)
        return self.function(cases.cells.copy(), *play)


@dataclass(frozen=True)
class Program:
    words: list[str]
    timeout: float

    def answer(self, cases: Cases, grace: float) -> Answers | Fault:
        n = len(cases)
        limits = Limits(self.timeout + grace, n, MAX_OUTPUT + n * _ERROR_BYTES)
        run = run_program(self.words, cases.text(), limits)
        if run.failure == "timeout":
            detail = f"It was still running after {self.timeout:g} s."
            return Fault(n - 1, "timeout", detail, started=run.started)
        if run.failure == "crash":
            return Fault(n - 1, "crash", describe_exit(run.status, run.errors), started=run.started)
        came = f"the engine wrote more than {MAX_OUTPUT >> 20} MB"
        if run.failure == "flood of errors":
            raise WrongFormError(f"{came} to standard error, such as {run.errors[-60:]!r}")
        if run.failure == "flood":
            start = run.output[:60].decode(errors="replace")
            raise WrongFormError(f"{came}, such as {start!r}; expected {counted(n, 'line')}")
        return read_output(run.output, cases)


@dataclass(frozen=True)
class Examiner:
    """An engine, the cases that it may be given, and the wrong answers that do not count."""

    engine: Function | Program
    options: Options
    excuses: Excuses

    def ask(self, cases: Cases, grace: float = 0) -> Passed | Fault:
        """Any fault but a wrong answer is put on the last case."""
        try:
            answers = self.engine.answer(cases, grace)
            return answers if isinstance(answers, Fault) else compare(cases, answers, self.excuses)
        except WrongFormError as error:
            return Fault(len(cases) - 1, "form", str(error), got=error.line)

    def examine(self, cases: Cases) -> Passed | Fault:
        """Find the first fault of a batch. It may need the cases before it to show."""
        found, grace = self.ask(cases), 0.0
        if len(cases) > 1 and isinstance(found, Fault) and found.reason == "timeout":
            started = time.monotonic()
            if fault := self._fault_in_pieces(cases):
                return fault
            # Either it is slow and buffers, or it hangs only after other cases. Give it time.
            grace = 2 * (time.monotonic() - started)
            found = self.ask(cases, grace)

        # With no answers to go by, a fault belongs to the shortest start that shows it.
        passed = Passed()
        while isinstance(found, Fault) and found.reason != "wrong":
            if found.at <= passed.cases:
                return found.after(passed)
            shorter = self.ask(cases[: (passed.cases + found.at + 1) // 2], grace)
            if isinstance(shorter, Fault):
                found = shorter
            else:
                passed = shorter
        return found

    def _fault_in_pieces(self, cases: Cases) -> Fault | None:
        size, passed = -(-len(cases) // _PIECES), Passed()
        for start in range(0, len(cases), size):
            found = self.examine(cases[start : start + size])
            if isinstance(found, Fault):
                return replace(found, at=start + found.at).after(passed)
            passed += found
        return None
