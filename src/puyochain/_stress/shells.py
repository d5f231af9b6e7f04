"""Writes commands for a user to paste: into PowerShell on Windows, elsewhere into a POSIX shell."""

import re
import shlex
import sys

# Windows PowerShell 5.1 drops or garbles these on their way to a program, however they are quoted.
_GARBLED = re.compile(r'|--%|.*".*|.*\s.*\\', re.DOTALL)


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
