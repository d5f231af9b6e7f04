"""A game as the shots of an animation: its start, every turn, and every step of every chain."""

from collections.abc import Iterator
from itertools import islice

from puyochain._engine.board import Board, rows_of
from puyochain._engine.trace import Trace, final_board, frames
from puyochain._formats.drawing import Frame, Shot
from puyochain._formats.games.replay import GoalTest, Played, replay
from puyochain._formats.links.common import Turn
from puyochain._formats.wording import describe_move

_NEXT_PAIRS = 2  # as a player sees
_TURN, _STEP, _END = 400, 600, 2000  # milliseconds


def film(
    board: Board, turns: list[Turn], title: str = "", meets_goal: GoalTest | None = None
) -> Iterator[Shot]:
    """The last shot stays longer."""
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
    met = ["This meets the goal."] * played.meets_goal
    return " ".join(met + ["The board is dead, as column 3 is 12 high."] * played.is_dead)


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
        yield from _steps(chain, shot)
        shot = shot._replace(score=shot.score + chain.score)
        if verdict := describe_verdict(played):
            after = Frame(rows_of(final_board(chain)))
            yield shot._replace(
                frame=after, heading=f"{title}\n{verdict}".strip(), milliseconds=_END
            )


def _steps(chain: Trace, before: Shot) -> Iterator[Shot]:
    if not chain.steps:
        return
    score = before.score
    for frame, points in zip(
        frames(chain), [*(step.score for step in chain.steps), 0], strict=True
    ):
        score += points
        yield before._replace(frame=frame, score=score, milliseconds=_STEP)


def _next_pairs(turns: list[Turn], played: int) -> tuple[str, ...]:
    return tuple(islice((turn.pair for turn in turns[played:] if turn.pair), _NEXT_PAIRS))
