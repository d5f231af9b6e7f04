"""Traces, and their drawings on a terminal and as SVG."""

import json
import os
import pickle
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given

import oracle
from puyochain import MOVES, Board, GarbageDrop, Goal, Puzzle, format_url, parse_url, trace
from support import COMMAND, LETTERS, SAMPLE, SAMPLE_TEXT, any_board, run, run_into_closed_pipe

SAMPLE_DRAWN = """\
3 chains, 1,000 points, all clear
1: +40          2: +320
|. Y . . . . |  |. . . . . . |
|. Y G . . . |  |. . G . . . |
|R*R*Y G . . |  |. Y*Y*G . . |
|R*R*Y G G . |  |. Y*Y*G G . |
+------------+  +------------+

3: +640         end
|. . . . . . |  |. . . . . . |
|. . . . . . |  |. . . . . . |
|. . . G*. . |  |. . . . . . |
|. . G*G*G*. |  |. . . . . . |
+------------+  +------------+
"""
GAME = [("RR", 0), ("RR", 1), ("GB", MOVES.index((4, 1))), ("YY", None)]


@given(any_board())
def test_a_trace_agrees_with_the_oracle_and_with_resolve(kernel, rows):
    chain, outcome = trace(rows), Board(rows).resolve()
    assert (chain.chains, chain.score) == (outcome.chains, outcome.score)
    assert [chain.start, *(step.board for step in chain.steps)][-1] == outcome.board
    for step, (groups, garbage, score, after) in zip(chain.steps, oracle.steps(rows), strict=True):
        assert [(LETTERS[color], set(cells)) for color, cells in step.groups] == groups
        assert (step.garbage, step.score, step.board) == (
            tuple(sorted(garbage)),
            score,
            Board(after),
        )


def test_traces_and_games_pickle():
    for value in (trace(SAMPLE), parse_url(format_url(SAMPLE, GAME))):
        assert pickle.loads(pickle.dumps(value)) == value


def test_show_wraps_to_the_width():
    assert run("show", text=SAMPLE_TEXT, env={"COLUMNS": "45"}) == (0, SAMPLE_DRAWN, "")


def test_the_hidden_row_is_set_apart():
    assert str(trace(["R.....", *["#....."] * 12])).splitlines()[:4] == [
        "nothing pops",
        ":R . . . . . :",
        "+- - - - - - +",
        "|# . . . . . |",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_color_on_a_terminal(no_color, colored):
    ours, theirs = os.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run(
        [*COMMAND, "show", format_url(Board("RRRR.."))], stdout=theirs, env=env, check=True
    )
    drawn = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"R*" in drawn
    assert (b"\x1b[" in drawn) == colored


def test_json():
    _, out, _ = run("show", "--json", text=SAMPLE_TEXT * 2)
    first, second = map(json.loads, out.splitlines())
    assert first == second
    assert (first["board"][1:], first["chains"], first["score"]) == (SAMPLE, 3, 1000)
    assert first["steps"][0]["groups"] == [
        {"color": 1, "cells": [[11, 0], [11, 1], [12, 0], [12, 1]]}
    ]


@pytest.mark.parametrize("site", ["puyop", "ishikawa"])
def test_a_game_shows_each_chain_and_its_last_move(site):
    _, out, _ = run("show", "--json", format_url(Board(), GAME, site=site))
    fired, last = map(json.loads, out.splitlines())
    assert (fired["play"], fired["score"]) == ({"number": 2, "pair": "RR", "move": 1}, 40)
    assert (last["play"]["number"], Board(last["final"])) == (3, Board("....GB"))


@pytest.mark.parametrize(
    ("plays", "cause"),
    [
        ([("RG", 2)] * 7, "play 7: R in column 3, G on top is out of reach: the board is dead"),
        ([("RG", None), ("RG", 0)], "play 1: the pair is not"),
    ],
)
def test_a_game_that_cannot_be_played(plays, cause):
    status, _, err = run("show", format_url(Board(), plays))
    assert status == 2
    assert cause in err


def test_the_pairs_to_come_follow_the_last_play():
    headings = [
        line
        for line in run("show", format_url(Board(), GAME))[1].split("\n")
        if ", " in line or "Next" in line
    ]
    assert headings == [
        "play 2, RR (R in column 2, R on top): 1 chain, 40 points, all clear",
        "play 3, GB (G in column 5, B in column 6): nothing pops",
        "Best trigger: 3 G in column 4 would fire 1 chain, 40 points",
        "Next: YY",
    ]
    assert "Next: RR, GG\n" in run("show", format_url(Board(), [("RR", None), ("GG", None)]))[1]


def test_a_puzzle_is_pictured_with_its_goal_and_pairs(tmp_path):
    puzzle = Puzzle(Board("##...."), ["RG", GarbageDrop([1] * 6), "BB"], Goal("chain", 2))
    _, out, _ = run("show", "--svg", tmp_path / "a.svg", puzzle.to_url())
    heading = ["Goal: fire a chain of exactly 2", "Next: RG, garbage, BB"]
    picture = ElementTree.parse(tmp_path / "a.svg")
    assert out.splitlines()[:2] == [text.text for text in picture.iterfind("{*}text")] == heading
    assert picture.findtext("{*}title") == heading[0]


def test_the_move_that_meets_the_goal_and_the_one_that_kills():
    puzzle = Puzzle(Board("RR...."), ["RR", "GG", "GG", *["BY"] * 6], Goal("chain", 1))
    link = puzzle.to_url([0, 5, 5, *[2] * 6])
    lines = [line for line in run("show", link)[1].splitlines() if line.startswith(("play", "Th"))]
    assert [line.partition(",")[0] for line in lines] == [
        *("play 1", "This meets the goal.", "play 3", "play 9", "The board is dead"),
    ]
    objects = map(json.loads, run("show", "--json", link)[1].splitlines())
    verdicts = [(each["meets_goal"], each["dead"]) for each in objects]
    assert verdicts == [(True, False), (False, False), (False, True)]


def test_the_move_that_kills_is_shown_before_the_next_is_refused():
    status, out, _ = run("show", format_url(Board(), [("RG", 2)] * 7))
    assert (status, out[:6]) == (2, "play 6")
    assert "The board is dead" in out


@pytest.mark.parametrize("name", ["a.SVG", "a"])
def test_a_picture_has_its_own_ending_or_none(tmp_path, name):
    assert run("show", "--svg", tmp_path / name, text=SAMPLE_TEXT)[::2] == (0, "")


@pytest.mark.skipif(os.name != "posix", reason="needs links and a POSIX shell")
@pytest.mark.parametrize(
    "words", ["a.svg a.svg", "soft.svg a.svg", "a.svg soft.svg", "hard.svg a.svg", "a.svg < a.svg"]
)
def test_a_picture_never_replaces_its_input(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.svg").write_text(SAMPLE_TEXT)
    os.symlink("a.svg", "soft.svg")
    os.link("a.svg", "hard.svg")
    status, _, err = run(program=["sh", "-c", f'"$@" show --svg {words}', "sh", *COMMAND])
    assert (status, {path.read_text() for path in tmp_path.iterdir()}) == (2, {SAMPLE_TEXT})
    assert "which is also the input" in err


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_does_not_let_a_picture_replace_another_kind_of_file(tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    (tmp_path / "a.svg").symlink_to("notes.txt")
    assert run("show", "--svg", tmp_path / "a.svg", text=SAMPLE_TEXT)[0] == 2
    assert (tmp_path / "notes.txt").read_text() == "notes"


def test_where_nothing_pops_the_best_trigger_is_named():
    board = "G...../R...../RG..../RGG..."
    assert run("show", board)[1].splitlines()[:2] == [
        "nothing pops",
        "Best trigger: 1 R in column 2 would fire 2 chains, 360 points",
    ]
    trigger = {"chains": 2, "score": 360, "column": 1, "color": 1, "added": 1}
    assert json.loads(run("show", "--json", board)[1])["trigger"] == trigger
    for other in ("RRRR..", "##....", "RR..../......"):  # it pops; has none; floats
        assert json.loads(run("show", "--json", other)[1])["trigger"] is None


def test_a_play_before_an_unplaced_pair_is_not_shown_as_the_last():
    status, out, err = run("show", format_url(Board(), [("RG", 0), ("RG", None), ("RG", 0)]))
    assert (status, out) == (2, "")
    assert "play 2: the pair is not placed, but a later one is" in err


def test_suggest_refuses_a_typed_floating_board_and_lets_a_link_fall():
    floating = "R...../......"
    status, out, err = run("suggest", "--pairs", "RG", floating)
    assert (status, out) == (2, "")
    assert "float" in err
    status, out, err = run("suggest", "--pairs", "RG", format_url(floating))
    assert (status, err) == (0, "")
    assert out.startswith("The link's floating puyos fall first")
    answer = json.loads(run("suggest", "--json", "--pairs", "RG", "G...../RRRR..")[1])
    assert Board(answer["board"]) == Board("G.....")
    assert answer["notes"] == ["The board pops as it is, so its chain of 1 runs first."]


def puyos_in(picture):
    """Each puyo's shape and letter."""
    groups = ElementTree.fromstring(picture).iterfind("{*}g/{*}g")
    return [
        (ElementTree.tostring(puyo[0]), "".join(puyo.itertext()), puyo.get("opacity"))
        for puyo in groups
    ]


def test_every_color_has_its_own_shape_and_the_hidden_row_is_faint():
    puyos = puyos_in(Board(["R.....", *["......"] * 11, "RGBYP#"])._repr_svg_())
    assert [letter for _, letter, _ in puyos] == ["R", "R", "G", "B", "Y", "P", ""]
    assert len({shape.split(b"fill")[0] for shape, _, _ in puyos}) == 6
    assert [opacity is not None for _, _, opacity in puyos] == [True] + [False] * 6


def test_the_svg_file(tmp_path):
    assert run("show", "--svg", tmp_path / "chain.svg", text=SAMPLE_TEXT)[0] == 0
    picture = (tmp_path / "chain.svg").read_text()
    assert picture == trace(SAMPLE)._repr_svg_()
    assert len(puyos_in(picture)) == 12 + 8 + 4


def test_too_many_chains_for_one_picture(tmp_path):
    status, _, err = run("show", "--svg", tmp_path / "many.svg", text=SAMPLE_TEXT * 101)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "at most 100" in err


def test_svg_does_not_overwrite_a_board(tmp_path):
    (tmp_path / "board.txt").write_text(SAMPLE_TEXT)
    assert run("show", "--svg", tmp_path / "board.txt", text=SAMPLE_TEXT)[0] == 2
    assert (tmp_path / "board.txt").read_text() == SAMPLE_TEXT


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--gif", ""], "--gif needs a name such as chain.gif"),
        *((["--gif", name], f"chain.gif, not {name!r}") for name in ("a.png", "a.svg", "a.MP4")),
        (["--svg", "-"], "--svg needs a name"),
        (["--gif", "a", "--svg", "./a"], "both name a"),
        (["--svg", "no/a.svg"], "no/a.svg: No such file"),
    ],
)
def test_names_that_cannot_be_written(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    status, out, err = run("show", *words, text=SAMPLE_TEXT)
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in err


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on a file's size, and links")
def test_a_picture_is_replaced_whole_or_not_at_all(tmp_path):
    old, link = tmp_path / "old.svg", tmp_path / "link.svg"
    old.write_text("old")
    old.chmod(0o640)
    link.symlink_to(old)
    small_files = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", *COMMAND]
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    status, _, err = run("show", "--svg", link, text=SAMPLE_TEXT, program=small_files, env=env)
    assert (status, old.read_text(), set(tmp_path.iterdir())) == (2, "old", {old, link})
    assert err.startswith(f"puyochain: {link}: ")
    assert run("show", "--svg", link, text=SAMPLE_TEXT)[0] == 0
    assert (old.read_text(), old.stat().st_mode & 0o777) == (trace(SAMPLE)._repr_svg_(), 0o640)


def test_svg_is_written_although_the_pipe_is_closed(tmp_path):
    assert run_into_closed_pipe("show", "--svg", tmp_path / "a.svg", format_url(SAMPLE)) == (0, b"")
    assert (tmp_path / "a.svg").exists()
