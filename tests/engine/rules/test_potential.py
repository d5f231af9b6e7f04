"""Triggers and chain potential, on every kernel."""

from dataclasses import astuple
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards, Trigger, Triggers
from support import game_boards, mixed_boards, tall_boards, with_heights

pytestmark = pytest.mark.usefixtures("kernel")


def test_one_green_fires_two_chains():
    board = Board("""
        R.....
        GG....
        GRRR..
    """)
    assert board.potential() == Trigger(chains=2, score=360, column=1, color=2, added=1)


@pytest.mark.parametrize(
    ("top", "in_reach"),
    [
        (".Y..../RG...#", True),  # a floor kick off column 5, which is 11 high
        (".Y.#../RG.#..", True),  # a quick turn between columns 1 and 3
        (".Y..../RG....", False),  # column 0 is out of reach
    ],
)
def test_a_trigger_behind_a_full_column(top, in_reach):
    wall = "#" if top[3] == "#" else "."
    rows = [f"{left}.{wall}.#" for left in ("R#", "R#", "G#", "G#", "G#", *["##"] * 5)]
    board = Board("/".join([top, *rows]))
    assert any(outcome.chains for outcome in board.expand("RG").values()) == in_reach
    assert board.potential() == (Trigger(1, 40, 0, 1, 1) if in_reach else Trigger(0, 0, 0, 0, 0))
    assert Boards([board] * 40).potential().chains.tolist() == [in_reach] * 40


@pytest.mark.parametrize("board", ["", "RRRR.G", with_heights([1, 1, 12, 1, 1, 1])])
def test_no_trigger(board):
    assert Board(board).potential() == Trigger(0, 0, 0, 0, 0)
    assert len(Boards([Board(board)]).triggers().parent) == 0
    assert Board(board).triggers() == ()


@cache
def boards_and_oracle_triggers():
    boards = game_boards(200, seed=3) + tall_boards(60, seed=3)
    return Boards(boards), [list(oracle.triggers(board)) for board in boards]


@pytest.mark.parametrize("max_added", [1, 2, 3])
def test_agrees_with_the_oracle(max_added):
    boards, every = boards_and_oracle_triggers()
    expected = [[found for found in each if found[2] <= max_added] for each in every]

    found = boards.triggers(max_added)
    columns = found.parent, found.column, found.color, found.added, found.chains, found.score
    assert list(zip(*columns, found.boards, strict=True)) == [
        (parent, *numbers, Board(final))
        for parent, each in enumerate(expected)
        for *numbers, final in each
    ]

    assert [board.triggers(max_added) for board in boards] == [
        tuple((Trigger(chains, score, *pile), Board(final)) for *pile, chains, score, final in each)
        for each in expected
    ]

    best = [oracle.best_trigger(each) for each in expected]
    *numbers, left = astuple(boards.potential(max_added))
    assert list(zip(*numbers, strict=True)) == best
    for board, after, each, (_, _, *stack) in zip(boards, left, expected, best, strict=True):
        assert [after] == ([Board(one[-1]) for one in each if list(one[:3]) == stack] or [board])
    assert [astuple(board.potential(max_added)) for board in boards] == best


@pytest.mark.parametrize("min_chains", [2, 3, 19])
def test_min_chains_keeps_the_long_triggers(min_chains):
    boards, every = boards_and_oracle_triggers()
    expected = [
        tuple(
            (Trigger(chains, score, *pile), Board(final))
            for *pile, chains, score, final in each
            if chains >= min_chains
        )
        for each in every
    ]
    assert [board.triggers(min_chains=min_chains) for board in boards] == expected
    found = boards.triggers(min_chains=min_chains)
    triggers = map(Trigger, found.chains, found.score, found.column, found.color, found.added)
    assert list(zip(found.parent, triggers, found.boards, strict=True)) == [
        (parent, *one) for parent, each in enumerate(expected) for one in each
    ]


@pytest.mark.parametrize(
    ("drawing", "chains", "score"),
    [
        ("G...../RRR.../#GGG..", 2, 360),  # the far end of the group bears the green
        ("...G../...#../RR.#../#B#GGG", 2, 360),  # only garbage beside the pile is cleared
        ("....G./..RR#./BBGYGG/YYBBYG", 2, 360),  # the group touches garbage
        ("B...../B..R../B..R.R/###R.R", 1, 180),  # one step, but it joins two groups
        ("B...../B.RRR./B.###./######", 1, 100),  # the second puyo of a pile meets three
        ("..RRR./..###./BB###./######", 1, 180),  # the third does
        ("GG.RRR", 1, 40),  # of equal chains, the first of the fewest puyos
    ],
)
def test_no_trigger_that_matters_is_skipped(drawing, chains, score):
    rows = oracle.draw(drawing)
    board, best = Board(rows), oracle.best_trigger(oracle.triggers(rows))
    assert astuple(board.potential()) == best
    assert best[:2] == (chains, score)
    assert {*zip(*astuple(Boards([board] * 40).potential())[:5], strict=True)} == {best}
    assert bool(board.triggers(min_chains=2)) == (chains > 1)


def test_skipping_agrees_with_trying_every_trigger():
    boards = Boards(mixed_boards(3000, seed=8, settled=True)).resolve().boards
    every, best, long = boards.triggers(), boards.potential(), boards.triggers(min_chains=2)
    order = np.lexsort((every.added, -every.score, -every.chains, every.parent))
    parents, firsts = np.unique(every.parent[order], return_index=True)
    for name, values in vars(best).items():
        assert np.array_equal(values[parents], getattr(every, name)[order[firsts]]), name
    assert long == Triggers(**{name: row[every.chains > 1] for name, row in vars(every).items()})


@pytest.mark.parametrize("min_chains", [0, 20])
def test_bad_min_chains(min_chains):
    for call in (Board().triggers, Boards([]).triggers):
        with pytest.raises(ValueError, match="min_chains must be from 1 to 19"):
            call(min_chains=min_chains)


def test_blocks_and_threads():
    boards, _ = boards_and_oracle_triggers()
    many = Boards.concatenate([boards] * 20)
    assert many.potential(workers=2).score.tolist() == boards.potential().score.tolist() * 20
    once, found = boards.triggers(), many.triggers(workers=2)
    assert found.boards == Boards.concatenate([once.boards] * 20)
    assert many[found.parent] == Boards.concatenate([boards[once.parent]] * 20)


@pytest.mark.parametrize("max_added", [0, 4])
def test_bad_limit(max_added):
    for call in (Board().potential, Board().triggers, Boards([]).potential, Boards([]).triggers):
        with pytest.raises(ValueError, match="max_added must be from 1 to 3"):
            call(max_added)
