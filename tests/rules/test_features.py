"""What follows from a board alone, on one board and on many."""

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
