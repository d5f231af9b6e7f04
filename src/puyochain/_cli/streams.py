"""Standard output and standard error."""

import errno
import os
import sys

from puyochain._formats.wording import printable


def may_use_color() -> bool:
    """Whether standard output shows ANSI color codes as colors, and the user wants them."""
    if not os.isatty(1) or os.getenv("NO_COLOR") or os.getenv("TERM") == "dumb":
        return False
    # The classic console prints the codes. Windows Terminal and editors' terminals set these.
    return sys.platform != "win32" or any(map(os.getenv, ("WT_SESSION", "TERM_PROGRAM")))


def stderr_is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def print_verdict(text: str) -> None:
    """Print, and return even if the pipe is closed: for when the exit status tells the result."""
    try:
        print(text, flush=True)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard_output()


def tell(text: str) -> None:
    if sys.stderr is not None:  # or `print` would mix the message into standard output
        print(printable(text), file=sys.stderr, flush=True)


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def discard_output() -> None:
    """Give up standard output after an error, or Python's own flush at exit would complain."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
