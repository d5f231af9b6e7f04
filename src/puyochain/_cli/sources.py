"""Feeds a file, standard input, a link or a drawing in an argument to the text reader."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator

from puyochain._cli.streams import tell, warn
from puyochain._errors import BoardError
from puyochain._input.line import count_cells
from puyochain._input.text import TextReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from puyochain._formats.links.common import Link

_PIECE = 1 << 18  # bytes
_DEFAULT_ROWS = 12


def read_links(source: str, rows: int | None) -> Iterator[Link]:
    """Yield each board or link of a source as soon as it is proved. Boards may be short."""
    from puyochain._board.board import Board  # counting starts faster without these
    from puyochain._formats.links.common import CELLS, Link

    if _is_drawing(source):
        try:
            board = Board(source)
        except BoardError as error:
            raise BoardError(f"{name_of(source)}: {error}") from None
        yield Link(bytes(board._codes()), [])
        return
    waiting, given = bytearray(), 0
    for reader in feed(source, rows, keep_links=True):
        waiting += reader.take()
        while given < reader.proved:
            yield reader.links.pop(given, Link(bytes(waiting[:CELLS]), []))
            del waiting[:CELLS]
            given += 1


def feed(source: str, rows: int | None, keep_links: bool = False) -> Iterator[TextReader]:
    """Yield the reader whenever it may have new boards, and once more before a refusal."""
    reader = TextReader(rows or _DEFAULT_ROWS, keep_links)
    may_warn = rows is None
    for _ in _feed_pieces(reader, source):
        if may_warn and reader.doubtful_line:
            may_warn = False
            warn(
                f"{name_of(source)}: line {reader.doubtful_line}: these rows are read as boards "
                "of 12, some of which float; if they are boards of 13, give --rows 13, and "
                "otherwise --rows 12"
            )
        if reader.doubtful_banner:
            warn(
                f"{name_of(source)}: line {reader.doubtful_banner}: no rows follow this line of "
                "'#', so it is read as a board of garbage; if it is a banner, remove it"
            )
        yield reader


def _feed_pieces(reader: TextReader, source: str) -> Iterator[None]:
    try:
        for text in [source] if _is_text(source) else _read_pieces(source):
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
    return "<stdin>" if source == "-" else "<argument>" if _is_text(source) else source


def _is_text(source: str) -> bool:
    if source == "-" or os.path.exists(source):
        return False
    from puyochain._formats.links import is_link

    return _is_drawing(source) or is_link(source)


def _is_drawing(source: str) -> bool:
    """Rows between slashes, with one slip at most. A missing file "pop.py" is no row."""
    if not re.fullmatch(r"[^/]{5,7}(/[^/]{5,7})+|[^/a-z]{6}", source) or os.path.exists(source):
        return False
    return count_cells(source) + source.count("/") >= len(source) - ("/" in source)


def _read_pieces(source: str) -> Iterator[str]:
    """Give text as soon as it arrives, where a text file would wait to fill its buffer."""
    with open(0 if source == "-" else source, "rb", 0, closefd=source != "-") as file:
        if file.isatty():
            tell("Type a board's rows, then an empty line. Ctrl-C quits.")
        # A byte that is not UTF-8 becomes a surrogate, which only a title may hold.
        pieces = iter(lambda: os.read(file.fileno(), _PIECE), b"")
        yield from codecs.iterdecode(pieces, "utf-8", "surrogateescape")
