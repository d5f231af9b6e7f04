"""A progress bar on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, unit: str, shown: bool) -> Iterator[Callable[[int], object]]:
    if shown:
        from tqdm import tqdm

        # tqdm's monitor thread would outlive the call.
        unmonitored = type("Bar", (tqdm,), {"monitor_interval": 0})
        with unmonitored(total=total, unit=f" {unit}", unit_scale=True, leave=False) as bar:
            yield bar.update
    else:
        yield lambda done: None
