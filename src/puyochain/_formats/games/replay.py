"""Plays a game again, up to the first pair that is not placed, and films it."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.trace import Trace, final_board, frames, trace
from puyochain._formats.drawing import Frame, Shot
from puyochain._formats.links.common import Turn
from puyochain._formats.wording import describe_move

_NEXT_PAIRS = 2  # as a player sees
_TURN, _STEP, _END = 400, 600, 2000  # milliseconds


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
        if MOVES.index(turn.placement) not in board.legal_moves():  # Python's error counts from 0
            cause = "the board is dead" if board.dead else f"the heights are {board.heights}"
            raise ValueError(
                f"{describe_move(turn.pair, *turn.placement)} is out of reach: {cause}"
            )
        return board.place(turn.pair, MOVES.index(turn.placement))
    for column, count in enumerate(turn.garbage):
        for _ in range(count):
            board = board.drop(column, "#")
    return board


def film(
    board: Board, turns: list[Turn], title: str = "", meets_goal: GoalTest | None = None
) -> Iterator[Shot]:
    """Yield a shot of the start, of each turn and of each step. The last one stays longer."""
    shots = _shots(board, turns, title, meets_goal)
    last = next(shots)
    for shot in shots:
        yield last
        last = shot
    yield last._replace(milliseconds=_END)


def describe_turn(number: int, turn: Turn) -> str:
    if turn.placement:
        return f"play {number}, {turn.pair} ({describe_move(turn.pair, *turn.placement)})"
    return f"play {number}, garbage {turn.garbage}"


def describe_verdict(played: Played) -> str:
    met = "This meets the goal." if played.meets_goal else ""
    return f"{met} The board is dead, as column 3 is 12 high.".lstrip() if played.is_dead else met


def _shots(
    board: Board, turns: list[Turn], title: str, meets_goal: GoalTest | None
) -> Iterator[Shot]:
    shot = Shot(Frame(rows_of(board)), title, _next_pairs(turns, 0), 0, _STEP)
    yield shot
    for played in replay(board, turns, meets_goal):
        number, turn, chain = played.number, played.turn, played.chain
        if turn:
            # The move gets a line of its own, so that it is never broken.
            heading = f"{title}\n{describe_turn(number, turn)}".replace(" (", "\n(").strip()
            placed = Frame(rows_of(chain.start))
            shot = Shot(placed, heading, _next_pairs(turns, number), shot.score, _TURN)
            yield shot
        if chain.steps:
            points = [*(step.score for step in chain.steps), 0]
            for frame, gain in zip(frames(chain), points, strict=True):
                shot = shot._replace(frame=frame, score=shot.score + gain, milliseconds=_STEP)
                yield shot
        if verdict := describe_verdict(played):
            after, heading = Frame(rows_of(final_board(chain))), f"{title}\n{verdict}".strip()
            yield shot._replace(frame=after, heading=heading, milliseconds=_END)


def _next_pairs(turns: list[Turn], played: int) -> tuple[str, ...]:
    return tuple(islice((turn.pair for turn in turns[played:] if turn.pair), _NEXT_PAIRS))
