"""The command's options."""

from __future__ import annotations

import argparse
import re

from puyochain import __version__
from puyochain._formats.wording import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"puyochain: {printable(message)} (see {self.prog} --help)\n")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="puyochain",
        description="Count Puyo Puyo chains. With no command, `count` runs: puyochain < board.txt",
        epilog="Exit status: 0 done; 1 a fault found, no solution or no move; 2 bad input.",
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
    show.add_argument("--gif", metavar="FILE", help="also write an animation (needs Pillow)")
    _add_position(add_command("suggest", "draw the best moves for building one long chain"))
    _add_players(add_command("arena", "play two AIs against each other, or measure one alone"))
    _add_puzzle(add_command("solve", "print every solution of a puzzle's link"))
    _add_stream(add_command("random", "print random boards"), default_n=1)
    survey = add_command("survey", "draw the histogram of many random boards' chain lengths")
    _add_stream(survey, default_n=10_000_000)
    survey.add_argument("--workers", type=int, default=-1, help="threads (default: every core)")
    survey.add_argument("--json", action="store_true", help="print the result as JSON")
    _add_solver(add_command("stress", "find a small case that your solver or engine fails"))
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
    _add_rows(command)


def _add_position(command: argparse.ArgumentParser) -> None:
    about = "a simulator's link, a file of one board, a board such as R...../GG...., or -"
    command.add_argument("source", metavar="SOURCE", help=about)
    about = "the pairs that you can see, such as RG,BY (default: the link's unplaced ones)"
    command.add_argument("--pairs", help=about)
    command.add_argument("--top", type=int, default=3, metavar="N", help="moves (default: 3)")
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    _add_rows(command)


def _add_players(command: argparse.ArgumentParser) -> None:
    about = "novice, builder, duelist, or a Python file with a `player` or an `evaluate`"
    command.add_argument("a", metavar="A", help=about)
    command.add_argument("b", nargs="?", metavar="B", help="its opponent (default: A plays alone)")
    about = "how many to play (default: 100)"
    command.add_argument("--games", type=_whole_number, default=100, metavar="N", help=about)
    command.add_argument("--seed", type=int, default=0, metavar="S", help="0 (default) to 65535")
    about = "processes (default: one on every core)"
    command.add_argument("--workers", type=int, default=-1, metavar="N", help=about)
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    command.add_argument("--gif", metavar="FILE", help="also film the first game (needs Pillow)")


def _add_rows(command: argparse.ArgumentParser) -> None:
    about = "13 if boards have the hidden row (default: 12)"
    command.add_argument("--rows", type=int, choices=(12, 13), help=about)


def _add_puzzle(command: argparse.ArgumentParser) -> None:
    command.add_argument("link", metavar="LINK", help="an Ishikawa link with a goal; quote it")
    about = "stop after the first N solutions; 2 tells whether there is only one"
    command.add_argument("--limit", type=_whole_number, metavar="N", help=about)
    command.add_argument("--workers", type=int, default=-1, help="threads (default: every core)")
    command.add_argument("--json", action="store_true", help="print the result as JSON")


def _add_stream(command: argparse.ArgumentParser, default_n: int) -> None:
    about = f"how many boards, such as 500 or 1e9 (default: {default_n:,})"
    command.add_argument("n", nargs="?", type=_whole_number, default=default_n, help=about)
    _add_seed(command)
    command.add_argument("--start", type=_whole_number, default=0, help="the first board's index")
    command.add_argument(
        "--kind", default="ragged", help="ragged (default), full, floating or long"
    )
    command.add_argument("--colors", type=int, default=4, help="1 to 5 (default: 4)")


def _add_solver(command: argparse.ArgumentParser) -> None:
    command.usage = "puyochain stress [--engine] [options] -- COMMAND..."
    about = "how many boards to try (default: 300, or 1,000,000 with --engine)"
    command.add_argument("-n", type=_whole_number, help=about)
    _add_seed(command)
    about = "the time limit for each board (default: 2, or 10 with --engine)"
    command.add_argument("--timeout", type=float, metavar="SECONDS", help=about)
    about = "how many copies of the program run at once (default: 1; -1: one on every core)"
    command.add_argument("--workers", type=int, default=1, metavar="N", help=about)
    about = "a program that reads 12 lines and prints the count; no shell runs it"
    command.add_argument("solver", nargs=argparse.REMAINDER, metavar="COMMAND", help=about)

    engine = command.add_argument_group(
        "a whole engine",
        "The program reads a line for each case: its cells as .RGBYP#, top row first, and with "
        "--moves a pair, a column from 0 and a rotation, as in RG 2 1. It writes a line for each: "
        "CHAINS, CHAINS SCORE or CHAINS SCORE CELLS. CHAINS is -1 for a move that is out of "
        "reach, and -2 to skip the case. SCORE may be -.",
    )
    engine.add_argument("--engine", action="store_true", help="test such a program")
    about = "12 leaves the hidden row out (default: 13)"
    engine.add_argument("--rows", type=int, choices=(12, 13), help=about)
    engine.add_argument("--colors", type=int, help="1 to 5 (default: 5)")
    engine.add_argument("--no-garbage", action="store_true", default=None, help="leave garbage out")
    about = "play a move on each board: one that is in reach, or any"
    engine.add_argument("--moves", choices=("legal", "all"), help=about)
    about = (
        "pass over wrong answers in cases that meet this rule; repeat it for several: purple, "
        "row-14, hidden-garbage, hidden-row, death, reach, garbage, walls, large-score, all-clear, "
        "multiplier, chain-power, group-bonus, color-bonus"
    )
    engine.add_argument("--skip", action="append", metavar="RULE", help=about)
    about = "skip each fault's rule and go on, to list every difference"
    engine.add_argument("--keep-going", action="store_true", default=None, help=about)


def _add_seed(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=int, default=0, help="0 (default) to 2**64 - 1")


def _whole_number(text: str) -> int:
    written = re.fullmatch(r"(-?[0-9]+(?:[_,][0-9]{3})*)(?:[eE]([0-9]{1,2}))?", text)
    if not written:
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number such as 500 or 1e9")
    return int(re.sub("[_,]", "", written[1]) + "0" * int(written[2] or 0))
