"""The command. Each subcommand is a module with a `run`, imported only when it is asked for."""

import sys

from puyochain._cli import streams
from puyochain._cli.arguments import parse_arguments
from puyochain._errors import KernelError

BAD_INPUT = 2
INTERRUPTED = 130
_NO_THREAD = ("can't start new thread", "can't allocate lock")  # Python's own words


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
    except RuntimeError as error:
        if not str(error).startswith(_NO_THREAD):
            raise
        return _refuse("the system cannot start another thread; try fewer --workers")
    except ImportError as error:  # as when a library does not fit the memory
        cause = str(error).strip().rpartition("\n")[2]
        return _refuse(f"cannot load a module: {cause}")
    except MemoryError:
        pass  # the error holds on to the memory, so it is told below
    else:
        return status
    return _refuse("out of memory")


def _run(words: list[str]) -> int:
    arguments = parse_arguments(words)
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    module = __import__(f"puyochain._cli.{arguments.command}", fromlist=["run"])
    return int(module.run(arguments))


def _refuse(message: str) -> int:
    streams.tell(f"puyochain: {message}")
    return BAD_INPUT
