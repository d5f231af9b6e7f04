"""Every chain that the visible pairs can fire, with its timing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyochain import Board, BoardLike, Boards, Pair

_MAX_PAIRS = 3


@dataclass(frozen=True, eq=False)
class Attacks:
    """An entry for each line: its `moves`, padded with -1, and what its last move fires.

    `boards` are those that the chains leave. `start` and `end` are the frames from now until the
    chain starts and ends, if no garbage falls meanwhile.
    """

    moves: NDArray[np.int32]
    chains: NDArray[np.int32]
    score: NDArray[np.int32]
    all_clear: NDArray[np.bool_]
    boards: Boards
    start: NDArray[np.int32]
    end: NDArray[np.int32]


def attacks(board: BoardLike, pairs: Sequence[Pair] | NDArray[Any]) -> Attacks:
    """List the lines of 1 to 3 `pairs` whose last move is their first to fire, and survives.

    The shortest lines come first, and lines of one length are in the order of their moves.
    """
    if isinstance(pairs, str) or not 1 <= len(pairs) <= _MAX_PAIRS:
        raise ValueError(f"pairs must be 1 to {_MAX_PAIRS} pairs, as in ['RG'], not {pairs!r}")

    # The lines that have not fired yet: their boards, their moves, and the frames that they took.
    boards, lines = Boards([Board(board)]), np.full((1, len(pairs)), -1, np.int32)
    elapsed = np.zeros(1, np.int32)
    found, left = [], []
    for turn, pair in enumerate(pairs):
        children = boards.expand(pair)
        wanted = ~children.boards.dead
        if turn == len(pairs) - 1:
            wanted &= children.chains > 0
        kept = np.flatnonzero(wanted)
        parent, move = children.parent[kept], children.move[kept]
        landing, chain = boards[parent].frames(pair, move).T
        lines, elapsed = lines[parent], elapsed[parent] + landing
        lines[:, turn] = move

        fired = children.chains[kept] > 0
        at, start = kept[fired], elapsed[fired]
        outcomes = children.chains[at], children.score[at], children.all_clear[at]
        found.append((lines[fired], *outcomes, start, start + chain[fired]))
        left.append(children.boards[at])
        boards, lines, elapsed = children.boards[kept[~fired]], lines[~fired], elapsed[~fired]

    moves, chains, score, all_clear, start, end = map(np.concatenate, zip(*found, strict=True))
    return Attacks(moves, chains, score, all_clear, Boards.concatenate(left), start, end)
