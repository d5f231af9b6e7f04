"""`Boards.steps` counts what `trace` lists."""

import pickle
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards, random_boards
from support import AWKWARD_SIZES, mixed_boards, to_rows


def as_rows(steps):
    return [tuple(row) for row in np.column_stack(list(vars(steps).values())).tolist()]


@cache
def boards_and_oracle():
    long_chains = Boards(random_boards(8, seed=0, kind="long"))
    boards = Boards.concatenate([long_chains, Boards(mixed_boards(max(AWKWARD_SIZES), seed=3))])
    return boards, [
        (parent, *counts)
        for parent, cells in enumerate(boards.to_array())
        for counts in oracle.step_counts(to_rows(cells))
    ]


def test_two_boards_that_pop_and_one_that_does_not(kernel):
    boards = [Board("G...../R#..../RRR.../GGG#.."), Board("RRR..."), Board("RRRRBB/GGGGBB/RRRR##")]
    assert as_rows(Boards(boards).steps()) == [
        (0, 4, 1, 1, 1, 40),
        (0, 4, 1, 1, 1, 40 * 8),
        (2, 16, 4, 3, 2, 160 * 6),
    ]


def test_agrees_with_the_oracle(kernel):
    boards, expected = boards_and_oracle()
    for n in (*AWKWARD_SIZES, len(boards)):
        assert as_rows(boards[:n].steps()) == [row for row in expected if row[0] < n]


def test_threads_and_pickles_change_nothing():
    boards = Boards(random_boards(40_000, seed=1))
    steps, outcomes = pickle.loads(pickle.dumps(boards.steps(workers=2))), boards.resolve()
    assert as_rows(steps) == as_rows(boards.steps())
    assert np.array_equal(np.bincount(steps.parent, minlength=len(boards)), outcomes.chains)
    assert np.array_equal(np.bincount(steps.parent, steps.score, len(boards)), outcomes.score)
    with pytest.raises(ValueError, match="workers"):
        boards[:1].steps(workers=0)
