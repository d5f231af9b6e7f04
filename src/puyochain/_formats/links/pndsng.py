"""pndsng.com/puyo/index.html?CODE, where a letter may be followed by a repeat count."""

from __future__ import annotations

import re
from itertools import groupby

from puyochain._errors import BoardError
from puyochain._formats.links.common import CELLS, Link, Turn, read_cells

HOSTS = ("pndsng.com",)
_LETTERS = "abecdfg"
_OTHERS = {"h": "an iron puyo", "i": "a wall", "j": "a point puyo", "k": "a hard puyo"}


def decode(path: str, query: str | None) -> Link:
    if path not in ("puyo/index.html", "puyo/") or query is None:
        raise BoardError("only /puyo/index.html?CODE holds a board")
    letters = ""
    for letter, count in re.findall("(.)([0-9]*)", query, re.DOTALL):
        if count.startswith("0"):
            raise BoardError("damaged: a run length starts with 0")
        if len(count) > 2 or len(letters) + int(count or 1) > CELLS:
            raise BoardError(f"a run length overflows the field's {CELLS} cells")
        letters += letter * int(count or 1)
    cells = read_cells(letters, _LETTERS, _OTHERS)
    if len(letters) < CELLS:
        raise BoardError(f"damaged: {len(letters)} cells, {CELLS} expected")
    return Link(cells, [])


def encode(cells: bytes, turns: list[Turn]) -> str:
    runs = [(_LETTERS[code], len(list(run))) for code, run in groupby(cells)]
    code = "".join(f"{letter}{count}" if count > 1 else letter for letter, count in runs)
    return f"https://www.pndsng.com/puyo/index.html?{code}"
