"""A progress bar on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_LOCK = threading.RLock()
_ABBREVIATED = 100_000  # from this total on, as 100k; below it, 3 would be written 3.00


@contextmanager
def progress_bar(total: int | None, unit: str, shown: bool) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar. With no `total`, the bar only counts."""
    if not shown or sys.stderr is None:
        yield lambda done: None
        return

    from tqdm import tqdm

    def refresh(bar: Any, **options: Any) -> None:
        """tqdm's own keeps the lock after a Ctrl-C, and other threads would wait for ever."""
        with _LOCK:
            tqdm.refresh(bar, nolock=True)

    # tqdm's monitor thread would outlive the call, and making its own lock would fix
    # multiprocessing's start method.
    bar_class = type("Bar", (tqdm,), {"monitor_interval": 0, "_lock": _LOCK, "refresh": refresh})
    abbreviated = total is not None and total >= _ABBREVIATED
    with bar_class(
        total=total, unit=f" {unit}", unit_scale=abbreviated, miniters=1, leave=False
    ) as bar:
        yield bar.update
