"""Runs a program that may misbehave, and leaves nothing of it running."""

import codecs
import contextlib
import math
import numbers
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, NamedTuple

from puyochain._tasks import stop_if_cancelled
from puyochain._tools.stress.commands import explain_failed_start

MAX_OUTPUT = 16 << 20  # bytes
_TAIL = 64 << 10  # bytes that are kept of the standard error
_MARK = "PUYOCHAIN_STRESS_RUN"
_ANSWER = re.compile(rb"^[ \t]*-?[0-9].*\n", re.MULTILINE)
_PEEK = 4096  # bytes at the end of new output, in which an answer is looked for
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT")
_ENDING_SECONDS = 1  # for other threads to end their programs

_running: set[str] = set()  # marks


class Limits(NamedTuple):
    seconds: float
    answers: int = 0  # the clock starts again at a line that starts with a number, so many times
    errors: int = MAX_OUTPUT  # bytes


class Run(NamedTuple):
    output: bytes
    errors: str  # only their end
    failure: Literal["crash", "timeout", "flood", "flood of errors"] | None
    status: int
    started: bool  # whether it read any input or wrote any output


def read_timeout(timeout: float) -> float:
    if not isinstance(timeout, numbers.Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)


@contextlib.contextmanager
def ending_programs_on_signals(resend: bool = True) -> Iterator[None]:
    """A program has a session of its own, so a signal that ends us would leave it running.

    Such a signal therefore interrupts the block as Ctrl-C does, and is then sent again. One that
    the caller handles or ignores is left alone, and only the main thread can catch any.
    """
    known = [getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)]
    is_main, our_id = threading.current_thread() is threading.main_thread(), os.getpid()
    fatal = [number for number in known if is_main and signal.getsignal(number) is signal.SIG_DFL]
    caught: list[int] = []

    def interrupt(number: int, _: object) -> None:
        if os.getpid() != our_id:  # an executor has forked a worker meanwhile
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        elif not caught:  # a second one must not cut the ending short
            caught.append(number)
            raise KeyboardInterrupt

    try:
        for number in fatal:
            signal.signal(number, interrupt)
        yield
    finally:
        deadline = time.monotonic() + _ENDING_SECONDS
        while caught and _running and time.monotonic() < deadline:
            time.sleep(0.001)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if caught and resend:
            signal.raise_signal(caught[0])


def run_program(words: list[str], given: bytes | bytearray, limits: Limits) -> Run:
    # Windows looks beside our own executable before the PATH, and so finds a venv's base Python.
    program = shutil.which(words[0]) or words[0]
    # Files, not pipes: a child that keeps one open cannot hold us up.
    with (
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(given)
        stdin.seek(0)
        mark, older, process = uuid.uuid4().hex, _process_ids(), None
        unread = _signs_of_reading(stdin)
        try:
            _running.add(mark)
            stop_if_cancelled()
            try:
                process = subprocess.Popen(
                    [program, *words[1:]],
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    env={**os.environ, _MARK: mark},
                    start_new_session=True,
                )
            except OSError as error:
                raise explain_failed_start(words, error) from error
            stopped = _watch(process, stdout, stderr, limits)
        finally:
            if process:
                _end_group(process)
            _end_marked(mark, older)
            _running.discard(mark)
        stdout.seek(0)
        output = stdout.read(min(_size(stdout), MAX_OUTPUT)).removeprefix(codecs.BOM_UTF8)
        failure = stopped or ("crash" if process.returncode else None)
        started = bool(output) or _signs_of_reading(stdin) != unread
        return Run(output, _tail(stderr), failure, process.returncode, started)


def _watch(
    process: subprocess.Popen[bytes], stdout: IO[bytes], stderr: IO[bytes], limits: Limits
) -> Literal["timeout", "flood", "flood of errors"] | None:
    deadline, answers, seen = time.monotonic() + limits.seconds, 0, 0
    while True:
        exited, written = _has_exited(process), _size(stdout)
        if written > MAX_OUTPUT:
            return "flood"
        if _size(stderr) > limits.errors:
            return "flood of errors"
        if exited:
            return None
        if written > seen and answers < limits.answers:
            seen = max(seen, written - _PEEK)
            new = _peek(stdout, seen, written - seen)
            seen += new.rfind(b"\n") + 1
            if _ANSWER.search(new):
                deadline, answers = time.monotonic() + limits.seconds, answers + 1
        if time.monotonic() > deadline:
            return "timeout"
        stop_if_cancelled()
        time.sleep(0.001)


def _peek(output: IO[bytes], start: int, size: int) -> bytes:
    """Read without moving the file's position, which the running program shares."""
    if sys.platform != "win32":
        return os.pread(output.fileno(), size, start)
    with open(os.open(output.name, os.O_RDONLY | os.O_BINARY | os.O_TEMPORARY), "rb") as again:
        again.seek(start)
        return again.read(size)


def _signs_of_reading(given: IO[bytes]) -> tuple[int, int]:
    """A program moves the position that it shares with us, unless it opens /dev/stdin anew."""
    return os.lseek(given.fileno(), 0, os.SEEK_CUR), os.fstat(given.fileno()).st_atime_ns


def _size(output: IO[bytes]) -> int:
    return os.fstat(output.fileno()).st_size


def _has_exited(process: subprocess.Popen[bytes]) -> bool:
    if sys.platform == "linux":
        # Left unreaped, it keeps its number from being given to a stranger.
        return bool(os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))
    return process.poll() is not None


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    process.wait()


def _process_ids() -> set[str]:
    return set(filter(str.isdigit, os.listdir("/proc"))) if sys.platform == "linux" else set()


def _end_marked(mark: str, older: set[str]) -> None:
    """End descendants that left the group. They inherited the mark, and nobody else has it."""
    seen, found = set(older), True
    while found:  # one may have forked since the list was made
        found = False
        for pid in _process_ids() - seen:
            seen.add(pid)
            with contextlib.suppress(OSError):
                if f"{_MARK}={mark}".encode() in Path("/proc", pid, "environ").read_bytes():
                    os.kill(int(pid), 9)
                    found = True


def _tail(output: IO[bytes]) -> str:
    output.seek(max(output.seek(0, os.SEEK_END) - _TAIL, 0))
    return output.read(_TAIL).decode("utf-8-sig", "replace")
