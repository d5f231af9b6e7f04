"""A game as the shots of an animation: its start, every play, and every step of every chain."""

from collections.abc import Iterator
from itertools import islice

from puyochain._board.board import MOVES
from puyochain._board.trace import Trace, frames, trace
from puyochain._formats.drawing import Frame, Shot
from puyochain._formats.wording import describe_move
from puyochain._game.game import Game, GarbageDrop
from puyochain._game.replay import GamePlay, replay

_NEXT_PAIRS = 2  # as a player sees
_PLAY, _STEP, _END = 400, 600, 2000  # milliseconds


def film(game: Game, title: str = "") -> Iterator[Shot]:
    """The last shot stays longer."""
    shots = _shots(game, title)
    last = next(shots)
    for shot in shots:
        yield last
        last = shot
    yield last._replace(milliseconds=_END)


def describe_play(number: int, play: GamePlay) -> str:
    if isinstance(play, GarbageDrop):
        return f"play {number}, garbage {play.counts}"
    pair, move = play
    where = "not placed" if move is None else describe_move(pair, *MOVES[move])
    return f"play {number}, {pair} ({where})"


def _shots(game: Game, title: str) -> Iterator[Shot]:
    shot = Shot(Frame(game.board._rows()), title, _next_pairs(game, 0), 0, _STEP)
    yield shot
    number = 0
    for number, play, chain, _ in replay(game):
        # The move gets a line of its own, so that it is never broken.
        heading = f"{title}\n{describe_play(number, play)}".replace(" (", "\n(").strip()
        placed = Frame(chain.start._rows())
        shot = Shot(placed, heading, _next_pairs(game, number), shot.score, _PLAY)
        yield shot
        yield from _steps(chain, shot)
        shot = shot._replace(score=shot.score + chain.score)
    if not number:
        yield from _steps(trace(game.board), shot)


def _steps(chain: Trace, before: Shot) -> Iterator[Shot]:
    if not chain.steps:
        return
    score = before.score
    for frame, points in zip(
        frames(chain), [*(step.score for step in chain.steps), 0], strict=True
    ):
        score += points
        yield before._replace(frame=frame, score=score, milliseconds=_STEP)


def _next_pairs(game: Game, played: int) -> tuple[str, ...]:
    pairs = (play[0] for play in islice(game.plays, played, None) if isinstance(play, tuple))
    return tuple(islice(pairs, _NEXT_PAIRS))
