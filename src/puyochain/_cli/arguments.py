"""The command's options."""

from __future__ import annotations

import argparse

from puyochain import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def printable(text: str) -> str:
    """Escape what a terminal would obey instead of showing."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"puyochain: {printable(message)} (see {self.prog} --help)\n")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="puyochain",
        description="Count Puyo Puyo chains. With no command, `count` runs: puyochain < board.txt",
        epilog="Exit status: 0 done, 2 bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"puyochain {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        # An abbreviation that works today could become ambiguous in a later release.
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    _add_sources(add_command("count", "print each board's chain length, one number a line"))
    show = add_command("show", "draw each step of a chain; play the moves of a link")
    _add_sources(show)
    show.add_argument("--json", action="store_true", help="print one JSON object a chain")
    show.add_argument("--svg", metavar="FILE", help="also write a picture")
    add_command("info", "print the version, the kernel in use and the CPU's features")

    if not words or words[0] not in (*commands.choices, "-h", "--help", "--version"):
        words = ["count", *words]
    return parser.parse_args(words)


def _add_sources(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="a file of boards or a simulator's link (default, or -: standard input)",
    )
    command.add_argument(
        "--rows", type=int, choices=(12, 13), default=12, help="13 if boards have the hidden row"
    )
