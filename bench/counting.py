"""The rivals at counting chains."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from baselines import plain_c, plain_python
from puyochain import count_chains, count_chains_batch, kernel, kernels, random_boards, survey
from timing import Rival, size
from workloads import Cells, read_text

SAMPLE = size(8_192)  # boards, for whatever takes microseconds each or is a Python object each


def one_by_one(
    name: str, count: Callable[[Any], int], boards: list[Any], expected: Any, kernel: str = kernel()
) -> Rival:
    def run() -> list[int]:
        return [count(board) for board in boards]

    return Rival(name, run, len(boards), expected[: len(boards)], kernel=kernel)


def counting(boards: Cells) -> list[Rival]:
    expected = plain_c(boards)
    texts = read_text(boards[:SAMPLE])
    rivals = [
        Rival("plain C flood fill", partial(plain_c, boards[:SAMPLE]), SAMPLE, expected[:SAMPLE]),
        one_by_one("plain Python", plain_python, texts[: size(256)], expected),
    ]
    for name in kernels():
        n = SAMPLE if name == "flood" else len(boards)
        run = partial(count_chains_batch, boards[:n])
        rivals.append(Rival(f"count_chains_batch, {name}", run, n, expected[:n], kernel=name))
    for dtype in ("int64", "int32"):
        run = partial(count_chains_batch, boards.astype(dtype))
        rivals.append(Rival(f"count_chains_batch, {dtype}", run, len(boards), expected))
    run = partial(count_chains_batch, np.pad(boards, ((0, 0), (1, 0), (0, 0)))[:, 1:])
    rivals.append(Rival("count_chains_batch, not contiguous", run, len(boards), expected))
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
    copies = -(-size(5_000_000) // len(boards))
    many = boards[None].repeat(copies, axis=0).reshape(-1, 12, 6)
    expected = plain_c(boards).tolist() * copies
    return [
        Rival(f"workers={n}", partial(count_chains_batch, many, workers=n), len(many), expected)
        for n in (1, 2)
    ]


def surveying(kind: str) -> list[Rival]:
    n = size(1_000_000)
    boards = random_boards(n, seed=0, kind=kind)
    chains = plain_c(boards)
    histogram = np.bincount(chains, minlength=19)
    of_five = np.bincount(plain_c(random_boards(n, seed=0, kind=kind, colors=5)), minlength=19)
    run, answers = partial(survey, n, seed=0, kind=kind), attrgetter("histogram")
    return [
        Rival("count_chains_batch on ready boards", partial(count_chains_batch, boards), n, chains),
        Rival("survey", run, n, histogram, answers),
        Rival("survey, five colors", partial(run, colors=5), n, of_five, answers),
        Rival("random_boards", partial(random_boards, n, seed=0, kind=kind), n, boards),
    ]
