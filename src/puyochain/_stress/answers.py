"""Reads an engine's answers, and compares them with ours."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyochain._batch.boards import Boards
from puyochain._board.board import LETTERS, Board
from puyochain._errors import BoardError
from puyochain._stress.bulk import read_lines
from puyochain._stress.cases import Cases, is_in_reach
from puyochain._stress.report import Field, Reason, counted

UNREACHABLE, SKIPPED = -1, -2
_QUOTED = 200  # bytes of a line

Mask = NDArray[np.bool_]
Integers = NDArray[np.integer[Any]]


class Given(NamedTuple):
    """A field that an engine may leave out: its values, and for which cases they count."""

    values: Integers
    where: Mask


class Answers(NamedTuple):
    chains: Integers
    score: Given | None
    cells: Given | None


@dataclass(frozen=True)
class Fault:
    at: int  # the index of the case
    reason: Reason
    detail: str = ""
    field: Field = "chains"
    got: object = None
    final: Board | None = None  # the engine's, if it gave one
    started: bool = True  # whether a program that gave no answer read or wrote anything


@dataclass(frozen=True)
class Passed:
    """How many cases an engine did not fail, how many of them it skipped, and what it gave."""

    cases: int = 0
    skipped: int = 0
    fields: frozenset[Field] = frozenset()

    def __add__(self, more: "Passed") -> "Passed":
        fields = self.fields | more.fields
        return Passed(self.cases + more.cases, self.skipped + more.skipped, fields)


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
            raise ValueError(f"{came}; expected {expected}; {advice}")
        raise ValueError(f"{came}, which is too many; expected {counted(n, 'line')}, one a case")
    if count < n:
        came = f"the engine answered {counted(n, 'case')} with {counted(count, 'line')}"
        raise ValueError(f"{came}; expected one for each line of its input: {expected}")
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
        raise ValueError(f"the engine returned {reprlib.repr(result)}; expected {expected}")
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
    raise ValueError(f"{came}; expected integers of shape {shape}")


# Comparing


def right_answers(cases: Cases) -> tuple[Integers, Integers, Boards]:
    boards = Boards(cases.cells)
    if cases.plays is None:
        outcomes = boards.resolve()
        return outcomes.chains, outcomes.score, outcomes.boards
    in_reach = is_in_reach(boards, cases.moves)
    outcomes = boards.play(cases.pairs, cases.moves, where=in_reach)
    return np.where(in_reach, outcomes.chains, UNREACHABLE), outcomes.score, outcomes.boards


def compare(cases: Cases, answers: Answers) -> Passed | Fault:
    """Find the first case with a wrong field. Of several fields, the one that explains most."""
    chains, score, finals = right_answers(cases)
    tried = answers.chains != SKIPPED
    wrong: dict[Field, Mask] = {}
    if cases.plays is not None:
        wrong["reach"] = tried & ((answers.chains == UNREACHABLE) != (chains == UNREACHABLE))
    wrong["chains"] = tried & (answers.chains != chains)
    got: dict[Field, Any] = {"chains": answers.chains}
    if answers.score and answers.score.where.any():
        wrong["score"] = answers.score.where & (answers.score.values != score)
        got["score"] = answers.score.values
    theirs = None
    if answers.cells and answers.cells.where.any():
        theirs = _read_boards(answers.cells, finals)
        wrong["board"] = np.zeros(len(cases), np.bool_)
        if theirs != finals:
            wrong["board"] = np.asarray((theirs.to_array() != finals.to_array()).any((1, 2)))

    faults = [(int(mask.argmax()), field) for field, mask in wrong.items() if mask.any()]
    if not faults:
        return Passed(len(cases), len(cases) - int(np.count_nonzero(tried)), frozenset(wrong))
    at, field = min(faults, key=lambda fault: fault[0])
    final = theirs[at] if theirs and answers.cells and answers.cells.where[at] else None
    if field == "reach":
        return Fault(at, "wrong", "", field, bool(answers.chains[at] != UNREACHABLE))
    return Fault(at, "wrong", "", field, final if field == "board" else int(got[field][at]), final)


def _read_boards(cells: Given, finals: Boards) -> Boards:
    """The engine's final boards, and ours where it gave none."""
    try:
        theirs = Boards(cells.values)
    except BoardError:
        codes = np.where(cells.where[:, None, None], cells.values, 0)
        if strays := np.argwhere((codes < 0) | (codes >= len(LETTERS)))[:1].tolist():
            came = f"the engine's cells{strays[0]} is {codes[tuple(strays[0])]}"
            raise ValueError(f"{came}; expected a code from 0 to 6") from None
        theirs = Boards(codes)
    return theirs if cells.where.all() else Boards.where(cells.where, theirs, finals)
