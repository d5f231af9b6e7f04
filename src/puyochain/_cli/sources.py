"""Feeds a file or standard input to the text reader."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Iterator

from puyochain._core.text import TextReader
from puyochain._errors import BoardError

_PIECE = 1 << 18  # bytes


def feed(reader: TextReader, source: str) -> Iterator[None]:
    """Yield whenever `reader` may have new boards, and once more before a refusal."""
    standard_input = source == "-"
    # A byte that is not UTF-8 reaches the reader as a surrogate, and is refused with its place.
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    with open(0 if standard_input else source, "rb", 0, closefd=not standard_input) as file:
        if file.isatty():
            print("Type a board's rows, then an empty line. Ctrl-C quits.", file=sys.stderr)
        last = False
        while not last:
            piece = file.read(_PIECE)
            last = not piece
            try:
                reader.feed(decoder.decode(piece, last), last)
            except BoardError as error:
                yield
                raise BoardError(f"{'<stdin>' if standard_input else source}: {error}") from None
            yield
