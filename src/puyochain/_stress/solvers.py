"""Asks a callable or a program for one board's count."""

import numbers
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from puyochain._board.count import count_chains
from puyochain._stress.cases import judge_boards
from puyochain._stress.process import MAX_OUTPUT, Ending, Limits, run_program
from puyochain._stress.shrink import Advance
from puyochain._tasks import run_tasks

_DETAIL_LINES = 12


@dataclass(frozen=True)
class Reply:
    answer: object = None
    failure: Literal["crash", "timeout"] | None = None
    detail: str = ""

    def is_right(self, expected: int) -> bool:
        is_number = isinstance(self.answer, numbers.Integral) and not isinstance(self.answer, bool)
        return is_number and self.answer == expected


Ask = Callable[[list[str]], Reply]  # about a board's rows


def first_fault(
    ask: Ask, seed: int, n: int, threads: int, advance: Advance
) -> tuple[list[str], Reply] | None:
    """Only a run that is alone convicts: runs side by side compete for time, memory and files."""

    def try_board(rows: list[str]) -> tuple[list[str], Reply] | None:
        return (rows, reply) if (reply := fault_on(ask, rows)) else None

    passed = 0
    while True:
        with run_tasks(try_board, islice(judge_boards(seed), passed, n), threads) as results:
            for found in results:
                if found:
                    break
                passed += 1
                advance(1)
            else:
                return None
        if threads == 1 or (found := try_board(found[0])):
            return found
        advance(1)
        passed, threads = passed + 1, threads // 2  # that many disturbed each other


def fault_on(ask: Ask, rows: list[str]) -> Reply | None:
    reply = ask(rows)
    return None if reply.is_right(count_chains(rows)) else reply


def ask_callable(solver: Callable[[list[str]], object], rows: list[str]) -> Reply:
    try:
        return Reply(solver(list(rows)))  # a copy, which it may change
    except (Exception, SystemExit) as error:
        return Reply(failure="crash", detail=describe_error(error))


def ask_program(words: list[str], timeout: float, rows: list[str]) -> Reply:
    run = run_program(words, "\n".join([*rows, ""]).encode(), Limits(timeout))
    if run.ending is Ending.TIMEOUT:
        return Reply(failure="timeout", detail=f"It was still running after {timeout:g} s.")
    if run.ending is Ending.FLOOD:
        return Reply(failure="crash", detail=f"It wrote more than {MAX_OUTPUT >> 20} MB.")
    if run.ending:
        return Reply(failure="crash", detail=describe_exit(run.ending, run.errors))
    line = (run.output.decode(errors="replace").strip().splitlines() or [""])[-1].strip()
    if re.fullmatch("-?[0-9]{1,20}", line):
        return Reply(int(line))
    came = f"Its last line was {line[:200]!r}" if line else "It printed nothing"
    return Reply(line, detail=f"{came}. Expected a last line with the count alone, such as '0'.")


def describe_error(error: BaseException) -> str:
    lines = traceback.format_exception(type(error), error, error.__traceback__, limit=-3)
    return _last_lines("".join(lines))


def describe_exit(status: int, errors: str) -> str:
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return f"It {how}.\n{_last_lines(errors)}".rstrip()


def _last_lines(text: str) -> str:
    return "\n".join(line[:200] for line in text.splitlines()[-_DETAIL_LINES:])
