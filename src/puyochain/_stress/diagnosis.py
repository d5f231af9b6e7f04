"""Explains why a solver's command did not start."""

import errno
import os
import shutil
import sys

_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".cs", ".kt", ".rs")
_RUNNERS = {
    ".go": ["go", "run"],
    ".jar": ["java", "-jar"],
    ".java": ["java"],
    ".js": ["node"],
    ".py": ["python" if sys.platform == "win32" else "python3"],
    ".rb": ["ruby"],
    ".sh": ["sh"],
}


class CommandError(ValueError):
    """A command did not start, and the words of `suggestion` are probably what was meant."""

    def __init__(self, problem: str, suggestion: list[str]) -> None:
        super().__init__(problem, suggestion)
        self.problem, self.suggestion = problem, suggestion

    def __str__(self) -> str:
        return f"{self.problem}; try: {self.suggestion}"


def explain_failed_start(words: list[str], error: OSError) -> ValueError:
    """The system's own message is often "No such file", even of a file that exists."""
    name, *arguments = words
    failed = f"cannot start {name!r}"
    if error.errno not in (errno.ENOENT, errno.EACCES, errno.ENOEXEC):  # the name is not at fault
        return ValueError(f"{failed}: {error.strerror}")
    if not os.path.isfile(name):
        parts = name.split()
        if len(parts) > 1 and shutil.which(parts[0]):
            return CommandError(f"{failed}: no shell splits it into words", parts + arguments)
        return ValueError(f"{failed}: {error.strerror}")

    suffix = os.path.splitext(name)[1].lower()
    if suffix in _RUNNERS:
        return CommandError(f"{failed}: name the program that runs it", _RUNNERS[suffix] + words)
    if suffix in _COMPILED:
        return ValueError(f"{failed}: it is source code; compile it, and name the program")
    if error.errno != errno.ENOENT:
        return ValueError(f"{failed}: {error.strerror}")
    if not os.path.dirname(name) and not shutil.which(name):
        here = os.path.join(os.curdir, name)
        return CommandError(f"{failed}: it is not on the PATH", [here, *arguments])
    return ValueError(f"{failed}: it exists, but its interpreter does not; check its #! line")
