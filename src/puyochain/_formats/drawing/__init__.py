"""Pictures of boards: for terminals, as SVG and as GIF. This package knows nothing of the rules.

Each color has its own shape and letter, so none needs color vision, and a picture brings its own
dark panel, so it reads the same on any page.
"""

from typing import NamedTuple

from puyochain._engine.constants import COLUMNS, ROWS

CELL = 20  # pixels
FRAME_WIDTH, FRAME_HEIGHT = COLUMNS * CELL, ROWS * CELL
MARGIN = 14
PANEL, FIELD, INK, FAINT = "#20242e", "#343a4a", "#f2f4f8", "#8790a5"
MARK, LETTER = "#fff", "#000"  # behind a puyo that is about to vanish; on a puyo
HIDDEN_OPACITY = 0.4


class Frame(NamedTuple):
    rows: list[str]  # 13 rows of letters, the hidden one first
    marked: frozenset[tuple[int, int]] = frozenset()  # the cells about to vanish
    caption: str = ""


class Shot(NamedTuple):
    """A frame of an animation."""

    frame: Frame
    heading: str
    next_pairs: tuple[str, ...]
    score: int  # so far
    milliseconds: int


# Shapes are centered on the origin.
class Disc(NamedTuple):
    radius: float


class Ring(NamedTuple):
    radius: float
    width: float


class Square(NamedTuple):
    half: float
    rounding: float


class Polygon(NamedTuple):
    points: list[tuple[float, float]]


# The colors are adapted from Okabe and Ito's palette.
PUYOS: dict[str, tuple[str, Disc | Ring | Square | Polygon]] = {
    "R": ("#f0642d", Disc(8.5)),
    "G": ("#1fc08e", Square(7.5, 2)),
    "B": ("#56b4e9", Polygon([(0, -9.5), (9.5, 0), (0, 9.5), (-9.5, 0)])),
    "Y": ("#f0e442", Polygon([(-9.5, -8), (9.5, -8), (3, 8.5), (-3, 8.5)])),
    "P": ("#dd8fc0", Polygon([(0, -9.5), (9, -2.5), (5.5, 8.5), (-5.5, 8.5), (-9, -2.5)])),
    "#": ("#b9bfcc", Ring(5.5, 2.5)),
}
