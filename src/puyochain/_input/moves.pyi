from collections.abc import Iterable
from typing import TypeVar

from puyochain._input.aliases import Integer, Pair

_Item = TypeVar("_Item")

def in_order(values: Iterable[_Item], name: str) -> Iterable[_Item]: ...
def read_colors(pair: Pair) -> tuple[int, int]: ...
def read_move(move: Integer) -> int: ...
