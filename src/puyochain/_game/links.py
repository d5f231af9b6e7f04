"""Boards and games to and from the links of the community's simulators."""

from collections.abc import Iterable
from itertools import islice

import puyochain
from puyochain._board.board import LETTERS, MOVES, board_of_codes, whole_board
from puyochain._formats import links
from puyochain._formats.links.common import Garbage, Link, Play, Turns
from puyochain._game.game import Game, GarbageDrop
from puyochain._input.moves import read_colors, read_move
from puyochain._names import public

_MAX_PLAYS = links.MAX_LINK // 2


@public
def parse_url(url: str) -> Game:
    """Read a puyop, Ishikawa, pndsng or Puyo Nexus link. A puzzle's goal is ignored.

    Raises `BoardError` if the link is damaged or holds what puyochain does not model.
    """
    return game_of(links.decode(url))


def game_of(link: Link) -> Game:
    return Game(board_of_codes(link.cells), tuple(map(_name_turn, link.turns)))


def _name_turn(turn: Play | Garbage) -> tuple[str, int | None] | GarbageDrop:
    if isinstance(turn, Garbage):
        return GarbageDrop(turn.counts)
    axis, child, placement = turn
    return LETTERS[axis] + LETTERS[child], MOVES.index(placement) if placement else None


@public
def format_url(
    board: "puyochain.BoardLike",
    plays: "Iterable[tuple[puyochain.Pair, puyochain.Integer | None] | GarbageDrop]" = (),
    *,
    site: str = "puyop",
) -> str:
    """Write a link for `site`: "puyop", "ishikawa", "pndsng" or "nexus".

    `plays` are (pair, move), with None for a pair not yet placed; only the first two sites
    hold them. They are written as given, whether or not each pair could reach its move.
    For Ishikawa, a play may also be a `GarbageDrop`.
    """
    turns = read_turns(islice(plays, _MAX_PLAYS + 1))
    if len(turns) > _MAX_PLAYS:
        raise ValueError(
            f"over {_MAX_PLAYS} plays do not fit a link of {links.MAX_LINK} characters"
        )
    return links.encode(bytes(whole_board(board)._codes()), turns, site)


def read_turns(
    plays: "Iterable[tuple[puyochain.Pair, puyochain.Integer | None] | GarbageDrop]",
) -> Turns:
    turns: Turns = []
    for play in plays:
        if isinstance(play, GarbageDrop):
            turns.append(Garbage(GarbageDrop(play.counts).counts))  # a subclass may skip the checks
        else:
            pair, move = play
            turns.append(Play(*read_colors(pair), None if move is None else MOVES[read_move(move)]))
    return turns
