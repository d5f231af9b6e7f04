"""`suggest`: ranks the moves by the chains that they lead to, over guesses at the pairs to come."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from puyochain._engine.aliases import BoardLike, Integer, Pair
from puyochain._engine.arguments import MAX_DEPTH, first_pairs, read_bounded, read_workers
from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import Board
from puyochain._formats.pickles import Record
from puyochain._names import public
from puyochain._tools.player.arguments import (
    MAX_BOARDS,
    Evaluation,
    Reward,
    add_rewards,
    check_reward,
    pairs_ahead,
    read_evaluation,
    read_score,
    values_of,
)
from puyochain._tools.player.beam import Plans, run_search
from puyochain._tools.player.native import BeamSearch
from puyochain._tools.player.outlook import MAX_GUESSES, SURE, outlook_from

_PRUNE_AT = 5000


@public
@dataclass(frozen=True)
class Suggestion(Record):
    """A move, and the `chains`, `score` and `turns` of its median plan. `value` is for ranking.

    `turns` includes this move, so 1 fires now. Under `found` of the `guesses` that were searched,
    the move's plan scores `score` or more. With no plan, all but `guesses` are 0.
    """

    move: int
    value: int
    chains: int
    score: int
    # These are None in a suggestion that version 0.3 pickled.
    turns: int | None = None
    guesses: int | None = None
    found: int | None = None


@public
def suggest(
    board: BoardLike,
    pairs: Iterable[Pair],
    evaluate: Evaluation | None = None,
    *,
    reward: Reward | None = None,
    context: bool = False,
    width: Integer = 130,
    depth: Integer = 16,
    stop_at: Integer | None = 100_000,
    workers: Integer = 1,
) -> list[Suggestion]:
    """Rank every legal move of the first of `pairs`, best first, for building one long chain.

    `pairs` are those that can be seen. The rest, up to `depth`, are guessed in several ways, and
    a beam searches each guess. The aim is a chain of `stop_at` points, or with None the highest
    score, but a larger chain is weighed against the risk of waiting for it. Garbage on the board
    is taken as a sign that more may fall. It knows nothing of an opponent.

    `evaluate`, `reward` and `context` are as in `beam_search`, where each guess is a queue.
    A dead board has no moves.
    """
    evaluate, threads = read_evaluation(evaluate, context), read_workers(workers)
    check_reward(reward)
    width = read_bounded(width, "width", 1, MAX_BOARDS // MAX_GUESSES)
    depth, goal = read_bounded(depth, "depth", 1, MAX_DEPTH), read_score(stop_at, "stop_at")
    root, seen = Board(board), first_pairs(pairs, depth)
    roots = Boards([root])
    outlook = outlook_from(root, seen, depth, goal)
    search = BeamSearch(roots, outlook.queues, width, goal, _PRUNE_AT)
    expected_scores = search.weigh_risks(outlook.risks, outlook.falls)
    plans = run_search(search, evaluate, reward, threads, outlook.queues if context else None)
    children = roots.expand(seen[0])
    if not len(children.move):
        return []

    # Where plans do not decide: the best board that a move led to, and then its own board.
    ranks = np.where(children.boards.dead, -1, expected_scores.sum(axis=0)[children.move])
    ahead = plans.value.max(axis=0)[children.move]
    moves = roots[children.parent], children.move.copy(), children.chains, children.score
    rewards = 0 if reward is None else add_rewards(reward, moves, 0)
    first_guess = (
        (np.zeros_like(children.move), pairs_ahead(outlook.queues, 1)) if context else None
    )
    order = np.lexsort(
        (-values_of(evaluate, children.boards, first_guess) - rewards, -ahead, -ranks)
    )
    values = ranks // (SURE * len(expected_scores))
    return [_describe(int(children.move[at]), int(values[at]), plans) for at in order]


def _describe(move: int, value: int, plans: Plans) -> Suggestion:
    """The median is over the guesses under which the move has a plan."""
    scores, chains = plans.score[:, move].tolist(), plans.chains[:, move].tolist()
    lengths = (plans.moves[:, move] >= 0).sum(axis=1).tolist()
    planned = sorted(plan for plan in zip(scores, lengths, chains, strict=True) if plan[0])
    score, turns, steps = planned[(len(planned) - 1) // 2] if planned else (0, 0, 0)
    found = sum(plan[0] >= score for plan in planned)
    return Suggestion(move, value, steps, score, turns, len(scores), found)
