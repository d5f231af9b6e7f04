"""`puyochain show`."""

import json
import shutil
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from puyochain._board.board import MOVES
from puyochain._board.game_links import Game, make_game
from puyochain._board.trace import Trace, final_board, frames, summary, trace
from puyochain._cli.sources import feed, name_of
from puyochain._cli.streams import may_use_color
from puyochain._errors import BoardError
from puyochain._formats.drawing import svg, terminal
from puyochain._formats.links.common import CELLS

_MAX_PICTURES = 100  # chains in one SVG file


class Scene(NamedTuple):
    chain: Trace
    play: tuple[int, str, int] | None = None  # in a game: the move's number, its pair, the move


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
            drawing = terminal.draw(_heading(scene), frames(scene.chain), width, color)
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
        for reader in feed(source, rows, keep_plays=True):
            waiting += reader.take()
            while shown < reader.proved:
                game = make_game(bytes(waiting[:CELLS]), reader.plays.pop(shown, []))
                del waiting[:CELLS]
                shown += 1
                try:
                    yield from _play(game)
                except ValueError as error:
                    raise BoardError(f"{name_of(source)}: board {shown}, {error}") from None


def _play(game: Game) -> Iterator[Scene]:
    """Give each move that fires a chain, and the last move; without moves, the board itself."""
    placed = [(pair, move) for pair, move in game.plays if move is not None]
    if not placed:
        yield Scene(trace(game.board))
    board = game.board
    for number, (pair, move) in enumerate(placed, 1):
        try:
            if game.plays[number - 1][1] is None:
                raise ValueError("the pair is not placed, but a later one is")
            chain = trace(board.place(pair, move))
        except ValueError as error:
            raise ValueError(f"play {number}: {error}") from None
        if chain.steps or number == len(placed):
            yield Scene(chain, (number, pair, move))
        board = final_board(chain)


def _heading(scene: Scene) -> str:
    if scene.play is None:
        return summary(scene.chain)
    number, pair, move = scene.play
    return f"play {number}, {pair} at {MOVES[move]}: {summary(scene.chain)}"


def _as_json(scene: Scene) -> dict[str, Any]:
    chain, play = scene
    return {
        "board": chain.start._rows(),
        "play": play and dict(zip(("number", "pair", "move"), play, strict=True)),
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
