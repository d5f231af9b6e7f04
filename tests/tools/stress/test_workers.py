"""The result is the same for any number of workers."""

import sys
import threading
import time
from concurrent.futures import CancelledError
from unittest import mock

import numpy as np
import pytest
import solver

from puyochain import count_chains, stress
from puyochain._tasks import stop_if_cancelled
from puyochain._tools.stress import answers
from puyochain._tools.stress.cases import Options, solver_cases
from puyochain._tools.stress.process import Run
from support import to_rows

BOARDS = [
    to_rows(cells)[-12:] for cells in solver_cases(Options(0, 12, 5, False, None), range(60)).cells
]
PATIENCE = 60  # seconds, which only a failing test waits


def search(ask, threads):
    """The index of the first fault of a program whose output is `ask(rows)`, or None."""

    def run_program(words, given, timeout, answers):
        output = ask(given.decode().split())
        return Run("time" if output is None else None, 0, str(output).encode(), "")

    with mock.patch.object(answers, "run_program", run_program):
        found = stress(["solver"], n=len(BOARDS), workers=threads)
    return found and found.index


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
        return count_chains(rows)

    assert search(ask, 3) is None


def test_the_first_fault_wins_though_a_later_one_ends_sooner():
    later_ended = threading.Event()

    def ask(rows):
        if rows == BOARDS[6]:
            later_ended.set()  # the same thread has finished board 5
        if rows == BOARDS[4]:
            assert later_ended.wait(PATIENCE)
        return -1 if rows in BOARDS[4:6] else count_chains(rows)

    assert search(ask, 2) == 4


@pytest.mark.parametrize("threads", [1, 2, 5, 100])
@pytest.mark.parametrize("faulty", [0, 1, 30, 59, None])
def test_a_failure_counts_only_if_it_recurs_alone(threads, faulty):
    def ask(rows):
        if threading.current_thread() is not threading.main_thread():
            return None
        return -1 if faulty is not None and rows == BOARDS[faulty] else count_chains(rows)

    assert search(ask, threads) == faulty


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
        return -1

    assert search(ask, 2) == 0
    assert events[0] == events[-1] == "first"
    assert set(events[1:-1]) == {"cancelled"}


def test_a_callable_stays_on_the_calling_thread():
    threads = set()

    def right(rows):
        threads.add(threading.current_thread())
        return count_chains(rows)

    assert stress(right, n=50, workers=4) is None
    assert threads == {threading.current_thread()}
