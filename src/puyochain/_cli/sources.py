"""Feeds a file, standard input or a link to the text reader."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Iterator

from puyochain._errors import BoardError
from puyochain._input.text import TextReader

_PIECE = 1 << 18  # bytes


def feed(reader: TextReader, source: str) -> Iterator[None]:
    """Yield whenever `reader` may have new boards, and once more before a refusal."""
    try:
        for text in [source] if _is_link(source) else _read_pieces(source):
            reader.feed(text)
            yield
        reader.feed("", last=True)
    except BoardError as error:
        yield
        raise BoardError(f"{name_of(source)}: {error}") from None
    yield


def name_of(source: str) -> str:
    return "<stdin>" if source == "-" else "<argument>" if _is_link(source) else source


def _is_link(source: str) -> bool:
    if source == "-" or os.path.exists(source):
        return False
    from puyochain._formats.links import is_link

    return is_link(source)


def _read_pieces(source: str) -> Iterator[str]:
    """Give text as soon as it arrives, where a text file would wait to fill its buffer."""
    with open(0 if source == "-" else source, "rb", 0, closefd=source != "-") as file:
        if file.isatty():
            print("Type a board's rows, then an empty line. Ctrl-C quits.", file=sys.stderr)
        # A byte that is not UTF-8 becomes a surrogate, which the reader refuses with its place.
        pieces = iter(lambda: os.read(file.fileno(), _PIECE), b"")
        yield from codecs.iterdecode(pieces, "utf-8", "surrogateescape")
