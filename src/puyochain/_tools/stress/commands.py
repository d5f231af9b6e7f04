"""A user's command: reads it, explains why it did not start, and writes it out to be pasted.

It is pasted into PowerShell on Windows, and elsewhere into a POSIX shell.
"""

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence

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
# Windows PowerShell 5.1 drops or garbles these on their way to a program, however they are quoted.
_GARBLED = re.compile(r'|--%|.*".*|.*\s.*\\', re.DOTALL)


class CommandError(ValueError):
    """A command did not start, and the words of `suggestion` are probably what was meant."""

    def __init__(self, problem: str, suggestion: list[str]) -> None:
        super().__init__(problem, suggestion)
        self.problem, self.suggestion = problem, suggestion

    def __str__(self) -> str:
        return f"{self.problem}; try: {self.suggestion}"


def read_command(command: object, name: str) -> list[str]:
    if isinstance(command, str | bytes) or not isinstance(command, Sequence):
        raise TypeError(f'{name} must be a callable, or a list such as ["python3", "{name}.py"]')
    if not command:
        raise ValueError(f"the {name}'s argument list is empty")
    return [os.fsdecode(word) for word in command]


def explain_failed_start(words: list[str], error: OSError) -> ValueError:
    """The system's own message is often "No such file", even of a file that exists."""
    name, *arguments = words
    failed = f"cannot start {name!r}"
    if error.errno not in (errno.ENOENT, errno.EACCES, errno.ENOEXEC):  # the name is not at fault
        return ValueError(f"{failed}: {error.strerror}")
    if not os.path.isfile(name):
        split = name.split()
        if len(split) > 1 and shutil.which(split[0]):
            return CommandError(f"{failed}: no shell splits it into words", split + arguments)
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


def shell_words(words: list[str]) -> str:
    """Quote the arguments of a command."""
    if sys.platform == "win32":
        return " ".join(map(_powershell_word, words))
    return shlex.join(words)


def reproducing_command(lines: list[str], words: list[str]) -> str:
    """A command that gives the lines to the program."""
    if sys.platform == "win32":
        return _powershell_command(lines, words)
    return f"printf '%s\\n' {shlex.join(lines)} | {shlex.join(words)}"


def _powershell_command(lines: list[str], words: list[str]) -> str:
    # Not cmd, where no quoting stops %NAME% from being replaced.
    program, *arguments = words
    passed = [_windows_word(word) if _GARBLED.fullmatch(word) else word for word in arguments]
    command = f"{','.join(map(_powershell_string, lines))} | & {shell_words([program, *passed])}"
    if passed != arguments:
        # Later versions would quote those arguments a second time.
        command = f"& {{ $PSNativeCommandArgumentPassing = 'Legacy'; {command} }}"
    return f"{command}  # in PowerShell"


def _powershell_word(word: str) -> str:
    is_plain = re.fullmatch(r"(\.\\)?[A-Za-z][A-Za-z0-9_.\\/:-]*", word)
    return word if is_plain else _powershell_string(word)


def _powershell_string(text: str) -> str:
    """Only quotes are special between single quotes, but the curly ones count too."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"


def _windows_word(word: str) -> str:
    """Quote a word as a program's C runtime reads it.

    PowerShell counts quotes to see if a space needs more of them. So a quote is doubled, which
    keeps the count odd, unless it follows a backslash, where PowerShell 7 does not count it.
    """
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + re.sub(r'(\\?)"', lambda found: r'\\"' if found[1] else '""', doubled) + '"'
