"""Runs a program that may misbehave, and ends it with its process group."""

import codecs
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Literal, NamedTuple

from puyochain._tasks import run_tasks, stop_if_cancelled

MAX_OUTPUT = 16 << 20  # bytes
_ERROR_BYTES = 1024  # more on standard error for each answer: enough to draw its board
_ANSWER = re.compile(rb"^[ \t]*-?[0-9].*\n", re.MULTILINE)
_NEWEST_BYTES = 4096  # of new output, in which an answer is looked for
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT")
_ENDING_SECONDS = 1  # for other threads to end their programs

Limit = Literal["time", "output", "errors"]

_running: set[str] = set()  # the folders of the runs that are under way


class Run(NamedTuple):
    exceeded: Limit | None
    status: int
    output: bytes
    errors: str  # read only after a failure


@contextmanager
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
        elif not caught:  # a second signal must not interrupt the cleanup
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


def run_program(words: list[str], given: bytes | bytearray, timeout: float, answers: int) -> Run:
    """The clock restarts at each line of output that starts with a number, `answers` times."""
    if threading.current_thread() is threading.main_thread():
        # Ctrl-C inside Popen can lose the program, or leave a lock held so that `wait` hangs.
        task = partial(run_program, words, timeout=timeout, answers=answers)
        with run_tasks(task, [given], 2) as results:
            return next(results)
    stop_if_cancelled()
    # Files, not pipes: a child that keeps one open cannot hold us up. The output has a second
    # handle for the whole run, as reading from the first would move the program's own position.
    with (
        _folder_of_run() as folder,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stderr,
        Path(folder, "output").open("wb") as stdout,
        Path(folder, "output").open("rb", buffering=0) as reader,
    ):
        stdin.write(given)
        stdin.seek(0)
        # Windows would look beside our own executable first, and find a venv's base Python.
        program = [shutil.which(words[0]) or words[0], *words[1:]]
        try:
            process = subprocess.Popen(
                program, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except OSError as error:
            raise ValueError(f"cannot start {words[0]!r}: {error.strerror}") from error
        try:
            exceeded = _watch(process, reader, stderr, timeout, answers)
        finally:
            _end_group(process)
        output = _read(reader, 0, MAX_OUTPUT).removeprefix(codecs.BOM_UTF8)
        has_failed = exceeded or process.returncode
        errors = _read(stderr, 0, _most_errors(answers)) if has_failed else b""
        return Run(exceeded, process.returncode, output, errors.decode("utf-8-sig", "replace"))


@contextmanager
def _folder_of_run() -> Iterator[str]:
    # On Windows, a child that outlives the program keeps the folder from being deleted.
    folder = tempfile.TemporaryDirectory(prefix="puyochain-", ignore_cleanup_errors=True)
    _running.add(folder.name)
    try:
        yield folder.name
    finally:
        folder.cleanup()
        _running.discard(folder.name)


def _watch(
    process: subprocess.Popen[bytes], output: IO[bytes], errors: IO[bytes], timeout: float, n: int
) -> Limit | None:
    deadline, answered, seen = time.monotonic() + timeout, 0, 0
    while True:
        has_exited, written = process.poll() is not None, _size(output)
        if written > MAX_OUTPUT:
            return "output"
        if _size(errors) > _most_errors(n):
            return "errors"
        if has_exited:
            return None
        if written > seen and answered < n:
            seen = max(seen, written - _NEWEST_BYTES)
            new = _read(output, seen, written)
            seen += new.rfind(b"\n") + 1
            if _ANSWER.search(new):
                deadline, answered = time.monotonic() + timeout, answered + 1
        if time.monotonic() > deadline:
            return "time"
        stop_if_cancelled()
        time.sleep(0.001)


def _most_errors(answers: int) -> int:
    return MAX_OUTPUT + answers * _ERROR_BYTES


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _read(file: IO[bytes], start: int, stop: int) -> bytes:
    file.seek(start)
    return file.read(max(min(stop, _size(file)) - start, 0))


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    process.wait()
