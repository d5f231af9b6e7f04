"""`beam_search`: its result, and how its queues are shared among threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import BoardLike, Integer
from puyochain._engine.arguments import read_bounded, read_workers
from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import Board
from puyochain._formats.pickles import Record
from puyochain._names import public
from puyochain._threads import run_parts
from puyochain._tools.player.arguments import (
    MAX_BOARDS,
    Evaluation,
    Queues,
    Reward,
    add_rewards,
    check_reward,
    pairs_ahead,
    read_beam_queues,
    read_evaluation,
    read_score,
    values_of,
)
from puyochain._tools.player.native import BeamSearch
from puyochain._tools.player.weights import terms_if_plain


@public
@dataclass(frozen=True, eq=False)
class Plans(Record):
    """What each queue's beam found, by first move.

    `chains` and `score`, (Q, 22), are those of the best chain, or 0. `moves`, (Q, 22, D), lead
    to it, and are padded with -1. `value`, (Q, 22), is the highest value among the move's boards
    in the last beam that was kept, or -inf.
    """

    chains: NDArray[np.int32]
    score: NDArray[np.int32]
    moves: NDArray[np.int32]
    value: NDArray[np.float64]


@public
def beam_search(
    board: BoardLike | Boards,
    queues: Queues,
    evaluate: Evaluation | None = None,
    *,
    reward: Reward | None = None,
    context: bool = False,
    width: Integer = 250,
    stop_at: Integer | None = None,
    prune_at: Integer | None = 5000,
    workers: Integer = 1,
) -> Plans:
    """Search each queue of pairs with a beam of its own, for each first move's best chain.

    `board` is the root of every queue, or a `Boards` with a root for each.
    `queues` is (Q, D, 2), or Q lists of D pairs. D is at most 128, and Q * `width` a million.
    After each pair, a beam keeps the `width` distinct boards that `evaluate` values most. That
    is any function from a `Boards` to a number for each; the default is `Weights()`.
    With `context`, it is called as `evaluate(boards, queue, ahead)`: each board's index in
    `queues`, and the (Q, D - played, 2) pairs still to come, of which the last layer has none.
    `reward(parents, moves, chains, score)` gives a number for each move, and those on the way to
    a board are added to its value.
    A line of play ends with a chain of `prune_at` points, and a queue with one of `stop_at`.
    """
    roots = board if isinstance(board, Boards) else Boards([Board(board)])
    evaluate, threads = read_evaluation(evaluate, context), read_workers(workers)
    check_reward(reward)
    width = read_bounded(width, "width", 1, MAX_BOARDS)
    pairs = read_beam_queues(queues, width)
    if roots is board and len(roots) != len(pairs):
        raise ValueError(f"{len(roots)} boards for {len(pairs)} queues; each queue needs a root")
    search = BeamSearch(
        roots, pairs, width, read_score(stop_at, "stop_at"), read_score(prune_at, "prune_at")
    )
    return run_search(search, evaluate, reward, threads, pairs if context else None)


def run_search(
    search: BeamSearch,
    evaluate: Evaluation,
    reward: Reward | None,
    threads: int,
    queues: NDArray[np.uint16] | None,
) -> Plans:
    """`queues` are given only if `evaluate` takes its context."""
    plans = Plans(*search.results)
    count = len(plans.score)

    def share(n: int, work: Callable[[int], None]) -> None:
        run_parts(n, lambda part: work(part.start), threads, 1)

    if reward is None and queues is None and (terms := terms_if_plain(evaluate)):
        share(count, partial(search.run, terms))
        return plans

    search.start_beams(count, reward is not None)
    share(count, search.expand)
    played = 1
    while count := search.drop_finished():
        rewards = None if reward is None else add_rewards(reward, *search.moves())
        context = None
        if queues is not None:
            context = search.queue_of_children(), pairs_ahead(queues, played)
        values = values_of(evaluate, search.children(), context)
        if rewards is not None:
            values += rewards
        search.keep(values, rewards)
        share(count, search.expand)
        played += 1
    return plans
