"""Removes puyos from a board for as long as it still shows a fault."""

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

Fault = TypeVar("Fault")
Columns = tuple[str, ...]  # each from the floor up, so that removing a puyo lets the rest fall


def shrink(
    rows: list[str], fault: Fault, fault_on: Callable[[list[str]], Fault | None], seconds: float
) -> tuple[list[str], Fault, bool]:
    """Return a smaller board, its fault, and whether the time sufficed to try every removal."""
    deadline = time.monotonic() + seconds
    columns = tuple("".join(column).lstrip(".")[::-1] for column in zip(*rows, strict=True))
    tried = {columns}
    while True:
        # Smallest first: a pass is cheap, but every time-out costs the whole time limit.
        for smaller in sorted(_smaller(columns), key=lambda board: sum(map(len, board))):
            if smaller in tried:
                continue
            if time.monotonic() > deadline:
                return _as_rows(columns), fault, False
            tried.add(smaller)
            if (found := fault_on(_as_rows(smaller))) is not None:
                columns, fault = smaller, found
                break
        else:
            return _as_rows(columns), fault, True


def _smaller(columns: Columns) -> Iterator[Columns]:
    for color in "RGBYP":
        yield tuple(column.replace(color, "") for column in columns)
    for low, high in (
        (0, 12),
        (0, 8),
        (4, 12),
        (0, 4),
        (4, 8),
        (8, 12),
        *((y, y + 1) for y in range(12)),
    ):
        yield tuple(column[:low] + column[high:] for column in columns)
    for half in (range(3), range(3, 6)):
        yield tuple(column * (x in half) for x, column in enumerate(columns))
    for x, column in enumerate(columns):
        cuts = [column[:y] + column[y + 1 :] for y in range(len(column))]
        for cut in ("", column[: len(column) // 2], *cuts):
            yield (*columns[:x], cut, *columns[x + 1 :])


def _as_rows(columns: Columns) -> list[str]:
    padded = (column[::-1].rjust(12, ".") for column in columns)
    return ["".join(row) for row in zip(*padded, strict=True)]
