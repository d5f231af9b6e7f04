"""`beam_search`: its arguments, its result, and how its queues are shared among threads."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain._batch.boards import Boards
from puyochain._board.board import MOVES, Board
from puyochain._formats.pickles import Record
from puyochain._input.aliases import BoardLike, Integer, Pair
from puyochain._input.integers import as_integer, check_integer
from puyochain._input.moves import in_order, read_pair
from puyochain._input.workers import thread_count
from puyochain._names import public
from puyochain._player import native
from puyochain._player.weights import Weights, terms_of
from puyochain._search.beam import Stopped
from puyochain._threads import run_parts

MAX_DEPTH = 128
MAX_BOARDS = 1_000_000  # in all beams together
_NEVER = 2**31 - 1  # a score that no chain has
_EXACT = 2**53  # a double holds every integer up to here

Evaluation: TypeAlias = Callable[[Boards], ArrayLike]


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
    board: BoardLike,
    queues: Iterable[Iterable[Pair]] | NDArray[Any],
    evaluate: Evaluation | None = None,
    *,
    width: Integer = 250,
    stop_at: Integer | None = None,
    prune_at: Integer | None = 5000,
    workers: Integer = 1,
) -> Plans:
    """Search each queue of pairs with a beam of its own, for each first move's best chain.

    `queues` is (Q, D, 2), or Q lists of D pairs. D is at most 128, and Q * `width` a million.
    After each pair, a beam keeps the `width` distinct boards that `evaluate` values most. That
    is any function from a `Boards` to a number for each; the default is `Weights()`.
    A line of play ends with a chain of `prune_at` points, and a queue with one of `stop_at`.
    """
    root, threads = Board(board), thread_count(workers)
    if evaluate is not None and not callable(evaluate):
        raise TypeError(f"evaluate must be a Weights or a function, not {type(evaluate).__name__}")
    width = check_integer(width, "width", 1, MAX_BOARDS)
    limits = {"stop_at": _read_score(stop_at, "stop_at"), "width": width}
    limits["prune_at"] = _read_score(prune_at, "prune_at")
    pairs = _read_queues(queues, width)
    count, limits["depth"] = pairs.shape
    plans = Plans(
        chains=np.zeros((count, len(MOVES)), np.int32),
        score=np.zeros((count, len(MOVES)), np.int32),
        moves=np.full((count, len(MOVES), limits["depth"]), -1, np.int32),
        value=np.full((count, len(MOVES)), -np.inf),
    )
    stop = threading.Event()
    search = native.Search(root, pairs, limits, plans, stop)

    def share(n: int, work: Callable[[int], None]) -> None:
        def work_on(part: slice) -> None:
            with suppress(Stopped):
                work(part.start)

        stop.clear()
        run_parts(n, work_on, threads, 1, stop)
        stop.clear()

    evaluate = Weights() if evaluate is None else evaluate
    if isinstance(evaluate, Weights) and type(evaluate).__call__ is Weights.__call__:
        terms = terms_of(evaluate)
        share(count, lambda queue: search.run(terms, queue))
        return plans

    beams = [search.beam(queue) for queue in range(count)]
    while True:
        share(len(beams), lambda index: native.expand(beams[index]))
        beams[:] = [beam for beam in beams if beam.child_count]
        if not beams:
            return plans
        layer = native.children_of(beams)
        native.keep(beams, read_values(evaluate(layer), len(layer)))


def _read_score(score: Integer | None, name: str) -> int:
    if score is None:
        return _NEVER
    points = as_integer(score, name)
    if points < 1:
        raise ValueError(f"{name} must be at least 1, or None, not {points}")
    return min(points, _NEVER)


def _read_queues(queues: Iterable[Iterable[Pair]] | NDArray[Any], width: int) -> NDArray[np.uint16]:
    """Return a (Q, D) array of axis | child << 8."""
    most = MAX_BOARDS // width
    rows = queues if isinstance(queues, np.ndarray) else list(islice(in_order(queues, "queues"), most + 1))
    if len(rows) > most:
        raise ValueError(f"queues times width is at most {MAX_BOARDS:,}: {most:,} of width {width:,}")
    if not _is_plain(rows):
        rows = [_read_queue(queue, index) for index, queue in enumerate(rows)]
        for index, queue in enumerate(rows):
            if len(queue) != len(rows[0]):
                raise ValueError(f"queue {index}: {len(queue)} pairs, where queue 0 has {len(rows[0])}")
    codes = np.array(rows, np.uint16, order="C").reshape(len(rows), -1 if len(rows) else 1, 2)
    return codes[..., 0] | codes[..., 1] << 8
