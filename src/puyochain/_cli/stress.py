"""`puyochain stress`."""

import io
import signal
import sys
from argparse import Namespace

from puyochain._cli.streams import print_verdict
from puyochain._stress import PROGRAM_BOARDS, stress
from puyochain._stress.diagnosis import CommandError
from puyochain._stress.shells import shell_words

FAULT_FOUND = 1


def run(arguments: Namespace) -> int:
    command = arguments.solver[arguments.solver[:1] == ["--"] :]
    if not command:
        raise ValueError("stress needs a command, as in: puyochain stress -- python3 solver.py")
    # The solver is in a session of its own, so being told to end must end it too.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)

    n = PROGRAM_BOARDS if arguments.n is None else arguments.n
    options = {name: getattr(arguments, name) for name in ("seed", "timeout", "workers")}
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    try:
        found = stress(command, n=n, **options, progress=on_terminal)
    except CommandError as error:
        advice = f"puyochain stress -- {shell_words(error.suggestion)}"
        raise ValueError(f"{error.problem}; try: {advice}") from error
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the report quotes the solver
    print_verdict(str(found or f"No fault found in {n:,} boards."))
    return FAULT_FOUND if found else 0
