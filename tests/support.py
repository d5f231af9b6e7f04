"""Boards and helpers that several test files share."""

import _thread
import contextlib
import gc
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from oracle import draw, groups, paint, resolve, settle
from puyochain import BoardError
from puyochain._formats.text import Stream

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
KNOWN = [json.loads(line) for line in (CASES / "boards.jsonl").read_text("utf-8").splitlines()]
LETTERS = ".RGBYP#"
COMMAND = [sys.executable, "-m", "puyochain"]

SAMPLE = draw("""
    .Y....
    .YG...
    RRYG..
    RRYGG.
""")[1:]
SAMPLE_TEXT = "\n".join(SAMPLE) + "\n"

# Around the width of every vector (8, 16, 32) and of the kernels' block (512).
AWKWARD_SIZES = [0, 1, 2, *(n + d for n in (8, 16, 32, 64, 512, 544, 1024) for d in (-1, 0, 1))]


def slow(*values):
    """One case of a parametrized test, marked as slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


def import_numba():
    """Skip the test where Numba has no wheel. The gate has it, and checks that."""
    return pytest.importorskip("numba", reason="Numba is not installed: pip install numba")


def to_codes(boards):
    codes = [[[LETTERS.index(cell) for cell in row] for row in board] for board in boards]
    return np.array(codes, np.uint8)


def to_rows(codes):
    return ["".join([LETTERS[code] for code in row]) for row in np.asarray(codes).tolist()]


def mixed_boards(n, seed, rows=13, settled=False):
    """Boards of 1 to 5 colors, with and without garbage, ragged, full and floating."""
    rng = np.random.default_rng(seed)

    def each(choices):
        return rng.choice(np.array(choices, np.uint8), (n, 1, 1))

    def bytes_():
        return rng.integers(0, 240, (n, rows, 6), np.uint8)

    boards = bytes_() % each([1, 2, 3, 3, 4, 4, 4, 5, 5]) + 1
    boards[bytes_() < each([0, 0, 20, 90])] = 6
    heights = np.maximum(rng.integers(0, rows + 1, (n, 1, 6), np.uint8), each([0, 0, 0, 9, rows]))
    boards[np.arange(rows, 0, -1)[:, None] > heights] = 0
    if not settled:
        boards[bytes_() < each([0, 0, 10, 100])] = 0
    return boards


@st.composite
def any_board(draw_value):
    alphabet = draw_value(st.sampled_from([".R", "RG", "RG#", ".RGB", "RGBY", ".RGBYP#"]))
    cells = draw_value(st.binary(min_size=78, max_size=78))
    text = "".join(alphabet[cell % len(alphabet)] for cell in cells)
    board = [text[at : at + 6] for at in range(0, 78, 6)]
    return settle(board) if draw_value(st.booleans()) else board


def read_in_pieces(text, rows, piece, native=True, use="count"):
    """Read text as the command does. Return each confirmed board's 78 codes, and any refusal."""
    data, cells, confirmed = text.encode("utf-8", "surrogateescape"), bytearray(), 0
    stream = Stream(data[at : at + piece] for at in range(0, len(data), piece))
    if not native:
        stream.repeats = None
    try:
        for batch in stream.boards(rows, use):
            if batch is None:
                confirmed = len(cells)
                continue
            size = 6 * batch[1]
            for at in range(0, len(batch[0]), size):
                cells += batch[0][at : at + size].rjust(78, b"\0")
    except BoardError as error:
        return cells[:confirmed], str(error)
    assert confirmed == len(cells)
    return cells, None


def run(*words, text="", env=None, program=COMMAND):
    """Run the command on `text`, and return its status, output and errors."""
    done = subprocess.run(
        [*program, *map(str, words)],
        input=text.encode() if isinstance(text, str) else text,
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        timeout=600,
    )
    out, err = (data.decode().replace("\r\n", "\n") for data in (done.stdout, done.stderr))
    return done.returncode, out, err


def run_into_closed_pipe(*words):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *map(str, words)], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    return done.returncode, done.stderr


@contextlib.contextmanager
def stopped_by_ctrl_c():
    """Interrupt the block soon, and check that it stops in time and leaves no thread behind.

    The time is the CPU's, which a busy machine does not stretch. A block should take far longer.
    """
    interrupted = []
    threads, entered, left = threading.active_count(), threading.Event(), threading.Event()

    def interrupt():
        entered.wait()  # on a busy machine, starting a thread can take longer than the delay
        if not left.wait(0.1):
            interrupted.append(time.process_time())
            _thread.interrupt_main()

    timer = threading.Thread(target=interrupt)
    timer.start()
    gc.disable()  # an interrupt that lands in a collector's callback is lost
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            entered.set()
            yield
    finally:
        gc.enable()
        left.set()
        timer.join()
    assert time.process_time() - interrupted[0] < 3, "Ctrl-C was heard late"
    assert threading.active_count() == threads


def run_python(code, **options):
    return run("-c", code, program=[sys.executable], **options)


def game_boards(n, seed):
    """Settled boards as rows. Three in four are at rest, as they are in a game."""
    boards = [to_rows(board) for board in mixed_boards(n, seed, settled=True)]
    return [resolve(board)[2] if index % 4 else board for index, board in enumerate(boards)]


def with_heights(heights):
    """A board of garbage."""
    return ["".join("#" if 13 - row <= height else "." for height in heights) for row in range(13)]


def tall_boards(n, seed, colors="RGBY"):
    """Boards at rest that reach the top, where moves get out of reach and puyos are lost."""
    rng, boards = np.random.default_rng(seed), []
    for _ in range(n):
        heights = rng.choice([8, 10, 11, 11, 12, 12, 13], 6)
        heights[2] = rng.integers(8, 12)
        letters = [*colors, *"#" * rng.integers(4)]
        rows = [
            "".join(rng.choice(letters) if 13 - row <= height else "." for height in heights)
            for row in range(13)
        ]
        while popping := [cells for _, cells in groups(rows) if len(cells) >= 4]:
            rows = paint(rows, {min(cells) for cells in popping}, "#")
        boards.append(rows)
    return boards
