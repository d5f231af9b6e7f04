"""Garbage, on one board and on many."""

from collections import Counter

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards
from support import game_boards, with_heights


def test_garbage():
    assert Board("R.....").drop_garbage(8, [0, 4]) == Board("#...../#...#./R#####")
    assert Board("R.....").drop_garbage(0) == Board("R.....")
    full = Board(with_heights([13] * 6))
    assert Board().drop_garbage(6 * 10**9) == full
    assert Boards([Board()]).drop_garbage(np.array([6 * 2**48]))[0] == full


def test_agrees_with_the_oracle(kernel):
    rng, boards = np.random.default_rng(0), game_boards(300, seed=4)
    counts = rng.integers(0, 100, 300) // rng.choice([1, 4], 300)
    columns = rng.random((300, 6)).argsort(axis=1) < counts[:, None] % 6
    cases = list(zip(boards, counts, columns, strict=True))
    expected = [Board(oracle.drop_garbage(board, count // 6 + odd)) for board, count, odd in cases]
    assert list(Boards(boards).drop_garbage(counts, columns)) == expected
    assert list(Boards(boards).drop_garbage(counts.tolist(), columns.tolist())) == expected
    assert [
        Board(b).drop_garbage(count, np.flatnonzero(odd)) for b, count, odd in cases
    ] == expected


def test_one_value_for_all():
    fallen = Boards([Board()] * 2).drop_garbage(7, [False] * 5 + [True])
    assert list(fallen) == [Board(".....#/######")] * 2


def test_a_seed_gives_one_board_the_columns_that_it_always_has():
    rng = np.random.default_rng(5)
    fallen = [Board().drop_garbage(count, rng=rng) for count in (1, 0, 3, 5, 8)]
    assert fallen == [*map(Board, [".#....", "", "#..#.#", "#####.", "...##./######"])]


@pytest.mark.parametrize(("count", "ways"), [(6, 1), (1, 6), (8, 15), (3, 20), (4, 15), (5, 6)])
def test_a_batch_draws_every_set_of_columns_alike(count, ways):
    boards = Boards([Board()] * 6_000)
    fallen = boards.drop_garbage(count, rng=np.random.default_rng(1))
    assert fallen == boards.drop_garbage(count, rng=np.random.default_rng(1))
    assert set(fallen.heights.sum(axis=1)) == {count}
    assert sorted(Counter(fallen).values()) == pytest.approx([6_000 / ways] * ways, rel=0.2)


@pytest.mark.parametrize(
    ("count", "columns", "message"),
    [
        (2, None, "distinct"),
        (2, [1, 1], "distinct"),
        (6, [1], "distinct"),
        (1, [6], "0 to 5"),
        (-1, [], "count"),
    ],
)
def test_bad_garbage(count, columns, message):
    with pytest.raises(ValueError, match=message):
        Board().drop_garbage(count, columns)


@pytest.mark.parametrize(
    ("counts", "options", "error", "message"),
    [
        ([0, 2], {}, ValueError, "board 1: count % 6 is 2: set that many columns, not 0"),
        ([1, 2], {"columns": np.eye(2, 6, dtype=bool)}, ValueError, "board 1: .* not 1"),
        (np.array([0, -6]), {}, ValueError, "board 1: count must be from 0 to .*, not -6"),
        ([0, 0, 0], {}, ValueError, "3 counts for 2 boards"),
        (1, {"columns": np.eye(2, 6, dtype=int)}, TypeError, "columns must hold bools"),
        (1, {"columns": np.eye(6, 2, dtype=bool)}, ValueError, r"shape \(6, 2\)"),
        (1, {"rng": 7}, TypeError, "rng must be a NumPy Generator"),
        (0, {"rng": np.random.default_rng(), "columns": [False] * 6}, ValueError, "not both"),
    ],
)
def test_bad_garbage_in_a_batch(counts, options, error, message):
    with pytest.raises(error, match=message):
        Boards([Board()] * 2).drop_garbage(counts, **options)
