"""Standard output and standard error, either of which may be closed, full or a closed pipe."""

from __future__ import annotations

import errno
import io
import os
import sys

from puyochain._formats.wording import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO


def prepare() -> None:
    """Make both streams safe for code that is not ours, such as argparse."""
    if sys.stderr is None:  # `print` would fall back on standard output
        sys.stderr = open(os.devnull, "w", errors="backslashreplace")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # argparse hides a failed write, so even under `python -u` the flush must be what fails.
        sys.stdout.reconfigure(write_through=False)


def may_use_color() -> bool:
    """Whether standard output shows ANSI color codes as colors, and the user wants them."""
    if not sys.stdout.isatty() or os.getenv("NO_COLOR") or os.getenv("TERM") == "dumb":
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
        discard(sys.stdout)


def tell(text: str = "") -> None:
    """Print a line, if any, on standard error, and flush. If that fails, nobody can be told."""
    try:
        print(printable(text), end="\n" if text else "", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def warn(text: str) -> None:
    tell(f"puyochain: warning: {text}")


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def discard(stream: TextIO) -> None:
    """Give up a stream that failed, or Python's own flush at exit would complain."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
