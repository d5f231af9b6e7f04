"""`puyochain solve`, and `show` on the links that it prints."""

import json

import pytest

from puyochain import MOVES, Board, GarbageDrop, Goal, Puzzle, solve
from puyochain._cli.show import _describe
from support import run, run_into_closed_pipe

BOARD = Board("R...../GG..../GRRR..")
PUZZLE = Puzzle(BOARD, ["BY", GarbageDrop([0, 0, 0, 0, 0, 1]), "GB"], Goal("chain", 2))
UNSOLVABLE = Puzzle(BOARD, ["BY"], Goal("clear")).to_url()


def test_each_solution_has_a_link_that_replays_it():
    status, out, err = run("solve", PUZZLE.to_url(), "--limit", 2)
    assert (status, err) == (0, "")
    assert out.startswith("Goal: fire a chain of exactly 2\nTurns: BY, garbage, GB\n|R . . . . . |")
    assert out.endswith("Stopped at 2 solutions; there may be more.\n")
    links = [word for word in out.split() if word.startswith("https:")]
    assert links == [PUZZLE.to_url(solution) for solution in solve(PUZZLE)[:2]]

    status, out, _ = run("show", links[0])
    assert status == 0
    assert out.startswith("Goal: fire a chain of exactly 2\nplay 2, garbage (0, 0, 0, 0, 0, 1): ")
    assert "play 3, GB (G in column 2, B on top): 2 chains, 360 points" in out
    scenes = [json.loads(line) for line in run("show", "--json", links[0])[1].splitlines()]
    assert (scenes[0]["goal"], scenes[0]["final"][-1]) == ("fire a chain of exactly 2", "GRRR.#")
    assert scenes[0]["play"] == {"number": 2, "garbage": [0, 0, 0, 0, 0, 1]}


def test_the_solution_of_a_floating_puzzle_replays():
    puzzle = Puzzle(Board("RR..../......"), ["RR"], Goal("clear"))
    status, out, _ = run("show", puzzle.to_url(solve(puzzle)[0]))
    assert status == 0
    assert "all clear" in out


def test_show_passes_over_a_goal_that_it_does_not_know():
    status, out, _ = run("show", PUZZLE.to_url()[:-3] + "z00")
    assert (status, out.splitlines()[0]) == (0, "nothing pops")


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ((2, 0), "RG: R in column 3, G on top"),
        ((2, 1), "RG: R in column 3, G in column 4"),
        ((2, 2), "RG: G in column 3, R on top"),
        ((2, 3), "RG: G in column 2, R in column 3"),
    ],
)
def test_moves_in_words(move, words):
    assert _describe(Puzzle(BOARD, ["RG", "BB"], Goal("clear")), (MOVES.index(move),)) == [words]


def test_json():
    status, out, _ = run("solve", "--json", "--workers", 1, PUZZLE.to_url())
    result = json.loads(out)
    assert (status, result["complete"], result["turns"]) == (0, True, ["BY", [0] * 5 + [1], "GB"])
    assert result["goal"]["kind"] == "chain"
    assert result["solutions"] == [
        {"moves": list(moves), "link": PUZZLE.to_url(moves)} for moves in solve(PUZZLE)
    ]


def test_no_solution():
    status, out, _ = run("solve", UNSOLVABLE)
    assert (status, out.splitlines()[-1]) == (1, "No solution.")
    status, out, _ = run("solve", Puzzle(BOARD, ["RR"], Goal("colors", 35)).to_url())
    assert status == 1
    assert out.endswith("No solution.\nThis goal can never be met: there are only 5 colors.\n")
    status, out, _ = run("solve", UNSOLVABLE, "--json")
    assert (status, json.loads(out)["solutions"]) == (1, [])
    assert run_into_closed_pipe("solve", UNSOLVABLE) == (1, b"")
    assert run_into_closed_pipe("solve", PUZZLE.to_url()) == (0, b"")


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (UNSOLVABLE[:-5], "no goal"),
        ("https://www.puyop.com/s/1", "no goal"),
        (Puzzle(BOARD, [], Goal("clear")).to_url(), "no pairs"),
        ("board.txt", "is no link"),
    ],
)
def test_refusals(link, cause):
    status, out, err = run("solve", link)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
