"""Keeps threads from running far ahead in a search that may end early.

    parts    done done done | first  ahead  ahead  ahead
             needed         |        wasted, if the search ends in the first

The first unfinished part always runs. Those ahead of it may together make half as many trials as
the parts before it took, and then wait. So little is ever wasted, and once a search has gone on
for some parts, every thread is busy.
"""

import threading
from collections import Counter

from puyochain._search.tree import TRIALS_A_POLL

_SHARE = 2  # needed trials for each that is risked
SECOND_THREAD = _SHARE * TRIALS_A_POLL  # the needed trials from which one may run
_WAKE = 0.1  # seconds; how soon a waiting thread notices `stop`


class Pace:
    def __init__(self, stop: threading.Event, first: int, needed: int) -> None:
        self._stop = stop
        self._lock = threading.Lock()
        self._first = first
        self._needed = needed  # the trials of the parts before the first
        self._trials: Counter[int] = Counter()  # of each part from the first on
        self._running: set[int] = set()
        self._finished: set[int] = set()
        self._waiting: dict[int, threading.Event] = {}

    def go_on(self, part: int, trials: int) -> None:
        """Note a part's new trials, and wait until it may make more, or must stop."""
        turn = threading.Event()
        with self._lock:
            self._trials[part] += trials
            self._running.discard(part)
            self._waiting[part] = turn
            self._wake()
        while not (turn.wait(_WAKE) or self._stop.is_set()):
            pass

    def finish(self, part: int, trials: int) -> None:
        with self._lock:
            self._trials[part] += trials
            self._running.discard(part)
            self._finished.add(part)
            while self._first in self._finished:
                self._finished.remove(self._first)
                self._needed += self._trials.pop(self._first)
                self._first += 1
            self._wake()

    def _wake(self) -> None:
        for part in sorted(self._waiting):
            if part != self._first and _SHARE * self._at_risk() > self._needed:
                return
            self._running.add(part)
            self._waiting.pop(part).set()

    def _at_risk(self) -> int:
        """The trials ahead of the first part by the next poll, if one more thread ran there."""
        made = self._trials.total() - self._trials[self._first]
        return made + (len(self._running - {self._first}) + 1) * TRIALS_A_POLL
