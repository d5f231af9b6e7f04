"""Drawn cases: those that come first whatever the seed, and those that probe a single rule.

A drawing is its rows, top first, with slashes between them. Two small letters mark a pair: with
moves it is lifted off and played, and without them the board is taken as it stands.
"""

from collections.abc import Iterator
from itertools import cycle

from puyochain._engine.board import Board
from puyochain._engine.constants import CELLS, COLORS, COLUMNS, LETTERS, ROWS, VISIBLE_ROWS
from puyochain._engine.trace import trace

Columns = tuple[str, ...]  # each from the floor up, so that removing a puyo lets the rest fall

COLOR_LETTERS = LETTERS[1 : COLORS + 1]

# The longest chains that 12 and 13 rows hold, in three colors.
CHAIN_OF_18 = "GGGRGG/RRRBBB/GBGRRG/RBBGRB/RRGRGB/RGRRBG/BGGBBR/RRBGRG/GGGBGG/RBBRBR/GGRGGR/GRBBGB"
CHAIN_OF_19 = (
    "RB.gBR/RR.rRR/BGRGRG/BGBBBG/GRGGRG/GBRRGR/BRBGBB/GGBBGG/BGRGBB/GRGBRR/RRGGRB/GBBRBB/BGGGRG"
)

# Two groups of one color that pop together. Only the second drawing of each has a pair.
TWO_FOURS = ("RR.RR./RR.RR.", "...R../...R../R.rR../R.GB../RrBG..")
TWO_FIVES = ("R....R/RR..RR/RR..RR", "...R../...R../..rR../R.RG../R.GB../RrRG..")
TWO_COLORS = "rg..../RG..../RG..../RG...."
BURIED_GARBAGE = "r...../r...../#RR..."  # nothing pops, unless the garbage is read as empty
HIDDEN_PUYO = "/".join([*["R.....", "G....."] * 6, "R..rg."])  # nothing pops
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
    *(f"{color * 4}.." for color in COLOR_LETTERS),
    "RRR...",
    "R.R.../GRGR..",  # diagonals do not join
    "RR..RR",  # nor do the walls
    "R...../GBGRRR",  # nor the end of one row and the start of the next
    "/".join(["R.....", *["G.....", "B....."] * 4, *["R....."] * 3]),  # nor top and floor
    "RRRR../GGGG..",  # groups that pop together: of two colors, of one, and of five
    TWO_FOURS[0],
    "/".join([COLOR_LETTERS + "."] * 4),
    "G...../R...../R...../R...../R...../GGG...",  # a fall of four rows
    "GG..../RR..../RR..../GG....",  # no fall between two groups of one step
    "G...../RRRR../GGGG..",
    "/".join(["RRRRRR"] * 12),  # huge groups
    "/".join(["RRRRRR", "GGGGGR", "RRRRRR", "RGGGGG"] * 3),
    "/".join(["RGRGRG", "GRGRGR"] * 6),  # full, and nothing pops
]

_GROUPS = [  # of 4 to 11
    "RRrr..",
    "RRRrr.",
    "R...../RRrrR.",
    "R...../RRrrRR",
    "R....R/RRrrRR",
    "R....R/RRrrRR/GBRGBG",
    "R....R/RRrrRR/GBRRBG",
    "R....R/RRrrRR/GBRRBG/BGRBGB",
]
_WITH_A_PAIR = [
    "rr....",
    *_GROUPS,
    "....B./...BG./..BGGB/..GBBG/..GBGB/..BGBG/..GBGG/..BGBB/.gGBGG/.gBGBG/.GGBGB/.BBGGB",  # 13
    TWO_COLORS,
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
    colors = cycle(COLOR_LETTERS)
    for shape in (shape.split("/") for shape in _SHAPES.split()):
        for height in (len(shape), VISIBLE_ROWS):
            for place in (str.ljust, str.rjust):
                color = next(colors)
                rows = [place(row.replace("x", color), COLUMNS, ".") for row in shape]
                yield _propped(rows, height, COLOR_LETTERS.replace(color, ""))
    longest = trace(Board(CHAIN_OF_18))
    for board in [*(step.board for step in longest.steps[-2::-1]), longest.start]:
        yield "/".join(str(board).split())  # a chain of every length


def rule_drawings() -> Iterator[str]:
    """The other rules: scores, garbage and the hidden row."""
    yield from _WITH_A_PAIR
    yield from map(layers, ["GBGR", "GBYR", "GBYRP"])
    for drawing in _AT_THE_TOP:
        yield _propped(drawing.split("/"), ROWS, "GB")
    yield from (lone_group(size)[0] for size in range(5, CELLS - COLUMNS + 1))
    yield CHAIN_OF_19


def lone_group(size: int) -> tuple[str, str]:
    """A group of that size. Then one that a pair completes, and which therefore stops at 11."""
    letters = ("R" * size).rjust(CELLS, ".")
    rows = (letters[at : at + COLUMNS] for at in range(0, CELLS, COLUMNS))
    return "/".join(rows), _GROUPS[min(size, 11) - 4]


def tall_moves() -> Iterator[tuple[str, int]]:
    """Boards, and the column where an upright pair fills the death cell, or loses a puyo."""
    yield _propped(["..G..."], 10, "GB"), 2
    yield _propped(["....G.", "...GB."], 12, "GB"), 4


def _propped(rows: list[str], height: int, colors: str) -> str:
    """Raise rows until the first is at `height`, on a checkerboard of two `colors`."""
    grid = [list(row) for row in [*rows, *["......"] * (height - len(rows))]]
    for row in range(1, height):
        for column in range(COLUMNS):
            if grid[row][column] == "." != grid[row - 1][column]:
                grid[row][column] = colors[(height + row + column) % 2]
    return "/".join(map("".join, grid))


def layers(colors: str) -> str:
    """The second step pops a row of four in each of `colors`, as column 1 falls three rows."""
    return "/".join(as_rows(("rb", "RRR" + colors, colors, colors, colors, "")))


def colors_in_step_2(colors: int) -> str:
    """A lone four, and then a four in each of so many colors."""
    if colors == 3:  # with no fourth color: the reds lie on greens, clear of the first step's
        return "/".join(as_rows(("rb", "RRRGBGR", "GBGR", "GBGRR", "GB", "")))
    return layers("GBYRP"[:colors])


def as_columns(rows: list[str]) -> Columns:
    return tuple("".join(column).lstrip(".")[::-1] for column in zip(*rows, strict=True))


def as_rows(columns: Columns) -> list[str]:
    padded = (column[::-1].rjust(ROWS, ".") for column in columns)
    return ["".join(row) for row in zip(*padded, strict=True)]
