"""`puyochain show --gif`."""

import pytest

from puyochain import Board, Game, GarbageDrop, format_url
from puyochain._formats import drawing
from puyochain._formats.games import read_play
from puyochain._formats.games.replay import film
from support import SAMPLE, SAMPLE_TEXT, run, run_python

GAME = Game(
    Board("G...../GG..../RRRBYP"),
    (("BB", 5), GarbageDrop([0, 0, 0, 0, 1, 0]), ("GR", 1), ("YP", None)),
)


def shots_of(board, plays=()):
    return list(film(board, [read_play(play) for play in plays]))


def test_every_play_and_every_step_is_a_shot():
    plays = (("RR", 0), ("GB", 5), ("RR", 1), ("YY", 2), ("PB", None))
    shots = shots_of(Board(), plays)
    assert [(Board(s.frame.rows), len(s.frame.marked), s.next_pairs, s.score) for s in shots] == [
        (Board(), 0, ("RR", "GB"), 0),
        (Board("R...../R....."), 0, ("GB", "RR"), 0),
        (Board("R....B/R....G"), 0, ("RR", "YY"), 0),
        (Board("RR...B/RR...G"), 0, ("YY", "PB"), 0),
        (Board("RR...B/RR...G"), 4, ("YY", "PB"), 40),
        (Board(".....B/.....G"), 0, ("YY", "PB"), 40),
        (Board("..Y..B/..Y..G"), 0, ("PB",), 40),
    ]
    assert [shot.score for shot in shots_of(Board(SAMPLE))] == [0, 40, 360, 1000, 1000]


def test_a_death_gets_a_shot_of_its_own():
    *_, placed, dead = shots_of(Board(), [("RG", 2)] * 6)
    assert (dead.frame.rows, dead.heading[:17]) == (placed.frame.rows, "The board is dead")


@pytest.mark.integration
def test_the_file_shows_each_shot_in_the_colors_of_the_svg(tmp_path):
    from PIL import Image, ImageColor, ImageSequence

    link = format_url(GAME.board, GAME.plays, site="ishikawa")
    shots = shots_of(GAME.board, GAME.plays)
    assert run("show", "--gif", tmp_path / "a.gif", link) == run("show", link)
    with Image.open(tmp_path / "a.gif") as gif:
        pictures = [picture.convert("RGB") for picture in ImageSequence.Iterator(gif)]
    assert any(shot.frame.marked for shot in shots)
    for picture, shot in zip(pictures, shots, strict=True):
        top = picture.height - drawing.MARGIN - drawing.FRAME_HEIGHT
        for row in range(1, 13):
            for column, letter in enumerate(shot.frame.rows[row]):
                x, y = drawing.MARGIN + column * drawing.CELL, top + row * drawing.CELL
                cell = picture.crop((x, y, x + drawing.CELL, y + drawing.CELL))
                found = {color for count, color in cell.getcolors() if count > 20}
                ground = drawing.MARK if (row, column) in shot.frame.marked else drawing.FIELD
                expected = [ground] if letter == "." else [ground, drawing.PUYOS[letter][0]]
                assert set(map(ImageColor.getrgb, expected)) <= found


@pytest.mark.integration
def test_refusals_write_nothing(tmp_path):
    status, _, err = run("show", "--gif", tmp_path / "a.gif", text=SAMPLE_TEXT * 401)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "at most 2,000" in err
    (tmp_path / "board.txt").write_text(SAMPLE_TEXT)
    assert run("show", "--gif", tmp_path / "board.txt", text=SAMPLE_TEXT)[0] == 2
    assert (tmp_path / "board.txt").read_text() == SAMPLE_TEXT


@pytest.mark.subprocess
def test_without_pillow(tmp_path):
    words = ["puyochain", "show", "--gif", str(tmp_path / "a.gif")]
    code = f"import sys, puyochain._cli as c; sys.modules['PIL'] = None; sys.argv = {words!r}"
    status, out, err = run_python(f"{code}; sys.exit(c.main())", text=SAMPLE_TEXT)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "needs Pillow: pip install" in err
