"""Finds the first board on which a solver fails, and shrinks it."""

import numbers
import re
from collections.abc import Callable
from itertools import islice
from typing import Literal, NamedTuple

from puyochain._engine.board import Board
from puyochain._engine.count import count_chains
from puyochain._formats.progress import progress_bar
from puyochain._tasks import run_tasks
from puyochain._tools.stress.cases import judge_boards
from puyochain._tools.stress.commands import reproducing_command
from puyochain._tools.stress.process import MAX_OUTPUT, Limits, run_program
from puyochain._tools.stress.report import (
    DID_NOT_START,
    OUT_OF_TIME,
    Counterexample,
    describe_error,
    describe_exit,
    paragraphs,
)
from puyochain._tools.stress.shrink import (
    SHRINK_SECONDS,
    Advance,
    Columns,
    as_columns,
    as_rows,
    fewer_puyos,
    one_by_one,
    shrink,
)


class Reply(NamedTuple):
    answer: object = None
    failure: Literal["crash", "timeout"] | None = None
    detail: str = ""
    started: bool = True  # whether a program read or wrote anything

    def is_right(self, expected: int) -> bool:
        is_number = isinstance(self.answer, numbers.Integral) and not isinstance(self.answer, bool)
        return is_number and self.answer == expected


Ask = Callable[[list[str]], Reply]  # about a board's rows


def try_solver(
    ask: Ask, words: list[str] | None, seed: int, n: int, threads: int, progress: bool
) -> Counterexample | None:
    with progress_bar(n, "boards", progress) as advance:
        found = first_fault(ask, seed, n, threads, advance)
    if found is None:
        return None
    index, rows, reply = found

    with progress_bar(None, "smaller boards tried", progress) as advance:

        def try_smaller(columns: Columns) -> Reply | None:
            advance(1)
            return fault_on(ask, as_rows(columns, 12))

        columns, reply, minimal = shrink(
            as_columns(rows), reply, [fewer_puyos], one_by_one(try_smaller), SHRINK_SECONDS
        )
    rows = as_rows(columns, 12)
    command = reproducing_command(rows, words) if words else None
    reason = reply.failure or "wrong"
    never_ran = index == 0 and not reply.started
    detail = paragraphs(DID_NOT_START * never_ran, reply.detail, OUT_OF_TIME * (not minimal))
    return Counterexample(
        Board(rows), count_chains(rows), reply.answer, reason, detail, minimal, command, index=index
    )


def first_fault(
    ask: Ask, seed: int, n: int, threads: int, advance: Advance
) -> tuple[int, list[str], Reply] | None:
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
            return passed, *found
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
    if run.failure == "timeout":
        return Reply(None, "timeout", f"It was still running after {timeout:g} s.", run.started)
    if run.failure == "crash":
        return Reply(None, "crash", describe_exit(run.status, run.errors), run.started)
    if run.failure:
        where = " to standard error" * (run.failure == "flood of errors")
        return Reply(None, "crash", f"It wrote more than {MAX_OUTPUT >> 20} MB{where}.")
    line = (run.output.decode(errors="replace").strip().splitlines() or [""])[-1].strip()
    if re.fullmatch("-?[0-9]{1,20}", line):
        return Reply(int(line))
    came = f"Its last line was {line[:200]!r}" if line else "It printed nothing"
    detail = f"{came}. Expected a last line with the count alone, such as '0'."
    return Reply(line, None, detail, run.started)
