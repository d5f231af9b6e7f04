"""Reads what `beam_search` and `suggest` are given, and what their functions give back."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain._engine.aliases import Integer, Pair
from puyochain._engine.arguments import MAX_DEPTH, list_queues, read_flag, read_integer, read_queues
from puyochain._engine.batch.boards import Boards
from puyochain._tools.player.weights import Weights

MAX_BOARDS = 1_000_000  # in all beams together
NEVER = 2**31 - 1  # a score that no chain has
_EXACT = 2**53  # a double holds every integer up to here

_Integers: TypeAlias = NDArray[np.int32]
Evaluation: TypeAlias = (
    Callable[[Boards], ArrayLike] | Callable[[Boards, _Integers, _Integers], ArrayLike]
)
Context: TypeAlias = tuple[_Integers, _Integers]  # each board's queue, and the pairs to come
Reward: TypeAlias = Callable[[Boards, _Integers, _Integers, _Integers], ArrayLike]
Moves: TypeAlias = tuple[Boards, _Integers, _Integers, _Integers]  # what a reward is given
Queues: TypeAlias = Iterable[Iterable[Pair]] | NDArray[Any]


def read_evaluation(evaluate: Evaluation | None, context: bool) -> Evaluation:
    if read_flag(context, "context") and (evaluate is None or type(evaluate) is Weights):
        raise TypeError("with context=True, evaluate must be a function of (boards, queue, ahead)")
    if evaluate is None:
        return Weights()
    if isinstance(evaluate, type) or not callable(evaluate):
        raise TypeError(f"evaluate must be a Weights(...) or a function, not {evaluate!r:.40}")
    return evaluate


def check_reward(reward: Reward | None) -> None:
    if reward is not None and not callable(reward):
        form = "a function of (parents, moves, chains, score)"
        raise TypeError(f"reward must be {form}, not {reward!r:.40}")


def read_score(score: Integer | None, name: str) -> int:
    if score is None:
        return NEVER
    points = read_integer(score, name)
    if points < 1:
        raise ValueError(f"{name} must be at least 1, or None")
    return min(points, NEVER)


def read_beam_queues(queues: Queues, width: int) -> NDArray[np.uint16]:
    """Return a (Q, D) array of axis | child << 8."""
    most = MAX_BOARDS // width
    listed = list_queues(queues, most)
    if len(listed) > most:
        raise ValueError(f"queues times width is at most {MAX_BOARDS:,}, so {most:,} queues here")
    form = "queues is (Q, D, 2), so one queue is [pairs]"
    pairs, depth = read_queues(listed, len(listed), MAX_DEPTH, "queue", form)
    return np.frombuffer(pairs, np.uint16).reshape(-1, depth)


def pairs_ahead(queues: NDArray[np.uint16], played: int) -> _Integers:
    """Return the (Q, D - played, 2) colors that are still to come."""
    later = queues[:, played:].astype(np.int32)
    return np.stack([later & 0xFF, later >> 8], axis=-1)


def values_of(
    evaluate: Callable[..., ArrayLike], boards: Boards, context: Context | None
) -> NDArray[np.float64]:
    values = _read_numbers(evaluate(boards, *context or ()), len(boards), "evaluate")
    if np.isnan(values).any():
        raise ValueError(f"evaluate gave NaN for {boards[int(np.isnan(values).argmax())]!r}")
    return values


def add_rewards(reward: Reward, moves: Moves, before: ArrayLike) -> NDArray[np.float64]:
    """Add each move's reward to the sum of those `before` it."""
    parents = moves[0]
    rewards = _read_numbers(reward(*moves), len(parents), "reward")
    with np.errstate(over="ignore"):
        totals = np.add(rewards, before)
    if not np.isfinite(totals).all():
        at = int(np.isfinite(totals).argmin())
        given = f"reward gave {rewards[at]} at index {at}, for a move on {parents[at]!r}"
        raise ValueError(f"{given}; rewards and their totals must be finite")
    return np.asarray(totals)


def _read_numbers(given: ArrayLike, n: int, name: str) -> NDArray[np.float64]:
    """Read what the function `name` gave. The result is a copy, which no other thread changes."""
    if np.ma.is_masked(given):
        raise TypeError(f"{name} gave masked values; use their filled() method")
    numbers = np.asarray(given)
    if numbers.dtype.kind not in "iuf":
        raise TypeError(f"{name} must give integers or floats, not {numbers.dtype}")
    if numbers.shape != (n,):
        raise ValueError(f"{name} gave shape {numbers.shape}, where ({n},) is expected")
    floats = numbers.astype(np.float64)
    if numbers.dtype.kind != "f" and max(floats.max(), -floats.min()) >= _EXACT:
        raise ValueError(f"{name} gave an integer of 2**53 or more; such values would tie")
    return floats
