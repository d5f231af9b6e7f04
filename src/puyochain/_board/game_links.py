"""Boards and games to and from the links of the community's simulators."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from puyochain._board.board import (
    LETTERS,
    MOVES,
    Board,
    board_of_codes,
    whole_board,
)
from puyochain._formats import links
from puyochain._formats.links.common import Garbage, Play, Turns
from puyochain._formats.pickles import Record
from puyochain._input.integers import check_integer
from puyochain._input.moves import in_order, read_move, read_pair
from puyochain._names import public

if TYPE_CHECKING:
    from puyochain._input.aliases import BoardLike, Integer, Pair


_MAX_GARBAGE = 13  # in one column


@public
@dataclass(frozen=True)
class GarbageDrop(Record):
    """A turn in which garbage falls: `counts` has 0 to 13 puyos for each of the six columns."""

    counts: tuple[int, ...]

    def __init__(self, counts: "Iterable[Integer]") -> None:
        given = list(islice(in_order(counts, "counts"), 7))
        if len(given) != 6:
            raise ValueError("a garbage drop has six counts, one for each column")
        checked = [
            check_integer(count, f"the count for column {column}", 0, _MAX_GARBAGE)
            for column, count in enumerate(given)
        ]
        object.__setattr__(self, "counts", tuple(checked))


@public
@dataclass(frozen=True)
class Game(Record):
    """A starting `board`, and `plays` of (pair, move) with None for a pair not yet placed.

    From an Ishikawa link, a play may also be a `GarbageDrop`.
    """

    board: Board
    plays: tuple[tuple[str, int | None] | GarbageDrop, ...]


@public
def parse_url(url: str) -> Game:
    """Read a puyop, Ishikawa, pndsng or Puyo Nexus link. A puzzle's goal is ignored.

    Raises `BoardError` if the link is damaged or holds what puyochain does not model.
    """
    if not isinstance(url, str):
        raise TypeError(f"a link is a str, not {type(url).__name__}")
    cells, turns = links.decode(url)
    return Game(board_of_codes(cells), tuple(map(_name_turn, turns)))


def _name_turn(turn: Play | Garbage) -> tuple[str, int | None] | GarbageDrop:
    if isinstance(turn, Garbage):
        return GarbageDrop(turn.counts)
    axis, child, placement = turn
    return LETTERS[axis] + LETTERS[child], MOVES.index(placement) if placement else None


@public
def format_url(
    board: "BoardLike",
    plays: "Iterable[tuple[Pair, Integer | None] | GarbageDrop]" = (),
    *,
    site: str = "puyop",
) -> str:
    """Write a link for `site`: "puyop", "ishikawa", "pndsng" or "nexus".

    `plays` are (pair, move), with None for a pair not yet placed; only the first two sites
    hold them. They are written as given, whether or not each pair could reach its move.
    For Ishikawa, a play may also be a `GarbageDrop`.
    """
    return links.encode(bytes(whole_board(board)._codes()), as_turns(plays), site)


def as_turns(plays: "Iterable[tuple[Pair, Integer | None] | GarbageDrop]") -> Turns:
    turns: Turns = []
    for play in plays:
        if isinstance(play, GarbageDrop):
            turns.append(Garbage(play.counts))
        else:
            pair, move = play
            turns.append(Play(*read_pair(pair), None if move is None else MOVES[read_move(move)]))
    return turns
