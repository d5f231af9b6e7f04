from typing import TypeAlias

from puyochain._board.board import Board

_Cells: TypeAlias = tuple[tuple[int, int], ...]

def record_steps(board: Board) -> list[tuple[list[tuple[int, _Cells]], _Cells, int, Board]]: ...
