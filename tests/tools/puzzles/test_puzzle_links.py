"""Goals, garbage drops and puzzles, to and from links."""

import dataclasses
import random

import pytest

from puyochain import (
    Board,
    BoardError,
    Game,
    GarbageDrop,
    Goal,
    Puzzle,
    count_chains,
    format_url,
    parse_url,
    solve,
)
from puyochain._formats.games.replay import replay
from puyochain._tools.puzzles.goal import KINDS
from puyochain._tools.puzzles.puzzle import turns_of
from puyochain._tools.puzzles.watch import GoalWatch

PAGE = "https://ishikawapuyo.net/simu/pn.html?"


@pytest.mark.parametrize(
    ("digits", "goal", "words"),
    [
        ("200", Goal("clear"), "clear all puyos"),
        ("260", Goal("clear", puyos="#"), "clear all garbage puyos"),
        ("a01", Goal("colors", 1), "pop exactly 1 color in total"),
        ("b03", Goal("colors", 3, at_least=True), "pop at least 3 colors in total"),
        ("c1c", Goal("count", 12, puyos="R"), "clear exactly 12 red puyos in total"),
        ("d0-", Goal("count", 63, at_least=True), "clear at least 63 puyos in total"),
        ("u05", Goal("chain", 5), "fire a chain of exactly 5"),
        ("v0a", Goal("chain", 10, at_least=True), "fire a chain of at least 10"),
        ("w72", Goal("chain_and_clear", 2, puyos="RGBYP"), "exactly 2 and clear all colored puyos"),
        ("x02", Goal("chain_and_clear", 2, at_least=True), "at least 2 and clear all puyos"),
        ("E02", Goal("colors_at_once", 2), "pop exactly 2 colors at once"),
        ("F02", Goal("colors_at_once", 2, at_least=True), "pop at least 2 colors at once"),
        ("G28", Goal("count_at_once", 8, puyos="G"), "clear exactly 8 green puyos at once"),
        ("H08", Goal("count_at_once", 8, at_least=True), "clear at least 8 puyos at once"),
        ("I32", Goal("places", 2, puyos="B"), "pop exactly 2 groups of blue puyos at once"),
        ("J02", Goal("places", 2, at_least=True), "pop at least 2 groups of puyos at once"),
        ("Q47", Goal("connection", 7, puyos="Y"), "pop a group of exactly 7 yellow puyos"),
        ("R57", Goal("connection", 7, puyos="p", at_least=True), "at least 7 purple puyos"),
    ],
)
def test_every_kind(digits, goal, words):
    puzzle = Puzzle(Board(".....R"), [(1, 2)], goal)
    assert puzzle.to_url() == f"{PAGE}1_c1__{digits}"
    assert Puzzle.from_url(puzzle.to_url()) == puzzle
    assert str(goal).endswith(words)


@pytest.mark.parametrize(
    "form",
    ["", "RRG...", "r...../grrr..", "R.....\nGRRR..\n", ["R.....", "GRRR.."], [[1, 2, 0, 0, 0, 6]]],
)
def test_a_puzzle_takes_the_forms_that_a_board_does(form):
    assert Puzzle(form, ["RG"], Goal("clear")).board == Board(form)


@pytest.mark.parametrize("form", ["RRG..", ["......"] * 14, [[7] * 6], None])
def test_a_puzzle_refuses_the_forms_that_a_board_does(form):
    with pytest.raises((BoardError, TypeError)) as expected:
        Board(form)
    with pytest.raises(expected.type) as found:
        Puzzle(form, ["RG"], Goal("clear"))
    assert str(found.value) == str(expected.value)


def test_what_a_kind_does_not_use_is_dropped():
    assert (
        Puzzle.from_url(PAGE + "_c1__u63x").goal == Goal("chain", 3, puyos="R") == Goal("chain", 3)
    )
    assert Puzzle.from_url(PAGE + "_c1__217").goal == Goal("clear", puyos="R")
    assert dataclasses.replace(Goal("count", 3, puyos="R"), number=4) == Goal("count", 4, puyos="R")


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("", "no goal"),
        ("__300", "no kind 3"),
        ("__z00", "no kind 35"),
        ("__u82", "color 8"),
        ("__I62", "places for garbage is meaningless"),
        ("__R64", "connection for garbage is meaningless"),
    ],
)
def test_only_a_puzzle_needs_a_known_goal(goal, message):
    link = f"{PAGE}990_c1{goal}"
    assert (count_chains(link), parse_url(link).plays) == (1, (("RG", None),))
    with pytest.raises(BoardError, match=message):
        Puzzle.from_url(link)


@pytest.mark.parametrize(
    ("counts", "digits"),
    [((0,) * 6, "a0"), ((1, 0, 0, 0, 0, 1), "ax"), ((2, 3, 2, 2, 2, 2), "yg"), ((5,) * 6, "W-")],
)
def test_garbage_drops(counts, digits):
    game = Game(Board(), (("RG", 0), GarbageDrop(counts)))
    link = format_url(game.board, game.plays, site="ishikawa")
    assert link.endswith(f"pv.html?_c0{digits}")
    assert parse_url(link) == game
    with pytest.raises(BoardError, match="has garbage drops"):
        count_chains(f"{PAGE}_{digits}c1")
    with pytest.raises(ValueError, match="puyop links hold no garbage drops"):
        format_url(game.board, game.plays)


def test_a_solution_is_written_into_the_link_and_ignored_there():
    drop = GarbageDrop([1] * 6)
    puzzle = Puzzle(Board(), ["RG", drop, "BB", "YY"], Goal("clear"))
    link = puzzle.to_url([21, 3])
    assert parse_url(link).plays == (("RG", 21), drop, ("BB", 3), ("YY", None))
    assert Puzzle.from_url(link) == puzzle


@pytest.mark.parametrize("kind", KINDS)
def test_a_replay_meets_the_goal_where_solve_does(kind):
    rng, solved = random.Random(kind), 0
    board = Board("B....#/GB..#R/GGRBBR")
    for _ in range(16):
        is_count = kind in ("count", "count_at_once", "connection")
        number = 0 if kind == "clear" else rng.choice([4, 5, 6, 8] if is_count else [1, 1, 2])
        puyos = rng.choice(["RGBYP#", "RGBYP", "G", "G", "B", "G" if is_count else "R"])
        goal = Goal(kind, number, puyos=puyos, at_least=rng.random() < 0.5)
        puzzle = Puzzle(board, [rng.choice(["GB", "GR"]), rng.choice(["BG", "RB"])], goal)
        solutions = solve(puzzle)
        lines = [(*solution, 0)[:2] for solution in solutions[:10]]
        lines += [(rng.randrange(22), rng.randrange(22)) for _ in range(20)]
        for moves in lines:
            played = replay(board, turns_of(puzzle, moves), GoalWatch(goal))
            found = [moves[: each.number] for each in played if each.meets_goal]
            assert found == [moves[:n] for n in (1, 2) if moves[:n] in solutions]
        solved += bool(solutions)
    assert solved


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Goal("chains", 2), ValueError, "kind must be one of clear, colors"),
        (lambda: Goal("chain", -1), ValueError, "number must be from 0 to 999, not -1"),
        (lambda: Goal("clear", puyos="RG"), ValueError, "those letters, not 'RG'"),
        (lambda: Goal("clear", 4, puyos="R"), ValueError, 'for 4 puyos, use "count"'),
        (lambda: GarbageDrop(dict.fromkeys(range(6), 1)), TypeError, "a sequence, not dict"),
        (lambda: GarbageDrop(6), TypeError, "a sequence, not int"),
        (lambda: Puzzle(Board(), {"RG", "BY"}, Goal("clear")), TypeError, "a sequence, not set"),
        (lambda: Puzzle(Board(), ["RG"], Goal("clear")).to_url({1}), TypeError, "not set"),
        (lambda: Puzzle(Board(), ["RG"], Goal("clear")).to_url([1, None]), ValueError, "more"),
        (lambda: Puzzle.from_url("puzzle.txt"), BoardError, "'puzzle.txt' is no link: a puzzle"),
        (lambda: Goal("chain", 2, at_least="no"), TypeError, "at_least"),
        (lambda: GarbageDrop([1] * 5), ValueError, "six counts"),
        (lambda: GarbageDrop([0, -1, 0, 0, 0, 0]), ValueError, "column 1 .* not -1"),
        (lambda: Puzzle(Board(), ["RG", "R#"], Goal("clear")), BoardError, "turn 1: 'R#'"),
        (lambda: Puzzle(Board(), "RG", Goal("clear")), TypeError, "list of pairs"),
        (lambda: Puzzle(Board(), ["RG"], "clear"), TypeError, "must be a Goal"),
        (lambda: Puzzle(Board(), ["RG"], Goal("clear")).to_url([0, 0]), ValueError, "more moves"),
        (lambda: Puzzle(Board(), ["RG"], Goal("count", 64)).to_url(), ValueError, "up to 63"),
        (
            lambda: Puzzle(Board(), [GarbageDrop([2, 0, 0, 0, 0, 0])], Goal("clear")).to_url(),
            ValueError,
            "cannot hold the garbage drop",
        ),
    ],
)
def test_refusals(make, error, message):
    with pytest.raises(error, match=message):
        make()
