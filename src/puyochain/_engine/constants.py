"""Names for the cell codes."""

from enum import IntEnum

from puyochain._names import public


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
