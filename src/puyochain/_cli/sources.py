"""Reads a source (a file, standard input, a link or a board), and `puyochain count`."""

from __future__ import annotations

import io
import os
import re
import stat
from argparse import Namespace
from collections.abc import Callable, Iterator

from puyochain._cli.streams import tell
from puyochain._engine.constants import CELLS, COLUMNS, ROWS, VISIBLE_ROWS
from puyochain._errors import BoardError
from puyochain._formats.text import Stream, native, read_one  # type: ignore[attr-defined]
from puyochain._formats.text.grammar import Batch, is_link
from puyochain._formats.text.lines import count_cells, marks_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

    from puyochain._formats.links.common import Link

_PIECE = 1 << 16  # bytes. With more, malloc hands the memory of each piece back to the system
_MAX_HELD = 1 << 20  # bytes. More unconfirmed boards than this wait in a temporary file
_LETTERS = b"0123456789abcdefghij".ljust(256)  # one for each count, until it gets its two digits


def count(arguments: Namespace) -> int:
    for source in arguments.sources or ["-"]:
        batches = _read(source, arguments.rows, "count")
        for counts, _ in _confirmed(batches, native.count_each, _PIECE):
            # A loop over the counts would take longer than reading their boards.
            lines = bytearray(b"\n") * (2 * len(counts))
            lines[::2] = counts.translate(_LETTERS)
            for chains in filter(counts.__contains__, range(10, 20)):
                lines = lines.replace(_LETTERS[chains : chains + 1], b"%d" % chains)
            print(lines.decode("ascii"), end="")
    return 0


def read_boards(source: str, rows: int | None) -> Iterator[tuple[bytes, Link | None]]:
    """Yield each board's 78 codes, and the link that it came from, if any. Boards may be short."""

    def padded(cells: bytes, height: int) -> bytes:
        starts = range(0, len(cells), height * COLUMNS)
        return b"".join(cells[at : at + starts.step].rjust(CELLS, b"\0") for at in starts)

    return _confirmed(_read(source, rows, "show"), padded, CELLS)


def _confirmed(
    batches: Iterator[Batch], convert: Callable[[bytes, int], bytes | bytearray], size: int
) -> Iterator[tuple[bytes, Link | None]]:
    """Hold converted boards until they are confirmed, then yield them `size` bytes at a time."""
    held: IO[bytes] = io.BytesIO()
    try:
        for batch in batches:
            if batch is None or batch[2]:  # a link also confirms the boards before it
                held.seek(0)
                while piece := held.read(size):
                    yield piece, None
                held.truncate(held.seek(0))
            if batch and batch[2]:
                yield bytes(convert(*batch[:2])), batch[2]
            elif batch:
                if isinstance(held, io.BytesIO) and held.tell() > _MAX_HELD:
                    from tempfile import TemporaryFile  # the command starts faster without

                    earlier, held = held.getvalue(), TemporaryFile()  # noqa: SIM115
                    held.write(earlier)
                held.write(convert(*batch[:2]))
    finally:
        held.close()


def _read(source: str, rows: int | None, use: str) -> Iterator[Batch]:
    try:
        if use == "show" and _is_board(source):
            yield from ((read_one(source, True).rjust(CELLS, b"\0"), ROWS, None), None)
        elif name_of(source) == "<argument>":
            yield from Stream(iter([source.encode("utf-8", "surrogateescape")])).boards(rows, use)
        else:
            with open(0 if source == "-" else source, "rb", 0, closefd=source != "-") as file:
                yield from _stream_of(file, rows or VISIBLE_ROWS).boards(rows, use)
    except BoardError as error:
        is_cells = count_cells(source) == len(marks_of(source)) and not source.isalpha()
        doubt = "; nor is it a file's name" if _is_board(source) and not is_cells else ""
        raise BoardError(f"{name_of(source)}: {error}{doubt}") from None


def name_of(source: str) -> str:
    if source == "-":
        return "<stdin>"
    is_text = not os.path.exists(source) and (_is_board(source) or is_link(source))
    return "<argument>" if is_text else source


def _is_board(source: str) -> bool:
    """Cells with some typos, or other marks. Missing files such as "../boards/gray" are none."""
    cells, marks = count_cells(source), marks_of(source)
    if source == "-" or os.path.exists(source) or is_link(source):
        return False
    has_few_kinds = len(marks) > CELLS // 2 and len(set(marks)) < 10
    if "\n" in source or has_few_kinds or re.fullmatch("[^a-zA-Z]{6,}", marks):
        return True
    if re.fullmatch(r"[^/]{5,7}(/[^/]{5,7})+", source) and len(marks) - cells <= 1:
        return True
    is_lower_case = sum(map(str.islower, source)) > sum(map(str.isupper, source))
    has_empty_cells = bool(re.search(r"\.\.(?![/\\])", source))
    return 2 * cells >= max(len(marks), COLUMNS) and (has_empty_cells or not is_lower_case)


def _stream_of(file: io.FileIO, height: int) -> Stream:
    """Take text as soon as it arrives, where a text file would wait to fill its buffer."""

    def read_piece() -> bytes:
        print(end="", flush=True)  # whoever writes the input may be waiting for the answers
        return os.read(file.fileno(), _PIECE)

    def has_more() -> bool:
        if is_on_disk or os.name != "posix":
            return is_on_disk
        from select import select  # counting a file starts faster without

        return bool(select([file], [], [], 0)[0])

    def reply(found: int) -> None:
        rest = f"Type the other {height - found}, then an empty line."
        tell(f"This board has {found} of its {height} rows. {rest}")

    is_on_disk = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    if file.isatty():
        tell("Type a board's rows, then an empty line. Ctrl-C quits.")
    return Stream(iter(read_piece, b""), has_more, reply if file.isatty() else None)
