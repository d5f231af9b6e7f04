"""The frames of a move and of its chain."""

import numpy as np
import pytest

import oracle
from puyochain import MOVES, Board, BoardError, Boards, IllegalMoveError
from puyochain._engine.constants import SLOW_FALL
from support import game_boards, tall_boards, with_heights


@pytest.mark.parametrize(
    ("board", "move", "frames"),
    [
        ("", (2, 0), (12 + 24 + 20, 0)),
        ("", (5, 2), (12 + 8 + 22 + 20, 0)),
        ("#...../#...../#.....", (1, 3), (12 + 4 + 18 + 22 + 20 + 20, 0)),  # the pair splits
        ("RRR...", (3, 1), (12 + 4 + 24 + 20, 50)),  # nothing falls
        ("RRR...", (3, 0), (12 + 4 + 24 + 20, 50 + 2 + 20)),  # the child falls one row
        ("G...../GR..../GR..../#R#...", (1, 0), (12 + 4 + 18 + 20, 50 + 8 + 20 + 50)),
    ],
)
def test_drawn_cases(kernel, board, move, frames):
    assert Board(board).frames("RG", MOVES.index(move)) == frames


def test_agrees_with_the_oracle(kernel):
    cases = [
        (rows, "RGBY"[at % 4] + "RGBY"[at // 4 % 4], move)
        for at, rows in enumerate(game_boards(60, seed=1) + tall_boards(24, seed=1))
        for move in oracle.legal_moves(oracle.heights(rows))[at % 2 :: 2]
    ]
    expected = [oracle.frames(*case) for case in cases]
    assert sum(chain > 100 for _, chain in expected) > 20
    assert [Board(rows).frames(pair, move) for rows, pair, move in cases] == expected
    boards, pairs, moves = zip(*cases, strict=True)
    frames = Boards(boards).frames(pairs, moves)
    assert (frames.dtype, frames.tolist()) == (np.int32, [list(each) for each in expected])


def test_every_height_of_a_split_and_of_a_column():
    assert list(SLOW_FALL) == oracle.SLOW_FALL
    for height in range(13):
        rows = with_heights([0, 0, 0, height, 0, 0] if height < 12 else [0, 11, 0, 12, 0, 0])
        for move in oracle.legal_moves(oracle.heights(rows)):
            assert Board(rows).frames("RG", move) == oracle.frames(rows, "RG", move)


def test_refuses_what_play_refuses():
    walled, floating = Board(with_heights([0, 13, 0, 0, 0, 0])), Board("R...../......")
    for frames_of in (Board.frames, lambda board, *rest: Boards([board]).frames(*rest)):
        with pytest.raises(IllegalMoveError, match="out of reach"):
            frames_of(walled, "RG", 0)
        with pytest.raises(BoardError, match="floating"):
            frames_of(floating, "RG", 2)
