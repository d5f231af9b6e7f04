"""Gives a refused call the exception that it has in Python.

Numba can raise only a class that it knows when it compiles, and one with arguments leaks them
if it is caught there. So native code records the call, and compiled code raises `Refusal`. Only
if that reaches Python is the call repeated there, which raises the real exception.
"""

import numpy as np

from puyochain._engine.board import Board
from puyochain._engine.constants import COLUMNS
from puyochain._errors import BoardError
from puyochain._numba.symbols import last_refused


class Refusal(Exception):
    def __init__(self) -> None:
        repeat(*last_refused())


def repeat(call: str, board: Board, numbers: list[int]) -> None:
    match call, numbers:
        case "shape", [rows, columns, *_]:
            Board(np.broadcast_to(0, (rows, columns)))
        case "cell", [row, column, code, *_]:
            Board([[0] * COLUMNS] * row + [[0] * column + [code] * (COLUMNS - column)])
        case "pair_length", [length, *_]:
            raise BoardError(f"a pair is two colors, not {length}")
        case "key", [move, *_]:
            raise KeyError(move)
        case "board_at", [length, *_]:
            raise IndexError(f"the index is out of range for {length} boards")
        case "garbage_columns", [count, *_]:  # Python's message also advises an rng
            raise ValueError(f"count % 6 is {count % COLUMNS}: give that many distinct columns")
        case "cell_at", [row, column, *_]:
            board.cell(row, column)
        case "legal_moves", [axis, child, *_]:
            board.legal_moves((axis, child))
        case "place", [axis, child, move, *_]:
            board.place((axis, child), move)
        case "drop", [column, color, *_]:
            board.drop(column, color)
        case "drop_garbage", [count, given, _, *chosen]:
            board.drop_garbage(count, chosen[:given])
        case "potential", [max_added, *_]:
            board.potential(max_added)
        case "triggers", [max_added, min_chains, *_]:
            board.triggers(max_added, min_chains=min_chains)
