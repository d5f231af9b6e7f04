"""Feeds a file, standard input, a link or a drawing in an argument to the text reader."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator

from puyochain._cli.streams import tell, warn
from puyochain._engine.board import codes_of
from puyochain._errors import BoardError
from puyochain._formats.text.line import count_cells, ink_of
from puyochain._formats.text.text import TextReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from puyochain._formats.links.common import Link

_PIECE = 1 << 16  # bytes. With more, malloc hands the memory of each piece back to the system
_DEFAULT_ROWS = 12


def read_links(source: str, rows: int | None) -> Iterator[Link]:
    """Yield each board or link of a source as soon as it is proved. Boards may be short."""
    from puyochain._engine.board import Board  # counting starts faster without these
    from puyochain._formats.links.common import CELLS, Link

    if _is_drawing(source):
        try:
            board = Board(source)
        except BoardError as error:
            raise _refusal(source, error) from None
        yield Link(codes_of(board), [])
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
        if _is_text(source):
            reader.feed(source)
        else:
            yield from _feed_file(reader, source)
        reader.feed("", last=True)
    except BoardError as error:
        yield
        raise _refusal(source, error) from None
    except OSError as error:
        error.filename = name_of(source)  # an error with no name is taken for the output's
        raise
    yield


def _refusal(source: str, error: BoardError) -> BoardError:
    may_be_name = _is_drawing(source) and (
        source.isalpha() or count_cells(source) < len(ink_of(source))
    )
    return BoardError(f"{name_of(source)}: {error}" + "; nor is it a file's name" * may_be_name)


def name_of(source: str) -> str:
    return "<stdin>" if source == "-" else "<argument>" if _is_text(source) else source


def _is_text(source: str) -> bool:
    if source == "-" or os.path.exists(source):
        return False
    return _is_drawing(source) or _is_link(source)


def _is_link(source: str) -> bool:
    from puyochain._formats.links import is_link  # counting a file starts faster without

    return is_link(source)


def _is_drawing(source: str) -> bool:
    """Cells, with some slips. Missing files such as "pop.py" and "../boards/gray" are none."""
    cells, marks = count_cells(source), len(ink_of(source))
    if 2 * cells < max(marks, 6) or os.path.exists(source):
        return False
    if re.fullmatch(r"[^/]{5,7}(/[^/]{5,7})+", source) and marks - cells <= 1:
        return True
    is_lower_case = sum(map(str.islower, source)) > sum(map(str.isupper, source))
    has_empty_cells = bool(re.search(r"\.\.(?![/\\])", source))
    return (has_empty_cells or not is_lower_case) and not _is_link(source)


def _feed_file(reader: TextReader, source: str) -> Iterator[None]:
    """Feed text as soon as it arrives, where a text file would wait to fill its buffer."""
    with open(0 if source == "-" else source, "rb", 0, closefd=source != "-") as file:
        is_typed = file.isatty()
        if is_typed:
            tell("Type a board's rows, then an empty line. Ctrl-C quits.")
        # A byte that is not UTF-8 becomes a surrogate, which only a title may hold.
        pieces = iter(lambda: os.read(file.fileno(), _PIECE), b"")
        for text in codecs.iterdecode(pieces, "utf-8", "surrogateescape"):
            reader.feed(text)
            if is_typed and text.isspace() and not _more_is_pasted(file.fileno()):
                _answer_empty_line(reader)
            yield


def _more_is_pasted(terminal: int) -> bool:
    from select import select  # counting a file starts faster without

    return os.name == "posix" and bool(select([terminal], [], [], 0)[0])


def _answer_empty_line(reader: TextReader) -> None:
    if found := reader.pause():
        rest = f"Type the other {reader.rows - found}, then an empty line."
        tell(f"This board has {found} of its {reader.rows} rows. {rest}")
