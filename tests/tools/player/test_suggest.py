"""`suggest`, and its command."""

import itertools
import json

import numpy as np
import pytest

import oracle
from puyochain import (
    Board,
    BoardError,
    Color,
    Suggestion,
    format_url,
    pair_sequence,
    parse_url,
    suggest,
)
from puyochain._cli.suggest import _prospect
from puyochain._engine.kernels.dispatch import use_kernel
from support import game_boards, run, tall_boards, with_heights

SMALL = {"width": 4, "depth": 6}
GTR = Board("R...../GG..../GRRR..")
NEARLY_FULL = Board(with_heights([13, 11, 11, 10, 13, 13]))
DEAD = Board(with_heights([0, 0, 12, 0, 0, 0]))
BOARDS = [Board(rows) for rows in [oracle.draw(""), *game_boards(8, 4), *tall_boards(4, 6)]]


def test_every_legal_move_is_ranked_and_the_deadly_ones_last():
    for board, pair in itertools.product([*BOARDS, NEARLY_FULL, DEAD], ["RG", "YY"]):
        ranked = suggest(board, [pair], **SMALL)
        assert sorted(each.move for each in ranked) == list(board.legal_moves(pair))
        values = [each.value for each in ranked]
        dies = [board.play(pair, each.move).board.dead for each in ranked]
        assert (values, dies) == (sorted(values, reverse=True), sorted(dies))


def test_it_is_the_same_on_every_kernel_and_thread_count(vector_kernel):
    ranked = suggest(GTR, ["BY", "GB"], width=10, depth=8, workers=3)
    use_kernel("flood")
    assert ranked == suggest(GTR, ["BY", "GB"], width=10, depth=8)
    assert ranked[0].chains >= 2


def test_renaming_the_colors_changes_nothing():
    renamings = list(itertools.permutations(range(1, 6)))
    for index, board in enumerate([*BOARDS, GTR]):
        pairs, codes = pair_sequence(index)[4:6], np.array([0, *renamings[-1 - 7 * index], 6])
        renamed = suggest(codes[board.to_array()], codes[pairs], **SMALL)
        assert renamed == suggest(board, pairs, **SMALL)


def test_it_builds_unless_the_chain_is_enough():
    def fired(**options):
        return GTR.play("GB", suggest(GTR, ["GB", "YY"], width=20, **options)[0].move).score

    assert (fired(), fired(stop_at=None), fired(stop_at=300), fired(depth=1)) == (0, 0, 360, 360)


def test_pairs_past_the_depth_are_ignored():
    endless = itertools.cycle(["RG", "BY", "PP"])
    assert suggest(GTR, endless, depth=2) == suggest(GTR, ["RG", "BY"], depth=2)


def test_the_evaluation_decides_where_nothing_fires():
    ranked = suggest(Board(), ["RR"], lambda boards: boards.heights[:, 4], depth=1)
    assert [each.move for each in ranked[:3]] == [4, 9, 10]
    assert ranked[0] == Suggestion(move=4, value=0, chains=0, score=0, turns=0, guesses=1, found=0)
    assert ranked[0] != Suggestion(4, 0, 0, 0, turns=0, guesses=2, found=0)


@pytest.mark.parametrize("pair", ["GR", "RG", "PR"])
def test_an_evaluation_and_a_reward_see_the_callers_colors(pair):
    board = Board(".....Y")

    def evaluate(boards):
        assert (boards.to_array()[:, -1, 5] == Color.YELLOW).all()
        return (boards.to_array()[:, -1, 0] == Color.RED) * 1

    def reward(parents, moves, chains, score):
        return evaluate(parents) * 0

    best = suggest(board, [pair], evaluate, reward=reward, width=2, depth=2)[0]
    assert board.play(pair, best.move).board.cell(-1, 0) == Color.RED


def test_the_context_has_the_visible_pairs_and_then_the_guesses():
    layers = []

    def evaluate(boards, queue, ahead):
        layers.append(ahead)
        assert {*queue} <= {*range(6)}
        return np.zeros(len(boards))

    suggest(Board(), ["PY", "YB"], evaluate, context=True, width=2, depth=3)
    assert layers[0][:, 0].tolist() == [[Color.YELLOW, Color.BLUE]] * 6
    assert np.array_equal(layers[1], layers[0][:, 1:])
    assert {*layers[1].ravel()} == {Color.PURPLE, Color.YELLOW, Color.BLUE, Color.RED}


def test_a_reward_counts_with_the_evaluation():
    def reward(parents, moves, chains, score):
        return 10_000 * (moves == 7) + 5000 * (moves == 3)

    ranked = suggest(Board(), ["RR"], reward=reward, depth=1, width=1)
    assert [each.move for each in ranked[:2]] == [7, 3]


def test_it_guesses_a_fifth_color_only_once_it_has_seen_five():
    def colors_met(pairs):
        met = np.zeros(7, int)

        def evaluate(boards):
            met[:] += boards.color_counts().sum(axis=0)
            return np.zeros(len(boards))

        suggest(Board(), pairs, evaluate, **SMALL)
        return np.count_nonzero(met[1:])

    assert (colors_met(["PP"]), colors_met(["RG", "BP"]), colors_met(["RG", "BY", "PP"])) == (
        4,
        4,
        5,
    )


@pytest.mark.slow
def test_a_game_ends_in_a_long_chain():
    pairs, outcome = pair_sequence(1), Board().resolve()
    for turn in range(50):
        best = suggest(outcome.board, pairs[turn : turn + 2], width=12, stop_at=30_000)[0]
        outcome = outcome.board.play(pairs[turn], best.move)
        if outcome.score >= 30_000:
            break
    assert (best.chains, best.score) == (outcome.chains, outcome.score)
    assert best.score >= 30_000


@pytest.mark.parametrize(
    ("pairs", "options", "error", "message"),
    [
        ([], {}, ValueError, "no pair"),
        ("RG", {}, TypeError, "a list of pairs"),
        ({"RG"}, {}, TypeError, "set"),
        (["RG", "RX"], {}, BoardError, "pair 1: 'RX'"),
        (["RG"], {"depth": 129}, ValueError, "depth must be from 1 to 128"),
        (["RG"], {"width": 50_001}, ValueError, "width must be from 1 to 50000"),
    ],
)
def test_refusals(pairs, options, error, message):
    with pytest.raises(error, match=message):
        suggest(Board(), pairs, **options)


# The command

command = pytest.mark.subprocess
BRIEF = ["RG", *["BY", "GG", "YR"] * 5]  # with all 16 pairs known there is one queue


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ((2, 360, 1, 6, 6), "fires a chain of 2, 360 points"),
        (
            (2, 360, 3, 14, 7),
            "may lead to a chain of 2, 360 points, in 3 moves, in 7 of 14 guesses",
        ),
        ((2, 360, 2, 1, 1), "leads to a chain of 2, 360 points, in 2 moves"),
        ((0, 0, 0, 6, 0), "no chain in sight"),
    ],
)
def test_the_command_says_when_and_how_surely(plan, said):
    assert _prospect(GTR, "GB", Suggestion(1, 0, *plan)) == said


@command
def test_a_links_game_is_replayed_and_can_go_on():
    link = format_url(GTR, [("YY", 5), *((pair, None) for pair in BRIEF)])
    status, out, _ = run("suggest", "--json", "--top", 2, link)
    answer, board = json.loads(out), GTR.play("YY", 5).board
    assert (status, Board(answer["board"]), answer["pairs"]) == (0, board, BRIEF)
    for shown, best in zip(
        answer["suggestions"], suggest(board, BRIEF, width=400)[:2], strict=True
    ):
        game = parse_url(shown.pop("link"))
        assert (game.board, game.plays[:2]) == (board, (("RG", best.move), ("BY", None)))
        assert shown == vars(best)


@command
def test_the_moves_are_drawn():
    status, out, _ = run("suggest", "--pairs", "rp, by", "--rows", 13, "-", text=str(NEARLY_FULL))
    lines = out.splitlines()
    assert (status, lines[:2]) == (0, ["Next: RP, BY", "1.              2.              3."])
    assert out.count("R*") == out.count("P*") == 3
    assert lines[-6].startswith("1. ")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--pairs", "RG", format_url(DEAD)], 1, "No move: the board is dead"),
        (["--json", format_url(DEAD)], 1, '"suggestions": []'),
        ([format_url(GTR, [("RG", 0)])], 2, "--pairs RG,BY"),
        (["--pairs", "RGBY", "R....."], 2, "--pairs: 'RGBY' is no pair"),
        (["--pairs", "RG", "--top", 0, "R....."], 2, "--top must be at least 1"),
        (["--pairs", "RG", "-"], 2, "one board or link"),
    ],
)
def test_the_command_has_no_move(words, status, said):
    found, out, err = run("suggest", *words, text="R...../GG....\nR...../GG....\n")
    assert found == status
    assert said in (out if status == 1 else err)
