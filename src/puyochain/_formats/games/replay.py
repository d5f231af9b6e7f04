"""Plays a game again, up to the first pair that is not placed."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from puyochain._engine.board import MOVES, Board
from puyochain._engine.trace import Trace, final_board, trace
from puyochain._formats.links.common import Turn


class Played(NamedTuple):
    number: int  # from 1, so `turns[number:]` are still to come
    turn: Turn | None
    chain: Trace  # it starts with the turn's puyos in place
    is_last: bool
    meets_goal: bool = False

    @property
    def is_dead(self) -> bool:
        """Whether a turn has left the board dead."""
        return self.turn is not None and final_board(self.chain).dead


GoalTest = Callable[[Trace], bool]  # is given each turn's chain, in order


def replay(board: Board, turns: list[Turn], meets_goal: GoalTest | None = None) -> Iterator[Played]:
    """Yield each turn that is made. If there is none, the board's own chain is number 0.

    A turn that cannot be made raises a `ValueError` that has its number.
    """
    made = list(takewhile(lambda turn: turn.is_made, turns))
    placed_later = any(turn.placement for turn in turns[len(made) :])
    for number, turn in enumerate(made, 1):
        try:
            chain = trace(_before_chain(board, turn))
        except ValueError as error:
            raise ValueError(f"play {number}: {error}") from None
        is_last = number == len(made) and not placed_later
        yield Played(number, turn, chain, is_last, meets_goal is not None and meets_goal(chain))
        board = final_board(chain)
    if placed_later:
        raise ValueError(f"play {len(made) + 1}: the pair is not placed, but a later one is")
    if not made:
        yield Played(0, None, trace(board), True)


def _before_chain(board: Board, turn: Turn) -> Board:
    if turn.placement:
        return board.place(turn.pair, MOVES.index(turn.placement))
    for column, count in enumerate(turn.garbage):
        for _ in range(count):
            board = board.drop(column, "#")
    return board
