"""examples/beam_player.py"""

import sys

import puyochain
from support import ROOT, run

EXAMPLE = ROOT / "examples" / "beam_player.py"


def test_it_prints_its_game_as_a_link():
    status, out, err = run(EXAMPLE, 3, "--moves", 8, program=[sys.executable])
    assert status == 0, err
    game, best = puyochain.parse_url(out.split()[-1]), 0
    board = game.board
    for (pair, move), dealt in zip(game.plays, puyochain.pair_sequence(3)[:8], strict=True):
        assert pair == "".join(".RGBY"[color] for color in dealt)
        outcome = board.play(pair, move)
        board, best = outcome.board, max(best, outcome.score)
    assert f" {best:,} points" in out
    assert best > 0
