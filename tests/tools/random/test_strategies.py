"""The Hypothesis strategy gives the boards it names, and behaves as Hypothesis's own do."""

import numpy as np
import pytest
from hypothesis import find, given
from hypothesis.errors import InvalidArgument

from puyochain import strategies


@given(strategies.boards())
def test_the_default_strategy_gives_what_the_judge_allows(board):
    assert board == board.settle()
    assert max(board.heights) <= 12
    assert "#" not in str(board)


def test_the_strategy_reaches_and_shrinks():
    assert sum(find(strategies.boards(), lambda board: board.resolve().chains).heights) == 4
    anything = strategies.boards(garbage=True, hidden_row=True, floating=True)
    odd = find(anything, lambda b: "#" in str(b) and 13 in b.heights and b != b.settle())
    assert len(str(odd).split()) == 13


def test_the_repr_is_the_call():
    assert repr(strategies.boards()) == "boards()"
    strategy = strategies.boards(colors=np.int8(3), garbage=1, floating=False)
    assert repr(strategy) == "boards(colors=3, garbage=True)"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"colors": 6}, "colors must be from 1 to 5, not 6"),
        ({"colors": "4"}, "colors must be an integer, not str"),
        ({"garbage": "no"}, "garbage must be True or False, not 'no'"),
        ({"hidden_row": 13}, "hidden_row must be True or False, not 13"),
        ({"floating": None}, "floating must be True or False, not None"),
    ],
)
def test_a_bad_argument_is_refused_on_use(arguments, message):
    strategy = strategies.boards(**arguments)
    with pytest.raises(InvalidArgument, match=message):
        strategy.validate()
    with pytest.raises(InvalidArgument, match=message):
        given(strategy)(lambda board: None)()
