"""A survey keeps an executor busy, and leaves it clean."""

from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from unittest import mock

import pytest

from puyochain import _tasks as tasks, survey
from puyochain._tools.random import survey as surveying
from support import run_python, stopped_by_ctrl_c


class Holding(Executor):
    """Holds `held` tasks back, and runs each later one at once. The last of `n` frees them all."""

    def __init__(self, held, n):
        self.held, self.n = held, n
        self.calls, self.most_pending, self.pending = [], 0, []

    def submit(self, function, *arguments):
        future = Future()
        self.calls.append(arguments)
        self.pending.append((future, function, arguments))
        self.most_pending = max(self.most_pending, len(self.pending))
        while len(self.pending) > (self.held if len(self.calls) < self.n else 0):
            ready, function, arguments = self.pending.pop()
            ready.set_result(function(*arguments))
        return future


@pytest.mark.parametrize("size", [1, 7, 512, 999, 1000, 1001])
def test_any_split_gives_the_same_result(monkeypatch, size):
    monkeypatch.setattr(surveying, "task_size", lambda *arguments: size)
    stream = {"seed": 2, "start": 5, "colors": 1}  # most boards tie for the longest chain
    newest_first = Holding(held=1000, n=-(-1000 // size))
    assert survey(1000, **stream, executor=newest_first) == survey(1000, **stream)


def test_two_thousand_slow_tasks_do_not_stop_the_others(monkeypatch):
    monkeypatch.setattr(surveying, "task_size", lambda *arguments: 1)
    executor = Holding(held=2000, n=5000)
    assert survey(5000, seed=0, executor=executor) == survey(5000, seed=0)
    assert executor.most_pending == 2001


def test_a_stalled_executor_gets_a_bounded_number_of_tasks_which_are_cancelled(monkeypatch):
    monkeypatch.setattr(tasks.futures, "wait", mock.Mock(side_effect=KeyboardInterrupt))
    executor = Holding(held=tasks.MAX_PENDING, n=10**9)
    with pytest.raises(KeyboardInterrupt):
        survey(10**18, seed=0, executor=executor)
    assert [future.cancelled() for future, *_ in executor.pending] == [True] * tasks.MAX_PENDING


def test_equal_surveys_make_distinct_calls():
    executor = Holding(held=0, n=0)
    assert survey(10**6, seed=0, executor=executor) == survey(10**6, seed=0, executor=executor)
    assert len(set(executor.calls)) == len(executor.calls)


@pytest.mark.parametrize(
    ("n", "kind", "colors", "workers", "size"),
    [
        (10**8, "ragged", 4, 1, 4_000_000),
        (10**8, "ragged", 4, 4, 8_000_000),
        (10**10, "ragged", 4, 1, 40_000_000),
        (10**15, "ragged", 4, 1, 200_000_000),
        (10**15, "ragged", 4, 8, 1_600_000_000),
        (10**15, "ragged", 4, -1, 200_000_000),
        (10**15, "full", 5, 1, 80_000_000),
        (10**15, "long", 4, 1, 7_500),
        (0, "long", 4, 1, 1),
    ],
)
def test_task_sizes(n, kind, colors, workers, size):
    assert surveying.task_size(n, kind, colors, workers) == size


@pytest.mark.parametrize("executor", [1, 3, "dask"])
def test_what_is_no_executor_is_refused(executor):
    with pytest.raises(TypeError, match=f"executor must be .*, not {executor!r}"):
        survey(10, seed=0, executor=executor)


@pytest.mark.parametrize("in_order", [True, False])
def test_a_task_that_the_executor_cancels_is_an_error(in_order):
    class Cancelling(Executor):
        def submit(self, *call):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(CancelledError), tasks.run_tasks(abs, [1], Cancelling(), in_order) as found:
        next(found)


def test_results_come_in_order():
    with tasks.run_tasks(abs, range(0, -50, -1), Holding(held=50, n=50)) as results:
        assert list(results) == list(range(50))


def test_ctrl_c_ends_the_wait_for_a_task():
    with stopped_by_ctrl_c():
        survey(1, seed=0, executor=Holding(held=1, n=10**9))


def test_the_error_of_a_task_is_raised_though_the_executor_is_broken(monkeypatch):
    def fail(*arguments):
        pool.shutdown(wait=False)
        raise MemoryError("on a worker")

    monkeypatch.setattr(surveying, "_tally", fail)
    with ThreadPoolExecutor(1) as pool, pytest.raises(MemoryError, match="on a worker"):
        survey(10, seed=0, executor=pool)


ON_DASK = """
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from dask.distributed import Client, Event, LocalCluster
from puyochain import survey
from puyochain._tools.random import survey as surveying

class Interrupted(Executor):
    '''Ctrl-C comes in place of one task. A real signal can be lost in Dask's finalizers.'''
    def __init__(self, after):
        self.left = after
    def submit(self, *call):
        self.left -= 1
        if self.left == -1:
            raise KeyboardInterrupt
        return executor.submit(*call)

def interrupted(n, after):
    try:
        survey(n, seed=5, executor=Interrupted(after))
    except KeyboardInterrupt:
        return True

def wait_for(condition):
    while not condition():
        time.sleep(0.01)

n = 3_000_000
expected = survey(n, seed=5)
options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
with LocalCluster(**options) as cluster, Client(cluster) as client:
    executor = client.get_executor()
    print("same result", survey(n, seed=5, executor=executor, progress=True) == expected)

    # With the workers held up, one survey waits while its duplicate is cancelled.
    def hold(name):
        Event(f"held {name}").set()
        Event("go").wait()
    holds = [client.submit(hold, name, workers=[name]) for name in (0, 1)]
    Event("held 0").wait(), Event("held 1").wait()
    earlier = set(client.futures)
    with ThreadPoolExecutor(1) as pool:
        duplicate = pool.submit(survey, n, seed=5, executor=executor)
        wait_for(lambda: set(client.futures) - earlier)
        stopped = interrupted(n, after=3)
        Event("go").set()
        print("duplicate survives", stopped and duplicate.result() == expected)

    # Results of tiny tasks are always on their way.
    surveying.task_size = lambda *_: 1
    print("stops", all(interrupted(10**9, after=100) for _ in range(4)))
    print("reruns", survey(50, seed=5, executor=executor) == survey(50, seed=5))
"""


@pytest.mark.integration
def test_on_a_dask_cluster():
    status, out, err = run_python(ON_DASK)
    assert status == 0, err
    assert out == "same result True\nduplicate survives True\nstops True\nreruns True\n"
