"""The random streams: pinned for good, and as uniform as they claim."""

import hashlib
from itertools import combinations, product

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards, count_chains_batch, random_boards
from support import run, to_rows

# The first digits of the SHA-256 of 600 boards (24 if long) from index 10**12, with seed 2**64 - 5.
# Users store seeds: if one of these changes, the code is wrong, not the table.
PINNED = {
    ("ragged", 1): "adcc6edd3225f150",
    ("ragged", 2): "eda4daa83032535a",
    ("ragged", 3): "fa57c5f4874572d2",
    ("ragged", 4): "ff4d17483ccc59f4",
    ("ragged", 5): "59ea230343842e6d",
    ("full", 1): "a571534d342efccf",
    ("full", 2): "8095eff039e1d6a5",
    ("full", 3): "942622758380cfa5",
    ("full", 4): "a1372f5d543859f3",
    ("full", 5): "83057dc6e714fe1c",
    ("floating", 1): "b5461a04971cb3e3",
    ("floating", 2): "5a696ccc699449c3",
    ("floating", 3): "18cede37d5260b31",
    ("floating", 4): "b70f3b313245d294",
    ("floating", 5): "906bb61eef278781",
    ("long", 4): "658a400d4747268e",
    ("long", 5): "4ae648b7a1c79c0d",
}


def digest(kind, colors):
    n = 24 if kind == "long" else 600
    boards = random_boards(n, seed=2**64 - 5, start=10**12, kind=kind, colors=colors)
    return hashlib.sha256(boards.tobytes()).hexdigest()[:16]


@pytest.mark.parametrize(("kind", "colors"), PINNED)
def test_streams_are_pinned(kernel, kind, colors):
    assert digest(kind, colors) == PINNED[kind, colors]


def splitmix(key, index):
    z = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def test_the_default_stream_is_as_the_docs_specify():
    assert splitmix(0, 0) == 0xE220A8397B1DCDAF  # SplitMix64's first output for seed 0
    for index, board in enumerate(random_boards(50, seed=9)):
        key = splitmix(splitmix(splitmix(9, 0), 4), index)
        a, b, c = (splitmix(key, draw) for draw in range(3))
        low, high = a + (c % 2**32 << 64), b + (c >> 32 << 64)
        for row, column in product(range(12), range(6)):
            height = ((key >> 8) * 13 ** (column + 1) >> 56) % 13
            bit = 16 * column + row + 1
            code = (low >> bit & 1) + 2 * (high >> bit & 1) or 4
            assert board[row, column] == (code if row >= 12 - height else 0)


@pytest.mark.parametrize(("kind", "n"), [("ragged", 70_000), ("floating", 1_100), ("long", 20)])
def test_a_board_depends_only_on_its_index(kind, n):
    boards = random_boards(n, seed=1, kind=kind)
    assert np.array_equal(random_boards(n - 7, seed=1, start=7, kind=kind), boards[7:])
    assert not np.array_equal(random_boards(n, seed=2, kind=kind), boards)


def assert_uniform_and_independent(samples, values):
    """Chi-square on every pair of columns. 6.5 standard errors allows for there being thousands."""
    n, cells = len(samples), values**2
    assert np.isin(samples, range(values)).all()
    # Counted in sets of bits, as NumPy's matrix product gives NaNs on an emulated aarch64.
    places = [
        [int.from_bytes(np.packbits(column == value), "big") for value in range(values)]
        for column in samples.T
    ]
    counts = np.array(
        [[(a & b).bit_count() for a, b in product(*two)] for two in combinations(places, 2)]
    )
    chi2, free = ((counts - n / cells) ** 2).sum(axis=1) / (n / cells), cells - 1
    z = ((chi2 / free) ** (1 / 3) - 1 + 2 / (9 * free)) / np.sqrt(2 / (9 * free))  # Wilson-Hilferty
    assert z.max() < 6.5
    assert abs(z.mean()) < 1


@pytest.mark.parametrize("colors", [2, 3, 4, 5])
def test_colors_within_a_board_and_between_neighbors(colors):
    two_boards = random_boards(40_000, seed=3, kind="full", colors=colors).reshape(-1, 144)
    assert_uniform_and_independent(two_boards - 1, colors)


def test_heights_within_a_board_and_between_neighbors():
    assert_uniform_and_independent(
        Boards(random_boards(200_000, seed=4)).heights.reshape(-1, 12), 13
    )


def test_heights_and_colors_are_independent():
    boards = random_boards(300_000, seed=5)
    boards = boards[boards[:, 11].all(axis=1)]
    assert_uniform_and_independent(
        np.hstack([(Boards(boards).heights - 1) // 3, boards[:, 11] - 1]), 4
    )


def test_a_floating_cell_is_empty_one_time_in_four():
    boards = random_boards(20_000, seed=6, kind="floating", colors=3)
    assert_uniform_and_independent(boards.reshape(-1, 72), 4)


@pytest.mark.parametrize("colors", [4, 5])
def test_long_chains(colors):
    boards = random_boards(80, seed=7, kind="long", colors=colors)
    chains = count_chains_batch(boards).tolist()
    assert set(chains) == set(range(11, 19))
    assert boards.max() == colors
    rows = [["......", *to_rows(board)] for board in boards]
    assert [oracle.count(board) for board in rows] == chains
    assert all(oracle.settle(board) == board for board in rows)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"n": -1}, ValueError, "n must be from 0"),
        ({"n": 1e3}, TypeError, "n must be an integer"),
        ({"seed": -1}, ValueError, "seed must be from 0"),
        ({"seed": 2**64}, ValueError, "seed must be from 0"),
        ({"seed": None}, TypeError, "seed must be an integer"),
        ({"start": -1}, ValueError, "start must be from 0"),
        ({"start": 2**63 - 1}, ValueError, "n must be from 0 to 0"),
        ({"kind": "tall"}, ValueError, "kind must be one of"),
        ({"colors": 6}, ValueError, "from 1 to 5"),
        ({"colors": 3, "kind": "long"}, ValueError, "from 4 to 5"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        random_boards(**{"n": 1, "seed": 0, **arguments})


def test_the_command():
    _, out, _ = run("random", "2e1", "--seed", 8, "--start", 3, "--kind", "long", "--colors", 5)
    boards = random_boards(20, seed=8, start=3, kind="long", colors=5)
    assert out == "\n\n".join(str(Board(board)) for board in boards) + "\n"


@pytest.mark.parametrize(
    "words", [["-5"], ["many"], ["e3"], ["0", "--kind", "tall"], ["--seed", "-1"]]
)
@pytest.mark.parametrize("command", ["random", "survey"])
def test_bad_options(command, words):
    status, out, err = run(command, *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
