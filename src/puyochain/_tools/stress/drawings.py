"""The cases that come first, whatever the seed.

A drawing is its rows, top first, with slashes between them. Two small letters mark a pair: with
moves it is lifted off and played, and without them the board is taken as it stands.
"""

from collections.abc import Iterator
from itertools import cycle

from puyochain._engine.board import Board
from puyochain._engine.trace import trace
from puyochain._tools.stress.shrink import as_rows

COLORS = "RGBYP"

# The longest chains that 12 and 13 rows hold, in three colors.
CHAIN_OF_18 = "GGGRGG/RRRBBB/GBGRRG/RBBGRB/RRGRGB/RGRRBG/BGGBBR/RRBGRG/GGGBGG/RBBRBR/GGRGGR/GRBBGB"
CHAIN_OF_19 = (
    "RB.gBR/RR.rRR/BGRGRG/BGBBBG/GRGGRG/GBRRGR/BRBGBB/GGBBGG/BGRGBB/GRGBRR/RRGGRB/GBBRBB/BGGGRG"
)

TWO_GROUPS = "...R../...R../R.rR../R.GB../RrBG.."  # of one color, popped by one move
# Over 16 bits, with no all clear, no purple, one wall free, and a first group of five.
LARGE_SCORE = "R..BG./YB.YY./GB.RY./GB.RB./GY.RB./RGbBG./RGbRG./RGBYG./GYBYY./RBRBG./GRGGY./YRRGY."

# Every shape of four cells.
_SHAPES = """
    xxxx     x/x/x/x  xx/xx
    xxx/.x.  .x./xxx  x./xx/x.  .x/xx/.x
    xx./.xx  .xx/xx.  x./xx/.x  .x/xx/x.
    x../xxx  ..x/xxx  x./x./xx  .x/.x/xx
    xxx/x..  xxx/..x  xx/x./x.  xx/.x/.x
"""

_FOR_THE_COUNT = [
    "......",
    ".Y..../.YG.../RRYG../RRYGG.",  # the judge's sample
    *(f"{color * 4}.." for color in COLORS),
    "RRR...",
    "R.R.../GRGR..",  # diagonals do not join
    "RR..RR",  # nor do the walls
    "R...../GBGRRR",  # nor the end of one row and the start of the next
    "/".join(["R.....", *["G.....", "B....."] * 4, *["R....."] * 3]),  # nor top and floor
    "RRRR../GGGG..",  # groups that pop together: of two colors, of one, and of five
    "RR.RR./RR.RR.",
    "/".join([COLORS + "."] * 4),
    "G...../R...../R...../R...../R...../GGG...",  # a fall of four rows
    "GG..../RR..../RR..../GG....",  # no fall between two groups of one step
    "G...../RRRR../GGGG..",
    "/".join(["RRRRRR"] * 12),  # huge groups
    "/".join(["RRRRRR", "GGGGGR", "RRRRRR", "RGGGGG"] * 3),
    "/".join(["RGRGRG", "GRGRGR"] * 6),  # full, and nothing pops
]

_WITH_A_PAIR = [
    "rr....",
    "RRrr..",  # groups of 4 to 11
    "RRRrr.",
    "R...../RRrrR.",
    "R...../RRrrRR",
    "R....R/RRrrRR",
    "R....R/RRrrRR/GBRGBG",
    "R....R/RRrrRR/GBRRBG",
    "R....R/RRrrRR/GBRRBG/BGRBGB",
    "....B./...BG./..BGGB/..GBBG/..GBGB/..BGBG/..GBGG/..BGBB/.gGBGG/.gBGBG/.GGBGB/.BBGGB",  # more
    "rg..../RG..../RG..../RG....",  # two colors
    "rr..RR",  # the walls do not join
    "..RRrr/RGBGBG",
    "#RRrr#",  # garbage beside a pop, above it, below it, and only diagonal to it
    "#...../RRrr..",
    "RRrr../#GB#..",
    "RRrr../GBGB#.",
    "##RRrr",  # it does not pass the pop on
    "RRrr.#",  # nor is it reached across a wall
    "#.RRrr",
    "..RRrr/#.GBGB",
    "RRrr.#/GBGB.G",
    "####rg",  # it forms no group
    "###rr.",
]

# These hang from the hidden row.
_AT_THE_TOP = [
    "..r.../..r.../..R.../..R...",  # the hidden row does not pop
    "R...../RRr.../..r...",  # nor is it taken along, but it falls
    "#...../RRr.../..r...",
    "RRRR..",
]


def count_drawings() -> Iterator[str]:
    """What a judge's solution may get wrong: 12 rows, no garbage."""
    yield from _FOR_THE_COUNT
    colors = cycle(COLORS)
    for shape in (shape.split("/") for shape in _SHAPES.split()):
        for height in (len(shape), 12):
            for place in (str.ljust, str.rjust):
                color = next(colors)
                rows = [place(row.replace("x", color), 6, ".") for row in shape]
                yield _propped(rows, height, COLORS.replace(color, ""))
    longest = trace(Board(CHAIN_OF_18))
    for board in [*(step.board for step in longest.steps[-2::-1]), longest.start]:
        yield "/".join(str(board).split())  # a chain of every length


def rule_drawings() -> Iterator[str]:
    """The other rules: scores, garbage and the hidden row."""
    yield from _WITH_A_PAIR
    yield from map(layers, ["GBGR", "GBYR", "GBYRP"])
    for drawing in _AT_THE_TOP:
        yield _propped(drawing.split("/"), 13, "GB")
    for size in range(5, 73):
        yield "/".join(f"{'R' * size:.>72}"[at : at + 6] for at in range(0, 72, 6))
    yield CHAIN_OF_19


def tall_moves() -> Iterator[tuple[str, int]]:
    """Boards, and the column where an upright pair fills the death cell, or loses a puyo."""
    yield _propped(["..G..."], 10, "GB"), 2
    yield _propped(["....G.", "...GB."], 12, "GB"), 4


def _propped(rows: list[str], height: int, colors: str) -> str:
    """Raise rows until the first is at `height`, on a checkerboard of two `colors`."""
    grid = [list(row) for row in [*rows, *["......"] * (height - len(rows))]]
    for row in range(1, height):
        for column in range(6):
            if grid[row][column] == "." != grid[row - 1][column]:
                grid[row][column] = colors[(height + row + column) % 2]
    return "/".join(map("".join, grid))


def layers(colors: str) -> str:
    """The second step pops a row of four in each of `colors`, as column 1 falls three rows."""
    columns = ("rb", "RRR" + colors, colors, colors, colors, "")
    return "/".join(as_rows(columns, 13))
