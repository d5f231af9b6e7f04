"""Reads what `beam_search` and `suggest` are given, and what their functions give back."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain._batch.boards import Boards
from puyochain._input.aliases import Integer, Pair
from puyochain._input.color import Color
from puyochain._input.integers import read_integer
from puyochain._input.moves import in_order, read_colors
from puyochain._player.weights import Weights

MAX_DEPTH = 128
MAX_BOARDS = 1_000_000  # in all beams together
NEVER = 2**31 - 1  # a score that no chain has
_EXACT = 2**53  # a double holds every integer up to here

_Integers: TypeAlias = NDArray[np.int32]
Evaluation: TypeAlias = Callable[[Boards], ArrayLike]
Reward: TypeAlias = Callable[[Boards, _Integers, _Integers, _Integers], ArrayLike]
Moves: TypeAlias = tuple[Boards, _Integers, _Integers, _Integers]  # what a reward is given
Queues: TypeAlias = Iterable[Iterable[Pair]] | NDArray[Any]


def read_evaluation(evaluate: Evaluation | None) -> Evaluation:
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


def read_pairs(pairs: Iterable[Pair], most: int) -> list[tuple[int, int]]:
    """Read one pair or more, and stop after `most`."""
    if isinstance(pairs, str | bytes):
        raise TypeError(f'a list of pairs is expected, as in ["RG", "BY"], not {pairs[:20]!r}')
    read: list[tuple[int, int]] = []
    for pair in islice(in_order(pairs, "pairs"), most):
        try:
            read.append(read_colors(pair))
        except (TypeError, ValueError) as error:
            raise type(error)(f"pair {len(read)}: {error}") from None
    if not read:
        raise ValueError("there is no pair to play")
    return read


def read_queues(queues: Queues, width: int) -> NDArray[np.uint16]:
    """Return a (Q, D) array of axis | child << 8."""
    most = MAX_BOARDS // width
    rows: Any = queues
    if not _is_array_of_pairs(queues):
        rows = list(islice(in_order(queues, "queues"), most + 1))
    if len(rows) > most:
        raise ValueError(f"queues times width is at most {MAX_BOARDS:,}, so {most:,} queues here")
    if isinstance(rows, list) or (rows.size and not 1 <= rows.min() <= rows.max() < Color.GARBAGE):
        rows = _read_each_queue(rows)
    codes = np.array(rows, np.uint16, order="C")
    return np.asarray(codes[..., 0] | codes[..., 1] << 8, np.uint16)


def _is_array_of_pairs(queues: Queues) -> bool:
    if type(queues) is not np.ndarray or queues.dtype.kind not in "iu" or queues.ndim != 3:
        return False
    return bool(1 <= queues.shape[1] <= MAX_DEPTH and queues.shape[2] == 2)


def _read_each_queue(queues: Iterable[Iterable[Pair]]) -> ArrayLike:
    read: list[list[tuple[int, int]]] = []
    for queue in queues:
        try:
            pairs = read_pairs(queue, MAX_DEPTH + 1)
            if len(pairs) > MAX_DEPTH:
                raise ValueError(f"over {MAX_DEPTH} pairs")
            if read and len(pairs) != len(read[0]):
                raise ValueError(f"{len(pairs)} pairs, where queue 0 has {len(read[0])}")
        except (TypeError, ValueError) as error:
            form = "; queues is (Q, D, 2), so one queue is [pairs]" * isinstance(error, TypeError)
            raise type(error)(f"queue {len(read)}: {error}{form}") from None
        read.append(pairs)
    return read or np.empty((0, 1, 2))


def values_of(evaluate: Evaluation, boards: Boards) -> NDArray[np.float64]:
    values = _read_numbers(evaluate(boards), len(boards), "evaluate")
    if np.isnan(values).any():
        raise ValueError(f"evaluate gave NaN for {boards[int(np.isnan(values).argmax())]!r}")
    return values


def totals_after(reward: Reward, moves: Moves, before: ArrayLike) -> NDArray[np.float64]:
    """Add each move's reward to the total `before` it."""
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
