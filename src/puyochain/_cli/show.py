"""`puyochain show`."""

import json
import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from puyochain._cli.pictures import check_names, write_picture
from puyochain._cli.sources import name_of, read_links
from puyochain._cli.streams import may_use_color
from puyochain._engine.board import MOVES, Board, board_of_codes, rows_of
from puyochain._engine.trace import final_board, frames, summary
from puyochain._errors import BoardError
from puyochain._formats.drawing import Shot, svg, terminal
from puyochain._formats.games.film import describe_turn, describe_verdict, film
from puyochain._formats.games.replay import Played, replay
from puyochain._formats.links.common import Link, Turn
from puyochain._tools.puzzles.goal import Goal, goal_of_digits
from puyochain._tools.puzzles.watch import GoalWatch

_MAX_PICTURES = 100  # chains in one SVG file
_MAX_SHOTS = 2_000  # in one GIF file; Pillow holds them all
_LETTERS_A_LINE = 78  # of the pairs to come


class Given(NamedTuple):
    board: Board
    turns: list[Turn]
    goal: Goal | None
    place: str  # for a refusal


class Scene(NamedTuple):
    played: Played
    goal: Goal | None  # with a puzzle's first scene
    to_come: list[Turn]  # with a game's last scene


def run(arguments: Namespace) -> int:
    width = shutil.get_terminal_size().columns
    color = may_use_color()
    names = {kind: name for kind in ("svg", "gif") if (name := vars(arguments)[kind]) is not None}
    check_names(names)
    pictures = {}
    games: Iterable[Given] = _read_games(arguments.sources or ["-"], arguments.rows)
    if "gif" in names:
        games, pictures["gif"] = _draw_gif(games)
    scenes: Iterable[Scene] = (scene for given in games for scene in _scenes_of(given))
    if "svg" in names:
        scenes, pictures["svg"] = _draw_svg(scenes)
    for kind, picture in pictures.items():  # before the text, in case the pipe closes
        write_picture(names[kind], picture)
    for number, scene in enumerate(scenes):
        if arguments.json:
            print(json.dumps(_as_json(scene)), flush=True)
        else:
            drawing = terminal.draw(_heading(scene), frames(scene.played.chain), width, color)
            print("\n" * bool(number) + drawing, flush=True)
    return 0


def _draw_svg(scenes: Iterable[Scene]) -> tuple[list[Scene], bytes]:
    drawn = list(islice(scenes, _MAX_PICTURES + 1))
    if len(drawn) > _MAX_PICTURES:
        raise ValueError(f"--svg draws at most {_MAX_PICTURES} chains in one file")
    picture = svg.draw([(_heading(scene), frames(scene.played.chain)) for scene in drawn])
    return drawn, picture.encode()


def _draw_gif(games: Iterable[Given]) -> tuple[list[Given], bytes]:
    if find_spec("PIL") is None:
        raise ValueError('--gif needs Pillow: pip install "pillow>=10.1"')
    from puyochain._formats.drawing import gif

    drawn: list[Given] = []
    shots: list[Shot] = []
    for given in games:
        drawn.append(given)
        with _naming(given.place):
            its_shots = film(given.board, given.turns, _goal_line(given.goal), _watch(given.goal))
            shots += islice(its_shots, _MAX_SHOTS + 1 - len(shots))
        if len(shots) > _MAX_SHOTS:
            raise ValueError(f"--gif draws at most {_MAX_SHOTS:,} moves and steps in one file")
    return drawn, gif.draw(shots)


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
    """Each turn that fires, drops garbage, decides the game or is the last; or the board alone."""
    board, turns, goal, place = given
    with _naming(place):
        for played in replay(board, turns, _watch(goal)):
            is_garbage = played.turn is not None and bool(played.turn.garbage)
            if played.chain.steps or is_garbage or describe_verdict(played) or played.is_last:
                yield Scene(played, goal, turns[played.number :] if played.is_last else [])
                goal = None


def _watch(goal: Goal | None) -> GoalWatch | None:
    return GoalWatch(goal) if goal else None


def _goal_line(goal: Goal | None) -> str:
    return f"Goal: {goal}" if goal else ""


def _heading(scene: Scene) -> str:
    lines = [_goal_line(scene.goal)]
    played = scene.played
    if played.turn:
        lines.append(f"{describe_turn(played.number, played.turn)}: {summary(played.chain)}")
        lines.append(describe_verdict(played))
    elif played.chain.steps or not scene.goal:
        lines.append(summary(played.chain))
    if scene.to_come:
        names = [turn.pair or "garbage" for turn in scene.to_come]
        lines += textwrap.wrap(f"Next: {', '.join(names)}", _LETTERS_A_LINE)
    return "\n".join(filter(None, lines))


def _as_json(scene: Scene) -> dict[str, Any]:
    played = scene.played
    chain, turn = played.chain, played.turn
    play: dict[str, Any] | None = None
    if turn and turn.placement:
        play = {"number": played.number, "pair": turn.pair, "move": MOVES.index(turn.placement)}
    elif turn:
        play = {"number": played.number, "garbage": turn.garbage}
    return {
        **({"goal": str(scene.goal)} if scene.goal else {}),
        "board": rows_of(chain.start),
        "play": play,
        **({"meets_goal": played.meets_goal, "dead": played.is_dead} if turn else {}),
        "chains": chain.chains,
        "score": chain.score,
        "steps": [
            {
                "groups": [group._asdict() for group in step.groups],
                "garbage": step.garbage,
                "score": step.score,
                "board": rows_of(step.board),
            }
            for step in chain.steps
        ],
        "final": rows_of(final_board(chain)),
    }
