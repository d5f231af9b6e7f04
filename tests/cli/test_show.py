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
        ([("RG", 2)] * 7, "play 7: move 2 (axis in column 3, child on top)"),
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


@pytest.mark.parametrize(("name", "warnings"), [("a.PNG", 1), ("a.gif", 1), ("a.SVG", 0), ("a", 0)])
def test_a_name_of_another_picture_type(tmp_path, name, warnings):
    status, _, err = run("show", "--svg", tmp_path / name, text=SAMPLE_TEXT)
    assert (status, err.count("\n"), err.count("will hold SVG")) == (0, warnings, warnings)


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


def test_svg_is_written_although_the_pipe_is_closed(tmp_path):
    assert run_into_closed_pipe("show", "--svg", tmp_path / "a.svg", format_url(SAMPLE)) == (0, b"")
    assert (tmp_path / "a.svg").exists()
