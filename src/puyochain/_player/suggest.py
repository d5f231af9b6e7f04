"""`suggest`: ranks the moves by the chains that they lead to, over guesses at the pairs to come."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puyochain._batch.boards import Boards
from puyochain._board.board import Board
from puyochain._formats.pickles import Record
from puyochain._input.aliases import BoardLike, Integer, Pair
from puyochain._input.color import Color
from puyochain._input.integers import read_bounded
from puyochain._input.moves import MAX_DEPTH, first_pairs
from puyochain._names import public
from puyochain._player.arguments import (
    MAX_BOARDS,
    NEVER,
    Evaluation,
    Reward,
    read_evaluation,
    read_score,
    totals_after,
    values_of,
)
from puyochain._player.beam import Plans, beam_search
from puyochain._player.guesses import droughts, steady_guesses

_CROWDED = 40  # puyos; from here on a wrong move loses the game
_MAX_GUESSES = 20
_WHOLE = 1_000_000  # what a chain of `stop_at` points is worth at once. Integers sum alike anywhere
_PATIENCE = [_WHOLE * 98**moves // 100**moves for moves in range(MAX_DEPTH + 1)]


@public
@dataclass(frozen=True)
class Suggestion(Record):
    """A move, and the `chains` and `score` of its median plan. `value` is only for ranking."""

    move: int
    value: int
    chains: int
    score: int


@public
def suggest(
    board: BoardLike,
    pairs: Iterable[Pair],
    evaluate: Evaluation | None = None,
    *,
    reward: Reward | None = None,
    width: Integer = 70,
    depth: Integer = 16,
    stop_at: Integer | None = 100_000,
    workers: Integer = 1,
) -> list[Suggestion]:
    """Rank every legal move of the first of `pairs`, best first, for building one long chain.

    `pairs` are those that can be seen. The rest, up to `depth`, are guessed in several ways, and
    `beam_search` runs on each guess. The aim is a chain of `stop_at` points, soon; with None, the
    highest score. It knows nothing of an opponent. A dead board has no moves.
    """
    evaluate = read_evaluation(evaluate)
    width = read_bounded(width, "width", 1, MAX_BOARDS // _MAX_GUESSES)
    depth, goal = read_bounded(depth, "depth", 1, MAX_DEPTH), read_score(stop_at, "stop_at")
    root, seen = _rename_colors(Board(board), first_pairs(pairs, depth))
    queues = _guess(root, seen, depth)
    plans = beam_search(
        root, queues, evaluate, reward=reward, width=width, stop_at=goal, workers=workers
    )
    children = Boards([root]).expand(seen[0])
    if not len(children.move):
        return []

    # Where plans do not decide: the best board that a move led to, and then its own board.
    ranks = np.where(children.boards.dead, -1, _worth(plans, goal)[children.move])
    ahead = plans.value.max(axis=0)[children.move]
    moves = Boards([root])[children.parent], children.move.copy(), children.chains, children.score
    totals = 0 if reward is None else totals_after(reward, moves, 0)
    order = np.lexsort((-values_of(evaluate, children.boards) - totals, -ahead, -ranks))
    return [_describe(int(children.move[at]), int(ranks[at]), plans) for at in order]


def _rename_colors(board: Board, pairs: list[tuple[int, int]]) -> tuple[Board, NDArray[np.uint8]]:
    """Number the colors as they appear, on the board and then in the pairs."""
    counts, codes = board.color_counts(), board.canonical_codes()
    on_board = [color for color in range(Color.RED, Color.GARBAGE) if counts[color]]
    order = dict.fromkeys([*sorted(on_board, key=codes.__getitem__), *sum(pairs, ())])
    new_codes = {color: code for code, color in enumerate(order, 1)}
    return board.canonical(), np.array([[new_codes[c] for c in pair] for pair in pairs], np.uint8)


def _guess(board: Board, seen: NDArray[np.uint8], depth: int) -> NDArray[np.uint8]:
    if len(seen) == depth:
        return seen[None]
    colors = 5 if board.color_counts()[Color.PURPLE] or Color.PURPLE in seen else 4
    guesses = steady_guesses(colors)
    if sum(board.heights) >= _CROWDED:
        guesses = np.concatenate([guesses, droughts(colors)])
    return np.concatenate([np.tile(seen, (len(guesses), 1, 1)), guesses], axis=1)[:, :depth]


def _worth(plans: Plans, goal: int) -> NDArray[np.int64]:
    """Each first move's total: 1 for the goal, at most half for less, and 2% off for each move."""
    scores = plans.score.astype(np.int64)
    if goal == NEVER:
        return np.asarray(scores.sum(axis=0) // len(scores))
    worth = np.take(_PATIENCE, (plans.moves >= 0).sum(axis=2))
    worth = np.where(scores >= goal, worth, -(-worth * scores // (2 * goal)))
    return np.asarray(worth.sum(axis=0))


def _describe(move: int, value: int, plans: Plans) -> Suggestion:
    """The median is over the guesses under which the move has a plan."""
    found = sorted(zip(plans.score[:, move].tolist(), plans.chains[:, move].tolist(), strict=True))
    found = [plan for plan in found if plan[0]] or [(0, 0)]
    score, chains = found[(len(found) - 1) // 2]
    return Suggestion(move, value, chains, score)
