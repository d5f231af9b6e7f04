"""examples/beam_player.py"""

import runpy
import sys

import numpy as np
import pytest

import puyochain
from puyochain import MOVES, Board, Boards
from support import ROOT, game_boards, import_numba, run

EXAMPLE = ROOT / "examples" / "beam_player.py"


@pytest.fixture
def plain():
    """The example's names, as they are where Numba is not installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "numba", None)
        return runpy.run_path(str(EXAMPLE))


@pytest.mark.parametrize(
    ("board", "value"),
    [
        ("RG..../RRG.../GGB...", 1200),
        ("YB..../YYB.../BBY...", 1200),
        ("P...../BB....", 800),
        ("", 500),
        ("RG....", 0),
        ("R...../RR....", 0),
        ("RRR...", 0),
        ("#.....", 0),
    ],
)
def test_the_form_counts_in_any_colors_and_half_built(plain, board, value):
    assert plain["form_value"](Board(board)) == value


def test_torn_pairs_and_wasted_chains_cost(plain):
    moves = np.array([MOVES.index(move) for move in [(0, 0), (0, 1), (1, 3), (1, 1), (2, 3)]])
    parents, chains = Boards([Board("R.....")] * 5), np.array([0, 0, 0, 0, 2])
    assert plain["reward"](parents, moves, chains, chains).tolist() == [0, -100, -100, 0, -500]


@pytest.mark.integration
def test_numba_changes_no_value(plain):
    import_numba()
    compiled, boards = runpy.run_path(str(EXAMPLE)), Boards(game_boards(200, seed=1))
    children = boards[:9].expand("RG")
    moves = boards[children.parent], children.move, children.chains, children.score
    assert compiled["evaluate"](boards).tolist() == plain["evaluate"](boards).tolist()
    assert compiled["reward"](*moves).tolist() == plain["reward"](*moves).tolist()


def test_it_prints_its_game_as_a_link():
    env = {"NUMBA_DISABLE_JIT": "1"}  # compiling would take longer than these few moves
    status, out, err = run(EXAMPLE, 45, "--moves", 4, program=[sys.executable], env=env)
    assert status == 0, err
    game, best = puyochain.parse_url(out.split()[-1]), 0
    board = game.board
    for (pair, move), dealt in zip(game.plays, puyochain.pair_sequence(45)[:4], strict=True):
        assert pair == "".join(".RGBY"[color] for color in dealt)
        outcome = board.play(pair, move)
        board, best = outcome.board, max(best, outcome.score)
    assert f" {best:,} points" in out
    assert best > 0
