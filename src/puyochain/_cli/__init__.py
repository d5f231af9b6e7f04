"""The command. A subcommand's module is imported only when it is asked for."""

import sys
from argparse import Namespace

from puyochain._cli import streams
from puyochain._cli.arguments import parse_arguments
from puyochain._errors import KernelError

BAD_INPUT = 2
INTERRUPTED = 130
# A subcommand is the `run` of the module of its name, or else the function of its name in these.
_SHARED_MODULES = {"count": "_cli.sources", "solve": "_cli.show", "info": "_cli"}


def main() -> int:
    """Run the command line and return the exit status."""
    status = 0
    try:
        try:
            status = _run(sys.argv[1:])
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.filename is not None:
            return _refuse(f"{error.filename}: {error.strerror} (see puyochain --help)")
        streams.discard_output()
        return status if streams.is_closed_pipe(error) else _refuse(error.strerror or str(error))
    except (ValueError, KernelError) as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _run(words: list[str]) -> int:
    if all("." in word and not word.startswith("-") for word in words):
        # Only files to count. Building the parser would take a quarter of the start-up.
        arguments = Namespace(command="count", sources=words, rows=None)
    else:
        arguments = parse_arguments(words)
    if sys.stdout is None:  # `print` would lose the results in silence
        raise ValueError("standard output is closed")
    name = arguments.command
    function = name if name in _SHARED_MODULES else "run"
    module = __import__(f"puyochain.{_SHARED_MODULES.get(name, f'_cli.{name}')}", fromlist=["run"])
    return int(getattr(module, function)(arguments))


def _refuse(message: str) -> int:
    streams.tell(f"puyochain: {message}")
    return BAD_INPUT


def info(arguments: Namespace) -> int:
    import platform

    from puyochain import __version__
    from puyochain._engine.kernels.dispatch import cpu_features, kernel, kernels

    print(f"puyochain  {__version__}")
    print(f"kernel     {kernel()}")
    print(f"kernels    {' '.join(kernels())}")
    print(f"cpu        {' '.join([platform.machine(), *sorted(cpu_features())])}")
    print(f"python     {platform.python_version()} on {platform.system()}")
    return 0
