"""`puyochain arena`."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from puyochain import Weights, suggest
from puyochain._cli import main
from puyochain.arena import duel, solo
from puyochain.versus import Match, novice
from support import COMMAND, run

STACKER = "def player(me, opponent):\n    return me.board.legal_moves()[0]\n"
# Two workers get stuck for good, once two games are over.
STUCK = """
import os, pathlib
from puyochain import pair_sequence

def player(me, opponent):
    starts = [pair_sequence(seed)[:3].tolist() for seed in (0, 106)]
    if not any(me.board.heights) and list(map(list, me.pairs)) not in starts:
        pathlib.Path(f"{os.getpid()}.stuck").touch()
        while True:
            os.times()
    return 2
"""


@pytest.fixture
def arena(tmp_path, monkeypatch, capsys):
    """Run the command in this process, in a folder that has `files`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def arena(*words, files=()):
        for name, text in dict(files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(sys, "argv", ["puyochain", "arena", "--workers=1", *map(str, words)])
        return main(), *capsys.readouterr()

    return arena


def test_a_duel(arena):
    status, out, err = arena("novice", "a.py", "--games", 1, files={"a.py": STACKER})
    assert (status, err) == (0, "")
    assert out.startswith("games            1, novice against a.py\nwon, lost, drawn 1, 0, 0\n")

    expected = duel(lambda me, opponent: me.board.legal_moves()[0], novice, games=2, seed=7)
    for found in (
        json.loads(arena("a.py", "novice", "--games=2", "--seed=7", "--json")[1]),
        json.loads(run("arena", "a.py", "novice", "--games=2", "--seed=7", "--json")[1]),
    ):
        assert (found["losses"], tuple(found["interval"])) == (2, expected.interval)
        matches = tuple(Match(match["seed"], match["moves"]) for match in found["matches"])
        assert matches == expected.matches


def test_solo(arena):
    assert "mean best score" in arena("novice", "--games", 2)[1]
    found = json.loads(arena("novice", "--games", 2, "--json")[1])
    assert found["score"] == solo(novice, games=2).score.tolist()


@pytest.mark.slow
def test_a_file_with_an_evaluation(arena):
    text = "from puyochain import Weights\nevaluate = Weights(lean=-900)\n"
    files = {"a.py": text, "b.py": "player = lambda me, opponent: 2"}
    (match,) = json.loads(arena("a.py", "b.py", "--games=1", "--json", files=files)[1])["matches"]
    me = Match(0).sides[0]
    assert match["moves"][0] == suggest(me.board, me.pairs, Weights(lean=-900))[0].move
    assert match["moves"][0] != suggest(me.board, me.pairs)[0].move


def test_two_versions_of_an_ai_keep_their_own_modules(arena):
    text = "import chosen\ndef player(me, opponent):\n    return chosen.MOVE\n"
    files = {"old/ai.py": text, "new/ai.py": text}
    files |= {"old/chosen.py": "MOVE = 2", "new/chosen.py": "MOVE = 13"}
    _, out, _ = arena("old/ai.py", "new/ai.py", "--games=1", "--json", files=files)
    assert json.loads(out)["matches"][0]["moves"][:2] == [2, 13]


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("", ["b.py"], "b.py is no file, and no built-in player (novice, builder"),
        ("player = 3", ["a.py"], "a.py defines no `player(me, opponent)` and no `evaluate"),
        ("def evaluate(board): return 1", ["a.py"], "a.py fails on its first boards: ValueError"),
        ("def player(", ["a.py"], "a.py does not load: SyntaxError: '(' was never closed (a.py,"),
        ("\nimport nowhere", ["a.py"], "a.py, line 2)"),
        ("def player(me, it):\n    [][0]", ["a.py"], "a.py, line 2)"),
        ("def player(me, it):\n    pass", ["a.py"], "a.py, on its move 1 in the game with seed 0"),
        ("def player(me):\n    pass", ["a.py"], "takes 1 positional argument but 2 were given"),
        ("", ["novice", "--games", 0], "games must"),
        ("", ["novice", "--gif", "a.gif"], "needs two players"),
        ("", ["novice", "novice", "--gif", "nowhere/a.gif"], "nowhere"),
        (STACKER, ["novice", "novice", "--gif", "a.py"], "a.py"),
    ],
)
def test_bad_input(arena, text, words, message):
    status, out, err = arena(*words, files={"a.py": text})
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_film_needs_pillow(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    monkeypatch.delitem(sys.modules, "puyochain.versus._film", raising=False)
    status, out, err = arena("novice", "novice", "--gif", "a.gif")
    assert (status, out, "pip install" in err) == (2, "", True)


@pytest.mark.integration
def test_the_film(arena):
    from PIL import Image

    assert arena("novice", "a.py", "--games=1", "--gif=a.gif", files={"a.py": STACKER})[0] == 0
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 10
        assert gif.width > gif.height


@pytest.mark.integration
def test_a_film_shows_every_step_and_ends_on_the_result():
    from puyochain.versus._film import _shots

    def jabber(me, opponent):
        line = me.board.lookahead(me.pairs)
        return line.moves[0] if line.chains > 1 else novice(me)

    (match,) = duel(jabber, novice, games=1).matches
    shots = list(_shots(match, ["a", "b"]))
    for player, seat in enumerate(match._seats):
        steps = {(both[player].score, both[player].frame.caption) for both in shots}
        shown = sum(int(text.partition("+")[2].replace(",", "")) for _, text in steps if text)
        assert shown == shots[-1][player].score > 0
        assert shown == seat.points or match.sides[player].chain_left
    assert " wins\n" in shots[-1][match.winner].heading


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("killed", [False, True])
def test_ctrl_c_or_a_kill_leaves_no_process(tmp_path, method, killed):
    (tmp_path / "a.py").write_text(STUCK)
    code = f"import multiprocessing as m, puyochain._cli as c; m.set_start_method({method!r})"
    words = [COMMAND[0], "-c", f"{code}; exit(c.main())", "arena", "a.py", "novice", "--workers=2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=tmp_path, start_new_session=True, **pipes) as process:
        try:
            while len(list(tmp_path.glob("*.stuck"))) < 2 and process.poll() is None:
                time.sleep(0.05)
            time.sleep(0.5)  # for the parent to take the two results
            if killed:
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=60)  # a live worker would hold the pipes open
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    if not killed:
        assert (process.returncode, err) == (130, "")
        assert out.startswith("games            2, a.py against novice\n")
