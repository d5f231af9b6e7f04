"""The rivals at what a search does in bulk."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from puyochain import Board, Boards, kernels, solve
from timing import SMOKE, Rival, size, use_kernel
from workloads import PUZZLES, Cells, full, midgame

QUEUE = ["RG", "BY", "GB", "YR", "RB", "GY"]


def on_each_kernel(
    name: str, call: Callable[[Boards], Any], boards: Cells, items: int = 0
) -> list[Rival]:
    """A call of `Boards`, checked against the flood engine, which comes first."""
    packed, answers = Boards(boards), attrgetter("chains", "score")
    use_kernel("flood")
    expected = answers(call(packed))
    items = items or len(expected[0])
    return [
        Rival(f"{name}, {kernel}", partial(call, packed), items, expected, answers, kernel)
        for kernel in reversed(kernels())
    ]


def resolving(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.resolve", Boards.resolve, boards)


def expanding(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.expand", lambda packed: packed.expand("RG"), boards)


def probing(boards: Cells) -> list[Rival]:
    return on_each_kernel("Boards.potential", Boards.potential, boards)


def tree_size(boards: Cells, queue: list[str]) -> int:
    layer, nodes = Boards(boards), 0
    for pair in queue[:-1]:
        layer = layer.expand(pair).boards
        nodes += len(layer)
    return nodes + int(layer.legal_moves(queue[-1]).sum())


def looking_ahead(boards: Cells) -> list[Rival]:
    roots, queue = boards[: size(64)], QUEUE[:3]
    nodes = tree_size(roots, queue)
    return on_each_kernel("Boards.lookahead", lambda few: few.lookahead([queue]), roots, nodes)


def sharing(job: str) -> list[Rival]:
    """Long calls, on one thread and on two."""
    many = Boards(midgame())[np.arange(size(200_000)) % len(midgame())]
    few, one, long_queue = many[: size(2_000)], many[:1], QUEUE[: 4 if SMOKE else 6]
    call = {
        "expand": lambda workers: many.expand("RG", workers=workers).score,
        "potential": lambda workers: many.potential(workers=workers).score,
        "lookahead": lambda workers: few.lookahead([QUEUE[:3]], workers=workers).score,
        "one tree": lambda workers: one.lookahead([long_queue], workers=workers).moves,
        "solve": lambda workers: len(solve(PUZZLES[0 if SMOKE else -1][0], workers=workers)),
    }[job]
    return [Rival(f"workers={n}", partial(call, n), 1_000_000, call(1)) for n in (1, 2)]


def solving() -> list[Rival]:
    return [
        Rival(link.partition("_")[2], partial(solve, link), 1_000_000, solutions, len)
        for link, solutions in PUZZLES[: 1 if SMOKE else None]
    ]


def scaling(job: str) -> list[Rival]:
    """The time for each board should not grow with the batch."""
    call, smallest = {
        "resolve": (Boards.resolve, 100_000),
        "expand": (lambda boards: boards.expand("RG"), 10_000),
        "potential": (Boards.potential, 10_000),
        "lookahead": (lambda boards: boards.lookahead([QUEUE[:2]]), 4_096),
    }[job]
    rivals = []
    for factor in (1, 10, 100):
        n = size(smallest) * factor
        boards = Boards(midgame())[np.arange(n) % len(midgame())]
        run, answers = partial(call, boards), attrgetter("chains")
        rivals.append(Rival(f"{factor} times the boards", run, n, answers(run()), answers))
    return rivals


def bulk_verbs(boards: Cells) -> list[Rival]:
    """Each is checked against the same verb of `Board`, on the first boards."""
    rng, n, crowded = np.random.default_rng(0), len(boards), Boards(full()[: len(boards)])
    packed, floating = Boards(boards), Boards(full()[:n] * (rng.random((n, 12, 6)) < 0.75))
    pairs, moves, mask = rng.integers(1, 5, (n, 2)), rng.integers(0, 22, n), rng.random(n) < 0.5
    columns, counts, twice = moves % 6, 6 * (moves % 3), packed[rng.integers(0, n // 2, n)]

    def rival(verb: str, target: Boards, *arguments: Any, **options: Any) -> Rival:
        few = [
            getattr(target[at], verb)(*(each[at] for each in arguments)) for at in range(size(64))
        ]

        def answers(found: Any) -> bool:
            return np.array_equal(list(found[: len(few)]), few)

        return Rival(verb, partial(getattr(target, verb), *arguments, **options), n, True, answers)

    chosen = np.where(mask[:, None, None], packed.to_array(), twice.to_array())
    return [
        Rival("resolve, on full boards", crowded.resolve, n, n, lambda found: len(found.chains)),
        rival("place", packed, pairs, moves),
        rival("drop", packed, columns, pairs[:, 0]),
        rival("drop_garbage", packed, counts, rng=rng),
        rival("settle", floating),
        *(rival(verb, packed) for verb in ("mirror", "color_counts", "canonical")),
        Rival("where", partial(Boards.where, mask, packed, twice), n, chosen, Boards.to_array),
        Rival("unique_indexes", twice.unique_indexes, n, len(set(twice)), len),
    ]


def node_by_node(boards: Cells) -> list[Rival]:
    """One depth-first search for the best score in three pairs, written in three ways."""
    roots, queue = boards[: size(8)], QUEUE[:3]

    def by_play(board: Board, pair: str, *later: str) -> int:
        best = 0
        for move in board.legal_moves(pair):
            outcome = board.play(pair, move)
            if outcome.score > best and not outcome.board.dead:
                best = outcome.score
            if later:
                best = max(best, by_play(outcome.board, *later))
        return best

    def by_expand(board: Board, pair: str, *later: str) -> int:
        best = 0
        for outcome in board.expand(pair).values():
            if outcome.score > best and not outcome.board.dead:
                best = outcome.score
            if later:
                best = max(best, by_expand(outcome.board, *later))
        return best

    def by_lookahead(board: Board, *pairs: str) -> int:
        return board.lookahead(pairs).score

    def run(search: Callable[..., int]) -> list[int]:
        return [search(board, *queue) for board in Boards(roots)]

    nodes, expected = tree_size(roots, queue), Boards(roots).lookahead([queue]).score
    searches = {"Board.play": by_play, "Board.expand": by_expand, "Board.lookahead": by_lookahead}
    return [Rival(name, partial(run, search), nodes, expected) for name, search in searches.items()]
