"""The public records of a game, to and from the links of the community's simulators."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import puyochain
from puyochain._engine.arguments import in_order, read_bounded, read_colors, read_move
from puyochain._engine.board import MOVES, Board, board_of_codes, codes_of
from puyochain._engine.constants import COLUMNS, LETTERS, ROWS
from puyochain._formats import links
from puyochain._formats.links.common import Turn
from puyochain._formats.pickles import Record
from puyochain._names import public

_MAX_PLAYS = links.MAX_LINK // 2


@public
@dataclass(frozen=True)
class GarbageDrop(Record):
    """A turn in which garbage falls: `counts` has 0 to 13 puyos for each of the six columns."""

    counts: tuple[int, ...]

    def __init__(self, counts: "Iterable[puyochain.Integer]") -> None:
        given = list(islice(in_order(counts, "counts"), COLUMNS + 1))
        if len(given) != COLUMNS:
            raise ValueError("a garbage drop has six counts, one for each column")
        checked = [
            read_bounded(count, f"the count for column {column}", 0, ROWS)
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
    link = links.decode(url)
    return Game(board_of_codes(link.cells), tuple(map(_as_play, link.turns)))


@public
def format_url(
    board: "puyochain.BoardLike",
    plays: "Iterable[tuple[puyochain.Pair, puyochain.Integer | None] | GarbageDrop]" = (),
    *,
    site: str = "puyop",
) -> str:
    """Write anything that `Board` takes as a link for `site`: puyop, ishikawa, pndsng or nexus.

    `plays` are (pair, move), with None for a pair not yet placed; only the first two sites
    hold them. They are written as given, whether or not each pair could reach its move.
    For Ishikawa, a play may also be a `GarbageDrop`.
    """
    turns = [read_play(play) for play in islice(plays, _MAX_PLAYS + 1)]
    if len(turns) > _MAX_PLAYS:
        raise ValueError(f"over {_MAX_PLAYS} plays do not fit a link")
    return links.encode(codes_of(Board(board)), turns, site)


def read_play(play: "tuple[puyochain.Pair, puyochain.Integer | None] | GarbageDrop") -> Turn:
    if isinstance(play, GarbageDrop):
        return Turn(garbage=play.counts)
    pair, move = play
    letters = "".join(LETTERS[color] for color in read_colors(pair))
    return Turn(letters, None if move is None else MOVES[read_move(move)])


def _as_play(turn: Turn) -> tuple[str, int | None] | GarbageDrop:
    if turn.garbage:
        return GarbageDrop(turn.garbage)
    return turn.pair, MOVES.index(turn.placement) if turn.placement else None
