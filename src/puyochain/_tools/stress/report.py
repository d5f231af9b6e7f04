"""A fault, as the tester holds it and as its owner reads it."""

import traceback
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.trace import trace
from puyochain._formats.drawing import Frame, terminal
from puyochain._formats.pickles import Record
from puyochain._formats.wording import describe_move, printable
from puyochain._names import public
from puyochain._tools.stress.cases import UNREACHABLE, Case

Field = Literal["chains", "score", "board", "reach"]
Reason = Literal["wrong", "crash", "timeout"]

_WRONG = {"chains": "answer", "score": "score", "board": "final board", "reach": "reach"}
_SHRINKING_NOTES = {
    "done": "",
    "not tried": "The answer has the wrong form, so the case was not shrunk.",
    "out of time": "Shrinking ran out of time.",
    "did not recur": (
        "The fault could not be shrunk, as it did not recur. It may depend on chance, on memory "
        "that is never set,\non later cases of its batch, or on other copies of the {name} that "
        "run at once."
    ),
    "keeps state": (
        "The fault could not be shrunk, as the {name} now fails on the empty board, which it "
        "passed at first.\nIt keeps state from one call to the next."
    ),
}
_DIVIDER = f"\n\n{'-' * 40}\n\n"
_EARLIER_SHOWN = 8
_END_LINES = 12  # that are quoted from each end of an error's text


@dataclass(frozen=True)
class Passed:
    """How many cases an engine did not fail, how many of them it skipped, and what it gave."""

    cases: int = 0
    skipped: int = 0
    fields: frozenset[Field] = frozenset()
    passed_over: Counter[str] = field(default_factory=Counter)  # wrong answers, by skipped rule

    def __add__(self, more: "Passed") -> "Passed":
        fields, passed_over = self.fields | more.fields, self.passed_over + more.passed_over
        return Passed(self.cases + more.cases, self.skipped + more.skipped, fields, passed_over)


@dataclass(frozen=True)
class Fault:
    """Comparing fills in the fields down to `before`, and shrinking the rest."""

    index: int
    reason: Reason | Literal["form"]  # "form": the answer could not be read
    detail: str = ""
    field: Field = "chains"
    got: object = None
    final: Board | None = None  # the engine's, if it gave one
    before: Passed = Passed()  # the earlier cases of its batch
    cases: tuple[Case, ...] = ()  # to be run in order; the last one fails
    shrinking: Literal["done", "not tried", "out of time", "did not recur", "keeps state"] = "done"
    rule: str | None = None
    hint: str = ""

    def after(self, passed: Passed) -> "Fault":
        return replace(self, before=passed + self.before)

    def counterexample(self, name: str, command: str | None) -> "Counterexample":
        """`name` is "engine" or "solver"."""
        *earlier, case = self.cases
        outcome = case.placed().resolve()
        right: dict[Field, int | Board] = {
            "chains": outcome.chains if case.is_in_reach() else UNREACHABLE,
            "score": outcome.score,
            "board": outcome.board,
            "reach": case.is_in_reach(),
        }
        details = [self.detail, _SHRINKING_NOTES[self.shrinking].format(name=name)]
        if self.rule:
            details.append(f"The rule that probably differs is {self.hint}.")
        if self.final is not None and self.final != outcome.board:
            finals = {"expected": outcome.board, "got": self.final}
            frames = [Frame(rows_of(board), caption=caption) for caption, board in finals.items()]
            details.append(terminal.draw("The final boards:", frames))
        return Counterexample(
            case.board,
            right[self.field],
            self.got,
            "wrong" if self.reason == "form" else self.reason,
            paragraphs(*details),
            self.shrinking == "done",
            command,
            self.field,
            case.pair,
            case.move,
            tuple(
                board if pair is None or move is None else (board, pair, move)
                for board, pair, move in earlier
            ),
            self.rule,
            self.index,
        )


@public
@dataclass(frozen=True)
class Counterexample(Record):
    """A `board` on which a solver or an engine fails. Print it for a report.

    `reason` is "wrong", with the right value of `field` in `expected` and the answer in `got`: a
    number for "chains" and "score", a `Board` for "board", and whether the move can be made for
    "reach". Or it is "crash" or "timeout", with the chain's length in `expected` and `got` None.
    `detail` has what is known of the cause. `minimal` is whether shrinking finished, so that the
    fault goes once any one puyo is removed. `command` reproduces a program's fault.

    If moves are tested, `pair` is played by `move`, an index into `MOVES`. `earlier` has the cases
    that must be run first for the fault to show: boards, or with moves (board, pair, move).

    `rule` names the rule that probably differs, or is None. `index` is the number of the case that
    failed, before it was shrunk. After `keep_going`, `others` has the later faults.
    """

    board: Board
    expected: int | Board
    got: object
    reason: Reason
    detail: str = ""
    minimal: bool = True
    command: str | None = None
    field: Field = "chains"
    pair: str | None = None
    move: int | None = None
    earlier: tuple[Board | tuple[Board, str, int], ...] = ()
    rule: str | None = None
    index: int | None = None
    others: tuple["Counterexample", ...] = ()

    def __str__(self) -> str:
        return _DIVIDER.join(fault._report() for fault in (self, *self.others))

    def _report(self) -> str:
        is_bare = self.command and self.board == Board() and not (self.pair or self.earlier)
        sections = [
            f"{name_fault(self)} even on the empty board." if is_bare else self._heading(),
            f"The move: {_describe(self.pair, self.move)}" if self.pair else "",
            self._earlier_cases(),
            f"expected  {self._spell(self.expected)}\n"
            f"got       {self._spell(self.got) if self.reason == 'wrong' else 'no answer'}"
            + (f"\nrule      {self.rule}" if self.rule else ""),
            self.detail,
            "" if is_bare else self._our_trace(),
            f"To reproduce it:\n{printable(self.command)}" if self.command else "",
        ]
        return "\n".join(map(printable, paragraphs(*sections).split("\n")))

    def _heading(self) -> str:
        size = " No puyo can be removed." if self.minimal else ""
        return f"{name_fault(self)} on this board.{size}\n{self.board}"

    def _spell(self, value: object) -> str:
        if self.field == "reach":
            return "in reach" if value else "out of reach"
        return repr(value)[:200]

    def _our_trace(self) -> str:
        if self.pair is None or self.move is None:
            return f"Our trace: {trace(self.board)}"
        if self.move not in self.board.legal_moves():
            return ""
        return f"Our trace: {trace(self.board.place(self.pair, self.move))}"

    def _earlier_cases(self) -> str:
        lines = [
            repr(case) if isinstance(case, Board) else f"{case[0]!r}, {_describe(*case[1:])}"
            for case in self.earlier[:_EARLIER_SHOWN]
        ]
        if more := len(self.earlier) - len(lines):
            lines.append(f"and {more:,} more")
        return "\n  ".join(["It fails only after:", *lines]) if lines else ""


def name_fault(fault: Counterexample) -> str:
    wrong = f"Wrong {_WRONG[fault.field]}"
    return {"wrong": wrong, "crash": "Crash", "timeout": "Time-out"}[fault.reason]


def _describe(pair: str, move: int | None) -> str:
    where = describe_move(pair, *MOVES[move or 0], leftmost=0)  # as an engine's input counts
    return f"{where} (pair {pair}, move {move}; columns count from 0)"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def describe_error(error: BaseException) -> str:
    lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
    return _both_ends("".join(lines))


def describe_exit(status: int, errors: str) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"It {how}.\n{_both_ends(errors)}".rstrip()


def _both_ends(text: str) -> str:
    """Python prints the cause of a crash last, but Node and Java print it first."""
    lines = text.splitlines()
    if (left_out := len(lines) - 2 * _END_LINES) > 1:
        lines[_END_LINES:-_END_LINES] = [f"[{left_out:,} lines left out]"]
    return "\n".join(line.expandtabs()[:200] for line in lines)
