"""`Board.drop_garbage` takes column numbers and `Boards.drop_garbage` a mask. Each says so."""

import numpy as np
import pytest

from puyochain import Board, Boards

MASK = [True, False, False, False, False, False]


@pytest.mark.parametrize("columns", [MASK, np.array(MASK), np.array([MASK]), 3])
def test_one_board_refuses_a_mask(columns):
    with pytest.raises(TypeError, match=r"Board\.drop_garbage takes .*numbers.*Boards\S+ a mask"):
        Board().drop_garbage(1, columns)


@pytest.mark.parametrize("columns", [[0], [[0]], np.array([1, 0, 0, 0, 0, 0]), 3])
def test_many_boards_refuse_column_numbers(columns):
    with pytest.raises(TypeError, match=r"Boards\.drop_garbage takes a mask.*Board\..* numbers"):
        Boards([Board()]).drop_garbage(1, columns)
