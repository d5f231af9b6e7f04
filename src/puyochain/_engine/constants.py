"""The board's size and its cell codes, for Python. kernels/layout.pxd has them for Cython."""

from enum import IntEnum

from puyochain._names import public

COLUMNS = 6
ROWS = 13  # row 0 is hidden, row 12 is the floor
VISIBLE_ROWS = 12
CELLS = ROWS * COLUMNS
MIN_GROUP = 4  # the fewest puyos that pop
COLORS = 5  # codes 1 to 5
MOVE_COUNT = 22
START_COLUMN = 2  # where a pair appears
LETTERS = ".RGBYP#"  # by code
# The frames that a fall of 0 to 13 rows takes from rest. rules/clock.pxd has them for Cython.
SLOW_FALL = (0, 10, 16, 22, 24, 28, 32, 34, 36, 40, 42, 44, 46, 48)


@public
class Color(IntEnum):
    """A cell's code. Any call that takes a code takes one of these."""

    EMPTY = 0
    RED = 1
    GREEN = 2
    BLUE = 3
    YELLOW = 4
    PURPLE = 5
    GARBAGE = 6
