"""Pictures of boards, for terminals, as SVG and as GIF. This package knows nothing of the rules."""

from typing import NamedTuple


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
