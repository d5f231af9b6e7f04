"""`Puzzle`, and its links."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import puyochain
from puyochain._engine.arguments import in_order
from puyochain._engine.board import Board, board_of_codes, codes_of
from puyochain._errors import BoardError
from puyochain._formats import links
from puyochain._formats.games import GarbageDrop, read_play
from puyochain._formats.links import ishikawa
from puyochain._formats.links.common import Turn
from puyochain._formats.pickles import Record
from puyochain._formats.wording import quote
from puyochain._names import public
from puyochain._tools.puzzles.goal import Goal, digits_of_goal, goal_of_digits

MAX_TURNS = 65_536


@public
@dataclass(frozen=True)
class Puzzle(Record):
    """Meet a `goal` from a `board`, in `turns` that are each a pair or a `GarbageDrop`."""

    board: Board
    turns: tuple[str | GarbageDrop, ...]
    goal: Goal

    def __init__(
        self,
        board: "puyochain.BoardLike",
        turns: "Iterable[puyochain.Pair | GarbageDrop]",
        goal: Goal,
    ) -> None:
        if not isinstance(goal, Goal):
            raise TypeError(f"goal must be a Goal, not {type(goal).__name__}")
        if isinstance(turns, str):
            raise TypeError('turns is a list of pairs, such as ["RG", "BY"], not one str')
        given = list(islice(in_order(turns, "turns"), MAX_TURNS + 1))
        if len(given) > MAX_TURNS:
            raise ValueError(f"a puzzle has at most {MAX_TURNS:,} turns")
        checked = tuple(_read_turn(turn, at) for at, turn in enumerate(given))
        vars(self).update(board=Board(board), turns=checked, goal=goal)

    @classmethod
    def from_url(cls, url: str) -> "Puzzle":
        """Read an Ishikawa link. Moves that are placed in it already are ignored.

        Raises `BoardError` if the link is damaged, or its goal is missing or unknown.
        """
        if isinstance(url, str) and not links.is_link(url):
            raise BoardError(f"{quote(url)} is no link: a puzzle is a whole Ishikawa link")
        link = links.decode(url)
        if link.goal is None:
            raise BoardError("this link has no goal: a puzzle is an Ishikawa link that ends __GOAL")
        turns = [turn.pair or GarbageDrop(turn.garbage) for turn in link.turns]
        return cls(board_of_codes(link.cells), turns, goal_of_digits(link.goal))

    def to_url(self, solution: "Iterable[puyochain.Integer]" = ()) -> str:
        """Write an Ishikawa link, with the first pairs placed by the moves of `solution`."""
        turns = turns_of(self, solution)
        return ishikawa.encode(codes_of(self.board), turns, digits_of_goal(self.goal))


def turns_of(puzzle: Puzzle, solution: "Iterable[puyochain.Integer]" = ()) -> list[Turn]:
    moves = iter(in_order(solution, "solution"))
    plays = [
        turn if isinstance(turn, GarbageDrop) else (turn, next(moves, None))
        for turn in puzzle.turns
    ]
    if any(True for _ in moves):
        raise ValueError("the solution has more moves than the puzzle has pairs")
    return [read_play(play) for play in plays]


def _read_turn(turn: "puyochain.Pair | GarbageDrop", index: int) -> str | GarbageDrop:
    if isinstance(turn, GarbageDrop):
        return turn
    try:
        return read_play((turn, None)).pair
    except (BoardError, TypeError) as error:
        raise type(error)(f"turn {index}: {error}") from None
