from typing import Any

from puyochain._engine.board import Board

__pyx_capi__: dict[str, Any]

def last_refused() -> tuple[str, Board, list[int]]: ...
