"""`suggest` weighs gain against risk."""

import dataclasses
import random
from functools import cache

import beam_oracle
import numpy as np
import pytest

from puyochain import Board, Weights, pair_sequence, suggest
from puyochain._tools.player.arguments import NEVER
from puyochain._tools.player.outlook import outlook_from
from support import LETTERS, to_rows

STAIRS = Board(".GBY../.RGBY./.RGBY./BRGBY.")
BRIMMING = Board(
    ".G...Y/.B.GYR/YBYGGY/GRGRRY/GYBBRY/BGBRYG/GGYYRR/RBGGBR/RBYYBG/RYBBYG/YGGRYG/RRRBYB/YYGGRY"
)
POSITIONS = {
    "roomy": (STAIRS, [(1, 2)], 100_000),
    "near its goal": (STAIRS, [(3, 3), (1, 4)], 300),
    "garbage": (
        Board("/".join([*str(STAIRS).split()[-4:], *["######"] * 5])),
        [(2, 3), (1, 1)],
        100_000,
    ),
    "brimming": (BRIMMING, [(3, 1), (1, 1)], 100_000),
}
WIDTH, DEPTH = 2, 4
NO_TRIGGERS = dataclasses.replace(
    Weights(), **dict.fromkeys(beam_oracle.RANKING_TERMS + beam_oracle.OUTCOME_TERMS, 0)
)


def values(boards):
    shapes = NO_TRIGGERS(boards)
    return shapes.tolist(), (Weights()(boards) - shapes).tolist()


@cache
def plain_advice(position, shortlists):
    """For each move with a plan, its value, chains, score, turns, guesses and found."""
    board, seen, goal = POSITIONS[position]
    queues, falls, _ = outlook_from(board, seen, DEPTH, goal)
    root, by_guess, advice = to_rows(board.to_array()), [], {}
    risks = beam_oracle.risks(root, len(seen), goal)
    for queue, columns in zip(queues.tolist(), falls.tolist(), strict=True):
        pairs = [LETTERS[pair & 0xFF] + LETTERS[pair >> 8] for pair in queue]
        by_guess.append(
            beam_oracle.risky_beam(root, pairs, columns, risks, values, WIDTH, goal, shortlists)
        )
    for move, plans in enumerate(zip(*by_guess, strict=True)):
        if found := sorted(plan[1:] for plan in plans if plan[0]):
            score, turns, chains = found[(len(found) - 1) // 2]
            value = sum(plan[0] for plan in plans) // (beam_oracle.SURE * len(plans))
            reached = sum(plan[1] >= score for plan in plans)
            advice[move] = value, chains, score, turns, len(plans), reached
    return advice


@pytest.mark.parametrize("position", POSITIONS)
def test_the_advice_is_that_of_a_plain_risky_beam(kernel, position):
    board, seen, goal = POSITIONS[position]
    for evaluate, workers in [(None, 2), (lambda boards: Weights()(boards), 1)]:
        options = {"width": WIDTH, "depth": DEPTH, "stop_at": goal, "workers": workers}
        ranked = suggest(board, seen, evaluate, **options)
        advice = {each.move: dataclasses.astuple(each)[1:] for each in ranked if each.turns}
        assert advice == plain_advice(position, evaluate is None) != {}


@pytest.mark.parametrize("goal", [300, None])
@pytest.mark.parametrize("garbage", [0, 1, 3, 4, 30])
@pytest.mark.parametrize("rows", [0, 6, 7])
def test_the_risks_are_those_of_the_oracle(rows, garbage, goal):
    board = Board("/".join(["RGBYRG", "BYRGBY"] * 4)[: 7 * rows])
    board = board.drop_garbage(garbage, range(garbage % 6))
    for seen in (1, 3):
        found = outlook_from(board, [(1, 2)] * seen, DEPTH, goal or NEVER).risks
        assert found == beam_oracle.risks(to_rows(board.to_array()), seen, goal)


def test_the_guesses_are_pinned():
    """The oracle is given the product's guesses, so they are checked here."""

    def guesses(board):
        queues, falls, _ = outlook_from(Board(board), [(4, 2)], 4, 1)
        pairs = [[LETTERS[pair & 0xFF] + LETTERS[pair >> 8] for pair in row] for row in queues]
        return [" ".join(row) for row in pairs], falls.tolist()

    assert guesses("B.....")[0] == [
        *("YG BY GR BY", "YG BG YR BG", "YG BR YG BR"),
        *("YG YG BR YG", "YG YR BG YR", "YG GR BY GR"),
    ]
    assert guesses("B#....")[1] == [
        [0b010101, 0, 0, 0],
        [0, 0, 0, 0b101010],
        [0, 0, 0, 0],
        [0, 0b110001, 0, 0],
        [0, 0, 0, 0],
        [0, 0, 0, 0],
    ]
    crowded = "/".join(["RGBYRG", "BYRGBY"] * 4)
    assert (len(guesses(crowded)[0]), len(guesses("." + crowded[1:])[0])) == (14, 6)


def test_the_beam_narrows_to_half_its_width():
    parents = []

    def reward(boards, moves, chains, score):
        parents.append(len(set(boards)))
        return -score

    suggest(Board(), ["RG", "BY", "PR", "GB", "YP"] * 4, reward=reward, width=8, depth=20)
    assert parents[1:19] == [8] * 4 + [7] * 4 + [6] * 4 + [5] * 4 + [4] * 2


def test_it_says_how_seldom_it_saw_a_chain():
    best = suggest(BRIMMING, ["BR", "RR"])[0]
    assert (best.chains, best.turns, best.guesses) == (14, 3, 14)
    assert 1 <= best.found <= 7


def test_of_equal_chains_the_sooner_is_worth_more():
    def expected_scores(stop_at):
        queues = [["RG"], ["BG", "RY"], ["BG", "BG", "RY"]]
        return [suggest("RRR...", q, depth=len(q), stop_at=stop_at)[0].value for q in queues]

    now, soon, later = expected_scores(40)
    assert now > soon > later
    assert expected_scores(None) == [40] * 3  # with no goal, only the score counts


def test_it_fires_what_it_has_before_the_room_runs_out():
    def fires(rows_under):
        board = Board("/".join(["R.....", "GG....", "GRRR..", *["PYPYPY", "YPYPYP"] * rows_under]))
        return board.play("GB", suggest(board, ["GB"], width=20)[0].move).chains > 1

    assert (fires(0), fires(4)) == (False, True)


@pytest.mark.parametrize("garbage", [3, 6])
def test_it_lives_and_scores_under_falling_garbage(garbage):
    pairs, board, points, rng = pair_sequence(3), Board(), 0, random.Random(0)
    for turn in range(48):
        outcome = board.play(pairs[turn], suggest(board, pairs[turn : turn + 2], width=6)[0].move)
        board, points = outcome.board, points + outcome.score
        if turn % 8 == 7:
            board = board.drop_garbage(garbage, rng.sample(range(6), garbage % 6))
        assert not board.dead
    assert points > 10_000


def test_garbage_is_a_sign_of_more():
    clean, soiled = (outlook_from(Board(rows), [(1, 2)], 16, 1) for rows in ("R.....", "R..###"))
    assert not clean.falls.any()
    assert np.count_nonzero(soiled.falls, axis=1).tolist() == [2] * 6
    assert soiled.falls[:, 0].any()
    assert soiled.risks["by_free_cells"][14] < clean.risks["by_free_cells"][14] == beam_oracle.SURE
    assert (
        soiled.risks["by_start_height"][10] < clean.risks["by_start_height"][10] == beam_oracle.SURE
    )


def test_on_a_crowded_board_each_color_is_held_back_in_some_guess():
    board = Board("/".join(["RGBYRG", "BYRGBY"] * 4)).canonical()
    queues = outlook_from(board, [(1, 1)], 4, 1).queues[6:, 1:3]
    dealt = [{*(queue & 0xFF), *(queue >> 8)} for queue in queues]
    assert [guess % 4 + 1 in colors for guess, colors in enumerate(dealt)] == [False] * 8
