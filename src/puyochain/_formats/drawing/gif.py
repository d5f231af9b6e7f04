"""Frames as an animated GIF. This is the only module that needs Pillow."""

import textwrap
from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image, ImageColor, ImageDraw, ImageFont

from puyochain._formats import drawing
from puyochain._formats.drawing import CELL, FRAME_HEIGHT, FRAME_WIDTH, MARGIN, Shot

_SIDE = FRAME_WIDTH + 2 * MARGIN  # where the next pairs and the score start
_WIDTH = _SIDE + 100
_LINE, _LETTERS_A_LINE = 17, 36  # of a heading
_FINE = 4  # puyos are drawn this much larger and then reduced, as Pillow's shapes have hard edges
_BLENDS = 4  # steps from one color to another in the palette


def draw(shots: Sequence[Shot]) -> bytes:
    """Return a GIF that shows each shot for its time, and then starts again."""
    top = MARGIN + _LINE * max(len(_wrap(shot.heading)) for shot in shots)
    palette = _palette()
    first, *rest = (
        _draw_shot(shot, top).quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots
    )
    file, times = BytesIO(), [shot.milliseconds for shot in shots]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return file.getvalue()


def _wrap(heading: str) -> list[str]:
    return [line for long in heading.splitlines() for line in textwrap.wrap(long, _LETTERS_A_LINE)]


def _draw_shot(shot: Shot, top: int) -> Image.Image:
    image = Image.new("RGB", (_WIDTH, top + FRAME_HEIGHT + MARGIN), drawing.PANEL)
    pen = ImageDraw.Draw(image)
    for number, line in enumerate(_wrap(shot.heading)):
        pen.text((MARGIN, MARGIN // 2 + number * _LINE), line, drawing.INK, _font(12))

    for row, letters in enumerate(shot.frame.rows):
        for column, letter in enumerate(letters):
            ground = drawing.MARK if (row, column) in shot.frame.marked else drawing.FIELD
            cell = _draw_cell(letter, ground) if row else _draw_hidden_cell(letter)
            image.paste(cell, (MARGIN + column * CELL, top + row * CELL))
    for x in range(MARGIN, MARGIN + FRAME_WIDTH, 6):
        pen.line([(x, top + CELL - 1), (x + 2, top + CELL - 1)], drawing.FAINT)

    if shot.next_pairs:
        pen.text((_SIDE, top + CELL), "Next", drawing.FAINT, _font(12))
    for place, (axis, child) in enumerate(map(list, shot.next_pairs)):
        x = _SIDE + place * (CELL + MARGIN)
        image.paste(_draw_cell(child, drawing.PANEL), (x, top + 2 * CELL))
        image.paste(_draw_cell(axis, drawing.PANEL), (x, top + 3 * CELL))
    pen.text((_SIDE, top + 5 * CELL), "Score", drawing.FAINT, _font(12))
    pen.text((_SIDE, top + 6 * CELL), f"{shot.score:,}", drawing.INK, _font(17))
    if shot.frame.marked:
        pen.text((_SIDE, top + 8 * CELL), "Chain", drawing.FAINT, _font(12))
        pen.text((_SIDE, top + 9 * CELL), shot.frame.caption, drawing.INK, _font(14))
    return image


@cache
def _draw_cell(letter: str, ground: str) -> Image.Image:
    image = Image.new("RGB", (CELL * _FINE, CELL * _FINE), ground)
    if letter == ".":
        return image.reduce(_FINE)

    def point(x: float, y: float) -> tuple[float, float]:
        return (x + CELL / 2) * _FINE, (y + CELL / 2) * _FINE

    def box(half: float) -> list[tuple[float, float]]:
        return [point(-half, -half), point(half, half)]

    pen, (color, shape) = ImageDraw.Draw(image), drawing.PUYOS[letter]
    edge = drawing.LETTER if ground == drawing.MARK else None
    match shape:
        case drawing.Disc(radius):
            pen.ellipse(box(radius), color, edge, 2)
        case drawing.Ring(radius, width):
            pen.ellipse(box(radius + width / 2), None, color, round(width * _FINE))
        case drawing.Square(half, rounding):
            pen.rounded_rectangle(box(half), rounding * _FINE, color, edge, 2)
        case drawing.Polygon(points):
            pen.polygon([point(x, y) for x, y in points], color, edge, 2)
    if letter != "#":
        pen.text(point(0, 0), letter, drawing.LETTER, _font(10 * _FINE), "mm", stroke_width=1)
    return image.reduce(_FINE)


@cache
def _draw_hidden_cell(letter: str) -> Image.Image:
    empty, full = _draw_cell(".", drawing.PANEL), _draw_cell(letter, drawing.PANEL)
    return Image.blend(empty, full, drawing.HIDDEN_OPACITY)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _palette() -> Image.Image:
    """One for all shots, so that nothing flickers: our colors, and what lies between them."""
    grounds = (drawing.PANEL, drawing.FIELD, drawing.MARK, drawing.LETTER)
    pairs = [(ground, color) for ground in grounds for color, _ in drawing.PUYOS.values()]
    pairs += [(drawing.PANEL, drawing.INK), (drawing.PANEL, drawing.FAINT)]
    colors = dict.fromkeys(
        tuple(a + (b - a) * step // _BLENDS for a, b in zip(ground, ink, strict=True))
        for ground, ink in (map(ImageColor.getrgb, pair) for pair in pairs)
        for step in range(_BLENDS + 1)
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for color in colors for channel in color])
    return palette
