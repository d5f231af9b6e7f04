"""`puyochain stress`."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import TypeVar, get_args

from puyochain._cli.streams import print_verdict, stderr_is_terminal
from puyochain._formats.wording import counted
from puyochain._tools.stress import (
    ENGINE_CASES,
    ENGINE_TIMEOUT,
    PROGRAM_BOARDS,
    SOLVER_TIMEOUT,
    read_engine,
    read_options,
    stress,
)
from puyochain._tools.stress.process import ending_programs_on_signals
from puyochain._tools.stress.report import Counterexample, Field, name_fault, paragraphs
from puyochain._tools.stress.search import Findings, search

FAULT_FOUND = 1

Value = TypeVar("Value")


def run(arguments: Namespace) -> int:
    command = arguments.solver[1:] if arguments.solver[:1] == ["--"] else arguments.solver
    if not command:
        raise ValueError("stress needs a command, as in: puyochain stress -- python3 solver.py")
    with ending_programs_on_signals(resend=False):  # the exit status is that of Ctrl-C
        found, summary = (_try_engine if arguments.engine else _try_solver)(command, arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the report quotes the solver
    print_verdict(paragraphs(str(found or ""), summary))
    return FAULT_FOUND if found else 0


def _try_solver(command: list[str], arguments: Namespace) -> tuple[Counterexample | None, str]:
    for name in ("rows", "colors", "no_garbage", "moves", "skip", "keep_going"):
        if getattr(arguments, name) is not None:
            raise ValueError(f"--{name.replace('_', '-')} needs --engine")
    n, timeout = _given(arguments.n, PROGRAM_BOARDS), _given(arguments.timeout, SOLVER_TIMEOUT)
    options = {"seed": arguments.seed, "workers": arguments.workers}
    found = stress(command, n=n, timeout=timeout, **options, progress=stderr_is_terminal())
    summary = (
        f"No fault found in {counted(n, 'board')}. Only the count was compared.\n"
        "For scores, final boards, garbage, the hidden row and moves, see --engine."
    )
    return found, "" if found else summary


def _try_engine(command: list[str], arguments: Namespace) -> tuple[Counterexample | None, str]:
    rows, colors = _given(arguments.rows, 13), _given(arguments.colors, 5)
    options = read_options(arguments.seed, rows, colors, not arguments.no_garbage, arguments.moves)
    n, timeout = _given(arguments.n, ENGINE_CASES), _given(arguments.timeout, ENGINE_TIMEOUT)
    engine = read_engine(command, options, timeout, arguments.skip or ())
    keep_going = bool(arguments.keep_going)
    findings = search(engine, n, arguments.workers, stderr_is_terminal(), keep_going)
    found = findings.counterexample()
    if found and not (arguments.skip or keep_going):
        return found, ""
    lines = [_totals(findings, arguments.moves), *_fault_lines(findings), *_rule_lines(findings)]
    return found, "\n".join(lines)


def _totals(findings: Findings, moves: str | None) -> str:
    faults, passed, _ = findings
    found = f"Found {counted(len(faults), 'fault')}" if faults else "No fault found"
    # Of legal moves, an engine has only shown that it refuses none.
    fields = passed.fields - {"reach"} if moves == "legal" else passed.fields
    compared = ", ".join(field for field in get_args(Field) if field in fields) or "nothing"
    skipped = f" The engine skipped {passed.skipped:,}." if passed.skipped else ""
    cases = counted(passed.cases + len(faults), "case")
    return f"{found} in {cases}. Compared: {compared}.{skipped}"


def _fault_lines(findings: Findings) -> Iterator[str]:
    for fault in findings.faults:
        if fault.rule and fault.reason == "wrong":
            after = f"rule {fault.rule}"
        elif fault.field in findings.engine.skipped_fields:
            after = f"no rule, so the {fault.field} was compared no further"
        else:
            after = f"{f'rule {fault.rule}' if fault.rule else 'no rule'}; the search ended here"
        yield f"  {name_fault(fault)} in case {fault.index:,}: {after}"


def _rule_lines(findings: Findings) -> Iterator[str]:
    rules, passed_over = findings.engine.skipped_rules, findings.passed.passed_over
    if rules:
        counts = ", ".join(f"{passed_over[rule]:,} for {rule}" for rule in rules)
        yield f"Wrong answers passed over: {counts}."
        if findings.faults:
            yield f"To accept these differences: {' '.join(f'--skip {rule}' for rule in rules)}"
        yield "A skipped rule can hide other faults, so run again after a fix."


def _given(value: Value | None, default: Value) -> Value:
    return default if value is None else value
