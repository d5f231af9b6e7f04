"""Runs a program that may misbehave, and leaves nothing of it running."""

import codecs
import contextlib
import math
import numbers
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import IO, Literal, NamedTuple

from puyochain._stress.commands import explain_failed_start
from puyochain._tasks import stop_if_cancelled

MAX_OUTPUT = 16 << 20  # bytes
_TAIL = 64 << 10  # bytes that are kept of the standard error
_MARK = "PUYOCHAIN_STRESS_RUN"


class Limits(NamedTuple):
    seconds: float
    answer: int = 0  # the clock starts again whenever the output grows, up to so many bytes
    errors: int = MAX_OUTPUT  # bytes


class Run(NamedTuple):
    output: bytes
    errors: str  # only their end
    failure: Literal["crash", "timeout", "flood"] | None
    status: int


def read_timeout(timeout: float) -> float:
    if not isinstance(timeout, numbers.Real) or not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)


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
        try:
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
        stdout.seek(0)
        output = stdout.read(min(_size(stdout), MAX_OUTPUT)).removeprefix(codecs.BOM_UTF8)
        failure = stopped or ("crash" if process.returncode else None)
        return Run(output, _tail(stderr), failure, process.returncode)


def _watch(
    process: subprocess.Popen[bytes], stdout: IO[bytes], stderr: IO[bytes], limits: Limits
) -> Literal["timeout", "flood"] | None:
    deadline, answered = time.monotonic() + limits.seconds, 0
    while True:
        exited, written = _has_exited(process), _size(stdout)
        if written > MAX_OUTPUT or _size(stderr) > limits.errors:
            return "flood"
        if exited:
            return None
        if answered < written <= limits.answer:
            deadline, answered = time.monotonic() + limits.seconds, written
        if time.monotonic() > deadline:
            return "timeout"
        stop_if_cancelled()
        time.sleep(0.001)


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
