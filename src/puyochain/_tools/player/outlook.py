"""What `suggest` expects of the future: its guesses, and the risk of waiting.

A beam knows its guess, so it finds ways through a full board that real pairs will seldom allow.
A plan is therefore worth its gain times the chance that it comes off, and each board on the way
takes from that chance: the less room it has, the more. Garbage on the board is a sign that more
may fall. So it does fall in the guesses, and some of the room is not counted on.

Chances are integers, which multiply alike on every machine. bench/play.py measures any change.
"""

from functools import cache
from itertools import combinations, cycle, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain._engine.arguments import MAX_DEPTH
from puyochain._engine.board import Board
from puyochain._engine.constants import Color
from puyochain._tools.player.arguments import NEVER

MAX_GUESSES = 20
SURE = 1 << 16  # a chance of 1, as in wary.pxi

_CROWDED = 48  # puyos; from here on a wrong move loses the game
_DROUGHTS = 8
_DRY_PAIRS = 2
_FALL_EVERY = 8  # moves
_FALLS = (0b010101, 0b101010, 0b001110, 0b110001, 0b100110, 0b011001)  # a bit for each column

_VISIBLE_ROWS = 12
_AMPLE_ROOM, _BRIM = 11, 7  # room is the free visible cells
_FEARED, _MOST_FEARED = 4, 14  # room that is not counted on: for each garbage puyo, and in all
_LOW_START = 7  # the height up to which garbage is no threat to the start column

# Odds against a plan, in ten-thousandths
_TIME_ODDS = 150  # for each move, so that the goal comes sooner
_ROOM_ODDS = 6  # times the square of the room that is lacking
_WORST_ROOM_ODDS = 2500  # or a full board would never dig for more than a move
_BRIM_ODDS = 200  # the same at the brim, where one unlucky pair loses the chain and the game
_START_ODDS = 200  # times the square of the start column's height above low


class Outlook(NamedTuple):
    queues: NDArray[np.uint16]  # (Q, D) of axis | child << 8
    falls: NDArray[np.uint8]  # (Q, D): the columns on which garbage falls after each move
    stakes: dict[str, Any]  # the struct in wary.pxi


def outlook_from(board: Board, seen: list[tuple[int, int]], depth: int, goal: int) -> Outlook:
    """Colors are numbered from 1 as they were first seen."""
    counts, seen_colors = board.color_counts(), sum(seen, ())
    colors = 5 if counts[Color.PURPLE] or Color.PURPLE in seen_colors else 4
    guesses = _steady_guesses(colors)
    falls = np.zeros((MAX_GUESSES, depth), np.uint8)
    if counts[Color.GARBAGE]:
        for guess, columns in zip(range(len(guesses)), cycle(_FALLS)):
            falls[guess, 3 * guess % _FALL_EVERY :: _FALL_EVERY] = columns  # each starts elsewhere
    elif len(seen) == depth:
        guesses = guesses[:1]
    elif sum(board.heights) >= _CROWDED:
        guesses = np.vstack([guesses, _droughts(colors)])
    queues = np.hstack([_as_queues([seen_colors] * len(guesses)), guesses])
    return Outlook(queues[:, :depth].copy(), falls[: len(queues)], _stakes(board, len(seen), goal))


def _stakes(board: Board, seen: int, goal: int) -> dict[str, Any]:
    garbage = board.color_counts()[Color.GARBAGE]
    feared = min(_FEARED * garbage, _MOST_FEARED)
    spare = sum(max(_VISIBLE_ROWS - height, 0) for height in board.heights) - feared
    above_low = [max(height - _LOW_START, 0) for height in range(_VISIBLE_ROWS + 2)]
    return {
        # A chain that fires now counts in every guess, but a later one only where its move stays
        # in the beam. So the goal needs a bonus: once for each pair that has room, at least twice.
        "goal_gain": goal * max(spare + 1, 4) // 2,
        "by_time": _chance(0 if goal == NEVER else _TIME_ODDS),
        "by_room": [_chance(_room_odds(room, feared)) for room in range(6 * _VISIBLE_ROWS + 1)],
        "by_start": [_chance(_START_ODDS * rows**2 if garbage else 0) for rows in above_low],
        "safe_turns": 0 if garbage else seen - 1,  # after which the next pair is known
    }


def _room_odds(room: int, feared: int) -> int:
    lacking, past_brim = max(_AMPLE_ROOM + feared - room, 0), max(_BRIM - room, 0)
    return max(min(_ROOM_ODDS * lacking**2, _WORST_ROOM_ODDS), _BRIM_ODDS * past_brim**2)


def _chance(odds: int) -> int:
    return SURE * 10_000 // (10_000 + odds)


@cache
def _steady_guesses(colors: int) -> NDArray[np.uint16]:
    """Each starts with another pair, and then deals the colors in turn: RG BY RG BY..."""
    every = range(1, colors + 1)
    orders = [[*pair, *sorted({*every} - {*pair})] for pair in combinations(every, 2)]
    return _as_queues([list(islice(cycle(order), 2 * MAX_DEPTH)) for order in orders])


@cache
def _droughts(colors: int) -> NDArray[np.uint16]:
    """Random guesses in which one color is slow to come.

    On steady guesses alone, a player waits for its trigger's color until the board is full.
    """
    state, guesses = 1, []
    for missing in islice(cycle(range(1, colors + 1)), -(-_DROUGHTS // colors) * colors):
        guess: list[int] = []
        while len(guess) < 2 * MAX_DEPTH:
            state = state * 48271 % (2**31 - 1)  # Park and Miller's: the same in every release
            color = state % colors + 1
            if color != missing or len(guess) >= 2 * _DRY_PAIRS:
                guess.append(color)
        guesses.append(guess)
    return _as_queues(guesses)


def _as_queues(colors: ArrayLike) -> NDArray[np.uint16]:
    codes = np.array(colors, np.uint16)
    return np.asarray(codes[:, ::2] | codes[:, 1::2] << 8, np.uint16)
