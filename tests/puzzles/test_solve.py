"""`solve` finds every solution, and no other."""

from functools import cache

import numpy as np
import puzzle_oracle
import pytest

import oracle
from oracle import draw
from puyochain import Board, BoardError, GarbageDrop, Goal, Puzzle, solve
from puyochain._puzzles import solve as solving
from support import slow, stopped_by_ctrl_c, tall_boards, with_heights

NUMBERS = {
    "clear": [0],
    "colors": range(4),
    "count": [0, 1, 4, 5, 8, 9, 12],
    "chain": range(4),
    "chain_and_clear": range(3),
    "colors_at_once": range(3),
    "count_at_once": [0, 1, 4, 5, 6, 8],
    "places": range(3),
    "connection": [0, 4, 5, 6],
}
GOALS = list(
    dict.fromkeys(
        Goal(kind, number, puyos=puyos, at_least=at_least)
        for kind, numbers in NUMBERS.items()
        for number in numbers
        for puyos in ("RGBYP#", "RGBYP", "R", "G", "#")
        for at_least in (False, True)
        if puyos != "#" or kind not in ("places", "connection")
    )
)


def random_start(seed):
    """A board and its turns. Walls keep deep trees small enough for the oracle."""
    rng = np.random.default_rng(seed)

    def pairs(n):
        return ["".join(rng.choice(list("RRGGB"), 2)) for _ in range(n)]

    def fill(board, columns, puyos):
        for _ in range(puyos):
            board = oracle.drop(board, rng.choice(columns), rng.choice(list("RRRGGGB#")))
        return board if seed % 7 == 0 else oracle.resolve(board)[2]  # some pop already

    if seed % 4 == 0:
        board, turns = fill(draw(""), range(6), rng.integers(2, 20)), pairs(rng.integers(1, 3))
    elif seed % 4 == 1:
        board, turns = tall_boards(1, seed, "RGB")[0], pairs(2)
    else:
        floor = [0, 6][seed % 4 - 2]
        walled = with_heights([13, 13, floor, floor, 13, 13])
        if seed % 3:  # a checkerboard, which no pop clears
            for parity, letter in enumerate("YP"):
                cells = {(y, x) for y in range(13) for x in (0, 1, 4, 5) if (x + y) % 2 == parity}
                walled = oracle.paint(walled, cells, letter)
        board, turns = fill(walled, [2, 3], rng.integers(2, 7)), pairs(4)
    for _ in range(rng.choice([0, 0, 1, 2])):
        counts = rng.integers(0, 2, 6) * rng.choice([1, 1, 2])
        turns.insert(rng.integers(len(turns) + 1), GarbageDrop(counts))
    return board, turns


@cache
def puzzles_and_oracle(seed):
    board, turns = random_start(seed)
    tree = puzzle_oracle.grow(board, turns)
    goals = [GOALS[at] for at in np.random.default_rng(seed).permutation(len(GOALS))[:40]]
    return [(Puzzle(board, turns, goal), puzzle_oracle.solutions(tree, goal)) for goal in goals]


@pytest.mark.parametrize("seed", [*map(slow, range(24)), *range(24, 32)])
def test_agrees_with_the_oracle(kernel, seed):
    for index, (puzzle, expected) in enumerate(puzzles_and_oracle(seed)):
        assert solve(puzzle) == expected, puzzle
        limit = 1 + index % 3 * (1 + len(expected) // 3)
        assert solve(puzzle, limit=limit, workers=1 + index % 3) == expected[:limit], puzzle


@pytest.mark.slow
def test_the_random_puzzles_solve_all_17_kinds():
    solved = {
        (puzzle.goal.kind, puzzle.goal.at_least)
        for seed in range(32)
        for puzzle, expected in puzzles_and_oracle(seed)
        if expected and puzzle.goal.number + (puzzle.goal.kind == "clear")
    }
    assert len(solved) == 17


def by_plain_search(board, pairs, goal):
    """For trees too large for the oracle: no pruning or merging, on `Board.expand`."""
    for move, outcome in board.expand(pairs[0]).items():
        if outcome.all_clear if goal.kind == "clear" else outcome.chains == goal.number:
            yield (move,)
        elif pairs[1:]:
            yield from ((move, *rest) for rest in by_plain_search(outcome.board, pairs[1:], goal))


@pytest.mark.parametrize("goal", [Goal("clear"), Goal("chain", 3)])
def test_a_deep_tree_on_any_threads(vector_kernel, goal):
    puzzle = Puzzle(Board("BB...."), ["RR", "GG", "BB", "GG", "RR"], goal)
    expected = list(by_plain_search(puzzle.board, puzzle.turns, goal))
    assert len(expected) > 50
    for workers in (1, 4):
        assert solve(puzzle, workers=workers) == expected
        for limit in (1, 2, 9, 50, len(expected), 10**9):
            assert solve(puzzle, limit=limit, workers=workers) == expected[:limit]


def test_a_solution_ends_when_the_goal_is_met():
    puzzle = Puzzle(Board("RRR###/" + "######"), ["RR", "GG"], Goal("connection", 5))
    assert solve(puzzle) == [(0,), (1,), (2,), (6,), (7,), (8,)]


def test_a_color_that_has_popped_still_counts(kernel):
    puzzle = Puzzle(Board("RR..GG"), ["RR", "GG"], Goal("colors", 2))
    expected = puzzle_oracle.solutions(
        puzzle_oracle.grow(draw("RR..GG"), puzzle.turns), puzzle.goal
    )
    assert solve(puzzle) == expected != []


def test_a_clear_may_need_a_puyo_to_be_lost(kernel):
    rows = oracle.paint(with_heights([12, 11, 0, 0, 0, 0]), {(12, 3), (12, 4), (12, 5)}, "R")
    puzzle = Puzzle(rows, ["GR", "BR", "BB", "BB"], Goal("clear", puyos="R"))
    assert (0, 13) in solve(puzzle)  # the first red lands above the hidden row


def test_the_goal_is_tested_before_death():
    puzzle = Puzzle(with_heights([0, 0, 11, 0, 0, 0]), ["RG"], Goal("chain", 0))
    assert (2,) in solve(puzzle.to_url())


def test_a_limit_ends_a_search_that_would_never_end():
    puzzle = Puzzle(Board(), ["RG", "BY"] * 32, Goal("count", 24, at_least=True))
    first = solve(puzzle, limit=3, workers=2)
    assert len(first) == 3
    assert first == solve(puzzle, limit=40)[:3]


@pytest.mark.parametrize("goal", [Goal("chain", 20), Goal("count", 3), Goal("connection", 1)])
def test_an_impossible_goal_needs_no_search(goal):
    assert solve(Puzzle(Board(), ["RG", "BY"] * 32, goal)) == []


def test_fewer_long_solutions_fit(monkeypatch):
    monkeypatch.setattr(solving, "_MAX_MOVES", 64 * 21)
    with pytest.raises(ValueError, match="over 21 solutions"):
        solve(Puzzle(Board(), ["RG"] * 64, Goal("chain", 0)))


def test_too_many_solutions(monkeypatch):
    puzzle = Puzzle(Board(), ["RG"], Goal("chain", 0))
    monkeypatch.setattr(solving, "MAX_SOLUTIONS", 22)
    assert len(solve(puzzle)) == 22
    monkeypatch.setattr(solving, "MAX_SOLUTIONS", 21)
    assert len(solve(puzzle, limit=21)) == 21
    for limit in (None, 22):
        with pytest.raises(ValueError, match="over 21 solutions; give a limit"):
            solve(puzzle, limit=limit)


@pytest.mark.parametrize(
    ("board", "turns", "options", "error", "message"),
    [
        ("", [], {}, ValueError, "no pairs"),
        ("", [GarbageDrop([1] * 6)], {}, ValueError, "no pairs"),
        ("", ["RG"] * 65, {}, ValueError, "at most 64 turns, not 65"),
        ("R...../......", ["RG"], {}, BoardError, "floating"),
        ("", ["RG"], {"limit": 0}, ValueError, "limit must be from 1"),
        ("", ["RG"], {"workers": 0}, ValueError, "workers"),
    ],
)
def test_refusals(board, turns, options, error, message):
    with pytest.raises(error, match=message):
        solve(Puzzle(Board(board), turns, Goal("clear")), **options)


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_it(workers):
    with stopped_by_ctrl_c():
        solve(Puzzle(Board(), ["RG", "BY"] * 32, Goal("chain", 19)), workers=workers)
