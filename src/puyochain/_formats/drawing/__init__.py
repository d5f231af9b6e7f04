"""Pictures of boards, for terminals and as SVG. This package knows nothing of the rules."""

from typing import NamedTuple


class Frame(NamedTuple):
    rows: list[str]  # 13 rows of letters, the hidden one first
    marked: frozenset[tuple[int, int]] = frozenset()  # the cells about to vanish
    caption: str = ""
