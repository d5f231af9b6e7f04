"""Feeds a file, standard input or a link to the text reader."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator

from puyochain._cli.streams import tell
from puyochain._errors import BoardError
from puyochain._input.text import TextReader

_PIECE = 1 << 18  # bytes
_DEFAULT_ROWS = 12


def feed(source: str, rows: int | None, keep_games: bool = False) -> Iterator[TextReader]:
    """Yield the reader whenever it may have new boards, and once more before a refusal."""
    reader = TextReader(rows or _DEFAULT_ROWS, keep_games)
    may_warn = rows is None
    for _ in _feed_pieces(reader, source):
        if may_warn and reader.doubtful_line:
            may_warn = False
            tell(
                f"puyochain: warning: {name_of(source)}: line {reader.doubtful_line}: these rows "
                "are read as boards of 12, some of which float; if they are boards of 13, give "
                "--rows 13, and otherwise --rows 12"
            )
        yield reader


def _feed_pieces(reader: TextReader, source: str) -> Iterator[None]:
    try:
        for text in [source] if _is_link(source) else _read_pieces(source):
            reader.feed(text)
            yield
        reader.feed("", last=True)
    except BoardError as error:
        yield
        raise BoardError(f"{name_of(source)}: {error}") from None
    except OSError as error:
        error.filename = name_of(source)  # an error with no name is taken for the output's
        raise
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
            tell("Type a board's rows, then an empty line. Ctrl-C quits.")
        # A byte that is not UTF-8 becomes a surrogate, which only a title may hold.
        pieces = iter(lambda: os.read(file.fileno(), _PIECE), b"")
        yield from codecs.iterdecode(pieces, "utf-8", "surrogateescape")
