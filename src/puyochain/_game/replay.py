"""Plays a game again, up to the first pair that is not placed."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from puyochain._board.board import Board
from puyochain._board.trace import Trace, final_board, trace
from puyochain._game.game import Game, GarbageDrop

GamePlay = tuple[str, int | None] | GarbageDrop


class Played(NamedTuple):
    number: int  # from 1
    play: GamePlay
    chain: Trace  # it starts with the play's puyos in place
    is_last: bool


def replay(game: Game) -> Iterator[Played]:
    """A play that cannot be made raises a `ValueError` that has its number."""
    later = plays_to_come(game)
    made, placed_later = game.plays[: len(game.plays) - len(later)], any(map(_is_placed, later))
    board = game.board
    for number, play in enumerate(made, 1):
        try:
            chain = trace(_before_chain(board, play))
        except ValueError as error:
            raise ValueError(f"play {number}: {error}") from None
        yield Played(number, play, chain, number == len(made) and not placed_later)
        board = final_board(chain)
    if placed_later:
        raise ValueError(f"play {len(made) + 1}: the pair is not placed, but a later one is")


def plays_to_come(game: Game) -> tuple[GamePlay, ...]:
    """The plays from the first pair that is not placed."""
    made = takewhile(lambda play: isinstance(play, GarbageDrop) or _is_placed(play), game.plays)
    return game.plays[len(list(made)) :]


def _is_placed(play: GamePlay) -> bool:
    return isinstance(play, tuple) and play[1] is not None


def _before_chain(board: Board, play: tuple[str, Any] | GarbageDrop) -> Board:
    if isinstance(play, tuple):
        return board.place(*play)
    for column, count in enumerate(play.counts):
        for _ in range(count):
            board = board.drop(column, "#")
    return board
