"""A survey equals counting `random_boards`, however the work is shared out."""

import importlib
import json
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from puyochain import Board, Survey, count_chains_batch, random_boards, survey
from puyochain._formats.progress import progress_bar
from support import run, run_python, slow, stopped_by_ctrl_c


def counted(n, **stream):
    boards = random_boards(n, **stream)
    chains = count_chains_batch(boards)
    first = int(chains.argmax())
    return Survey(np.bincount(chains, minlength=19), Board(boards[first]), stream["start"] + first)


@pytest.mark.parametrize(
    ("kind", "colors", "n"),
    [
        ("full", 3, 1_025),
        slow("ragged", 4, 140_000),
        slow("floating", 1, 70_000),
        slow("long", 5, 20),
    ],
)
def test_equals_counting(kernel, kind, colors, n):
    stream = {"seed": 1, "start": 2**40, "kind": kind, "colors": colors}
    expected = counted(n, **stream)
    assert survey(n, **stream) == survey(n, **stream, workers=2) == expected
    with ThreadPoolExecutor(2) as pool:
        assert survey(n, **stream, executor=pool) == expected


def test_no_boards():
    assert survey(0, seed=0) == Survey(np.zeros(19), None, None)


def test_pickles():
    found = survey(100, seed=0)
    assert found.histogram.dtype == np.int64
    assert pickle.loads(pickle.dumps(found)) == found


def test_memory_is_constant():
    survey(1, seed=0)
    tracemalloc.start()
    survey(3_000_000, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000


def test_numpy_integers():
    plain = {"n": 200, "seed": 1, "start": 200, "colors": 3, "workers": 2}
    narrow = {name: np.uint8(value) for name, value in plain.items()}
    with ThreadPoolExecutor(1) as pool:
        assert survey(**narrow) == survey(**narrow, executor=pool) == survey(**plain)


def test_ctrl_c_stops_it():
    importlib.import_module("tqdm")  # an interrupt during the import could leave a file open
    with stopped_by_ctrl_c():
        survey(10**9, seed=0, workers=2, progress=True)


def test_ctrl_c_while_the_bar_is_drawn_blocks_no_other_thread(monkeypatch):
    def interrupt(bar):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("tqdm.tqdm.update", lambda bar, done: bar.refresh())
        with progress_bar(2, "boards", True) as advance:
            patch.setattr("tqdm.tqdm.__str__", interrupt)
            with pytest.raises(KeyboardInterrupt):
                advance(1)
    other = threading.Thread(target=lambda: survey(10, seed=0, progress=True), daemon=True)
    other.start()
    other.join(60)
    assert not other.is_alive()


def test_progress_leaves_the_start_method_free():
    code = """
import multiprocessing, puyochain
puyochain.survey(3_000_000, seed=0, progress=True)
multiprocessing.set_start_method("spawn")
"""
    status, _, err = run_python(code)
    assert status == 0, err
    assert "/3.00M" in err


def test_progress_with_no_standard_error(monkeypatch):
    monkeypatch.setattr("sys.stderr", None)
    assert survey(10, seed=0, progress=True) == survey(10, seed=0)


def test_the_command():
    expected = counted(1000, seed=3, start=0, kind="full")
    result = json.loads(run("survey", "1e3", "--seed", 3, "--kind", "full", "--json")[1])
    assert (
        Survey(result["histogram"], Board(result["longest"]), result["longest_index"]) == expected
    )

    status, out, err = run("survey", "1e3", "--seed", 3, "--kind", "full")
    assert (status, err) == (0, "")
    assert (
        f"{expected.histogram.max():6} {expected.histogram.max() / 1000:8.3%}  {'#' * 40}\n" in out
    )
    assert out.endswith(f"index {expected.longest_index}:\n{expected.longest}\n")
