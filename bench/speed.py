"""Prints puyochain's speed on this machine, in nanoseconds and as ratios within the run."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from baselines import plain_c, plain_python
from puyochain import (
    Board,
    Boards,
    count_chains,
    count_chains_batch,
    kernel,
    kernels,
    random_boards,
    survey,
)
from puyochain._kernels.dispatch import use_kernel
from timing import Rival, print_table, race
from workloads import WORKLOADS, Cells, as_text

COUNTED = ("ragged", "full", "deep")
Columns = dict[str, Callable[[], list[Rival]]]
SAMPLE = 8_192  # boards, for whatever takes microseconds each or is a Python object each


def one_by_one(
    name: str, count: Callable[[Any], int], boards: list[Any], expected: Any, kernel: str = kernel()
) -> Rival:
    def run() -> list[int]:
        return [count(board) for board in boards]

    return Rival(name, run, len(boards), expected[: len(boards)], kernel=kernel)


def counting(boards: Cells) -> list[Rival]:
    expected = plain_c(boards)
    texts = as_text(boards[:SAMPLE])
    rivals = [
        Rival("plain C flood fill", partial(plain_c, boards[:SAMPLE]), SAMPLE, expected[:SAMPLE]),
        one_by_one("plain Python", plain_python, texts[:256], expected),
    ]
    for name in kernels():
        n = SAMPLE if name == "flood" else len(boards)
        run = partial(count_chains_batch, boards[:n])
        rivals.append(Rival(f"count_chains_batch, {name}", run, n, expected[:n], kernel=name))
    for name in kernels():
        rivals.append(
            one_by_one(f"count_chains(text), {name}", count_chains, texts, expected, name)
        )
    strings = [text.split() for text in texts]
    lists = [[list(row) for row in rows] for rows in strings]
    return [
        *rivals,
        one_by_one("count_chains(12 strings)", count_chains, strings, expected),
        one_by_one("count_chains(12 lists)", count_chains, lists, expected),
    ]


def cold(boards: Cells) -> list[Rival]:
    """Five million boards, which no cache holds."""
    copies = -(-5_000_000 // len(boards))
    many = boards[None].repeat(copies, axis=0).reshape(-1, 12, 6)
    expected = plain_c(boards).tolist() * copies
    return [
        Rival(f"workers={n}", partial(count_chains_batch, many, workers=n), len(many), expected)
        for n in (1, 2)
    ]


def on_each_kernel(
    name: str, call: Callable[[Boards], Any], boards: Cells, answers: Callable[[Any], Any]
) -> list[Rival]:
    """A call of `Boards`, checked against the flood engine, which comes first."""
    packed = Boards(boards)
    use_kernel("flood")
    expected = answers(call(packed))
    items = len(expected[0])
    return [
        Rival(f"{name}, {kernel}", partial(call, packed), items, expected, answers, kernel)
        for kernel in reversed(kernels())
    ]


def chains_and_score(result: Any) -> list[Any]:
    return [result.chains, result.score]


def resolving(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.resolve", Boards.resolve, boards, chains_and_score)


def expanding(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.expand", lambda b: b.expand("RG"), boards, chains_and_score)


def probing(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.potential", Boards.potential, boards, chains_and_score)


def single_calls(boards: Cells) -> list[Rival]:
    each, packed, n = [Board(board) for board in boards], Boards(boards), len(boards)
    moves = [index % 22 for index in range(n)]

    def play() -> list[int]:
        return [board.play("RG", move).chains for board, move in zip(each, moves, strict=True)]

    def potential() -> list[int]:
        return [board.potential().chains for board in each]

    return [
        one_by_one("count_chains(text)", count_chains, as_text(boards), plain_c(boards)),
        Rival("Board.play", play, n, packed.play("RG", moves).chains),
        Rival("Board.potential", potential, n, packed.potential().chains),
    ]


def scaling(boards: Cells) -> list[Rival]:
    """The time for each board should not grow with the batch."""
    rivals = []
    for name, call in ("resolve", Boards.resolve), ("potential", Boards.potential):
        for n in (100_000, 1_000_000):
            picks = np.arange(n) % len(boards)
            run, expected = partial(call, Boards(boards)[picks]), call(Boards(boards)).chains[picks]
            rivals.append(Rival(f"{name}, {n:,} boards", run, n, expected, attrgetter("chains")))
    return rivals


def surveying(kind: str) -> list[Rival]:
    n = 1_000_000
    boards = random_boards(n, seed=0, kind=kind)
    chains = plain_c(boards)
    histogram = np.bincount(chains, minlength=19)
    run = partial(survey, n, seed=0, kind=kind)
    return [
        Rival("count_chains_batch on ready boards", partial(count_chains_batch, boards), n, chains),
        Rival("survey", run, n, histogram, attrgetter("histogram")),
        Rival("random_boards", partial(random_boards, n, seed=0, kind=kind), n, boards),
    ]


def on(names: Sequence[str], rivals: Callable[[Cells], list[Rival]]) -> Columns:
    return {name: lambda name=name: rivals(WORKLOADS[name]()) for name in names}


TABLES: dict[str, tuple[str, Columns]] = {
    "count": ("Counting, ns a board", on(COUNTED, counting)),
    "cold": ("Five million boards, ns a board", on(COUNTED, cold)),
    "resolve": ("Resolving with score, ns a board", on(COUNTED, resolving)),
    "expand": ("Expanding, ns a child", on(["midgame"], expanding)),
    "potential": ("Chain potential, ns a board", on(["midgame"], probing)),
    "single": ("Single calls, ns", on(["midgame"], single_calls)),
    "scaling": ("Batch size, ns a board", on(["midgame"], scaling)),
    "survey": (
        "A million random boards, ns a board",
        {kind: partial(surveying, kind) for kind in COUNTED[:2]},
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--write", type=Path, metavar="DIR", help="only save the workloads there")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        for name, make in WORKLOADS.items():
            (arguments.write / f"{name}.txt").write_text("\n".join(as_text(make())))
        return

    print(f"Kernel: {kernel()}, unless a row names another.")
    for table in arguments.tables or TABLES:
        title, columns = TABLES[table]
        print_table(title, {name: race(rivals()) for name, rivals in columns.items()})


if __name__ == "__main__":
    main()
