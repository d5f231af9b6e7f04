"""`puyochain show`."""

import json
import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from puyochain._board.board import MOVES, Board, board_of_codes
from puyochain._board.trace import Trace, final_board, frames, summary
from puyochain._cli.sources import name_of, read_links
from puyochain._cli.streams import may_use_color, warn
from puyochain._errors import BoardError
from puyochain._formats.drawing import Shot, svg, terminal
from puyochain._formats.links.common import Link, Turn
from puyochain._game.film import describe_turn, film
from puyochain._game.replay import replay
from puyochain._puzzles.goal import Goal, goal_of_digits

_MAX_PICTURES = 100  # chains in one SVG file
_MAX_SHOTS = 2_000  # in one GIF file; Pillow holds them all
_PICTURE_TYPES = {"svg", "gif", "png", "jpg", "jpeg", "webp", "avif", "bmp", "tif", "tiff", "pdf"}
_LETTERS_A_LINE = 78  # of the pairs to come


class Given(NamedTuple):
    board: Board
    turns: list[Turn]
    goal: Goal | None
    place: str  # for a refusal


class Scene(NamedTuple):
    chain: Trace
    number: int  # in a game, of the turn that led here
    turn: Turn | None
    goal: Goal | None  # with a puzzle's first scene
    to_come: list[Turn]  # with a game's last scene


def run(arguments: Namespace) -> int:
    width = shutil.get_terminal_size().columns
    color = may_use_color()
    for kind in ("svg", "gif"):
        if name := getattr(arguments, kind):
            _check_picture_file(Path(name), kind)
    # Pictures are written first, in case the pipe closes.
    games: Iterable[Given] = _read_games(arguments.sources or ["-"], arguments.rows)
    if arguments.gif:
        games = _write_gif(Path(arguments.gif), games)
    scenes: Iterable[Scene] = (scene for given in games for scene in _scenes_of(given))
    if arguments.svg:
        scenes = _write_svg(Path(arguments.svg), scenes)
    for number, scene in enumerate(scenes):
        if arguments.json:
            print(json.dumps(_as_json(scene)), flush=True)
        else:
            drawing = terminal.draw(_heading(scene), frames(scene.chain), width, color)
            print("\n" * bool(number) + drawing, flush=True)
    return 0


def _check_picture_file(path: Path, kind: str) -> None:
    named = path.suffix.lower().removeprefix(".")
    if named != kind and path.is_file() and path.stat().st_size:
        raise ValueError(f"--{kind} names the picture to write, and would overwrite {path}")
    if named != kind and named in _PICTURE_TYPES:
        warn(f"{path} will hold {kind.upper()}, not {named.upper()}; name it .{kind}")


def _write_svg(path: Path, scenes: Iterable[Scene]) -> list[Scene]:
    drawn = list(islice(scenes, _MAX_PICTURES + 1))
    if len(drawn) > _MAX_PICTURES:
        raise ValueError(f"--svg draws at most {_MAX_PICTURES} chains in one file")
    path.write_text(svg.draw([(_heading(scene), frames(scene.chain)) for scene in drawn]), "utf-8")
    return drawn


def _write_gif(path: Path, games: Iterable[Given]) -> list[Given]:
    if find_spec("PIL") is None:
        raise ValueError('--gif needs Pillow: pip install "pillow>=10.1"')
    from puyochain._formats.drawing import gif

    drawn: list[Given] = []
    shots: list[Shot] = []
    for given in games:
        drawn.append(given)
        with _naming(given.place):
            its_shots = film(given.board, given.turns, _goal_line(given.goal))
            shots += islice(its_shots, _MAX_SHOTS + 1 - len(shots))
        if len(shots) > _MAX_SHOTS:
            raise ValueError(f"--gif draws at most {_MAX_SHOTS:,} moves and steps in one file")
    path.write_bytes(gif.draw(shots))
    return drawn


def _read_games(sources: list[str], rows: int | None) -> Iterator[Given]:
    for source in sources:
        name = name_of(source)
        for number, link in enumerate(read_links(source, rows), 1):
            board = board_of_codes(link.cells)
            if link.goal and link.turns and link.turns[0].is_made:
                board = board.settle()  # as `solve` does
            yield Given(board, link.turns, _known_goal(link), f"{name}: board {number}")


def _known_goal(link: Link) -> Goal | None:
    with suppress(BoardError):
        return goal_of_digits(link.goal) if link.goal else None
    return None


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise BoardError(f"{place}, {error}") from None


def _scenes_of(given: Given) -> Iterator[Scene]:
    """Each chain, each garbage drop and the last turn, or else the board alone."""
    board, turns, goal, place = given
    with _naming(place):
        for number, turn, chain, is_last in replay(board, turns):
            if chain.steps or is_last or (turn and turn.garbage):
                yield Scene(chain, number, turn, goal, turns[number:] if is_last else [])
                goal = None


def _goal_line(goal: Goal | None) -> str:
    return f"Goal: {goal}" if goal else ""


def _heading(scene: Scene) -> str:
    lines = [_goal_line(scene.goal)]
    if scene.turn:
        lines.append(f"{describe_turn(scene.number, scene.turn)}: {summary(scene.chain)}")
    elif scene.chain.steps or not scene.goal:
        lines.append(summary(scene.chain))
    if scene.to_come:
        names = [turn.pair or "garbage" for turn in scene.to_come]
        lines += textwrap.wrap(f"Next: {', '.join(names)}", _LETTERS_A_LINE)
    return "\n".join(filter(None, lines))


def _as_json(scene: Scene) -> dict[str, Any]:
    chain, turn = scene.chain, scene.turn
    play: dict[str, Any] | None = None
    if turn and turn.placement:
        play = {"number": scene.number, "pair": turn.pair, "move": MOVES.index(turn.placement)}
    elif turn:
        play = {"number": scene.number, "garbage": turn.garbage}
    return {
        **({"goal": str(scene.goal)} if scene.goal else {}),
        "board": chain.start._rows(),
        "play": play,
        "chains": chain.chains,
        "score": chain.score,
        "steps": [
            {
                "groups": [group._asdict() for group in step.groups],
                "garbage": step.garbage,
                "score": step.score,
                "board": step.board._rows(),
            }
            for step in chain.steps
        ],
        "final": final_board(chain)._rows(),
    }
