"""`puyochain random`."""

import sys
from argparse import Namespace

import numpy as np

from puyochain._board.board import LETTERS
from puyochain._random import part_size, random_boards, read_range

_LINE_END = len(LETTERS)  # the code after the last
_LETTERS = f"{LETTERS}\n".encode().ljust(256)


def run(arguments: Namespace) -> int:
    stream = {"seed": arguments.seed, "kind": arguments.kind, "colors": arguments.colors}
    random_boards(0, **stream)  # refuses bad options, even when no board is asked for
    indexes, size = read_range(arguments.start, arguments.n), part_size(arguments.kind)
    for start in indexes[::size]:
        cells = random_boards(min(size, indexes.stop - start), start=start, **stream)
        lines = np.pad(cells, ((0, 0), (0, 0), (0, 1)), constant_values=_LINE_END)
        boards = np.pad(lines.reshape(len(cells), -1), ((0, 0), (1, 0)), constant_values=_LINE_END)
        text = boards.tobytes().translate(_LETTERS).decode("ascii")
        sys.stdout.write(text[start == indexes.start :])  # an empty line only between boards
    return 0
