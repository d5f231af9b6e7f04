"""Frames as SVG.

Each color has its own shape and letter, so none needs color vision, and the picture brings its
own dark panel, so it reads the same on any page. Nothing has an id that two could share.
"""

from html import escape

from puyochain._formats.drawing import Frame

_CELL = 20
_FRAME_WIDTH, _FRAME_HEIGHT = 6 * _CELL, 13 * _CELL
_MARGIN = 14
_LINE = 22  # the height of a heading or a caption
_ACROSS = 6  # frames in a line
_PANEL, _FIELD, _INK, _FAINT = "#20242e", "#343a4a", "#f2f4f8", "#8790a5"

# Centered on the origin. The colors are adapted from Okabe and Ito's palette.
_PUYOS = {
    "R": '<circle r="8.5" fill="#f0642d"/>',
    "G": '<rect x="-7.5" y="-7.5" width="15" height="15" rx="2" fill="#1fc08e"/>',
    "B": '<path d="M0-9.5 9.5 0 0 9.5-9.5 0z" fill="#56b4e9"/>',
    "Y": '<path d="M-9.5-8H9.5L3 8.5H-3z" fill="#f0e442"/>',
    "P": '<path d="M0-9.5 9-2.5 5.5 8.5H-5.5L-9-2.5z" fill="#dd8fc0"/>',
    "#": '<circle r="5.5" fill="none" stroke="#b9bfcc" stroke-width="2.5"/>',
}


def draw(scenes: list[tuple[str, list[Frame]]]) -> str:
    """Draw each scene, a heading and its frames, under the one before."""
    parts, width, y = [], 0, _MARGIN
    for heading, frames in scenes:
        if heading:
            parts.append(_text(heading, _MARGIN, y + 12, 'font-size="14" font-weight="bold"'))
            width, y = max(width, 2 * _MARGIN + 9 * len(heading)), y + _LINE
        for first in range(0, len(frames), _ACROSS):
            y += _LINE * bool(frames[first].caption)
            for place, frame in enumerate(frames[first : first + _ACROSS]):
                x = _MARGIN + place * (_FRAME_WIDTH + _MARGIN)
                parts.append(f'<g transform="translate({x} {y})">{_draw_frame(frame)}</g>')
                width = max(width, x + _FRAME_WIDTH + _MARGIN)
            y += _FRAME_HEIGHT + _MARGIN
    title = escape(scenes[0][0] or "A Puyo Puyo board")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" '
        f'viewBox="0 0 {width} {y}" font-family="sans-serif" role="img"><title>{title}</title>\n'
        f'<rect width="{width}" height="{y}" rx="8" fill="{_PANEL}"/>\n'
        + "\n".join([*parts, "</svg>\n"])
    )


def _draw_frame(frame: Frame) -> str:
    parts = [
        _text(frame.caption, 0, -7, 'font-size="12"'),
        f'<rect y="{_CELL}" width="{_FRAME_WIDTH}" height="{12 * _CELL}" fill="{_FIELD}"/>',
        f'<path d="M.5 {_CELL}V.5H{_FRAME_WIDTH - 0.5}V{_CELL}z" fill="none" stroke="{_FAINT}" '
        'stroke-dasharray="3 3"/>',
    ]
    for row, letters in enumerate(frame.rows):
        for column, letter in enumerate(letters):
            if letter != ".":
                parts.append(_draw_puyo(letter, row, column, (row, column) in frame.marked))
    return "".join(parts)


def _draw_puyo(letter: str, row: int, column: int, marked: bool) -> str:
    parts = [_PUYOS[letter]]
    if marked:
        parts.insert(0, '<rect x="-10" y="-10" width="20" height="20" fill="#fff"/>')
    if letter != "#":
        parts.append(
            f'<text y="3.5" font-size="10" font-weight="bold" text-anchor="middle">{letter}</text>'
        )
    style = ' opacity=".4"' if row == 0 else ' stroke="#000" stroke-width=".6"' if marked else ""
    x, y = column * _CELL + _CELL // 2, row * _CELL + _CELL // 2
    return f'<g transform="translate({x} {y})"{style}>{"".join(parts)}</g>'


def _text(text: str, x: int, y: int, style: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{_INK}" {style}>{escape(text)}</text>' if text else ""
