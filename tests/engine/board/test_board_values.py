"""`Board` and `Boards` as Python values."""

import inspect
import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given

import oracle
from puyochain import Board, BoardError, Boards, count_chains
from support import SAMPLE, SAMPLE_TEXT, any_board, mixed_boards, to_codes

CODES = mixed_boards(10, seed=4)
BOARDS = Boards(CODES)


@pytest.mark.parametrize(
    "drawing",
    [
        "RRG.../GGRR..",
        "RRG...\nGGRR..\n",
        "RRG...GGRR..",
        ["RRG...", "GGRR.."],
        to_codes([["RRG...", "GGRR.."]])[0],
    ],
)
def test_a_short_drawing_stands_on_the_floor(drawing):
    assert repr(Board(drawing)) == "Board('RRG.../GGRR..')"
    with pytest.raises(BoardError):
        count_chains(drawing)


@pytest.mark.parametrize(
    "drawing", ["XXXXXX\nGGRR..", "RRG../GGRR..", "RRG...//GGRR..", "RRG", "Title"]
)
def test_a_short_drawing_has_no_title_or_padding(drawing):
    with pytest.raises(BoardError, match="line 1"):
        Board(drawing)


@given(any_board())
def test_round_trips(rows):
    board = Board(rows)
    assert (
        eval(repr(board)) == Board(str(board)) == Board(board.to_array()) == Board(board) == board
    )
    assert str(board).split() == (rows[1:] if rows[0] == "......" else rows)
    assert board.heights == oracle.heights(rows)
    assert board.mirror() == Board([row[::-1] for row in rows])


def test_is_immutable_and_hashable():
    board = Board(SAMPLE)
    board.__init__()
    board.to_array()[:] = 0
    assert {board: 1}[Board(SAMPLE_TEXT)] == 1
    assert board != SAMPLE_TEXT
    with pytest.raises(AttributeError):
        board.resolve().chains = 0


def test_boards_keeps_its_own_copy():
    codes = CODES.copy()
    boards = Boards(codes)
    codes[:] = 0
    boards.resolve()
    assert boards == BOARDS


@pytest.mark.parametrize(
    "index",
    [
        slice(2, 7),
        slice(None, None, -3),
        slice(0),
        [3, 3, -1],
        [],
        np.arange(10) > 6,
        np.array([9], "u1"),
    ],
)
def test_indexing(index):
    assert np.array_equal(BOARDS[index].to_array(), CODES[index])


def test_one_board_by_index():
    assert BOARDS[-1] == BOARDS[np.int64(9)] == list(BOARDS)[9] == Board(CODES[9])


@pytest.mark.parametrize("index", [10, -11, 2**70, [0, 10], np.array([2**64 - 1], "u8"), [True]])
def test_index_out_of_range(index):
    with pytest.raises(IndexError):
        BOARDS[index]


@pytest.mark.parametrize("index", [1.0, True, "1", None, (0, 1), [[0]], [0.5], np.ma.array([0])])
def test_index_of_a_wrong_type(index):
    with pytest.raises(TypeError):
        BOARDS[index]


def test_one_hot():
    planes = BOARDS.one_hot()
    assert (planes.shape, planes.dtype) == ((10, 6, 13, 6), np.float32)
    assert np.array_equal(np.tensordot(planes, np.arange(1, 7), (1, 0)), CODES)
    assert np.array_equal(BOARDS.one_hot(bool), planes)


def test_hashes_tell_boards_apart():
    codes = mixed_boards(100_000, seed=6)
    assert len(set(Boards(codes).hashes().tolist())) == len({board.tobytes() for board in codes})


def test_an_empty_batch():
    none = Boards.concatenate([])
    assert none == Boards([]) == Boards(np.empty((0, 12, 6), np.uint8))
    for result in (none.resolve(), none.play([], []), none.expand("RG"), none.triggers()):
        assert (len(result.boards), result.chains.shape) == (0, (0,))
    features = (
        none.heights,
        none.dead,
        none.legal_moves(),
        none.group_counts(),
        none.potential().added,
    )
    assert [feature.shape for feature in features] == [(0, 6), (0,), (0, 22), (0, 3), (0,)]


def test_a_packed_board_takes_36_bytes():
    codes = np.zeros((100_000, 12, 6), np.uint8)
    tracemalloc.start()
    boards = Boards(codes)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size // len(boards) == 36


def test_help_shows_signatures():
    assert str(inspect.signature(Board)) == "(board='')"
    assert str(inspect.signature(Board().play)) == "(pair, move)"


def test_a_cell_is_indexed_as_the_array_is():
    for codes in mixed_boards(20, seed=9):
        board = Board(codes)
        for row, column in product(range(-13, 13), range(-6, 6)):
            assert board.cell(row, column) == codes[row, column]
    assert repr(Board("R...../GB....").cell(np.int8(-1), column=1)) == "3"


@pytest.mark.parametrize(
    "place", [(13, 0), (-14, 0), (0, 6), (0, -7), (2**64 - 1, 0), (0, -(2**70))]
)
def test_a_cell_outside(place):
    with pytest.raises(IndexError, match=rf"index \[{place[0]}, {place[1]}\] is outside"):
        Board().cell(*place)


@pytest.mark.parametrize("index", [1.0, True, "1", slice(1)])
def test_a_cell_needs_integers(index):
    with pytest.raises(TypeError, match="a row must be an integer"):
        Board().cell(index, 0)
