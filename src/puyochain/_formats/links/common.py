"""What the sites' formats share. All list 13 rows of 6 cells, from the hidden row down."""

import string
from collections.abc import Callable, Iterable
from typing import NamedTuple

from puyochain._engine.constants import CELLS
from puyochain._errors import BoardError
from puyochain._formats.wording import quote

COLORS = "RGBYP"  # as both sites with moves number them
_DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase


class Turn(NamedTuple):
    """A pair or a fall of garbage. Only the public records spell a turn in any other way."""

    pair: str = ""  # two letters, the axis first
    placement: tuple[int, int] | None = None  # (column from 0, rotation), if it is placed yet
    garbage: tuple[int, ...] = ()  # a count for each column

    @property
    def is_made(self) -> bool:
        return bool(self.placement or self.garbage)


GoalDigits = tuple[int, int, int]  # the kind, which puyos, and the number


class Link(NamedTuple):
    cells: bytes  # 78 codes
    turns: list[Turn]
    goal: GoalDigits | None = None


def read_cells(symbols: Iterable[str], ours: str, others: dict[str, str]) -> bytes:
    """Translate a symbol a cell. `ours` spells codes 0 to 6; `others` names what we lack."""
    codes = bytearray()
    for symbol in symbols:
        if symbol in others:
            raise BoardError(f"the field holds {others[symbol]}, which puyochain does not model")
        if symbol not in ours:
            raise BoardError(f"damaged: {quote(symbol)} is no cell")
        codes.append(ours.index(symbol))
        if len(codes) > CELLS:
            raise BoardError("the field overflows 13 rows of 6; other sizes are not modeled")
    return bytes(codes).rjust(CELLS, b"\0")


class Base64:
    """The digits of puyop and Ishikawa, which differ only in the last two."""

    def __init__(self, last_two: str) -> None:
        self.digits = _DIGITS + last_two

    def value(self, digit: str) -> int:
        if digit not in self.digits:
            raise BoardError(f"damaged: {quote(digit)} is no digit")
        return self.digits.index(digit)

    def read_field(self, field: str, others: dict[str, str]) -> bytes:
        """A digit is 8 * left + right, for two cells side by side."""
        symbols = (symbol for digit in field for symbol in f"{self.value(digit):02o}")
        return read_cells(symbols, "0123456", others)

    def write_field(self, cells: bytes) -> str:
        digits = (self.digits[8 * cells[at] + cells[at + 1]] for at in range(0, CELLS, 2))
        return "".join(digits).lstrip("0")

    def read_turns(self, moves: str, read_turn: Callable[[int, int], Turn]) -> list[Turn]:
        """A turn is two digits."""
        if len(moves) % 2:
            raise BoardError("damaged: the last move is cut in half")
        turns = []
        for at in range(0, len(moves), 2):
            try:
                turn = read_turn(self.value(moves[at]), self.value(moves[at + 1]))
                if turn.placement in ((0, 3), (5, 1)):
                    raise BoardError("damaged: the child is outside the field")
            except BoardError as error:
                raise BoardError(f"move {at // 2 + 1}, {moves[at : at + 2]!r}: {error}") from None
            turns.append(turn)
        return turns
