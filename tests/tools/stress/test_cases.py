"""The cases of `stress_engine` keep to the options, and meet every rule."""

from collections import Counter

import numpy as np
import pytest

import oracle
from puyochain import Boards
from puyochain._engine.kernels.dispatch import use_kernel
from puyochain._tools.stress import cases as making
from puyochain._tools.stress.cases import Options, engine_cases
from support import LETTERS, to_rows

DEFAULTS = {"seed": 0, "rows": 13, "colors": 5, "garbage": True, "moves": None}


def options(**changes):
    return Options(**DEFAULTS | changes)


def same(first, second):
    return first.text() == second.text()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rows": 12, "colors": 4},
        {"colors": 1, "garbage": False},
        {"colors": 2, "rows": 12},
        {"moves": "legal", "colors": 3, "garbage": False},
        {"moves": "legal", "seed": 2**64 - 1},
        {"moves": "all", "colors": 4},
    ],
    ids=str,
)
def test_cases_keep_to_the_options(changes):
    chosen = options(**changes)
    cases = engine_cases(chosen, range(30_000))
    boards = Boards(cases.cells)
    assert cases.cells.shape == (30_000, chosen.rows, 6)
    assert set(np.unique(cases.cells)) == {*range(chosen.colors + 1), *[6] * chosen.garbage}
    assert boards.settle() == boards
    assert boards[0].heights == (0,) * 6
    assert len(boards.unique_indexes()) > 15_000
    if chosen.moves:
        assert not boards.resolve().chains.any()
        assert set(np.unique(cases.pairs)) == set(range(1, chosen.colors + 1))
        assert set(cases.moves) == set(range(22))
        in_reach = boards.legal_moves()[np.arange(30_000), cases.moves]
        assert in_reach.all() == (chosen.moves == "legal")


@pytest.mark.parametrize("moves", [None, "all"])
@pytest.mark.parametrize("start", [0, 2**20 - 700, 2**62])
def test_a_case_depends_only_on_its_index(moves, start):
    chosen, indexes = options(moves=moves), range(start, start + 1500)
    whole = engine_cases(chosen, indexes)
    for part in (slice(1), slice(3, 300), slice(511, 514), slice(697, 1500), slice(1499, 1500)):
        assert same(engine_cases(chosen, indexes[part]), whole[part])
    assert not same(engine_cases(options(moves=moves, seed=1), indexes), whole)


@pytest.mark.parametrize("moves", [None, "all"])
def test_every_kernel_makes_the_same_cases_and_answers_as_the_oracle(kernel, moves):
    def make():
        making._templates.cache_clear()
        return engine_cases(options(moves=moves), range(1000, 1100))

    cases = make()
    chains, score, finals = cases.right_answers()
    for i, line in enumerate(cases.text().decode().splitlines()):
        board = to_rows(cases.cells[i])
        if moves:
            cells, pair, column, rotation = line.split(" ")
            move = oracle.MOVES.index((int(column), int(rotation)))
            assert (cells, move) == ("".join(board), cases.moves[i])
            assert [LETTERS.index(color) for color in pair] == cases.pairs[i].tolist()
            if move not in oracle.legal_moves(oracle.heights(board)):
                assert chains[i] == -1
                continue
            board = oracle.place(board, pair, move)
        else:
            assert line == "".join(board)
        assert (chains[i], score[i], to_rows(finals[i].to_array())) == oracle.resolve(board)
    use_kernel("flood")
    assert same(make(), cases)


def rules_met(board):
    """By the oracle, so that the count does not lean on the code that makes the cases."""
    met, total = set(), 0
    for step, (groups, cleared, score, after) in enumerate(oracle.steps(board), 1):
        popped = {cell for _, cells in groups for cell in cells}
        met |= {f"step {step}", f"{len({color for color, _ in groups})} colors"}
        met |= {f"group of {min(len(cells), 12)}" for _, cells in groups}
        for row, column in cleared:
            touching = [cell for cell in oracle.neighbors(row, column) if cell in popped]
            sides = {("beside", "above", "below")[r - row] for r, _ in touching}
            met |= {f"garbage only {side}" for side in sides if len(sides) == 1}
        for row, column in popped:
            across = (row, 5 - column)
            if column in (0, 5) and across not in popped | cleared:
                met |= {"garbage across the wall"} if board[row][5 - column] == "#" else set()
                met |= {"color across the wall"} if board[row][0] == board[row][5] else set()
            if row == 1 and board[0][column] in ("#", board[1][column]):
                met.add("hidden garbage" if board[0][column] == "#" else "hidden puyo of the color")
        met |= {"hidden row falls"} if board[0] != after[0] else set()
        board, total = after, total + score
    return met | ({"over 16 bits"} if total >= 2**16 else set())


RULES = {
    *(f"step {step}" for step in range(1, 20)),
    *(f"{colors} colors" for colors in range(1, 6)),
    *(f"group of {size}" for size in range(4, 13)),
    *(f"garbage only {side}" for side in ("beside", "above", "below")),
    *("garbage across the wall", "color across the wall", "over 16 bits"),
    *("hidden garbage", "hidden puyo of the color", "hidden row falls"),
}


def count_rules(cases):
    boards = Boards(cases.cells)
    if cases.plays is not None:
        boards = boards.place(cases.pairs, cases.moves)
    popping = boards[boards.resolve().chains > 0].to_array()
    return Counter(rule for cells in popping for rule in rules_met(to_rows(cells)))


@pytest.mark.parametrize("moves", [None, "legal"])
def test_the_drawn_cases_meet_every_rule(moves):
    met = count_rules(making._drawn_cases(options(moves=moves)))
    assert RULES - set(met) == set()


@pytest.mark.slow
@pytest.mark.parametrize("moves", [None, "legal"])
def test_the_random_cases_keep_meeting_every_rule(moves):
    met = count_rules(engine_cases(options(moves=moves, seed=5), range(10**9, 10**9 + 2500)))
    assert {rule: met[rule] for rule in RULES if met[rule] < 3} == {}


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["all", "legal"])
def test_every_arrangement_of_tall_columns_meets_every_move(moves):
    cases = engine_cases(options(moves=moves, seed=9), range(400_000))
    heights = Boards(cases.cells).heights
    arrangements = np.maximum(heights - 10, 0) @ 4 ** np.arange(6)
    met = np.zeros((4**6, 22), bool)
    met[arrangements, cases.moves] = True
    if moves == "all":
        assert met.all()
    else:
        for arrangement, row in enumerate(met):
            tall = [10 + arrangement // 4**column % 4 for column in range(6)]
            assert tuple(np.flatnonzero(row)) == oracle.legal_moves(tall)
        upright = np.flatnonzero(cases.moves < 6)
        assert (heights[upright, cases.moves[upright]] == 12).sum() > 1000  # a puyo is lost
