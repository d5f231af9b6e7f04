"""The built-in players. They use the public API alone, as an author's would."""

import numpy as np

from puyochain import Boards, Integer, Weights, suggest
from puyochain.versus._match import Side

_WEIGHTS = Weights()
_CROWDED = 54  # puyos on the board
_HIGH = 9  # puyos in column 2
_DANGER = np.array([0] * 10 + [10_000, 30_000, 10**9, 10**9])  # by the height of column 2
_DEPTH = 16


def novice(me: Side, opponent: Side | None = None) -> int:
    """Take the best child by `Weights`, and fire under attack or when room runs out. Quick."""
    children = Boards([me.board]).expand(me.pairs[0])
    heights = me.board.heights
    if me.incoming or sum(heights) >= _CROWDED or heights[2] >= _HIGH or me.moves_left == 1:
        score = np.where(children.boards.dead, 0, children.score)
        best = score.argmax()
        # A much smaller chain than the board holds would only break that one up.
        if score[best] and (me.moves_left == 1 or 2 * score[best] >= me.board.potential().score):
            return int(children.move[best])
    values = _WEIGHTS(children.boards) - _DANGER[children.boards.heights[:, 2]]
    return int(children.move[values.argmax()])


def builder(me: Side, opponent: Side | None = None, *, width: Integer = 130) -> int:
    """Build one long chain with `suggest`, and ignore the opponent."""
    return suggest(me.board, me.pairs, width=width, depth=depth_for(me))[0].move


def depth_for(me: Side) -> int:
    """The pairs to search. `suggest` fires in time if it looks no further than the game's end."""
    return _DEPTH if me.moves_left is None else min(me.moves_left, _DEPTH)
