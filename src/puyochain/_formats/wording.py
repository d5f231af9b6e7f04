"""Puts a move, a count or a user's own text into words for a person."""

from collections.abc import Sequence


def printable(text: str) -> str:
    """Escape what a terminal would obey instead of showing."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def quote(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def describe_move(pair: Sequence[str], column: int, rotation: int, leftmost: int = 1) -> str:
    """As in "R in column 3, G on top". The `leftmost` column is 1 in the command, 0 in Python."""
    first, second = (pair[1], pair[0]) if rotation >= 2 else (pair[0], pair[1])
    left = leftmost + column - (rotation == 3)
    where = f"in column {left + 1}" if rotation % 2 else "on top"
    return f"{first} in column {left}, {second} {where}"
