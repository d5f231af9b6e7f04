from collections.abc import Callable
from threading import Event

TRIALS_A_POLL: int

class Tree:
    stop: Event | None
    @property
    def root_count(self) -> int: ...
    @property
    def pair_count(self) -> int: ...
    @property
    def may_end_early(self) -> bool: ...
    def walk(
        self, first: int, stop: int, prefix: bytes, on_poll: Callable[[int], object] | None = None
    ) -> int: ...
