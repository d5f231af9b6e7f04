"""The forms of a batch, its errors, and its threads."""

import tracemalloc

import numpy as np
import pytest

from puyochain import BoardError, count_chains, count_chains_batch
from support import LETTERS, SAMPLE, SAMPLE_TEXT, mixed_boards, stopped_by_ctrl_c, to_rows

BOARDS = mixed_boards(70, seed=1, rows=12)
AS_LETTERS = np.array(list(LETTERS))[BOARDS]

FORMS = {
    **{kind: BOARDS.astype(kind) for kind in ("u1", "i1", "<u2", ">i2", "i4", ">u8", "i8")},
    "column-major": np.asfortranarray(BOARDS),
    "every other": BOARDS.repeat(2, axis=0)[::2],
    "backward int64": BOARDS[::-1].astype(np.int64)[::-1],
    "every other int16": BOARDS.astype(np.int16).repeat(2, axis=0)[::2],
    "mirrored int32": BOARDS.astype(np.int32)[:, :, ::-1],
    "read-only, unaligned": np.frombuffer(b"." + BOARDS.tobytes(), "u1", offset=1).reshape(
        -1, 12, 6
    ),
    "letters": AS_LETTERS,
    "big-endian lower case": np.char.lower(AS_LETTERS).astype(">U1"),
    "byte letters": AS_LETTERS.astype("S1"),
    "objects": BOARDS.astype(object),
    "array of rows": np.array([to_rows(board) for board in BOARDS]),
    "array of texts": np.array(["/".join(to_rows(board)) for board in BOARDS]),
    "list of arrays": list(BOARDS),
}


@pytest.mark.parametrize("name", FORMS)
def test_form(kernel, name):
    chains = count_chains_batch(FORMS[name])
    assert chains.dtype == np.int32
    assert chains.flags.writeable
    assert chains.tolist() == [count_chains(board) for board in BOARDS]


@pytest.mark.parametrize("rows", [12, 13])
def test_a_bad_code_is_found_in_every_cell_and_lane(kernel, rows):
    for turn in range(rows * 6):
        boards = np.zeros((70, rows, 6), np.uint8)
        index, (row, column), code = turn % 70, divmod(turn, 6), (7, 8, 16, 128, 255)[turn % 5]
        boards[index, row, column] = code
        with pytest.raises(BoardError, match=rf"board {index}: index \[{row}, {column}\]: {code} "):
            count_chains_batch(boards)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *(("i1", -1), ("i2", 257), (">i2", 256), ("i4", 2**16), ("i4", 7), ("i8", -255)),
        *(("i8", 2**32 + 1), ("u8", 2**63 + 1), ("U1", "\u0152")),
    ],
)
def test_a_bad_code_never_wraps(kernel, kind, value):
    boards = (AS_LETTERS if kind == "U1" else BOARDS).astype(kind)
    boards[41, 3, 5] = value
    with pytest.raises(BoardError, match=rf"board 41: index \[3, 5\]: '?{value}'? is no cell"):
        count_chains_batch(boards)


def test_the_first_bad_board_is_named_whatever_the_threads_do():
    boards = np.zeros((200_000, 12, 6), np.uint8)
    boards[[65_535, 65_536, 199_999], 0, 0] = 9
    with pytest.raises(BoardError, match="board 65535: "):
        count_chains_batch(boards, workers=4)


def test_a_bad_item_is_named():
    with pytest.raises(BoardError, match="board 1: 11 rows"):
        count_chains_batch([SAMPLE, SAMPLE[1:]])
    with pytest.raises(TypeError, match="board 2: "):
        count_chains_batch([SAMPLE, SAMPLE, None])


@pytest.mark.parametrize("boards", [BOARDS[0], BOARDS[:, :11], BOARDS.transpose(0, 2, 1), SAMPLE])
def test_wrong_shape(boards):
    with pytest.raises(BoardError):
        count_chains_batch(boards)


@pytest.mark.parametrize(
    "boards",
    [SAMPLE_TEXT, b"", None, {SAMPLE_TEXT}, {SAMPLE_TEXT: 1}, BOARDS * 1.0, np.ma.array(BOARDS)],
    ids=lambda boards: type(boards).__name__,
)
def test_wrong_type(boards):
    with pytest.raises(TypeError):
        count_chains_batch(boards)


@pytest.mark.parametrize(
    ("workers", "error"), [(0, ValueError), (-2, ValueError), (1.0, TypeError), (True, TypeError)]
)
def test_bad_workers(workers, error):
    with pytest.raises(error, match="workers"):
        count_chains_batch([], workers=workers)


@pytest.mark.parametrize(("kind", "spare"), [("u1", 300_000), ("i8", 300_000), (">i2", 5_000_000)])
def test_an_array_is_never_copied_whole(kind, spare):
    boards = np.zeros((300_000, 12, 6), kind)
    tracemalloc.start()
    chains = count_chains_batch(boards)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < chains.nbytes + spare


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_batch(workers):
    endless = np.broadcast_to(BOARDS[0], (200_000_000, 12, 6))
    with stopped_by_ctrl_c():
        count_chains_batch(endless, workers=workers)
