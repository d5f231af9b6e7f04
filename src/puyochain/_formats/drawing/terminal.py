"""Frames side by side, in ASCII.

1: +40          2: +320
|. Y . . . . |  |. . . . . . |
|R*R*Y G . . |  |. Y*Y*G . . |
"""

from puyochain._engine.constants import COLUMNS, ROWS
from puyochain._formats.drawing import Frame

_WIDTH = 14
_GAP = "  "
_ANSI_COLORS = {"R": "1;31", "G": "1;32", "B": "1;34", "Y": "1;33", "P": "1;35", "#": "0", ".": "2"}


def draw(heading: str, frames: list[Frame], width: int = 80, color: bool = False) -> str:
    """Draw as many frames in a line as fit `width`. Rows that are always empty are left out."""
    used = [row for frame in frames for row in range(ROWS) if frame.rows[row].strip(".")]
    top = min(used, default=ROWS - 1)
    across = max((width + len(_GAP)) // (_WIDTH + len(_GAP)), 1)
    drawn = [_draw_frame(frame, top, color) for frame in frames]
    bands = [
        "\n".join(_GAP.join(lines).rstrip() for lines in zip(*drawn[at : at + across], strict=True))
        for at in range(0, len(drawn), across)
    ]
    return heading + "\n" + "\n\n".join(bands)


def _draw_frame(frame: Frame, top: int, color: bool) -> list[str]:
    lines = [frame.caption.ljust(_WIDTH)] if frame.caption else []
    for row in range(top, ROWS):
        cells = "".join(
            _draw_cell(letter, (row, column) in frame.marked, color)
            for column, letter in enumerate(frame.rows[row])
        )
        lines += [f"|{cells}|"] if row else [f":{cells}:", "+" + "- " * COLUMNS + "+"]
    return [*lines, "+" + "--" * COLUMNS + "+"]


def _draw_cell(letter: str, marked: bool, color: bool) -> str:
    text = letter + ("*" if marked else " ")
    return f"\x1b[{_ANSI_COLORS[letter]}{';7' if marked else ''}m{text}\x1b[0m" if color else text
