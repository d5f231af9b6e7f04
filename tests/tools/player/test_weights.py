"""`Weights` against the plain statement of each term."""

import dataclasses
import itertools
from functools import cache

import beam_oracle
import numpy as np
import pytest

import oracle
from puyochain import Board, BoardError, Boards, Weights, random_boards, trace
from support import AWKWARD_SIZES, game_boards, tall_boards, to_rows

TERMS = [field.name for field in dataclasses.fields(Weights)]
NOTHING = dict.fromkeys(TERMS, 0)


@cache
def measured():
    unfired = []
    for board in random_boards(6, seed=1, kind="long"):
        chain = trace(board)
        first = min(chain.steps[0].groups[0].cells)
        unfired.append(oracle.settle(oracle.paint(to_rows(chain.start.to_array()), {first}, ".")))
    boards = [oracle.draw(""), *game_boards(80, 1), *tall_boards(30, 2), *unfired]
    terms = [(beam_oracle.shape_terms(rows), [*beam_oracle.trigger_terms(rows)]) for rows in boards]
    return Boards(boards), terms


def expected(weights):
    return [beam_oracle.value(weights, *terms) for terms in measured()[1]]


def test_a_drawn_board():
    board = Board("""
        R.....
        GG....
        GRRR.#
    """)
    terms = {name: int(Weights(**{**NOTHING, name: 1})([board])[0]) for name in TERMS}
    assert {name: count for name, count in terms.items() if count} == {
        **{"puyos": 8, "edges": 3 + 1, "lean": 6 - 2, "roughness": 1 + 1 + 0 + 1 + 1, "wells": 1},
        **{"threes": 2, "garbage": 1, "chains": 2, "added": 1, "trigger_height": 2, "room": 5},
    }


@pytest.mark.parametrize("term", TERMS)
def test_each_term(kernel, term):
    for weight in (1, -3):
        weights = Weights(**{**NOTHING, term: weight})
        assert weights(measured()[0]).tolist() == expected(weights)
    assert any(expected(Weights(**{**NOTHING, term: 1})))


def test_mixed_and_extreme_weights(kernel):
    rng = np.random.default_rng(0)
    mixed = [rng.choice(span, 16) for span in ([-1, 0, 1], [-(10**5), 10**5]) for _ in range(8)]
    for numbers in [dataclasses.astuple(Weights()), [10**5] * 16, [-(10**5)] * 16, *mixed]:
        weights = Weights(**dict(zip(TERMS, numbers, strict=True)))
        assert weights(measured()[0]).tolist() == expected(weights)


def test_any_number_of_boards(vector_kernel):
    boards, values = measured()[0], np.array(expected(Weights()))
    for n in [*AWKWARD_SIZES, 5000]:
        chosen = np.arange(n) * 7 % len(boards)
        found = Weights()(boards[chosen])
        assert (found.dtype, found.tolist()) == (np.int32, values[chosen].tolist())


def test_no_term_depends_on_a_colors_code():
    boards, weights = measured()[0], Weights()
    for colors in itertools.islice(itertools.permutations(range(1, 6)), 1, None, 7):
        renamed = np.array([0, *colors, 6])[boards.to_array()]
        assert weights(renamed).tolist() == weights(boards).tolist()


def test_it_is_a_frozen_value():
    weights = Weights(chains=np.int16(7))
    assert type(weights.chains) is int
    assert {weights} == {Weights(chains=7)} != {Weights()}
    with pytest.raises(dataclasses.FrozenInstanceError):
        weights.chains = 8


@pytest.mark.parametrize(
    ("terms", "error", "message"),
    [
        ({"score": 100_001}, ValueError, "score must be from -100000 to 100000"),
        ({"wells": -(2**32)}, ValueError, "wells must be from"),
        ({"twos": 1.5}, TypeError, "twos must be an integer"),
        ({"pairs": 1}, TypeError, "pairs"),
    ],
)
def test_refused_weights(terms, error, message):
    with pytest.raises(error, match=message):
        Weights(**terms)


def test_a_floating_board_is_refused():
    with pytest.raises(BoardError, match=r"board 1: .* floating"):
        Weights()([Board(), Board("R...../......")])
