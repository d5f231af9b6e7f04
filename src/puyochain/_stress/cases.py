"""The boards that a solver is given. The judge allows 12 settled rows of R, G, B, Y and P."""

from collections.abc import Iterator
from itertools import count, cycle

from puyochain._board.trace import trace
from puyochain._random import random_boards

_COLORS = "RGBYP"

# Every shape of four cells, top row first.
_SHAPES = """
    xxxx     x/x/x/x  xx/xx
    xxx/.x.  .x./xxx  x./xx/x.  .x/xx/.x
    xx./.xx  .xx/xx.  x./xx/.x  .x/xx/x.
    x../xxx  ..x/xxx  x./x./xx  .x/.x/xx
    xxx/x..  xxx/..x  xx/x./x.  xx/.x/.x
"""

_DRAWINGS = [
    "......",
    ".Y..../.YG.../RRYG../RRYGG.",  # the judge's sample
    *(f"{color * 4}.." for color in _COLORS),
    "RRR...",
    "R.R.../GRGR..",  # diagonals do not join
    "RR..RR",  # nor do the walls
    "R...../GBGRRR",  # nor the end of one row and the start of the next
    "/".join(["R.....", *["G.....", "B....."] * 4, *["R....."] * 3]),  # nor top and floor
    "RRRR../GGGG..",  # groups that pop together: of two colors, of one, and of five
    "RR.RR./RR.RR.",
    "/".join([_COLORS + "."] * 4),
    "G...../R...../R...../R...../R...../GGG...",  # a fall of four rows
    "GG..../RR..../RR..../GG....",  # no fall between two groups of one step
    "G...../RRRR../GGGG..",
    "/".join(["RRRRRR"] * 12),  # huge groups
    "/".join(["RRRRRR", "GGGGGR", "RRRRRR", "RGGGGG"] * 3),
    "/".join(["RGRGRG", "GRGRGR"] * 6),  # full, and nothing pops
]

# The kinds and colors of the random boards, in turn.
_MIX = [
    ("ragged", 4),
    ("full", 5),
    ("ragged", 3),
    ("full", 4),
    ("ragged", 5),
    ("full", 3),
    ("ragged", 2),
]


def judge_boards(seed: int) -> Iterator[list[str]]:
    """The edge cases, then random boards without end."""
    for drawing in _DRAWINGS:
        rows = drawing.split("/")
        yield ["......"] * (12 - len(rows)) + rows
    colors = cycle(_COLORS)
    for shape in (shape.split("/") for shape in _SHAPES.split()):
        for top in (12 - len(shape), 0):
            for left in (0, 6 - len(shape[0])):
                yield _propped(shape, top, left, next(colors))
    long_ones = (trace(_random(seed, index, "long", 5)) for index in count())
    longest = next(chain for chain in long_ones if chain.chains == 18)
    for board in [*(step.board for step in longest.steps[-2::-1]), longest.start]:
        yield str(board).split()  # a chain of every length
    for index in count():
        for kind, how_many in [*_MIX, ("long", 4 + index % 2)]:
            yield _random(seed, index, kind, how_many)


def _propped(shape: list[str], top: int, left: int, color: str) -> list[str]:
    """Place a shape, and fill in under it with a checkerboard of two other colors."""
    others = _COLORS.replace(color, "")
    rows = [["."] * 6 for _ in range(12)]
    for row in range(top, 12):
        for column in range(left, left + len(shape[0])):
            if row - top < len(shape) and shape[row - top][column - left] == "x":
                rows[row][column] = color
            elif row > 0 and rows[row - 1][column] != ".":
                rows[row][column] = others[(row + column) % 2]
    return ["".join(row) for row in rows]


def _random(seed: int, index: int, kind: str, colors: int) -> list[str]:
    cells = random_boards(1, seed=seed, start=index, kind=kind, colors=colors)[0]
    return ["".join(f".{_COLORS}"[code] for code in row) for row in cells.tolist()]
