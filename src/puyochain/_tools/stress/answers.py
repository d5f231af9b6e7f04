"""Gives cases to the code under test, reads its answers, and compares them with ours."""

import numbers
import re
import reprlib
import shlex
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from puyochain._engine.batch.boards import Boards
from puyochain._engine.constants import COLUMNS, LETTERS
from puyochain._errors import BoardError
from puyochain._formats.wording import counted
from puyochain._tools.stress.bulk import read_lines
from puyochain._tools.stress.cases import (
    SKIPPED,
    UNREACHABLE,
    Case,
    Cases,
    Integers,
    Mask,
    Options,
    engine_cases,
    solver_cases,
)
from puyochain._tools.stress.process import MAX_OUTPUT, Run, run_program
from puyochain._tools.stress.report import Fault, Field, Passed, describe_error, describe_exit
from puyochain._tools.stress.rules import RULES, Facts, Probes

_GROWTH = 16  # from one batch to the next
LARGEST_BATCH = _GROWTH**4
_SOLVER_BATCH = 64  # boards for a callable: enough to prepare in bulk, and few for a progress bar
_PIECES = 16  # of a silent batch. A piece that passes is cheap; one that hangs costs the time limit
_QUOTED = 200  # bytes of a line
_TOO_MUCH = f"wrote more than {MAX_OUTPUT >> 20} MB"


class Given(NamedTuple):
    """A field that an engine may leave out: its values, and for which cases they count."""

    values: Integers
    where: Mask


class Answers(NamedTuple):
    chains: Integers
    score: Given | None
    cells: Given | None


class WrongFormError(ValueError):
    """The answers to a batch cannot be read. `line` is the one to blame, if there is one."""

    def __init__(self, message: str, line: str | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Engine:
    """The code under test, the cases that it may be given, and the wrong answers to pass over."""

    name: ClassVar[str] = "engine"
    unit: ClassVar[str] = "cases"

    target: Callable[..., object] | list[str]  # a callable, or a program's arguments
    options: Options
    timeout: float
    skipped_rules: tuple[str, ...] = ()
    skipped_fields: frozenset[Field] = frozenset()
    # A callable cannot be restarted. The nearest thing is a call with the empty board, which
    # leaves the same state behind every time. These are the cases of that call, if it is made.
    reset: Cases | None = None

    def cases(self, indexes: range) -> Cases:
        return engine_cases(self.options, indexes)

    def batch_of(self, index: int) -> range:
        """Batches start at 0, 1, 16, 256, 4,096 and every 65,536, so a plain fault shows soon."""
        if index >= LARGEST_BATCH:
            start = index - index % LARGEST_BATCH
            return range(start, start + LARGEST_BATCH)
        start, stop = 0, 1
        while stop <= index:
            start, stop = stop, stop * _GROWTH
        return range(start, stop)

    def command(self, cases: Sequence[Case]) -> str | None:
        """A POSIX shell's command that gives the cases to a program."""
        if callable(self.target):
            return None
        lines = shlex.join(self._lines(Cases.of(cases, self.options.rows)))
        return f"printf '%s\\n' {lines} | {shlex.join(self.target)}"

    def _lines(self, cases: Cases) -> list[str]:
        return cases.text().decode().splitlines()

    def probes(self) -> Probes:
        return Probes(self.options, replace(self, skipped_rules=(), skipped_fields=frozenset()).run)

    def check(self, cases: Cases) -> Passed | Fault:
        """Find the first fault of a batch. It may need the cases before it to show."""
        found, grace = self.run(cases), 0.0
        if len(cases) > 1 and isinstance(found, Fault) and found.reason == "timeout":
            started = time.monotonic()
            if fault := self._fault_in_pieces(cases):
                return fault
            # Either it is slow and buffers, or it hangs only after other cases. Give it time.
            grace = 2 * (time.monotonic() - started)
            found = self.run(cases, grace)

        # With no answers to go by, bisect for the shortest prefix that shows the fault.
        passed = Passed()
        while isinstance(found, Fault) and found.reason != "wrong":
            if found.index <= passed.cases:
                return found.after(passed)
            shorter = self.run(cases[: (passed.cases + found.index + 1) // 2], grace)
            if isinstance(shorter, Fault):
                found = shorter
            else:
                passed = shorter
        return found

    def _fault_in_pieces(self, cases: Cases) -> Fault | None:
        size, passed = -(-len(cases) // _PIECES), Passed()
        for start in range(0, len(cases), size):
            found = self.check(cases[start : start + size])
            if isinstance(found, Fault):
                return replace(found, index=start + found.index).after(passed)
            passed += found
        return None

    def run(self, cases: Cases, grace: float = 0) -> Passed | Fault:
        """Run the engine once. Any fault but a wrong answer is put on the last case."""
        n = len(cases)
        try:
            if callable(self.target):
                if self.reset:
                    with suppress(Exception, SystemExit):
                        _call(self.target, self.reset)
                try:
                    result = _call(self.target, cases)
                except (Exception, SystemExit) as error:
                    return Fault(n - 1, "crash", describe_error(error))
                return compare(cases, read_result(result, cases), self)
            run = run_program(self.target, cases.text(), self.timeout + grace, answers=n)
            _refuse_flood(run, n)
            return self._failure(run, n - 1) or compare(cases, read_output(run.output, cases), self)
        except WrongFormError as error:
            return Fault(n - 1, "form", str(error), got=error.line)

    def _failure(self, run: Run, index: int) -> Fault | None:
        if run.exceeded == "time":
            return Fault(index, "timeout", f"It was still running after {self.timeout:g} s.")
        if run.exceeded:
            where = " to standard error" if run.exceeded == "errors" else ""
            return Fault(index, "crash", f"It {_TOO_MUCH}{where}.")
        return Fault(index, "crash", describe_exit(run.status, run.errors)) if run.status else None


class Solver(Engine):
    """An engine that gets one board at a time, as 12 rows, and gives only the chain's length."""

    name, unit = "solver", "boards"

    def cases(self, indexes: range) -> Cases:
        return solver_cases(self.options, indexes)

    def batch_of(self, index: int) -> range:
        size = _SOLVER_BATCH if callable(self.target) else 1
        return range(index - index % size, index - index % size + size)

    def _lines(self, cases: Cases) -> list[str]:
        return [row for rows in _as_rows(cases) for row in rows]

    def check(self, cases: Cases) -> Passed | Fault:
        if self.reset:
            self.ask(_as_rows(self.reset)[0], 0)
        counts = cases.right_answers()[0].tolist()
        for index, (rows, chains) in enumerate(zip(_as_rows(cases), counts, strict=True)):
            if fault := self.ask(rows, chains):
                return replace(fault, index=index, before=Passed(index))
        return Passed(len(cases))

    def ask(self, rows: list[str], chains: int) -> Fault | None:
        if callable(self.target):
            try:
                answer = self.target(rows)
            except (Exception, SystemExit) as error:
                return Fault(0, "crash", describe_error(error))
            is_number = isinstance(answer, numbers.Integral) and not isinstance(answer, bool)
            return None if is_number and answer == chains else Fault(0, "wrong", got=answer)
        run = run_program(self.target, "\n".join([*rows, ""]).encode(), self.timeout, answers=0)
        if failure := self._failure(run, 0):
            return failure
        line = (run.output.decode(errors="replace").strip().splitlines() or [""])[-1].strip()
        if re.fullmatch("-?[0-9]{1,20}", line):
            return None if int(line) == chains else Fault(0, "wrong", got=int(line))
        came = f"Its last line was {line[:_QUOTED]!r}" if line else "It printed nothing"
        detail = f"{came}. Expected a last line with the count alone, such as '0'."
        return Fault(0, "wrong", detail, got=line)


def _as_rows(cases: Cases) -> list[list[str]]:
    letters = np.array(list(LETTERS))[cases.cells]
    boards: list[list[str]] = letters.view(f"U{COLUMNS}")[..., 0].tolist()
    return boards


def _call(function: Callable[..., object], cases: Cases) -> object:
    play = () if cases.plays is None else (cases.pairs, cases.moves)
    return function(cases.cells.copy(), *play)  # copies, which it may change


# A program's answers


def _refuse_flood(run: Run, n: int) -> None:
    came = f"the engine {_TOO_MUCH}"
    if run.exceeded == "errors":
        raise WrongFormError(f"{came} to standard error, such as {run.errors[-60:]!r}")
    if run.exceeded == "output":
        start = run.output[:60].decode(errors="replace")
        raise WrongFormError(f"{came}, such as {start!r}; expected {counted(n, 'line')}")


def read_output(output: bytes, cases: Cases) -> Answers:
    n, size = len(cases), cases.cells[0].size
    count, stop, integers, flags, codes = read_lines(output, n, size)
    expected = f"CHAINS, CHAINS SCORE or CHAINS SCORE CELLS, with {size} cells of {LETTERS}"
    if stop >= 0:
        line = output[stop : stop + _QUOTED].partition(b"\n")[0].decode(errors="replace").strip()
        number = output.count(b"\n", 0, stop) + 1
        came = f"line {number:,} of the engine's output is {line!r}"
        if count < n:
            advice = "any other output belongs on standard error"
            raise WrongFormError(f"{came}; expected {expected}; {advice}", line)
        raise WrongFormError(
            f"{came}, which is too many; expected {counted(n, 'line')}, one a case"
        )
    if count < n:
        came = f"the engine answered {counted(n, 'case')} with {counted(count, 'line')}"
        raise WrongFormError(f"{came}; expected one for each line of its input: {expected}")
    chains, score = np.frombuffer(integers, np.int64).reshape(n, 2).T
    has_score, has_cells = np.frombuffer(flags, np.bool_).reshape(n, 2).T
    cells = np.frombuffer(codes, np.uint8).reshape(cases.cells.shape)
    return Answers(chains, Given(score, has_score), Given(cells, has_cells))


# A callable's answers


def read_result(result: Any, cases: Cases) -> Answers:
    is_several = isinstance(result, tuple | list) and len(result) > 0
    fields = result if is_several and isinstance(result[0], Sequence | np.ndarray) else [result]
    if len(fields) > 3:
        expected = "chains, (chains, score) or (chains, score, cells)"
        raise WrongFormError(f"the engine returned {reprlib.repr(result)}; expected {expected}")
    chains, score, cells = [*fields, None, None][:3]
    chains = _read_integers(chains, "chains", (len(cases),))
    answered = (chains != UNREACHABLE) & (chains != SKIPPED)
    return Answers(
        chains,
        _read_field(score, "score", chains.shape, answered),
        _read_field(cells, "cells", cases.cells.shape, answered),
    )


def _read_field(values: Any, name: str, shape: tuple[int, ...], answered: Mask) -> Given | None:
    if values is None:
        return None
    if isinstance(values, tuple | list) and len(values) == len(answered):
        answered = answered & [value is not None for value in values]
        blank = np.zeros(shape[1:], np.uint8).tolist()
        values = [value if kept else blank for value, kept in zip(values, answered, strict=True)]
    return Given(_read_integers(values, name, shape), answered)


def _read_integers(values: Any, name: str, shape: tuple[int, ...]) -> Integers:
    try:
        array = np.asarray(values)
    except ValueError:
        kind = "of uneven shape"
    else:
        if array.shape == shape and array.dtype.kind in "iu":
            return array
        kind = f"{array.dtype} of shape {array.shape}"
    came = f"the engine's {name} for {counted(shape[0], 'case')}: {reprlib.repr(values)}, {kind}"
    raise WrongFormError(f"{came}; expected integers of shape {shape}")


# Comparing


def compare(cases: Cases, answers: Answers, engine: Engine) -> Passed | Fault:
    """Find the first case with a wrong field. Of several fields, the one that explains most."""
    chains, score, finals = cases.right_answers()
    compared = tried = answers.chains != SKIPPED
    wrong: dict[Field, Mask] = {}
    if cases.plays is not None:
        wrong["reach"] = tried & ((answers.chains == UNREACHABLE) != (chains == UNREACHABLE))
        compared = tried & ~wrong["reach"]  # where reach differs, nothing else is compared
    wrong["chains"] = compared & (answers.chains != chains)
    got: dict[Field, Any] = {"chains": answers.chains}
    if answers.score and answers.score.where.any():
        wrong["score"] = compared & answers.score.where & (answers.score.values != score)
        got["score"] = answers.score.values
    theirs = None
    if answers.cells and answers.cells.where.any():
        theirs = _read_boards(answers.cells, finals)
        wrong["board"] = np.zeros(len(cases), np.bool_)
        if theirs != finals:
            wrong["board"] = compared & (theirs.to_array() != finals.to_array()).any((1, 2))

    skips = engine.skipped_rules or engine.skipped_fields
    passed_over = _pass_over(cases, theirs, wrong, engine) if skips else {}
    faults = [(int(mask.argmax()), field) for field, mask in wrong.items() if mask.any()]
    at, field = min(faults, key=lambda fault: fault[0], default=(len(cases), None))
    counts = Counter({rule: int(mask[:at].sum()) for rule, mask in passed_over.items()})
    passed = Passed(at, at - int(np.count_nonzero(tried[:at])), frozenset(wrong), counts)
    if field is None:
        return passed
    if field == "reach":
        return Fault(at, "wrong", "", field, bool(answers.chains[at] != UNREACHABLE), before=passed)
    final = theirs[at] if theirs and answers.cells and answers.cells.where[at] else None
    value = final if field == "board" else int(got[field][at])
    return Fault(at, "wrong", "", field, value, final, before=passed)


def _pass_over(
    cases: Cases, theirs: Boards | None, wrong: dict[Field, Mask], engine: Engine
) -> dict[str, Mask]:
    """Take what is skipped out of `wrong`. Return the cases that each rule passed over."""
    for field in wrong.keys() & engine.skipped_fields:
        wrong[field] = np.zeros(len(cases), np.bool_)
    failed = np.logical_or.reduce(list(wrong.values()))
    if not failed.any():
        return {}
    finals = None if theirs is None else theirs[failed.nonzero()[0]]
    refused = wrong["reach"][failed] if "reach" in wrong else None
    facts = Facts(cases[failed], engine.probes(), finals, refused)
    all_wrong, passed_over = dict(wrong), {}
    for name in engine.skipped_rules:
        meets, passed_over[name] = np.zeros((2, len(cases)), np.bool_)
        meets[failed] = RULES[name].meets(facts)
        for field in wrong.keys() & RULES[name].covers:
            passed_over[name] |= meets & all_wrong[field]
            wrong[field] = wrong[field] & ~meets
    return passed_over


def _read_boards(cells: Given, finals: Boards) -> Boards:
    """The engine's final boards, and ours where it gave none."""
    try:
        theirs = Boards(cells.values)
    except BoardError:
        codes = np.where(cells.where[:, None, None], cells.values, 0)
        if strays := np.argwhere((codes < 0) | (codes >= len(LETTERS)))[:1].tolist():
            came = f"the engine's cells{strays[0]} is {codes[tuple(strays[0])]}"
            raise WrongFormError(f"{came}; expected a code from 0 to 6") from None
        theirs = Boards(codes)
    return theirs if cells.where.all() else Boards.where(cells.where, theirs, finals)
