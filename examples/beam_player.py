"""A player with a whole evaluation of its own. Run it to get its game as a link."""

import argparse

import numpy as np
from numpy.typing import NDArray

from puyochain import MOVES, Board, Boards, Color, format_url, pair_sequence, suggest

try:
    from numba import njit
except ImportError:  # the same game, only slowly

    def njit(function):
        return function


Numbers = NDArray[np.integer]
PLACES = np.array(MOVES)  # each move's column and rotation
MIXED = -1

# The opening form, a GTR, in any colors. `c` may be any color but that of B.
#
#     A B .
#     A A B
#     B B c
A_CELLS = ((-3, 0), (-2, 0), (-2, 1))
B_CELLS = ((-3, 1), (-2, 2), (-1, 0), (-1, 1))


@njit
def shape_value(heights: tuple[int, ...]) -> int:
    """A smooth bowl, which leans to the left and has room where pairs appear."""
    value = 290 * (heights[0] + heights[5])
    for x, height in enumerate(heights):
        before, after = heights[x - 1 if x > 0 else 1], heights[x + 1 if x < 5 else 4]
        value -= (150 if x < 3 else 250) * height + 150 * max(height - 9, 0)
        value -= 330 * max(min(before, after) - height, 0)  # a well
        value -= 40 * (before - height) ** 2 * (x > 0)
    return value


@njit
def groups_value(board: Board) -> int:
    _, twos, threes = board.group_counts()
    return 140 * twos + 310 * threes


@njit
def trigger_value(board: Board, heights: tuple[int, ...]) -> int:
    """The best trigger fires a long chain, stands high with room around it, and leaves groups."""
    best = 0
    for trigger, left in board.triggers(min_chains=2):
        height, room = heights[trigger.column], 0
        for other in heights:
            room += other <= height
        ones, _, threes = left.group_counts()
        value = 1000 * trigger.chains + trigger.score // 7 + 540 * height + 340 * room
        best = max(best, value - 290 * ones + 470 * threes)
    return best


@njit
def color_of(board: Board, cells: tuple[tuple[int, int], ...]) -> tuple[int, int]:
    """Return the color of those cells that are filled, or MIXED, and how many they are."""
    color = filled = 0
    for row, column in cells:
        code = board.cell(row, column)
        if code == Color.GARBAGE or (filled and code and code != color):
            return MIXED, 0
        if code:
            color, filled = code, filled + 1
    return color, filled


@njit
def form_value(board: Board) -> int:
    """An empty cell costs nothing, so a form that is half built earns half."""
    (a, a_filled), (b, b_filled) = color_of(board, A_CELLS), color_of(board, B_CELLS)
    if MIXED in (a, b) or (b and b in (a, board.cell(-1, 2))):
        return 0
    return 500 + 100 * (a_filled + b_filled)


@njit
def evaluate(boards: Boards) -> Numbers:
    values = np.empty(len(boards), np.int64)
    for i, board in enumerate(boards):
        heights = board.heights
        values[i] = shape_value(heights) + groups_value(board)
        values[i] += trigger_value(board, heights) + form_value(board)
    return values


@njit
def reward(parents: Boards, moves: Numbers, chains: Numbers, score: Numbers) -> Numbers:
    """A pair that is torn over two heights is slow to land, and a small chain wastes puyos."""
    rewards = -250 * chains
    for i, parent in enumerate(parents):
        column, rotation = PLACES[moves[i], 0], PLACES[moves[i], 1]
        if rotation % 2:  # the child is to the right (1) or to the left (3)
            heights = parent.heights
            rewards[i] -= 100 * (heights[column] != heights[column + 2 - rotation])
    return rewards


def choose_move(board: Board, visible: Numbers, moves_left: int) -> int:
    return suggest(board, visible, evaluate, reward=reward, depth=min(16, moves_left))[0].move


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=0, help="the sequence, 0 to 65535")
    parser.add_argument("--moves", type=int, default=50, choices=range(1, 128), metavar="1..127")
    arguments = parser.parse_args()
    if not 0 <= arguments.seed <= 65535:
        parser.error("the seed must be from 0 to 65535")

    pairs, board, plays, best = pair_sequence(arguments.seed), Board(), [], 0
    for turn in range(arguments.moves):
        move = choose_move(board, pairs[turn : turn + 2], arguments.moves - turn)
        outcome = board.play(pairs[turn], move)
        plays.append((pairs[turn], move))
        board, best = outcome.board, max(best, outcome.score)
        if board.dead or best >= 80_000:
            break
    print(f"The best chain scored {best:,} points, in {len(plays)} moves")
    print(format_url(Board(), plays))


if __name__ == "__main__":
    main()
