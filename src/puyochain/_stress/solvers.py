"""Asks a callable or a program for one board's count."""

import numbers
import re
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError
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


# Asks about a board's rows. Another thread may set the event, once it needs no reply.
Ask = Callable[[list[str], threading.Event], Reply]


def ask_callable(
    solver: Callable[[list[str]], object], rows: list[str], cancelled: threading.Event
) -> Reply:
    try:
        return Reply(solver(list(rows)))  # a copy, which it may change
    except (Exception, SystemExit) as error:
        lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
        return Reply(failure="crash", detail=_last_lines("".join(lines)))


def ask_program(
    words: list[str], timeout: float, rows: list[str], cancelled: threading.Event
) -> Reply:
    given = "\n".join([*rows, ""]).encode()
    ending, output, errors = run_program(words, given, timeout, cancelled)
    if ending is Ending.CANCELLED:
        raise CancelledError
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
