"""`solve` finds every solution, and no other."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import puzzle_oracle
import pytest

import oracle
from oracle import draw
from puyochain import Board, GarbageDrop, Goal, Puzzle, solve
from puyochain._tools.puzzles import solve as solving
from puyochain._tools.puzzles.solve import Solver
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


def by_oracle(board, turns, goals):
    """Return each goal's puzzle with its solutions."""
    tree = puzzle_oracle.grow(board, turns)
    return [(Puzzle(board, turns, goal), [*puzzle_oracle.solutions(tree, goal)]) for goal in goals]


@cache
def puzzles_and_oracle(seed):
    goals = [GOALS[at] for at in np.random.default_rng(seed).permutation(len(GOALS))[:40]]
    return by_oracle(*random_start(seed), goals)


@pytest.mark.parametrize("seed", [*map(slow, range(28)), *range(28, 32)])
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


@pytest.mark.parametrize("seed", [24, 26, 27])
@pytest.mark.parametrize("colors", ["GBYPR", "BYPRG", "YPRGB", "PRGBY"])
def test_every_color_is_treated_alike(seed, colors):
    def renamed(text):
        return text.translate(str.maketrans("RGBYP", colors))

    for puzzle, expected in puzzles_and_oracle(seed):
        turns = [renamed(turn) if isinstance(turn, str) else turn for turn in puzzle.turns]
        goal = replace(puzzle.goal, puyos=renamed(puzzle.goal.puyos))
        assert solve(Puzzle(renamed(str(puzzle.board)), turns, goal)) == expected, puzzle


NOTHING = GarbageDrop([0] * 6)
DRAWN = {
    "steps of just four": ("R...../GG..../GRRR..", ("GB",)),
    "a drop sets off a chain": ("RRRR..", (NOTHING, "GB")),
    "a drop is cleared by its own chain": ("RRRR..", (GarbageDrop([1] * 6), "GB")),
    "a drop kills": ("....RR/....RR", (GarbageDrop([0, 0, 12, 0, 0, 0]), NOTHING, "GB")),
}


@cache
def every_goal_and_oracle(name):
    drawing, turns = DRAWN[name]
    return by_oracle(draw(drawing), turns, GOALS)


@pytest.mark.parametrize("name", DRAWN)
def test_every_goal_on_a_drawn_board(kernel, name):
    for puzzle, expected in every_goal_and_oracle(name):
        assert solve(puzzle) == expected, puzzle


def test_a_drop_can_meet_the_goal():
    assert solve(Puzzle(Board("RRRR.."), [NOTHING, "GB"], Goal("chain", 1))) == [()]


@cache
def one_goal_and_oracle(drawing, pairs, goal):
    return by_oracle(draw(drawing), pairs.split(), [goal])[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("drawing", "pairs", "goal", "count"),
    [
        ("", "RR RR GB", Goal("clear"), 71),
        ("R..R../R..R../R..R..", "GB GB RR", Goal("places", 2, puyos="R"), 232),
    ],
    ids=["a color that is yet to come is not stranded", "one color may pop in two places"],
)
def test_pruning_spares_a_goal_in_reach(kernel, drawing, pairs, goal, count):
    puzzle, expected = one_goal_and_oracle(drawing, pairs, goal)
    assert len(expected) == count
    assert solve(puzzle) == expected


def by_plain_search(board, pairs, goal):
    """For trees too large for the oracle: no pruning or merging, on `Board.expand`."""
    for move, outcome in board.expand(pairs[0]).items():
        if outcome.all_clear if goal.kind == "clear" else outcome.chains == goal.number:
            yield (move,)
        elif pairs[1:]:
            yield from ((move, *rest) for rest in by_plain_search(outcome.board, pairs[1:], goal))


@pytest.mark.parametrize("goal", [slow(Goal("clear")), Goal("chain", 3)])
def test_a_deep_tree_on_any_threads(vector_kernel, goal):
    puzzle = Puzzle(Board("BB...."), ["RR", "GG", "BB", "GG", "RR"], goal)
    expected = list(by_plain_search(puzzle.board, puzzle.turns, goal))
    assert len(expected) > 50
    for workers in (1, 4):
        assert solve(puzzle, workers=workers) == expected
        for limit in (1, 2, 9, 50, len(expected), 10**9):
            assert solve(puzzle, limit=limit, workers=workers) == expected[:limit]


@pytest.mark.parametrize("drops", [(2, 0), (0, 2), (1, 1), (3, 3)], ids=str)
@pytest.mark.parametrize("pairs", ["RR GG RR GG", "RR BB GG BB RR GG"])
def test_drops_of_nothing_change_nothing(pairs, drops):
    """The tree is shared out by its first moves, and drops put those deeper in it."""
    board, goal = Board(with_heights([13, 13, 6, 6, 6, 13])), Goal("chain", 2)
    first, *later = pairs.split()
    expected = list(by_plain_search(board, [first, *later], goal))
    turns = [*[NOTHING] * drops[0], first, *[NOTHING] * drops[1], *later]
    assert solve(Puzzle(board, turns, goal)) == expected != []


def test_a_part_holds_only_the_lines_that_start_with_its_moves():
    puzzle = Puzzle(
        Board(), [NOTHING, NOTHING, "RG", NOTHING, NOTHING, "RR", "RG"], Goal("chain", 1)
    )
    solver = Solver(puzzle, None, 10_000)
    solver.walk(0, 1, bytes([0, 1]))
    assert solver.take_solutions() == [line for line in solve(puzzle) if line[:2] == (0, 1)] != []


def test_the_first_solutions_are_found_though_later_parts_are_walked_first(kernel):
    """As threads may. What a limit cuts off in one part must still be walked from another."""
    puzzle = Puzzle(Board("R....."), ["GG", "RG", "GG", "RR", "RG"], Goal("clear"))
    expected = solve(puzzle)
    for limit in (1, 2, 9):
        solver = Solver(puzzle, limit, limit)
        for move in reversed(range(22)):
            solver.walk(0, 1, bytes([move]))
        assert solver.take_solutions() == expected[:limit]


def test_a_solution_ends_when_the_goal_is_met():
    puzzle = Puzzle(Board("RRR###/" + "######"), ["RR", "GG"], Goal("connection", 5))
    assert solve(puzzle) == [(0,), (1,), (2,), (6,), (7,), (8,)]


def test_a_color_that_has_popped_still_counts(kernel):
    puzzle, expected = one_goal_and_oracle("RR..GG", "RR GG", Goal("colors", 2))
    assert solve(puzzle) == expected != []


def test_a_clear_may_need_a_puyo_to_be_lost(kernel):
    rows = oracle.paint(with_heights([12, 11, 0, 0, 0, 0]), {(12, 3), (12, 4), (12, 5)}, "R")
    puzzle = Puzzle(rows, ["GR", "BR", "BB", "BB"], Goal("clear", puyos="R"))
    assert (0, 13) in solve(puzzle)  # the first red lands above the hidden row


def test_the_goal_is_tested_before_death():
    puzzle = Puzzle(with_heights([0, 0, 11, 0, 0, 0]), ["RG"], Goal("chain", 0))
    assert (2,) in solve(puzzle.to_url())


@pytest.mark.parametrize(
    ("pairs", "goal", "first_length"),
    [
        (["RG", "BY"] * 32, Goal("count", 24, at_least=True), 33),
        (["RR"] * 64, Goal("count", 128), 64),
    ],
)
def test_a_limit_ends_a_search_that_would_never_end(pairs, goal, first_length):
    tree = puzzle_oracle.grow(draw(""), pairs, keep=iter)
    expected = list(islice(puzzle_oracle.solutions(tree, goal), 40))
    assert len(expected[0]) == first_length
    puzzle = Puzzle(Board(), pairs, goal)
    assert solve(puzzle, limit=3, workers=2) == expected[:3]
    assert solve(puzzle, limit=40) == expected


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
