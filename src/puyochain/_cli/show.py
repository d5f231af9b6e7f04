"""`puyochain show`."""

import json
import shutil
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from puyochain._board.board import MOVES, Board, board_of_codes
from puyochain._board.game_links import Game, GarbageDrop, parse_url
from puyochain._board.trace import Trace, final_board, frames, summary, trace
from puyochain._cli.sources import feed, name_of
from puyochain._cli.streams import may_use_color
from puyochain._errors import BoardError
from puyochain._formats.drawing import svg, terminal
from puyochain._formats.links import decode_goal
from puyochain._formats.links.common import CELLS
from puyochain._puzzles.goal import Goal, goal_of_digits

_MAX_PICTURES = 100  # chains in one SVG file


class Scene(NamedTuple):
    chain: Trace
    number: int = 0  # in a game, of the play that led here
    play: tuple[str, int | None] | GarbageDrop | None = None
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
                link = reader.games.pop(shown, None)
                game = parse_url(link) if link else Game(board_of_codes(bytes(waiting[:CELLS])), ())
                goal = _known_goal(link) if link else None
                del waiting[:CELLS]
                shown += 1
                try:
                    for index, scene in enumerate(_play(game)):
                        yield scene if index else scene._replace(goal=goal)
                except ValueError as error:
                    raise BoardError(f"{name_of(source)}: board {shown}, {error}") from None


def _known_goal(link: str) -> Goal | None:
    with suppress(BoardError):
        if digits := decode_goal(link):
            return goal_of_digits(digits)
    return None


def _play(game: Game) -> Iterator[Scene]:
    """Play up to the first pair that is not placed, giving each chain, drop, and the last play."""
    plays = list(
        takewhile(lambda play: isinstance(play, GarbageDrop) or _is_placed(play), game.plays)
    )
    board, placed_later = game.board, any(map(_is_placed, game.plays[len(plays) :]))
    if not plays and not placed_later:
        yield Scene(trace(board))
    for number, play in enumerate(plays, 1):
        try:
            chain = trace(_before_chain(board, play))
        except ValueError as error:
            raise ValueError(f"play {number}: {error}") from None
        is_last = number == len(plays) and not placed_later
        if chain.steps or is_last or isinstance(play, GarbageDrop):
            yield Scene(chain, number, play)
        board = final_board(chain)
    if placed_later:
        raise ValueError(f"play {len(plays) + 1}: the pair is not placed, but a later one is")


def _is_placed(play: tuple[str, int | None] | GarbageDrop) -> bool:
    return isinstance(play, tuple) and play[1] is not None


def _before_chain(board: Board, play: tuple[str, Any] | GarbageDrop) -> Board:
    if isinstance(play, tuple):
        return board.place(*play)
    for column, count in enumerate(play.counts):
        for _ in range(count):
            board = board.drop(column, "#")
    return board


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
