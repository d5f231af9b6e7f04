"""Every kernel gives the right chain length, one board at a time and in batches."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given

import oracle
from oracle import draw
from puyochain import count_chains, count_chains_batch
from puyochain._engine.kernels.dispatch import use_kernel
from support import AWKWARD_SIZES, KNOWN, any_board, mixed_boards, to_codes, to_rows

TOWER = "/G...../B....." * 4  # eight rows that never pop


@pytest.mark.parametrize(
    ("drawing", "chains"),
    [
        pytest.param("RRRR../GGGG..", 1, id="groups pop together"),
        pytest.param("...RRR/R.....", 0, id="rows do not wrap"),
        pytest.param("R...../....../RRR...", 0, id="nothing falls before the first pop"),
        pytest.param("R...../....../RRR.../GGGG..", 2, id="everything falls after it"),
        pytest.param("####../####..", 0, id="garbage forms no group"),
        pytest.param("G...../#...../GGG.../RRRR..", 1, id="garbage away from the pop stays"),
        pytest.param("G...../#RRRR./GGG##.", 2, id="garbage beside the pop goes"),
        pytest.param("R...../R...../R...../R....." + TOWER + "/Y.....", 0, id="hidden: no group"),
        pytest.param("R...../R...../R...../R....." + TOWER + "/YYYY..", 2, id="hidden: falls in"),
    ],
)
def test_rule(kernel, drawing, chains):
    board = draw(drawing)
    assert oracle.count(board) == chains
    assert count_chains(board) == chains
    assert count_chains_batch(to_codes([board])).tolist() == [chains]


def test_known_boards(kernel):
    expected = [case["chains"] for case in KNOWN]
    assert [count_chains(case["board"]) for case in KNOWN] == expected
    assert count_chains_batch(case["board"] for case in KNOWN).tolist() == expected
    assert count_chains_batch(to_codes(draw(case["board"]) for case in KNOWN)).tolist() == expected


@given(any_board())
def test_agrees_with_the_oracle(kernel, board):
    assert count_chains(board) == oracle.count(board)
    assert count_chains(board[1:]) == oracle.count(["......", *board[1:]])


@cache
def boards_and_oracle_counts(rows):
    boards = mixed_boards(max(AWKWARD_SIZES), seed=rows, rows=rows)
    return boards, [oracle.count(draw(" ".join(to_rows(board)))) for board in boards]


@pytest.mark.parametrize("rows", [12, 13])
def test_batch_sizes_around_every_vector_and_block(kernel, rows):
    boards, expected = boards_and_oracle_counts(rows)
    assert [count_chains("\n".join(to_rows(board))) for board in boards] == expected
    for n in AWKWARD_SIZES:
        assert count_chains_batch(boards[:n]).tolist() == expected[:n]
        assert count_chains_batch(boards[:n].tolist()).tolist() == expected[:n]


@cache
def boards_and_flood_counts(rows):
    boards = mixed_boards(500_000, seed=100 + rows, rows=rows)
    use_kernel("flood")
    return boards, count_chains_batch(boards, workers=-1)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [12, 13])
def test_agrees_with_flood_on_a_million_boards(vector_kernel, rows):
    boards, expected = boards_and_flood_counts(rows)
    use_kernel(vector_kernel)
    assert expected.max() >= 8
    np.testing.assert_array_equal(count_chains_batch(boards, workers=3), expected)
    for n in (32_767, 32_768, 32_769):  # around the block that a thread takes
        np.testing.assert_array_equal(count_chains_batch(boards[-n:], workers=2), expected[-n:])
