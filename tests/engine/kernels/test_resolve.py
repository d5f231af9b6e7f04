"""Scores, final boards and features, on every kernel."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given

import oracle
from oracle import draw
from puyochain import Board, Boards, count_chains, count_chains_batch
from puyochain._engine.kernels.dispatch import use_kernel
from support import AWKWARD_SIZES, KNOWN, any_board, mixed_boards, to_codes, to_rows


def resolve_both_ways(boards):
    """Return (chains, score, rows) for each board, having checked that batch and single agree."""
    batch, singles = Boards(boards).resolve(), [Board(board).resolve() for board in boards]
    columns = batch.boards, batch.chains, batch.score, batch.all_clear
    assert list(zip(*columns, strict=True)) == [
        (one.board, one.chains, one.score, one.all_clear) for one in singles
    ]
    return [(one.chains, one.score, to_rows(one.board.to_array())) for one in singles]


@pytest.mark.parametrize(
    ("drawing", "score"),
    [
        ("RRRR..", 40 * 1),
        ("RRRRR.", 50 * 2),
        ("RRRR../GGGG..", 80 * 3),
        ("RRRR../####../RRRR..", 80 * 1),
        ("RRRR../RRRR..", 80 * 5),
        ("RRRRR./#####./RRRRRR", 110 * (2 + 3)),
        ("RRRRR./RRRRRR", 110 * 10),
        ("RGBYP./RGBYP./RGBYP./RGBYP.", 200 * 24),
        ("RRRR../####../RRRRR./####../RRRR..", 130 * 2),
        ("RRRRRR/GGGGGR/RRRRRR/RGGGGG/RRRRRR", 300 * (3 + 10 + 2 + 2)),
        ("G...../RRRR../GGG...", 40 * 1 + 40 * 8),
    ],
)
def test_score(kernel, drawing, score):
    assert [found[1] for found in resolve_both_ways([draw(drawing)] * 40)] == [score] * 40


def test_known_boards(kernel):
    expected = [(case["chains"], case["score"], draw(case["final"])) for case in KNOWN]
    assert resolve_both_ways([case["board"] for case in KNOWN]) == expected


@given(any_board())
def test_agrees_with_the_oracle(kernel, board):
    assert resolve_both_ways([board]) == [oracle.resolve(board)]
    assert Board(board).settle() == Board(oracle.settle(board))
    assert count_chains(Board(board)) == oracle.count(board)


def test_all_clear_needs_a_chain_and_an_empty_board(kernel):
    boards = [Board(drawing) for drawing in ("RRRR#.", "RRRR.#", "")]
    assert [board.resolve().all_clear for board in boards] == [True, False, False]
    assert Boards(boards).resolve().all_clear.tolist() == [True, False, False]


def test_hidden_garbage_is_not_cleared(kernel):
    board = Board(["#.....", "RRRR..", *["GBGB..", "BGBG.."] * 5, "YPYP.."])
    assert board.resolve().board.to_array()[1, 0] == 6


@cache
def boards_and_oracle():
    boards = [to_rows(board) for board in mixed_boards(max(AWKWARD_SIZES), seed=7)]
    sizes = [[len(cells) for _, cells in oracle.groups(board)] for board in boards]
    groups = [[each.count(size) for size in (1, 2, 3)] for each in sizes]
    return boards, [oracle.resolve(board) for board in boards], groups


def test_batch_sizes_around_every_vector_and_block(kernel):
    boards, expected, groups = boards_and_oracle()
    codes, finals = to_codes(boards), to_codes(final for _, _, final in expected)
    for n in AWKWARD_SIZES:
        packed = Boards(codes[:n])
        outcomes = packed.resolve()
        assert outcomes.chains.tolist() == [chains for chains, _, _ in expected[:n]]
        assert outcomes.score.tolist() == [score for _, score, _ in expected[:n]]
        assert np.array_equal(outcomes.boards.to_array(), finals[:n])
        assert np.array_equal(count_chains_batch(packed), outcomes.chains)
        assert packed.group_counts().tolist() == groups[:n]
        assert np.array_equal(packed.to_array(), codes[:n])


def test_agrees_with_flood(vector_kernel):
    def everything():
        outcomes = Boards(mixed_boards(50_000, seed=8)).resolve(workers=2)
        resting = Boards(mixed_boards(20_000, seed=9, settled=True)).resolve().boards
        best = resting.potential(workers=2)
        children = resting[:2_000].expand(np.random.default_rng(0).integers(1, 6, (2_000, 2)))
        return (
            outcomes.score,
            outcomes.boards.hashes(),
            resting.group_counts(),
            best.score,
            best.column,
            best.boards.hashes(),
            children.score,
            children.boards.hashes(),
        )

    found = everything()
    use_kernel("flood")
    for ours, floods in zip(found, everything(), strict=True):
        np.testing.assert_array_equal(ours, floods)
