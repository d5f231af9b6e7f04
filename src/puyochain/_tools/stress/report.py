"""A fault, and how it is put to its owner."""

import dataclasses
import traceback
from dataclasses import dataclass
from typing import Literal

from puyochain._engine.board import MOVES, Board
from puyochain._engine.trace import trace
from puyochain._formats.pickles import Record
from puyochain._formats.wording import describe_move, printable
from puyochain._names import public

Field = Literal["chains", "score", "board", "reach"]
Reason = Literal["wrong", "crash", "timeout"]

OUT_OF_TIME = "Shrinking ran out of time."
DID_NOT_START = "The program probably did not start, or does not read standard input."

_WRONG = {"chains": "answer", "score": "score", "board": "final board", "reach": "reach"}
_DIVIDER = f"\n\n{'-' * 40}\n\n"
_EARLIER_SHOWN = 8
_DETAIL_LINES = 12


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
    # Left out of ==, so that a fault equals one that was built or stored without them.
    rule: str | None = dataclasses.field(default=None, compare=False)
    index: int | None = dataclasses.field(default=None, compare=False)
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
        size = " No puyo can be removed." * self.minimal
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
    return f"{describe_move(pair, *MOVES[move or 0])} (pair {pair}, move {move})"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def describe_error(error: BaseException) -> str:
    lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
    return _last_lines("".join(lines))


def describe_exit(status: int, errors: str) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"It {how}.\n{_last_lines(errors)}".rstrip()


def _last_lines(text: str) -> str:
    return "\n".join(line.expandtabs()[:200] for line in text.splitlines()[-_DETAIL_LINES:])
