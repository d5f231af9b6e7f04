"""`puyochain stress`."""

import io
import sys
from argparse import Namespace
from typing import TypeVar, get_args

from puyochain._cli.streams import print_verdict, stderr_is_terminal
from puyochain._stress import (
    ENGINE_CASES,
    ENGINE_TIMEOUT,
    PROGRAM_BOARDS,
    SOLVER_TIMEOUT,
    read_options,
    stress,
)
from puyochain._stress.commands import CommandError, shell_words
from puyochain._stress.engines import try_engine
from puyochain._stress.process import ending_programs_on_signals
from puyochain._stress.report import Counterexample, Field, counted

FAULT_FOUND = 1

Value = TypeVar("Value")


def run(arguments: Namespace) -> int:
    command = arguments.solver[arguments.solver[:1] == ["--"] :]
    if not command:
        raise ValueError("stress needs a command, as in: puyochain stress -- python3 solver.py")
    try:
        with ending_programs_on_signals(resend=False):  # the exit status is that of Ctrl-C
            verdict = (_try_engine if arguments.engine else _try_solver)(command, arguments)
    except CommandError as error:
        advice = f"puyochain stress {'--engine ' * arguments.engine}-- "
        raise ValueError(
            f"{error.problem}; try: {advice}{shell_words(error.suggestion)}"
        ) from error
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the report quotes the solver
    print_verdict(str(verdict))
    return FAULT_FOUND if isinstance(verdict, Counterexample) else 0


def _try_solver(command: list[str], arguments: Namespace) -> Counterexample | str:
    for name in ("rows", "colors", "no_garbage", "moves"):
        if getattr(arguments, name) is not None:
            raise ValueError(f"--{name.replace('_', '-')} needs --engine")
    n, timeout = _given(arguments.n, PROGRAM_BOARDS), _given(arguments.timeout, SOLVER_TIMEOUT)
    options = {"seed": arguments.seed, "workers": arguments.workers}
    return stress(command, n=n, timeout=timeout, **options, progress=stderr_is_terminal()) or (
        f"No fault found in {counted(n, 'board')}. Only the count was compared.\n"
        "For scores, final boards, garbage, the hidden row and moves, see --engine."
    )


def _try_engine(command: list[str], arguments: Namespace) -> Counterexample | str:
    rows, colors = _given(arguments.rows, 13), _given(arguments.colors, 5)
    options = read_options(arguments.seed, rows, colors, not arguments.no_garbage, arguments.moves)
    n, timeout = _given(arguments.n, ENGINE_CASES), _given(arguments.timeout, ENGINE_TIMEOUT)
    found = try_engine(command, options, n, timeout, arguments.workers, None, stderr_is_terminal())
    if isinstance(found, Counterexample):
        return found
    # Of legal moves, an engine has only shown that it refuses none.
    fields = found.fields - {"reach"} if arguments.moves == "legal" else found.fields
    compared = ", ".join(field for field in get_args(Field) if field in fields) or "nothing"
    skipped = f" The engine skipped {found.skipped:,}." if found.skipped else ""
    return f"No fault found in {counted(n, 'case')}. Compared: {compared}.{skipped}"


def _given(value: Value | None, default: Value) -> Value:
    return default if value is None else value
