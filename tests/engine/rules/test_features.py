"""What follows from a board alone, on one board and on many."""

import tracemalloc
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards, Color
from support import mixed_boards, to_rows

ORACLES = {
    "mirror": lambda rows: Board([row[::-1] for row in rows]),
    "settle": lambda rows: Board(oracle.settle(rows)),
    "canonical": lambda rows: Board(oracle.canonical(rows)[0]),
    "canonical_codes": lambda rows: oracle.canonical(rows)[1],
    "color_counts": oracle.color_counts,
    "group_counts": oracle.group_counts,
}


@cache
def boards_and_oracle(verb):
    rng = np.random.default_rng(0)
    renamed = [np.array([0, *rng.permutation(5) + 1, 6])[board] for board in mixed_boards(300, 1)]
    sparse = [board * (rng.random((13, 6)) < 0.08) for board in renamed[:100]]
    boards = [to_rows(board) for board in renamed + sparse]
    return Boards(boards), [ORACLES[verb](rows) for rows in boards]


@pytest.mark.parametrize("verb", ORACLES)
def test_agrees_with_the_oracle(kernel, verb):
    boards, expected = boards_and_oracle(verb)
    assert [getattr(board, verb)() for board in boards] == expected
    for n in (0, 1, len(boards)):
        found = getattr(boards[:n], verb)()
        if not isinstance(found, Boards):
            assert found.dtype == np.int32
            found = map(tuple, found.tolist())
        assert list(found) == expected[:n]


def test_group_sizes_agree_with_the_oracle(kernel):
    boards = boards_and_oracle("mirror")[0]
    expected = [oracle.group_sizes(to_rows(cells)) for cells in boards.to_array()]
    assert [board.group_sizes().tolist() for board in boards] == expected
    for n in (0, 1, len(boards)):
        sizes = boards[:n].group_sizes()
        assert (sizes.dtype, sizes.shape, sizes.tolist()) == ("uint8", (n, 13, 6), expected[:n])


def test_only_visible_colors_have_a_group_size(kernel):
    sizes = Board("R...../RR#GG./RBBBGG").group_sizes()
    assert (sizes.dtype, sizes.shape) == ("uint8", (13, 6))
    assert sizes[-3:].tolist() == [[4, 0, 0, 0, 0, 0], [4, 4, 0, 4, 4, 0], [4, 3, 3, 3, 4, 4]]
    assert Board(["RRRRRR"] * 13).group_sizes().tolist() == [[0] * 6] + [[72] * 6] * 12


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "float16", ">i4", "float32"])
def test_one_hot_needs_little_more_memory_than_its_result(dtype):
    cells = mixed_boards(5_000, seed=2)
    boards = Boards(cells)
    tracemalloc.start()
    planes = boards.one_hot(dtype)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert planes.nbytes <= peak < 1.05 * planes.nbytes
    assert planes.dtype == dtype
    assert np.array_equal(planes, cells[:, None] == np.arange(1, 7)[:, None, None])
    for n in (0, 1, 256, 257):
        assert np.array_equal(boards[:n].one_hot(dtype), planes[:n])


def test_colors_are_named_column_by_column_from_the_floor():
    board = Board("B...../Y#P...")
    assert board.canonical() == Board("G...../R#B...")
    assert board.canonical_codes() == (0, 4, 5, 2, 1, 3, 6)


def test_a_color_is_a_code():
    assert [color.value for color in Color] == list(range(7))
    rows = [[Color.EMPTY] * 6, [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.PURPLE, 6]]
    assert Board(rows) == Board("RGBYP#")
    assert Board().play((Color.RED, Color.BLUE), 6).board == Board("RB....")
    assert Boards([Board()]).drop(0, Color.GARBAGE)[0] == Board("#.....")
