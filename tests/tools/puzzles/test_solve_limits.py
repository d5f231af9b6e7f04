"""What `solve` refuses, sees through at once, and spends on more workers."""

import threading
from dataclasses import dataclass
from itertools import cycle, product

import puzzle_oracle
import pytest

from oracle import draw
from puyochain import Board, GarbageDrop, Goal, Puzzle, format_url, solve
from puyochain._engine.search.sharing import walk_prefixes
from puyochain._tools.puzzles.goal import KINDS, why_impossible
from puyochain._tools.puzzles.solve import Solver

BOARD = Board("R...../GG..../GRRR..")
PAIRS = ["RG", "BY", "GB", "YR", "RR", "BG", "YG", "RB"] * 3


@dataclass(frozen=True)
class UncheckedDrop(GarbageDrop):
    pass


@pytest.mark.parametrize("counts", [(1, 1, 1), (), (-1,) * 6, (200,) * 6])
def test_a_drop_that_skipped_its_checks_never_reaches_native_code(counts):
    with pytest.raises((IndexError, ValueError), match=r"index|count"):
        solve(Puzzle(BOARD, [UncheckedDrop(counts), "RG"], Goal("clear")))


def test_native_code_checks_for_itself():
    solver = Solver(Puzzle(BOARD, ["RG"], Goal("clear")), None, 9)
    for part in [(0, 2, b""), (-1, 1, b""), (0, 1, b"\0\0"), (0, 1, b"\x16")]:
        with pytest.raises((IndexError, ValueError), match="tree"):
            solver.walk(*part)


def test_endless_arguments():
    assert len(Puzzle(BOARD, ["RG"] * 65_536, Goal("clear")).turns) == 65_536
    with pytest.raises(ValueError, match="at most 65,536 turns"):
        Puzzle(BOARD, cycle(["RG"]), Goal("clear"))
    with pytest.raises(ValueError, match="do not fit a link"):
        format_url(BOARD, cycle([("RG", 0)]))


def test_floating_puyos_fall_first():
    floating = Board("RR..../....../.R..G.")
    puzzle = Puzzle(floating, ["RG"], Goal("chain", 1))
    assert solve(puzzle) == solve(Puzzle(Board(".R..../RR..G."), ["RG"], puzzle.goal)) != []
    assert puzzle.board == floating


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (Goal("colors", 6, at_least=True), "only 5 colors"),
        (Goal("chain_and_clear", 20), "over 19"),
        (Goal("count_at_once", 73), "72 cells"),
        (Goal("places", 19), "at most 18"),
        (Goal("count", 3, puyos="R"), "groups of 4"),
        (Goal("colors_at_once", 0), "every step"),
    ],
)
def test_an_impossible_goal_has_a_reason(goal, cause):
    assert cause in why_impossible(goal)
    assert solve(Puzzle(BOARD, PAIRS, goal)) == []


def test_no_goal_that_is_met_is_called_impossible():
    tree = puzzle_oracle.grow(draw("B#..../RRR#GG/BBB#GY"), ["RG", "BB"])
    for kind, number, puyos in product(set(KINDS) - {"clear"}, range(6), ["RGBYP#", "R", "#"]):
        if puyos != "#" or kind not in ("places", "connection"):
            goal = Goal(kind, number, puyos=puyos)
            assert not (why_impossible(goal) and list(puzzle_oracle.solutions(tree, goal))), goal
    highest = [("colors", 5), ("chain", 19), ("connection", 72), ("places", 18), ("count", 99)]
    assert not any(why_impossible(Goal(*goal)) for goal in highest)


@pytest.mark.parametrize(("pairs", "puyos"), [(20, 24), (6, 8)])
def test_a_limit_keeps_the_same_solutions_on_more_workers(pairs, puyos):
    puzzle = Puzzle(BOARD, PAIRS[:pairs], Goal("count", puyos, at_least=True))
    assert solve(puzzle, limit=2_000, workers=8) == solve(puzzle, limit=2_000)


def test_threads_run_ahead_by_no_more_parts_than_were_needed():
    class MayEndEarly:
        root_count, pair_count, may_end_early = 1, 4, True

        def walk(self, first, stop, prefix):
            assert 2 * len(walked) >= prefix[0]
            if prefix[0] in (1, 2):
                side_by_side.wait(timeout=60)
            elif prefix[0] == 0:
                threading.Event().wait(0.05)  # time for another thread to start too soon
            walked.append(prefix[0])

    walked, side_by_side = [], threading.Barrier(2)
    walk_prefixes(MayEndEarly(), 8, lambda: None)
    assert sorted(walked) == list(range(22))
