"""Boards and games to and from the links of the community's simulators."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from puyochain._board.board import (
    LETTERS,
    MOVES,
    Board,
    board_of_codes,
    whole_board,
)
from puyochain._formats import links
from puyochain._formats.links.common import Play
from puyochain._formats.pickles import Record
from puyochain._input.moves import read_move, read_pair
from puyochain._names import public

if TYPE_CHECKING:
    from puyochain._input.aliases import BoardLike, Integer, Pair


@public
@dataclass(frozen=True)
class Game(Record):
    """A starting `board`, and `plays` of (pair, move) with None for a pair not yet placed."""

    board: Board
    plays: tuple[tuple[str, int | None], ...]


@public
def parse_url(url: str) -> Game:
    """Read a puyop, Ishikawa, pndsng or Puyo Nexus link. A puzzle's goal is ignored.

    Raises `BoardError` if the link is damaged or holds what puyochain does not model.
    """
    if not isinstance(url, str):
        raise TypeError(f"a link is a str, not {type(url).__name__}")
    return make_game(*links.decode(url))


def make_game(cells: bytes, plays: list[Play]) -> Game:
    named = [
        (LETTERS[axis] + LETTERS[child], MOVES.index(placement) if placement else None)
        for axis, child, placement in plays
    ]
    return Game(board_of_codes(cells), tuple(named))


@public
def format_url(
    board: "BoardLike", plays: "Iterable[tuple[Pair, Integer | None]]" = (), *, site: str = "puyop"
) -> str:
    """Write a link for `site`: "puyop", "ishikawa", "pndsng" or "nexus".

    `plays` are (pair, move), with None for a pair not yet placed; only the first two sites
    hold them. They are written as given, whether or not each pair could reach its move.
    """
    checked = [
        Play(*read_pair(pair), None if move is None else MOVES[read_move(move)])
        for pair, move in plays
    ]
    return links.encode(bytes(whole_board(board)._codes()), checked, site)
