"""Makes a case smaller for as long as it still shows a fault."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)
Fault = TypeVar("Fault")
Columns = tuple[str, ...]  # each from the floor up, so that removing a puyo lets the rest fall
Advance = Callable[[int], object]  # of a progress bar

SHRINK_SECONDS = 30


def shrink(
    item: Item,
    fault: Fault,
    ways: Sequence[Callable[[Item], Iterable[Item]]],
    first_fault: Callable[[Iterator[Item]], tuple[Item, Fault] | None],
    seconds: float,
) -> tuple[Item, Fault, bool]:
    """Return a smaller item, its fault, and whether the time sufficed to try all that is smaller.

    Each of the `ways` gives an item's candidates, and is tried only if those before it found
    nothing. `first_fault` gets them, and may take them one by one or all at once.
    """
    deadline, tried, in_time = time.monotonic() + seconds, {item}, True

    def untried(candidates: Iterable[Item]) -> Iterator[Item]:
        nonlocal in_time
        for candidate in candidates:
            if candidate not in tried:
                if time.monotonic() > deadline:
                    in_time = False
                    return
                tried.add(candidate)
                yield candidate

    while found := next(filter(None, (first_fault(untried(way(item))) for way in ways)), None):
        item, fault = found
    return item, fault, in_time


def one_by_one(
    fault_on: Callable[[Item], Fault | None],
) -> Callable[[Iterator[Item]], tuple[Item, Fault] | None]:
    def first_fault(items: Iterator[Item]) -> tuple[Item, Fault] | None:
        return next(((item, fault) for item in items if (fault := fault_on(item))), None)

    return first_fault


def fewer_puyos(columns: Columns) -> list[Columns]:
    """Smallest first: a pass is cheap, but every time-out costs the whole time limit."""
    return sorted(_removals(columns), key=lambda board: sum(map(len, board)))


def _removals(columns: Columns) -> Iterator[Columns]:
    for letter in "RGBYP#":
        yield tuple(column.replace(letter, "") for column in columns)
    bands = [(0, 13), (0, 8), (4, 13), (0, 4), (4, 8), (8, 13), *((y, y + 1) for y in range(13))]
    for low, high in bands:
        yield tuple(column[:low] + column[high:] for column in columns)
    for half in (range(3), range(3, 6)):
        yield tuple(column * (x in half) for x, column in enumerate(columns))
    for x, column in enumerate(columns):
        cuts = [column[:y] + column[y + 1 :] for y in range(len(column))]
        for cut in ("", column[: len(column) // 2], *cuts):
            yield (*columns[:x], cut, *columns[x + 1 :])


def as_columns(rows: list[str]) -> Columns:
    return tuple("".join(column).lstrip(".")[::-1] for column in zip(*rows, strict=True))


def as_rows(columns: Columns, rows: int) -> list[str]:
    padded = (column[::-1].rjust(rows, ".") for column in columns)
    return ["".join(row) for row in zip(*padded, strict=True)]
