"""The command. Each subcommand is a module with a `run`, imported only when it is asked for."""

import errno
import os
import sys

from puyochain._cli.arguments import parse_arguments
from puyochain._errors import KernelError
from puyochain._formats.printable import printable

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> int:
    """Run the command line and return the exit status."""
    arguments = parse_arguments(sys.argv[1:])
    if sys.stdout is None:
        return _refuse("standard output is closed")
    status: int = 0
    try:
        module = __import__(f"puyochain._cli.{arguments.command}", fromlist=["run"])
        try:
            status = int(module.run(arguments))
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.filename is not None:
            return _refuse(f"{error.filename}: {error.strerror} (see puyochain --help)")
        # The output is gone. Without this, Python's own flush at exit would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed_pipe = error.errno == errno.EPIPE or (os.name, error.errno) == ("nt", errno.EINVAL)
        return status if closed_pipe else _refuse(error.strerror or str(error))
    except (ValueError, KernelError) as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _refuse(message: str) -> int:
    print(f"puyochain: {printable(message)}", file=sys.stderr)
    return BAD_INPUT
