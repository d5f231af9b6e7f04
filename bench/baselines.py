"""What puyochain is measured against: plain Python, and plain C (which needs `cc`)."""

import ctypes
import platform
import subprocess
import tempfile
from collections import deque
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def plain_python(text: str) -> int:
    """Breadth-first search, as a judge solution would do it."""
    board = [list(row) for row in text.split()]
    chains = 0
    while _pop_groups(board):
        chains += 1
        for column in range(6):
            puyos = [row[column] for row in board if row[column] != "."]
            for row, cell in zip(board, ["."] * (12 - len(puyos)) + puyos, strict=True):
                row[column] = cell
    return chains


def _pop_groups(board: list[list[str]]) -> bool:
    seen = [[False] * 6 for _ in board]
    popped = False
    for row in range(12):
        for column in range(6):
            color = board[row][column]
            if color == "." or seen[row][column]:
                continue
            seen[row][column] = True
            group, queue = [], deque([(row, column)])
            while queue:
                y, x = queue.popleft()
                group.append((y, x))
                for r, c in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
                    if 0 <= r < 12 and 0 <= c < 6 and not seen[r][c] and board[r][c] == color:
                        seen[r][c] = True
                        queue.append((r, c))
            if len(group) >= 4:
                popped = True
                for y, x in group:
                    board[y][x] = "."
    return popped


def plain_c(boards: NDArray[np.uint8]) -> NDArray[np.int32]:
    chains = np.empty(len(boards), np.int32)
    _library().count_all(boards.ctypes, ctypes.c_int64(len(boards)), chains.ctypes)
    return chains


@cache
def _library() -> ctypes.CDLL:
    native = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("plain_flood.c"), Path(folder, "plain_flood.so")
        subprocess.run(["cc", "-O3", native, "-shared", "-fPIC", source, "-o", library], check=True)
        return ctypes.CDLL(str(library))
