"""Native code under hostile conditions. These tests say most on the sanitizer build."""

import contextlib
import ctypes
import mmap
import os
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from puyochain import Board, BoardError, Boards, count_chains, count_chains_batch
from support import AWKWARD_SIZES, SAMPLE, mixed_boards, run, run_python, to_rows

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs mprotect and fork")


def between_guard_pages(array, at_end):
    """Copy an array to where the next byte after it, or before it, cannot be read."""
    page = mmap.PAGESIZE
    size = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for guard in (0, page + size):
        address = ctypes.c_void_p(memory.ctypes.data + guard)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    start = page + (size - array.nbytes) * at_end
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@posix_only
@pytest.mark.parametrize("at_end", [True, False])
@pytest.mark.parametrize("rows", [12, 13])
def test_nothing_outside_an_array_is_read(kernel, rows, at_end):
    for n in AWKWARD_SIZES[1:]:
        boards = mixed_boards(n, seed=n, rows=rows)
        guarded = between_guard_pages(boards, at_end)
        expected = count_chains_batch(boards).tolist()
        assert count_chains_batch(guarded).tolist() == expected
        assert count_chains(guarded[-1]) == expected[-1]
        assert Boards(guarded) == Boards(boards)


@posix_only
@pytest.mark.parametrize("at_end", [True, False])
def test_nothing_outside_an_argument_is_read(kernel, at_end):
    for n in AWKWARD_SIZES[1:]:
        boards = Boards([Board("RRR...")] * n)
        pairs, moves, where, queues = (
            between_guard_pages(np.ones(shape, dtype), at_end)
            for shape, dtype in (((n, 2), "u1"), (n, "i8"), (n, bool), ((n, 1, 2), "i2"))
        )
        assert boards.play(pairs, moves, where=where).chains.all()
        assert boards.lookahead(queues).chains.all()
        assert boards[moves - 1] == boards[where] == boards


@posix_only
def test_calls_work_after_fork():
    code = """
import os, numpy as np, puyochain
boards = np.ones((100_000, 12, 6), np.uint8)
def total(): return puyochain.count_chains_batch(boards, workers=2).sum()
total()
if os.fork() == 0:
    print(total(), flush=True)
    os._exit(0)
print(os.wait()[1], total())
"""
    assert run_python(code)[1] == "100000\n0 100000\n"


class Shrinker:
    """A cell code that empties lists when it is read."""

    def __init__(self, *lists):
        self.lists = lists

    def __index__(self):
        for items in self.lists:
            items.clear()
        return 0


def test_lists_that_shrink_while_they_are_read(kernel):
    def shrinking(*others):
        rows = [[1] * 6 for _ in range(12)]
        rows[0][0] = Shrinker(rows, *rows, *others)
        return rows

    with pytest.raises(BoardError, match="a row of 0 cells"):
        count_chains(shrinking())
    boards = [SAMPLE, None, SAMPLE]
    boards[1] = [[Shrinker(boards)] * 6] * 12
    assert count_chains_batch(boards).tolist() == [3, 0]


@pytest.mark.parametrize("name", ["moves", "pairs", "queues"])
def test_arguments_that_shrink_while_they_are_read(name):
    class One(Shrinker):
        def __index__(self):
            return super().__index__() + 1

    boards, values = Boards([Board()] * 100), []
    values += [
        {"moves": One(values), "pairs": (One(values), 1), "queues": [(One(values), 1)]}[name]
    ]
    values *= 100
    calls = {
        "moves": lambda: boards.play("RG", values),
        "pairs": lambda: boards.play(values, 0),
        "queues": lambda: boards.lookahead(values),
    }
    with pytest.raises(IndexError):
        calls[name]()


def test_a_mask_that_lies_or_never_ends():
    class Liar(np.ndarray):
        shape = (100, 6)

    boards = Boards([Board()] * 100)
    with pytest.raises(ValueError, match=r"shape \(1,\)"):
        boards.drop_garbage(0, np.zeros(1, bool).view(Liar))
    with pytest.raises(TypeError, match="must hold bools"):
        boards.play("RG", 0, where=range(10**12))


def test_an_array_subclass_that_lies(kernel):
    class Liar(np.ndarray):
        shape = (40, 12, 6)

        def tolist(self):
            return [[1] * 6] * 500

    assert count_chains(np.zeros((12, 6), np.uint8).view(Liar)) == 0
    with pytest.raises(BoardError, match=r"shape \(40, 12, 1\)"):
        count_chains_batch(np.zeros((40, 12, 1), np.uint8).view(Liar))


@contextlib.contextmanager
def meanwhile(change):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            change()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
            sys.setswitchinterval(interval)
        changing.result()


def test_an_array_that_another_thread_is_changing(kernel):
    states = [mixed_boards(2_000, seed) for seed in range(3)]
    states[2][::50] = 255
    boards = states[0].copy()

    def change():
        for state in states:
            boards[...] = state

    with meanwhile(change):
        for _ in range(100):
            with contextlib.suppress(BoardError):
                assert 0 <= count_chains_batch(boards).max() <= 19


def test_lists_that_another_thread_is_changing(kernel):
    rows = [list(row) for row in SAMPLE]
    boards = [rows] * 4

    def change():
        rows[11].clear()
        rows.clear()
        del boards[1:]
        rows.extend(list(row) for row in SAMPLE)
        boards.extend([rows] * 3)

    with meanwhile(change):
        for _ in range(2_000):
            with contextlib.suppress(BoardError):
                assert 0 <= count_chains(rows) <= 19
                assert count_chains_batch(boards).max(initial=0) <= 19


def test_threads_share_boards(kernel):
    boards = mixed_boards(300, seed=5)
    lists = [[list(row) for row in to_rows(board)] for board in boards]

    packed = Boards(mixed_boards(40, seed=6, settled=True))
    each = list(packed)

    def work(_):
        return [
            count_chains_batch(boards).tolist(),
            [count_chains(board) for board in lists],
            packed.expand("RG").boards,
            packed.potential().score.tolist(),
            packed.lookahead([["RG", "BB"]]).moves.tolist(),
            [board.play("RG", move) for board in each for move in board.legal_moves()[:2]],
        ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(32))) == [work(None)] * 32


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
@pytest.mark.subprocess
def test_the_gil_stays_off(kernel):
    code = "from puyochain import *; import puyochain.capi, sys; print(sys._is_gil_enabled())"
    assert run_python(code, env={"PUYOCHAIN_KERNEL": kernel}) == (0, "False\n", "")


@pytest.mark.subprocess
@pytest.mark.skipif(
    sys.platform != "linux" or "ASAN_OPTIONS" in os.environ, reason="stack sizes differ"
)
def test_every_call_fits_a_64_kb_stack(kernel):
    program = [sys.executable, Path(__file__).with_name("small_stack.py")]
    assert run(program=program, env={"PUYOCHAIN_KERNEL": kernel}) == (0, "done\n", "")
