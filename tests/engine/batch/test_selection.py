"""Picking boards by mask, and one of each kind."""

import numpy as np
import pytest

from puyochain import Boards
from support import mixed_boards

A, B = Boards(mixed_boards(50, seed=1)), Boards(mixed_boards(50, seed=2))
MASK = np.random.default_rng(0).random(50) < 0.5


@pytest.mark.parametrize("a", [A, A[0], A[:1]], ids=["many", "one", "a batch of one"])
@pytest.mark.parametrize("b", [B, B[0]], ids=["many", "one"])
def test_where_is_as_numpys(a, b):
    expected = np.where(MASK[:, None, None], a.to_array(), b.to_array())
    assert Boards.where(MASK, a, b) == Boards.where(MASK.tolist(), a, b) == Boards(expected)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((MASK, A[:9], B), ValueError, "a has 9 boards, for a mask of 50"),
        ((MASK, A, "......"), TypeError, "b must be a Boards or a Board, not str"),
        ((MASK * 1, A, B), TypeError, "mask must hold bools"),
        ((MASK[:, None], A, B), ValueError, r"shape \(50, 1\)"),
        ((np.ma.array(MASK), A, B), TypeError, "masked array"),
        ((True, A, B), TypeError, "1-D array of bools"),
    ],
)
def test_bad_where(arguments, error, message):
    with pytest.raises(error, match=message):
        Boards.where(*arguments)


def firsts(items):
    seen = {}
    for index, item in enumerate(items):
        seen.setdefault(item, index)
    return list(seen.values())


@pytest.mark.parametrize("n", [0, 1, 17, 70_000])
def test_unique_indexes(n):
    rng = np.random.default_rng(n)
    boards = Boards(mixed_boards(n // 3 + 1, seed=n))[rng.integers(0, n // 3 + 1, n)]
    keys = rng.choice(np.array([0, 1, 2**32, 2**63, 2**64 - 1], np.uint64), n)
    assert boards.unique_indexes().dtype == np.int32
    assert boards.unique_indexes().tolist() == boards.unique_indexes(7).tolist() == firsts(boards)
    expected = firsts(zip(boards, keys.tolist(), strict=True))
    for form in (keys, keys.tolist(), keys.view(np.int64), keys.astype(">u8")):
        assert boards.unique_indexes(form).tolist() == expected


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ([1], ValueError, "1 keys for 2 boards"),
        ([0, 2**64], ValueError, "board 1: a key must be from 0 to"),
        ([-1, 2**64 - 1], ValueError, "board 1: a key must be from -9223372036854775808 to"),
        (np.zeros(2), TypeError, "board 0: a key must be an integer"),
        (np.zeros((2, 2), int), TypeError, "board 0: a key"),
        ("ab", TypeError, "a key must be an integer"),
    ],
)
def test_bad_keys(keys, error, message):
    with pytest.raises(error, match=message):
        A[:2].unique_indexes(keys)
