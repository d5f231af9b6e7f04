"""`puyochain show`."""

import json
import shutil
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from puyochain._board.board import MOVES
from puyochain._board.trace import Trace, final_board, frames, summary, trace
from puyochain._cli.sources import feed, name_of
from puyochain._cli.streams import may_use_color
from puyochain._errors import BoardError
from puyochain._formats.drawing import svg, terminal
from puyochain._formats.links.common import CELLS, Link
from puyochain._game.game import Game, GarbageDrop
from puyochain._game.links import game_of
from puyochain._game.replay import GamePlay, replay
from puyochain._puzzles.goal import Goal, goal_of_digits

_MAX_PICTURES = 100  # chains in one SVG file


class Scene(NamedTuple):
    chain: Trace
    number: int = 0  # in a game, of the play that led here
    play: GamePlay | None = None
    goal: Goal | None = None  # with a puzzle's first scene


def run(arguments: Namespace) -> int:
    width = shutil.get_terminal_size().columns
    color = may_use_color()
    scenes: Iterable[Scene] = _read_scenes(arguments.sources or ["-"], arguments.rows)
    if arguments.svg:
        scenes = _write_svg(Path(arguments.svg), scenes)  # first, in case the pipe closes
    for number, scene in enumerate(scenes):
        if arguments.json:
            print(json.dumps(_as_json(scene)), flush=True)
        else:
            heading = f"Goal: {scene.goal}\n" * bool(scene.goal) + _heading(scene)
            drawing = terminal.draw(heading, frames(scene.chain), width, color)
            print("\n" * bool(number) + drawing, flush=True)
    return 0


def _write_svg(path: Path, scenes: Iterable[Scene]) -> list[Scene]:
    if path.is_file() and path.stat().st_size and path.suffix.lower() != ".svg":
        raise ValueError(f"--svg names the picture to write, and would overwrite {path}")
    drawn = list(islice(scenes, _MAX_PICTURES + 1))
    if len(drawn) > _MAX_PICTURES:
        raise ValueError(f"--svg draws at most {_MAX_PICTURES} chains in one file")
    path.write_text(svg.draw([(_heading(scene), frames(scene.chain)) for scene in drawn]), "utf-8")
    return drawn


def _read_scenes(sources: list[str], rows: int | None) -> Iterator[Scene]:
    for source in sources:
        waiting, shown = bytearray(), 0
        for reader in feed(source, rows, keep_games=True):
            waiting += reader.take()
            while shown < reader.proved:
                link = reader.games.pop(shown, None) or Link(bytes(waiting[:CELLS]), [])
                del waiting[:CELLS]
                shown += 1
                try:
                    for index, scene in enumerate(_scenes_of(game_of(link))):
                        yield scene if index else scene._replace(goal=_known_goal(link))
                except ValueError as error:
                    raise BoardError(f"{name_of(source)}: board {shown}, {error}") from None


def _known_goal(link: Link) -> Goal | None:
    with suppress(BoardError):
        return goal_of_digits(link.goal) if link.goal else None
    return None


def _scenes_of(game: Game) -> Iterator[Scene]:
    """Each chain, each garbage drop and the last play, or else the board alone."""
    number = 0
    for number, play, chain, is_last in replay(game):
        if chain.steps or is_last or isinstance(play, GarbageDrop):
            yield Scene(chain, number, play)
    if not number:
        yield Scene(trace(game.board))


def _heading(scene: Scene) -> str:
    match scene.play:
        case (pair, int(move)):
            return f"play {scene.number}, {pair} at {MOVES[move]}: {summary(scene.chain)}"
        case GarbageDrop(counts):
            return f"play {scene.number}, garbage {counts}: {summary(scene.chain)}"
    return summary(scene.chain)


def _as_json(scene: Scene) -> dict[str, Any]:
    chain = scene.chain
    play: dict[str, Any] | None = None
    match scene.play:
        case (pair, move):
            play = {"number": scene.number, "pair": pair, "move": move}
        case GarbageDrop(counts):
            play = {"number": scene.number, "garbage": counts}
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
