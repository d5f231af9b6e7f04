"""The verdict is the same for any number of workers."""

import sys
import threading
import time
from concurrent.futures import CancelledError
from itertools import islice

import numpy as np
import pytest
import solver

from puyochain import count_chains, stress
from puyochain._tasks import stop_if_cancelled
from puyochain._tools.stress.cases import judge_boards
from puyochain._tools.stress.solvers import Reply, first_fault

BOARDS = list(islice(judge_boards(0), 60))
PATIENCE = 60  # seconds, which only a failing test waits


def search(ask, threads):
    """The first fault, and how many boards passed before it."""
    passed = []
    return first_fault(ask, 0, len(BOARDS), threads, passed.append), sum(passed)


def test_a_program_gets_the_same_report():
    words = [sys.executable, "-S", "-E", solver.__file__, "forgets purple"]
    alone = stress(words, timeout=PATIENCE)
    assert sum(alone.board.heights) == 4
    assert stress(words, timeout=PATIENCE, workers=np.int8(3)) == alone
    assert stress(words, n=5, timeout=PATIENCE, workers=-1) is None


def test_runs_overlap():
    together = threading.Barrier(3, timeout=PATIENCE)

    def ask(rows):
        together.wait()
        return Reply(count_chains(rows))

    assert search(ask, 3) == (None, 60)


def test_the_first_fault_wins_though_a_later_one_ends_sooner():
    later_ended = threading.Event()

    def ask(rows):
        if rows == BOARDS[6]:
            later_ended.set()  # the same thread has finished board 5
        if rows == BOARDS[4]:
            assert later_ended.wait(PATIENCE)
        return Reply(-1 if rows in BOARDS[4:6] else count_chains(rows))

    assert search(ask, 2) == ((4, BOARDS[4], Reply(-1)), 4)


@pytest.mark.parametrize("threads", [1, 2, 5, 100])
@pytest.mark.parametrize("faulty", [0, 1, 30, 59, None])
def test_a_failure_in_company_is_no_fault(threads, faulty):
    def ask(rows):
        if threading.current_thread() is not threading.main_thread():
            return Reply(failure="timeout")
        return Reply(-1 if BOARDS.index(rows) == faulty else count_chains(rows))

    expected = (None, 60) if faulty is None else ((faulty, BOARDS[faulty], Reply(-1)), faulty)
    assert search(ask, threads) == expected


def wait_to_be_cancelled():
    for _ in range(1000 * PATIENCE):
        stop_if_cancelled()
        time.sleep(0.001)


def test_later_runs_are_ended_before_a_fault_is_confirmed():
    started, events = threading.Event(), []

    def ask(rows):
        if rows == BOARDS[0]:
            assert started.wait(PATIENCE)
            events.append("first")
        else:
            started.set()
            with pytest.raises(CancelledError):
                wait_to_be_cancelled()
            events.append("cancelled")
        return Reply(-1)

    assert search(ask, 2) == ((0, BOARDS[0], Reply(-1)), 0)
    assert events[0] == events[-1] == "first"
    assert set(events[1:-1]) == {"cancelled"}


def test_a_callable_stays_on_the_calling_thread():
    threads = set()

    def right(rows):
        threads.add(threading.current_thread())
        return count_chains(rows)

    assert stress(right, n=50, workers=4) is None
    assert threads == {threading.current_thread()}
