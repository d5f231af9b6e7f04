"""What `suggest` expects of the future: its guesses at the pairs, and the risk of waiting.

A beam knows its guess, so it finds ways through a full board that real pairs will seldom allow.
Plans are therefore ranked by expected score: their gain times the chance of getting there. Each
board on the way lowers that chance, the more so the fewer free cells it has. Garbage on the board
is a sign that more may fall. So it does fall in the guesses, and some free cells are held back.

Chances are integers, which multiply alike on every machine. bench/play.py measures any change.
"""

from functools import cache
from itertools import combinations, cycle, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puyochain._engine.arguments import MAX_DEPTH
from puyochain._engine.board import Board
from puyochain._engine.constants import COLORS, COLUMNS, ROWS, VISIBLE_ROWS, Color
from puyochain._tools.player.arguments import NEVER

MAX_GUESSES = 20
SURE = 1 << 16  # a chance of 1, as in native.pyx

_CROWDED = 48  # puyos; from here on a wrong move loses the game
_DROUGHTS = 8
_DRY_PAIRS = 2
_FALL_EVERY = 8  # moves
_FALLS = (0b010101, 0b101010, 0b001110, 0b110001, 0b100110, 0b011001)  # a bit for each column

_ENOUGH_FREE, _NEARLY_FULL = 11, 7  # free visible cells
_HELD_BACK, _MOST_HELD_BACK = 4, 14  # free cells: for each garbage puyo, and in all
_LOW_START = 7  # the height up to which garbage is no threat to the start column

# Odds against a plan, in ten-thousandths
_MOVE_ODDS = 150  # for each move, so that the goal comes sooner
_LACKING_ODDS = 6  # times the square of the free cells that are lacking
_WORST_LACKING_ODDS = 2500  # or a full board would never dig for more than a move
_NEARLY_FULL_ODDS = 200  # likewise, where one unlucky pair loses the chain and the game
_START_ODDS = 200  # times the square of the start column's height above low


class Outlook(NamedTuple):
    queues: NDArray[np.uint16]  # (Q, D) of axis | child << 8
    falls: NDArray[np.uint8]  # (Q, D): the columns on which garbage falls after each move
    risks: dict[str, Any]  # the struct in native.pyx


def outlook_from(board: Board, seen: list[tuple[int, int]], depth: int, goal: int) -> Outlook:
    seen_colors = sum(seen, ())
    colors = _colors_in_play(board, seen_colors)
    guesses = _steady_guesses(len(colors))
    falls = np.zeros((MAX_GUESSES, depth), np.uint8)
    if board.color_counts()[Color.GARBAGE]:
        for guess, columns in zip(range(len(guesses)), cycle(_FALLS)):
            falls[guess, 3 * guess % _FALL_EVERY :: _FALL_EVERY] = columns  # each starts elsewhere
    elif len(seen) == depth:
        guesses = guesses[:1]
    elif sum(board.heights) >= _CROWDED:
        guesses = np.vstack([guesses, _droughts(len(colors))])
    guessed = np.array(colors)[guesses[:, : 2 * depth - len(seen_colors)]]
    puyos = np.hstack([[seen_colors] * len(guesses), guessed]).astype(np.uint16)
    queues = np.ascontiguousarray(puyos[:, ::2] | puyos[:, 1::2] << 8)
    return Outlook(queues, falls[: len(queues)], _risks(board, len(seen), goal))


def _colors_in_play(board: Board, seen_colors: tuple[int, ...]) -> list[int]:
    """Four colors, or five if so many were seen, as they appear on the board and then in the pairs.

    A guess is a list of indexes into these, so the names of the colors never change the advice.
    """
    every = range(1, COLORS + 1)
    counts, codes = board.color_counts(), board.canonical_codes()
    on_board = sorted((color for color in every if counts[color]), key=codes.__getitem__)
    met = dict.fromkeys([*on_board, *seen_colors])
    return list(dict.fromkeys([*met, *every]))[: max(len(met), 4)]


def _risks(board: Board, seen: int, goal: int) -> dict[str, Any]:
    garbage = board.color_counts()[Color.GARBAGE]
    held_back = min(_HELD_BACK * garbage, _MOST_HELD_BACK)
    spare = sum(max(VISIBLE_ROWS - height, 0) for height in board.heights) - held_back
    above_low = [max(height - _LOW_START, 0) if garbage else 0 for height in range(ROWS + 1)]
    free_cells = range(COLUMNS * VISIBLE_ROWS + 1)
    return {
        # A chain that fires now counts in every guess, but a later one only where its move stays
        # in the beam. So the goal needs a bonus: once for each pair that fits, and at least twice.
        "goal_gain": goal * max(spare + 1, 4) // 2,
        "by_move": _chance(0 if goal == NEVER else _MOVE_ODDS),
        "by_free_cells": [_chance(_odds_with(free, held_back)) for free in free_cells],
        "by_start_height": [_chance(_START_ODDS * rows**2) for rows in above_low],
        "safe_turns": 0 if garbage else seen - 1,  # after which the next pair is known
    }


def _odds_with(free_cells: int, held_back: int) -> int:
    lacking = max(_ENOUGH_FREE + held_back - free_cells, 0)
    too_full = max(_NEARLY_FULL - free_cells, 0)
    odds = min(_LACKING_ODDS * lacking**2, _WORST_LACKING_ODDS)
    return max(odds, _NEARLY_FULL_ODDS * too_full**2)


def _chance(odds: int) -> int:
    return SURE * 10_000 // (10_000 + odds)


@cache
def _steady_guesses(colors: int) -> NDArray[np.uint8]:
    """Each starts with another pair, and then deals the colors in turn: RG BY RG BY..."""
    every = range(colors)
    orders = [[*pair, *sorted({*every} - {*pair})] for pair in combinations(every, 2)]
    return np.array([list(islice(cycle(order), 2 * MAX_DEPTH)) for order in orders], np.uint8)


@cache
def _droughts(colors: int) -> NDArray[np.uint8]:
    """Random guesses in which one color is slow to come.

    On steady guesses alone, a player waits for its trigger's color until the board is full.
    """
    state, guesses = 1, []
    for missing in islice(cycle(range(colors)), -(-_DROUGHTS // colors) * colors):
        guess: list[int] = []
        while len(guess) < 2 * MAX_DEPTH:
            state = state * 48271 % (2**31 - 1)  # Park and Miller's: the same in every release
            if state % colors != missing or len(guess) >= 2 * _DRY_PAIRS:
                guess.append(state % colors)
        guesses.append(guess)
    return np.array(guesses, np.uint8)
