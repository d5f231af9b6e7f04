"""The command. Each subcommand is a module with a `run`, imported only when it is asked for."""

import sys

from puyochain._cli import streams
from puyochain._cli.arguments import parse_arguments
from puyochain._errors import KernelError

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> int:
    """Run the command line and return the exit status."""
    streams.prepare()
    status = 0
    try:
        try:
            status = _run(sys.argv[1:])
        finally:
            streams.tell()  # whatever argparse left unflushed
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as error:
        if error.filename is not None:
            return _refuse(f"{error.filename}: {error.strerror} (see puyochain --help)")
        streams.discard(sys.stdout)
        return status if streams.is_closed_pipe(error) else _refuse(error.strerror or str(error))
    except (ValueError, KernelError) as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _run(words: list[str]) -> int:
    arguments = parse_arguments(words)
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    module = __import__(f"puyochain._cli.{arguments.command}", fromlist=["run"])
    return int(module.run(arguments))


def _refuse(message: str) -> int:
    streams.tell(f"puyochain: {message}")
    return BAD_INPUT
