"""Finds the first board on which a solver fails, on one thread or several."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import chain, islice

from puyochain._board.count import count_chains
from puyochain._stress.process import NEVER_CANCELLED
from puyochain._stress.solvers import Ask, Reply

_BOARDS_A_THREAD = 4  # handed out ahead, so that one slow run does not idle the other threads
_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait

Advance = Callable[[int], object]


def fault_on(
    ask: Ask, rows: list[str], cancelled: threading.Event = NEVER_CANCELLED
) -> Reply | None:
    reply = ask(rows, cancelled)
    return None if reply.is_right(count_chains(rows)) else reply


def first_fault(
    ask: Ask, boards: Iterator[list[str]], threads: int, advance: Advance
) -> tuple[list[str], Reply] | None:
    """Only a run that is alone convicts: runs side by side compete for time, memory and files."""
    while threads > 1:
        unproved = _skip_passes(ask, boards, threads, advance)
        if not unproved:
            return None
        suspect, *later = unproved
        if reply := fault_on(ask, suspect):
            return suspect, reply
        advance(1)
        boards, threads = chain(later, boards), threads // 2  # that many disturbed each other
    for rows in boards:
        if reply := fault_on(ask, rows):
            return rows, reply
        advance(1)
    return None


def _skip_passes(
    ask: Ask, boards: Iterator[list[str]], threads: int, advance: Advance
) -> list[list[str]]:
    """Take boards until one fails. Return it, and those that were taken after it."""
    runs: deque[tuple[list[str], Future[Reply | None]]] = deque()
    pool, cancelled = ThreadPoolExecutor(threads), threading.Event()
    try:
        while True:
            for rows in islice(boards, _BOARDS_A_THREAD * threads - len(runs)):
                runs.append((rows, pool.submit(fault_on, ask, rows, cancelled)))
            if not runs:
                return []
            _, oldest = runs[0]
            if wait([oldest], _WAKE_SECONDS).done:
                if oldest.result():
                    return [rows for rows, _ in runs]
                runs.popleft()
                advance(1)
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
