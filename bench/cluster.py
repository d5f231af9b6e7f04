"""Times `survey` on a local Dask cluster, and extrapolates how many cores one client feeds."""

import time
from concurrent.futures import Executor
from functools import partial
from unittest import mock

from dask.distributed import Client, LocalCluster

from puyochain import survey
from puyochain._tasks import MAX_PENDING
from puyochain._tools.random import survey as surveying
from timing import size

WORKERS = 2
TINY_TASKS = size(2000)
EXAMPLE_BOARDS = size(10**8)  # as in docs/random-testing.md


def seconds(n: int, workers: int = 1, executor: Executor | None = None) -> float:
    start = time.perf_counter()
    survey(n, seed=0, workers=workers, executor=executor)
    return time.perf_counter() - start


def main() -> None:
    cluster = LocalCluster(
        n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        on_dask = partial(seconds, executor=client.get_executor())
        on_dask(size(10**7))  # the workers import puyochain
        with mock.patch.object(surveying, "task_size", return_value=1):
            rate = TINY_TASKS / on_dask(TINY_TASKS)
        rounds = [(on_dask(EXAMPLE_BOARDS), seconds(EXAMPLE_BOARDS, WORKERS)) for _ in range(3)]
    dask, threads = map(min, zip(*rounds, strict=True))
    largest = surveying.task_size(10**15, "ragged", colors=4, workers=1)
    work = seconds(size(largest))

    print(f"tasks of one board: {rate:,.0f} a second")
    print(f"the largest task: {largest:,} boards, {work:.1f} s on one core")
    print(f"cores fed, by extrapolation: {rate * work:,.0f} (pending tasks: {MAX_PENDING:,})")
    print(f"{EXAMPLE_BOARDS:,} boards: {dask:.2f} s on Dask, {threads:.2f} s on {WORKERS} threads")


if __name__ == "__main__":
    main()
