"""Reads an engine's answers, and compares them with ours."""

import reprlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import Board
from puyochain._engine.constants import LETTERS
from puyochain._errors import BoardError
from puyochain._formats.wording import counted
from puyochain._tools.stress.bulk import read_lines
from puyochain._tools.stress.cases import Cases, Mask, is_in_reach
from puyochain._tools.stress.report import Field, Reason
from puyochain._tools.stress.rules import RULES, Facts

UNREACHABLE, SKIPPED = -1, -2
_QUOTED = 200  # bytes of a line

Integers = NDArray[np.integer[Any]]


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
class Excuses:
    """Which wrong answers are passed over."""

    rules: tuple[str, ...] = ()
    fields: frozenset[Field] = frozenset()  # that are no longer compared


@dataclass(frozen=True)
class Passed:
    """How many cases an engine did not fail, how many of them it skipped, and what it gave."""

    cases: int = 0
    skipped: int = 0
    fields: frozenset[Field] = frozenset()
    excused: tuple[tuple[str, int], ...] = ()  # how many wrong answers each rule passed over

    def __add__(self, more: "Passed") -> "Passed":
        fields = self.fields | more.fields
        excused = tuple((Counter(dict(self.excused)) + Counter(dict(more.excused))).items())
        return Passed(self.cases + more.cases, self.skipped + more.skipped, fields, excused)


@dataclass(frozen=True)
class Fault:
    at: int  # the index of the case
    reason: Reason | Literal["form"]
    detail: str = ""
    field: Field = "chains"
    got: object = None
    final: Board | None = None  # the engine's, if it gave one
    started: bool = True  # whether a program that gave no answer read or wrote anything
    before: Passed = Passed()  # the cases up to this one

    def after(self, passed: Passed) -> "Fault":
        return replace(self, before=passed + self.before)


# A program's answers


def read_output(output: bytes, cases: Cases) -> Answers:
    n, size = len(cases), cases.cells[0].size
    count, stop, numbers, flags, codes = read_lines(output, n, size)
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
    chains, score = np.frombuffer(numbers, np.int64).reshape(n, 2).T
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


def right_answers(cases: Cases) -> tuple[Integers, Integers, Boards]:
    boards = Boards(cases.cells)
    if cases.plays is None:
        outcomes = boards.resolve()
        return outcomes.chains, outcomes.score, outcomes.boards
    in_reach = is_in_reach(boards, cases.moves)
    outcomes = boards.play(cases.pairs, cases.moves, where=in_reach)
    return np.where(in_reach, outcomes.chains, UNREACHABLE), outcomes.score, outcomes.boards


def compare(cases: Cases, answers: Answers, excuses: Excuses) -> Passed | Fault:
    """Find the first case with a wrong field. Of several fields, the one that explains most."""
    chains, score, finals = right_answers(cases)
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

    excused = _pass_over(cases, theirs, wrong, excuses) if excuses != Excuses() else {}
    faults = [(int(mask.argmax()), field) for field, mask in wrong.items() if mask.any()]
    at, field = min(faults, key=lambda fault: fault[0], default=(len(cases), None))
    counts = tuple((rule, int(np.count_nonzero(mask[:at]))) for rule, mask in excused.items())
    passed = Passed(at, at - int(np.count_nonzero(tried[:at])), frozenset(wrong), counts)
    if field is None:
        return passed
    if field == "reach":
        return Fault(at, "wrong", "", field, bool(answers.chains[at] != UNREACHABLE), before=passed)
    final = theirs[at] if theirs and answers.cells and answers.cells.where[at] else None
    value = final if field == "board" else int(got[field][at])
    return Fault(at, "wrong", "", field, value, final, before=passed)


def _pass_over(
    cases: Cases, theirs: Boards | None, wrong: dict[Field, Mask], excuses: Excuses
) -> dict[str, Mask]:
    """Take out of `wrong` what is excused. Return the cases in which each rule excused any."""
    for field in wrong:
        if field in excuses.fields:
            wrong[field] = np.zeros(len(cases), np.bool_)
    suspects = np.logical_or.reduce(list(wrong.values()))
    if not suspects.any():
        return {}
    finals = None if theirs is None else theirs.to_array()[suspects]
    facts = Facts(cases[suspects], finals, wrong["reach"][suspects] if "reach" in wrong else None)
    unexcused, excused = dict(wrong), {}
    for name in excuses.rules:
        meets, excused[name] = np.zeros((2, len(cases)), np.bool_)
        meets[suspects] = RULES[name].meets(facts)
        for field in wrong.keys() & RULES[name].covers:
            excused[name] |= meets & unexcused[field]
            wrong[field] = wrong[field] & ~meets
    return excused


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
