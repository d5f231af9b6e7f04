"""The Numba and Cython programs in examples/."""

import shutil
import sys

import pytest

import puyochain
from puyochain import Board
from support import ROOT, import_numba, run, run_python

pytestmark = [pytest.mark.integration, pytest.mark.thorough]


def test_the_numba_example_plays_the_same_game_without_numba(tmp_path):
    import_numba()

    def play(**env):
        example = shutil.copy(ROOT / "examples" / "numba_search.py", tmp_path)
        status, out, err = run(example, 5, "--moves", 2, program=[sys.executable], env=env)
        assert status == 0, err
        return out

    out = play()
    assert out == play(NUMBA_DISABLE_JIT="1")
    pairs = ["".join(".RGBY"[color] for color in pair) for pair in puyochain.pair_sequence(5)[:2]]
    assert [pair for pair, _ in puyochain.parse_url(out.split()[-1]).plays] == pairs


def test_the_cython_example(tmp_path):
    shutil.copy(ROOT / "examples" / "cython_search.pyx", tmp_path)
    code = f"""
import os, sys
os.chdir({str(tmp_path)!r})
from Cython.Build.Cythonize import main
main(["-i", "-q", "cython_search.pyx"])
sys.path.insert(0, os.getcwd())
from cython_search import best_potential
from puyochain import Board, pair_sequence
print(best_potential(Board("R...../GG..../GRRR.."), pair_sequence(0)[:3]))
"""
    status, out, err = run_python(code)
    assert status == 0, err
    boards = puyochain.Boards([Board("R...../GG..../GRRR..")])
    for pair in puyochain.pair_sequence(0)[:3]:
        children = boards.expand(pair)
        boards = children.boards[children.chains == 0]
    assert int(out.split()[-1]) == boards.potential().score.max() > 360
