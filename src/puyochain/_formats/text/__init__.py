"""Reads boards from text: one grammar in Python, and a native loop for boards that repeat a shape.

docs/rules-and-formats.md states the grammar for users.
"""

import codecs
import re
from collections import deque
from collections.abc import Callable, Iterator
from os import PathLike

from puyochain._engine.constants import COLUMNS, ROWS, VISIBLE_ROWS
from puyochain._errors import BoardError
from puyochain._formats.text import native  # type: ignore[attr-defined]
from puyochain._formats.text.faults import fault_in, library_height as library_height
from puyochain._formats.text.grammar import Batch, Grammar, with_blanks_filled, without_bars
from puyochain._formats.text.lines import CELL, MAX_LINE, Line

MAX_TEXT = 65_536  # characters, in the text of one board
_ANY_CELL = bytes.maketrans(CELL[1:-1].encode(), bytes(len(CELL) - 2))
_ANY_DIGIT = bytes.maketrans(b"0123456789", b"\1" * 10)


class Stream:
    """Text that arrives in `pieces`. `has_more` tells whether the next piece is there already.

    `reply` is for a person at a terminal: see `Line`.
    """

    def __init__(
        self,
        pieces: Iterator[bytes],
        has_more: Callable[[], bool] = lambda: True,
        reply: Callable[[int], None] | None = None,
    ) -> None:
        self.pieces, self.has_more, self.reply = pieces, has_more, reply
        self.text, self.at, self.number = b"", 0, 0  # the last line's number
        self.recent: deque[bytes] = deque(maxlen=2 * ROWS)  # lines as they came, with their ends

    def boards(self, rows: int | None, use: str) -> Iterator[Batch]:
        lines = with_blanks_filled(without_bars(self.lines()), rows or VISIBLE_ROWS)
        return Grammar(rows, use).read(lines, self.repeats)

    def read_piece(self) -> bool:
        piece = next(self.pieces, b"")
        self.text, self.at = self.text[self.at :] + piece, 0
        return bool(piece)

    def lines(self) -> Iterator[Line]:
        line_end = re.compile(rb"\n|\r\n|\r(?=.)")  # a last "\r" waits, as its "\n" may yet come
        while True:
            end = line_end.search(self.text, self.at)
            if not end:
                so_far = codecs.utf_8_decode(self.text[self.at :], "surrogateescape")[0]
                if len(so_far.rstrip("\r")) <= MAX_LINE and self.read_piece():
                    continue
                if not self.text:
                    return
            stop = end.end() if end else len(self.text)
            self.recent.append(self.text[self.at : stop])
            self.at, self.number = stop, self.number + 1
            # A byte that is not UTF-8 becomes a surrogate, which only a title may hold.
            text = self.recent[-1].rstrip(b"\r\n").decode("utf-8", "surrogateescape")
            line = _line(self.number, text)
            if self.reply and not text.strip() and stop == len(self.text) and not self.has_more():
                line.reply = self.reply
            yield line
            if not end:
                return

    def repeats(self, gap: list[Line], board: list[Line]) -> Iterator[bytes]:
        """Skip the boards that are written as this one is, and yield their codes."""
        if board[-1].number != self.number:  # an earlier stage has read ahead
            return
        lines = list(self.recent)[-len(gap) - len(board) :]
        above, rows = b"".join(lines[: len(gap)]), b"".join(lines[len(gap) :]).translate(_ANY_CELL)
        cells = sum(line.rows for line in board) * COLUMNS
        if rows.count(0) != cells or b"\1" in above:  # as with full-width cells
            return
        # In a long title, or after a "%", it may matter which digits there are.
        if b"%" not in above and all(len(line.text) < 64 for line in gap):
            above = above.translate(_ANY_DIGIT)
        shape = above + rows
        while True:
            if codes := native.read_repeats(self.text, self.at, shape):
                self.at += len(codes) // cells * len(shape)
                self.number += len(codes) // cells * len(lines)
                yield codes
            has_run_out = len(self.text) - self.at < 3 * len(shape)
            if not (has_run_out and self.has_more() and self.read_piece()):
                return


def _line(number: int, text: str) -> Line:
    if len(text) > MAX_LINE:
        raise fault_in(Line(number, text[: MAX_LINE + 1]))
    return Line(number, text)


def read_one(text: str, may_be_short: bool) -> bytes:
    """Return the codes of a text that holds exactly one board, of as many rows as it has."""
    if len(text) > MAX_TEXT:
        raise BoardError(f"the text of one board may have at most {MAX_TEXT} characters")
    given = (_line(*line) for line in enumerate(re.split("\r\n|\r|\n", text), 1))
    lines = list(with_blanks_filled(without_bars(given), VISIBLE_ROWS))
    written = [line for line in lines if not line.is_blank]
    rows = sum(line.rows for line in written if len(written) == 1 or not line.is_banner())
    height = rows if rows == ROWS or (may_be_short and 0 < rows < ROWS) else VISIBLE_ROWS
    if (may_be_short and not written) or [line.rows for line in written] == [height]:
        return b"".join(line.cells for line in written)  # alone, even a line of "#" is a board
    boards = [batch[0] for batch in Grammar(height, "library").read(iter(lines)) if batch]
    if len(boards) > 1:
        raise BoardError(f"{len(boards)} boards found, 1 expected; a batch takes a file's Path")
    return boards[0]


def read_file(path: PathLike[str]) -> Iterator[tuple[bytes, int]]:
    """Yield the codes of some boards at a time, and their height. A later fault voids them."""
    with open(path, "rb") as file:
        batches = Stream(iter(lambda: file.read(1 << 16), b"")).boards(None, "count")
        yield from (batch[:2] for batch in batches if batch)


def read_row(number: int, text: str) -> bytes:
    line = _line(number, text)
    if line.rows != 1:
        raise fault_in(line)
    return line.cells


def rows_of_short_form(text: str) -> int:
    line = Line(1, text)
    return line.rows if line.is_short_form() else 0
