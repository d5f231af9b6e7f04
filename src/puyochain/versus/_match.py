"""The rules of a match. Time is in frames, and each player goes round three events:

    CHOOSE a move  --the move's frames-->  LAND  --its chain's frames-->  FINISH
       ^                                                                    |
       +--------------------the frames of a fall of garbage-----------------+

A match is stored as its seed and moves, so a change to these rules changes users' stored games.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from puyochain import Board, IllegalMoveError, Integer, Outcome, pair_sequence
from puyochain._engine.arguments import read_bounded
from puyochain._engine.board import rows_of
from puyochain._engine.constants import COLUMNS, SLOW_FALL, VISIBLE_ROWS
from puyochain._formats.drawing import Frame, svg, terminal

SEEDS = 65_536
SEQUENCE_PAIRS = 128  # after which they repeat
VISIBLE_PAIRS = 3
LAST_FRAME = 18_000
TARGETS = (70, 52, 35, 26, 17, 13, 8, 6, 4, 3, 2, 1)  # the points that make one garbage puyo
MARGIN_TIME, MARGIN_STEP = 96 * 60, 16 * 60  # until the target's first step down, and each next
ALL_CLEAR_BONUS = 30
MAX_FALL = 30
_LAND, _FINISH, _CHOOSE = range(3)  # their order within a frame

IntPairs = tuple[tuple[int, int], ...]


class Side(NamedTuple):
    """All that can be seen of one player.

    board       as of the last landing or fall; while a chain runs, the board that it will leave
    pairs       three (axis, child): the first that has not landed, and the next two
    incoming    the garbage that waits for it, oldest first: (count, frames until it is due)
    chain_left  the frames until its running chain ends, or 0
    carry       the points that have not yet made a garbage puyo
    all_clear   whether its next chain makes 30 more
    target      the points that make one garbage puyo now
    moves_left  in a solo game that has a known end, this move included; otherwise None
    """

    board: Board
    pairs: IntPairs
    incoming: IntPairs = ()
    chain_left: int = 0
    carry: int = 0
    all_clear: bool = False
    target: int = TARGETS[0]
    moves_left: int | None = None


# It is given its own Side and the opponent's, which is None in a solo game.
Player = Callable[[Side, Any], Integer]


@dataclass
class _Seat:
    """The whole state of one player, including the move that has not landed."""

    board: Board
    outcome: Outcome  # of the move that was chosen last
    chain_frames: int = 0  # of that move
    event: int = _CHOOSE  # the next one
    frame: int = 0  # of that event
    landed: int = 0  # moves
    points: int = 0
    incoming: IntPairs = ()  # (count, the frame at which it is due)
    carry: int = 0
    all_clear: bool = False


@dataclass(frozen=True)
class Match:
    """A game for two on `pair_sequence(seed)`. Immutable, hashable and picklable.

    `moves` are those of both players, in the order in which they were chosen. `to_move` is 0, 1,
    or None once the match is over. `winner` is 0, 1, or None before the end and in a draw.
    """

    seed: int
    moves: tuple[int, ...]
    frame: int = field(repr=False)
    to_move: int | None = field(repr=False)
    winner: int | None = field(repr=False)
    _seats: tuple[_Seat, _Seat] = field(repr=False, compare=False)
    _pairs: IntPairs = field(repr=False, compare=False)

    def __init__(self, seed: Integer, moves: Iterable[Integer] = ()) -> None:
        seed, start = read_bounded(seed, "seed", 0, SEEDS - 1), _Seat(Board(), Board().resolve())
        vars(self).update(seed=seed, moves=(), frame=0, to_move=0, winner=None)
        vars(self).update(_seats=(start, start), _pairs=deal(seed))
        for move in moves:
            vars(self).update(vars(self.play(move)))

    @property
    def sides(self) -> tuple[Side, Side]:
        """What can be seen of player 0 and of player 1."""
        return self._side(self._seats[0]), self._side(self._seats[1])

    def play(self, move: Integer) -> "Match":
        """Return the match at its next choice, or at its end. Raises `IllegalMoveError`."""
        return self._play_until(move, LAST_FRAME)

    def _play_until(self, move: Integer, last_frame: int) -> "Match":
        """A film stops the clock early, to see the match between two choices."""
        if self.to_move is None:
            raise IllegalMoveError("the match is over, so there is no move to play")
        # The events change these copies. copy.copy would take most of a move's time.
        first, second = self._seats
        seats = _Seat(*vars(first).values()), _Seat(*vars(second).values())
        seat = seats[self.to_move]
        _choose(seat, self._pairs[seat.landed % SEQUENCE_PAIRS], move)
        match = object.__new__(type(self))
        after = vars(match)
        after.update(vars(self), moves=self.moves + (int(move),), _seats=seats)  # noqa: RUF005
        after["frame"], after["to_move"], after["winner"] = _run(seats, self.seed, last_frame)
        return match

    def _side(self, seat: _Seat) -> Side:
        now, incoming = self.frame, seat.incoming
        if incoming:
            incoming = tuple((count, max(due - now, 0)) for count, due in incoming)
        pairs, target = visible_pairs(self._pairs, seat.landed), _target_at(now)
        chain_left = seat.frame - now if seat.event == _FINISH else 0
        return Side(seat.board, pairs, incoming, chain_left, seat.carry, seat.all_clear, target)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.seed, self.moves)

    def __str__(self) -> str:
        return terminal.draw(*self._scene())

    def _repr_svg_(self) -> str:
        return svg.draw([self._scene()])

    def _scene(self) -> tuple[str, list[Frame]]:
        end = "a draw" if self.winner is None else f"player {self.winner} has won"
        state = end if self.to_move is None else f"player {self.to_move} to move"
        frames = [Frame(rows_of(side.board), caption=describe_garbage(side)) for side in self.sides]
        return f"frame {self.frame:,}, {state}", frames


def _run(
    seats: tuple[_Seat, _Seat], seed: int, last_frame: int
) -> tuple[int, int | None, int | None]:
    """Go on to the next choice or the end. Return its frame, the player to move and the winner."""
    first, second = seats
    losers: list[int] = []
    while True:
        player = 0 if (first.frame, first.event) <= (second.frame, second.event) else 1
        seat = seats[player]
        now = seat.frame
        if now > last_frame or (losers and seat.event == _CHOOSE):
            return last_frame, None, 1 - losers[0] if len(losers) == 1 else None
        if seat.event == _CHOOSE:
            return now, player, None
        if seat.event == _LAND:
            _land(seat, seats[1 - player])
        else:
            _finish(seat, seed, player)
            if seat.board.dead:
                losers.append(player)
                last_frame = now  # in which the other player may still lose too


def _choose(seat: _Seat, pair: tuple[int, int], move: Integer) -> None:
    seat.outcome = seat.board.play(pair, move)
    landing, seat.chain_frames = seat.board.frames(pair, move)
    seat.event, seat.frame = _LAND, seat.frame + landing


def _land(seat: _Seat, opponent: _Seat) -> None:
    outcome, end = seat.outcome, seat.frame + seat.chain_frames
    if outcome.chains:
        made, seat.carry = divmod(seat.carry + outcome.score, _target_at(seat.frame))
        if seat.all_clear:
            made += ALL_CLEAR_BONUS
        seat.all_clear, seat.points = outcome.all_clear, seat.points + outcome.score
        sent = made - sum(count for count, _ in seat.incoming)
        seat.incoming = _without_oldest(seat.incoming, made)
        if sent > 0:
            opponent.incoming += ((sent, end),)
    seat.board, seat.landed = outcome.board, seat.landed + 1
    seat.event, seat.frame = _FINISH, end


def _finish(seat: _Seat, seed: int, player: int) -> None:
    seat.event = _CHOOSE
    if not seat.incoming:
        return
    count = min(sum(count for count, due in seat.incoming if due <= seat.frame), MAX_FALL)
    if count:
        seat.incoming = _without_oldest(seat.incoming, count)
        seat.frame += fall_frames(seat.board, count)
        seat.board = seat.board.drop_garbage(count, odd_columns(count, seed, player, seat.landed))


def _without_oldest(incoming: IntPairs, taken: int) -> IntPairs:
    left = []
    for count, due in incoming:
        if count > taken:
            left.append((count - taken, due))
        taken = max(taken - count, 0)
    return tuple(left)


def _target_at(frame: int) -> int:
    if frame < MARGIN_TIME:
        return TARGETS[0]
    return TARGETS[min(1 + (frame - MARGIN_TIME) // MARGIN_STEP, len(TARGETS) - 1)]


def describe_garbage(side: Side) -> str:
    return f"incoming {sum(count for count, _ in side.incoming)}"


def fall_frames(board: Board, count: int) -> int:
    landing = 8 if count <= 3 else 24 if count <= 18 else 32
    return SLOW_FALL[max(VISIBLE_ROWS - min(board.heights), 0)] + landing


def odd_columns(count: int, seed: int, player: int, moves: int) -> tuple[int, ...]:
    """Where the garbage falls that fills no whole row. A hash is the same in every Python."""
    choices = list(combinations(range(COLUMNS), count % COLUMNS))
    digest = hashlib.sha256(f"{seed} {player} {moves}".encode()).digest()
    return choices[int.from_bytes(digest[:8], "big") % len(choices)]


def deal(seed: int) -> IntPairs:
    """The sequence, and its start again, so that the visible pairs are always one slice."""
    pairs = tuple(map(tuple, pair_sequence(seed).tolist()))
    return pairs + pairs[: VISIBLE_PAIRS - 1]


def visible_pairs(dealt: IntPairs, landed: int) -> IntPairs:
    place = landed % SEQUENCE_PAIRS
    return dealt[place : place + VISIBLE_PAIRS]
