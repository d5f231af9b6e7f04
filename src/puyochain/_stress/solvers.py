"""Asks a callable or a program for one board's count."""

import numbers
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from puyochain._stress.process import MAX_OUTPUT, Ending, run_program

_DETAIL_LINES = 12


@dataclass(frozen=True)
class Reply:
    answer: object = None
    failure: Literal["crash", "timeout"] | None = None
    detail: str = ""

    def is_right(self, expected: int) -> bool:
        is_number = isinstance(self.answer, numbers.Integral) and not isinstance(self.answer, bool)
        return is_number and self.answer == expected


def ask_callable(solver: Callable[[list[str]], object], rows: list[str]) -> Reply:
    try:
        return Reply(solver(rows))
    except (Exception, SystemExit) as error:
        lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
        return Reply(failure="crash", detail=_last_lines("".join(lines)))


def ask_program(words: list[str], timeout: float, rows: list[str]) -> Reply:
    ending, output, errors = run_program(words, "\n".join([*rows, ""]).encode(), timeout)
    if ending is Ending.TIMEOUT:
        return Reply(failure="timeout", detail=f"It was still running after {timeout:g} s.")
    if ending is Ending.FLOOD:
        return Reply(failure="crash", detail=f"It wrote more than {MAX_OUTPUT >> 20} MB.")
    if ending:
        how = f"was ended by signal {-ending}" if ending < 0 else f"exited with status {ending}"
        return Reply(failure="crash", detail=f"It {how}.\n{_last_lines(errors)}".rstrip())
    line = (output.strip().splitlines() or [""])[-1].strip()
    return Reply(int(line) if re.fullmatch("-?[0-9]{1,20}", line) else line)


def _last_lines(text: str) -> str:
    return "\n".join(line[:200] for line in text.splitlines()[-_DETAIL_LINES:])
