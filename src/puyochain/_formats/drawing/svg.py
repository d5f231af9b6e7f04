"""Frames as SVG. Nothing has an id that two pictures on a page could share."""

from html import escape

from puyochain._formats import drawing
from puyochain._formats.drawing import CELL, FIELD, FRAME_HEIGHT, FRAME_WIDTH, MARGIN, Frame

_LINE = 22  # the height of a heading's line or a caption
_ACROSS = 6  # frames in a line


def draw(scenes: list[tuple[str, list[Frame]]]) -> str:
    """Draw each scene, a heading and its frames, under the one before."""
    elements, width, y = [], 0, MARGIN
    for heading, frames in scenes:
        for line in heading.splitlines():
            elements.append(_text(line, MARGIN, y + 12, 'font-size="14" font-weight="bold"'))
            width, y = max(width, 2 * MARGIN + 9 * len(line)), y + _LINE
        for first in range(0, len(frames), _ACROSS):
            y += _LINE if frames[first].caption else 0
            for place, frame in enumerate(frames[first : first + _ACROSS]):
                x = MARGIN + place * (FRAME_WIDTH + MARGIN)
                elements.append(f'<g transform="translate({x} {y})">{_draw_frame(frame)}</g>')
                width = max(width, x + FRAME_WIDTH + MARGIN)
            y += FRAME_HEIGHT + MARGIN
    title = escape(scenes[0][0].partition("\n")[0] or "A Puyo Puyo board")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" '
        f'viewBox="0 0 {width} {y}" font-family="sans-serif" role="img"><title>{title}</title>\n'
        f'<rect width="{width}" height="{y}" rx="8" fill="{drawing.PANEL}"/>\n'
        + "\n".join([*elements, "</svg>\n"])
    )


def _draw_frame(frame: Frame) -> str:
    elements = [
        _text(frame.caption, 0, -7, 'font-size="12"'),
        f'<rect y="{CELL}" width="{FRAME_WIDTH}" height="{FRAME_HEIGHT - CELL}" fill="{FIELD}"/>',
        f'<path d="M.5 {CELL}V.5H{FRAME_WIDTH - 0.5}V{CELL}z" fill="none" '
        f'stroke="{drawing.FAINT}" stroke-dasharray="3 3"/>',
    ]
    for row, letters in enumerate(frame.rows):
        for column, letter in enumerate(letters):
            if letter != ".":
                elements.append(_draw_puyo(letter, row, column, (row, column) in frame.marked))
    return "".join(elements)


def _draw_puyo(letter: str, row: int, column: int, marked: bool) -> str:
    elements = [_draw_shape(letter)]
    if marked:
        elements.insert(0, f'<rect x="-10" y="-10" width="20" height="20" fill="{drawing.MARK}"/>')
    if letter != "#":
        elements.append(
            f'<text y="3.5" font-size="10" font-weight="bold" text-anchor="middle">{letter}</text>'
        )
    look = f' stroke="{drawing.LETTER}" stroke-width=".6"' if marked else ""
    if row == 0:
        look = f' opacity="{drawing.HIDDEN_OPACITY}"'
    x, y = column * CELL + CELL // 2, row * CELL + CELL // 2
    return f'<g transform="translate({x} {y})"{look}>{"".join(elements)}</g>'


def _draw_shape(letter: str) -> str:
    color, shape = drawing.PUYOS[letter]
    match shape:
        case drawing.Disc(radius):
            return f'<circle r="{radius}" fill="{color}"/>'
        case drawing.Ring(radius, width):
            return f'<circle r="{radius}" fill="none" stroke="{color}" stroke-width="{width}"/>'
        case drawing.Square(half, rounding):
            box = f'x="{-half}" y="{-half}" width="{2 * half:g}" height="{2 * half:g}"'
            return f'<rect {box} rx="{rounding}" fill="{color}"/>'
    points = " ".join(f"{x} {y}" for x, y in shape.points)
    return f'<path d="M{points}z" fill="{color}"/>'


def _text(text: str, x: int, y: int, look: str) -> str:
    return (
        f'<text x="{x}" y="{y}" fill="{drawing.INK}" {look}>{escape(text)}</text>' if text else ""
    )
