"""`puyochain show`, which draws chains, games and puzzles, and `puyochain solve`."""

import json
import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from puyochain._cli.pictures import check_names, write_picture
from puyochain._cli.sources import name_of, read_boards
from puyochain._cli.streams import may_use_color, print_verdict, stderr_is_terminal
from puyochain._engine.board import MOVES, Board, Trigger, board_of_codes, rows_of
from puyochain._engine.constants import LETTERS
from puyochain._engine.trace import final_board, frames, summary
from puyochain._errors import BoardError
from puyochain._formats.drawing import Frame, Shot, svg, terminal
from puyochain._formats.games.replay import Played, describe_turn, describe_verdict, film, replay
from puyochain._formats.links.common import Turn
from puyochain._formats.wording import counted, describe_move
from puyochain._tools.puzzles.goal import Goal, goal_of_digits, why_impossible
from puyochain._tools.puzzles.puzzle import Puzzle, turns_of
from puyochain._tools.puzzles.solve import solve as find_solutions
from puyochain._tools.puzzles.watch import GoalWatch

NO_SOLUTION = 1
_MAX_PICTURES = 100  # chains in one SVG file
_MAX_SHOTS = 2_000  # in one GIF file; Pillow holds them all
_LETTERS_A_LINE = 78  # of the pairs to come


class Game(NamedTuple):
    board: Board
    turns: list[Turn]
    goal: Goal | None
    place: str  # its source and number, for a refusal


class Scene(NamedTuple):
    played: Played
    goal: Goal | None  # with a puzzle's first scene
    to_come: list[Turn]  # with a game's last scene


def run(arguments: Namespace) -> int:
    width = shutil.get_terminal_size().columns
    color = may_use_color()
    names = {kind: name for kind in ("svg", "gif") if (name := vars(arguments)[kind]) is not None}
    sources = arguments.sources or ["-"]
    check_names(names, sources)
    pictures = {}
    games: Iterable[Game] = _read_games(sources, arguments.rows)
    if "gif" in names:
        games, pictures["gif"] = _draw_gif(games)
    scenes: Iterable[Scene] = (scene for game in games for scene in _scenes_of(game))
    if "svg" in names:
        scenes, pictures["svg"] = _draw_svg(scenes)
    for kind, picture in pictures.items():  # before the text, in case the pipe closes
        write_picture(names[kind], picture)
    for number, scene in enumerate(scenes):
        if arguments.json:
            print(json.dumps(_as_json(scene)))
        else:
            drawing = terminal.draw(_heading(scene), frames(scene.played.chain), width, color)
            print(f"\n{drawing}" if number else drawing)
    return 0


def _draw_svg(scenes: Iterable[Scene]) -> tuple[list[Scene], bytes]:
    drawn = list(islice(scenes, _MAX_PICTURES + 1))
    if len(drawn) > _MAX_PICTURES:
        raise ValueError(f"--svg draws at most {_MAX_PICTURES} chains in one file")
    picture = svg.draw([(_heading(scene), frames(scene.played.chain)) for scene in drawn])
    return drawn, picture.encode()


def _draw_gif(games: Iterable[Game]) -> tuple[list[Game], bytes]:
    if find_spec("PIL") is None:
        raise ValueError('--gif needs Pillow: pip install "pillow>=10.1"')
    from puyochain._formats.drawing import gif

    drawn: list[Game] = []
    shots: list[Shot] = []
    for game in games:
        drawn.append(game)
        with _naming(game.place):
            watch = GoalWatch(game.goal) if game.goal else None
            its_shots = film(game.board, game.turns, _goal_line(game.goal), watch)
            shots += islice(its_shots, _MAX_SHOTS + 1 - len(shots))
        if len(shots) > _MAX_SHOTS:
            raise ValueError(f"--gif draws at most {_MAX_SHOTS:,} moves and steps in one file")
    return drawn, gif.draw(shots)


def _read_games(sources: list[str], rows: int | None) -> Iterator[Game]:
    for source in sources:
        for number, (cells, link) in enumerate(read_boards(source, rows), 1):
            board, turns, goal = board_of_codes(cells), link.turns if link else [], None
            if link and link.goal:
                board = board.settle() if turns and turns[0].is_made else board  # as `solve` does
                with suppress(BoardError):  # a goal that we do not model is left out
                    goal = goal_of_digits(link.goal)
            yield Game(board, turns, goal, f"{name_of(source)}: board {number}")


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise BoardError(f"{place}, {error}") from None


def _scenes_of(game: Game) -> Iterator[Scene]:
    """Each turn that fires, drops garbage, decides the game or is the last; or the board alone."""
    board, turns, goal, place = game
    with _naming(place):
        for played in replay(board, turns, GoalWatch(goal) if goal else None):
            is_garbage = played.turn is not None and bool(played.turn.garbage)
            if played.chain.steps or is_garbage or describe_verdict(played) or played.is_last:
                yield Scene(played, goal, turns[played.number :] if played.is_last else [])
                goal = None


def _goal_line(goal: Goal | None) -> str:
    return f"Goal: {goal}" if goal else ""


def _best_trigger(scene: Scene) -> Trigger | None:
    """For a last board on which nothing pops. A puzzle's would give its answer away."""
    chain, board = scene.played.chain, scene.played.chain.start
    if chain.steps or not scene.played.is_last or scene.goal or board != board.settle():
        return None
    trigger = board.potential()
    return trigger if trigger.chains else None


def _heading(scene: Scene) -> str:
    lines = [_goal_line(scene.goal)]
    played = scene.played
    if played.turn:
        lines.append(f"{describe_turn(played.number, played.turn)}: {summary(played.chain)}")
        lines.append(describe_verdict(played))
    elif played.chain.steps or not scene.goal:
        lines.append(summary(played.chain))
    if trigger := _best_trigger(scene):
        pile = f"{trigger.added} {LETTERS[trigger.color]} in column {trigger.column + 1}"
        chain = f"{counted(trigger.chains, 'chain')}, {trigger.score:,} points"
        lines.append(f"Best trigger: {pile} would fire {chain}")
    if scene.to_come:
        names = [turn.pair or "garbage" for turn in scene.to_come]
        lines += textwrap.wrap(f"Next: {', '.join(names)}", _LETTERS_A_LINE)
    return "\n".join(filter(None, lines))


def _as_json(scene: Scene) -> dict[str, Any]:
    played = scene.played
    chain, turn, trigger = played.chain, played.turn, _best_trigger(scene)
    fields = ("chains", "score", "column", "color", "added")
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
        "trigger": {name: getattr(trigger, name) for name in fields} if trigger else None,
    }


def solve(arguments: Namespace) -> int:
    puzzle = Puzzle.from_url(arguments.link)
    solutions = find_solutions(
        puzzle, limit=arguments.limit, workers=arguments.workers, progress=stderr_is_terminal()
    )
    print_them = _print_json if arguments.json else _print_solutions
    print_them(puzzle, solutions, complete=len(solutions) != arguments.limit)
    return 0 if solutions else NO_SOLUTION


def _print_solutions(puzzle: Puzzle, solutions: list[tuple[int, ...]], complete: bool) -> None:
    turns = ", ".join(turn.pair or "garbage" for turn in turns_of(puzzle))
    heading = f"Goal: {puzzle.goal}\nTurns: {turns}"
    drawing = terminal.draw(heading, [Frame(rows_of(puzzle.board))], color=may_use_color())
    print_verdict(f"{drawing}\n 1 2 3 4 5 6")
    for number, solution in enumerate(solutions, 1):
        lines = [*_describe(puzzle, solution), puzzle.to_url(solution)]
        print(f"\nSolution {number}", *lines, sep="\n  ")

    found = counted(len(solutions), "solution")
    if not complete:
        print_verdict(f"\nStopped at {found}; there may be more.")
    elif len(solutions) == 1:
        print_verdict("\nThe solution is unique.")
    else:
        print_verdict(f"\n{found}." if solutions else "\nNo solution.")
    if cause := why_impossible(puzzle.goal):
        print_verdict(f"This goal can never be met: {cause}.")


def _describe(puzzle: Puzzle, solution: tuple[int, ...]) -> list[str]:
    """One line for each turn played."""
    turns = turns_of(puzzle, solution)
    while turns and not turns[-1].placement:
        turns.pop()
    return [
        f"{pair}: {describe_move(pair, *placement)}"
        if placement
        else f"garbage falls: {' '.join(map(str, garbage))}"
        for pair, placement, garbage in turns
    ]


def _print_json(puzzle: Puzzle, solutions: list[tuple[int, ...]], complete: bool) -> None:
    head = {
        "board": rows_of(puzzle.board),
        "turns": [turn.pair or turn.garbage for turn in turns_of(puzzle)],
        "goal": {**asdict(puzzle.goal), "text": str(puzzle.goal)},
        "complete": complete,
        "solutions": [],
    }
    if not solutions:
        print_verdict(json.dumps(head))
        return
    # A million links would not fit the memory limit as one string.
    print(json.dumps(head).removesuffix("]}"), end="")
    for index, solution in enumerate(solutions):
        entry = json.dumps({"moves": solution, "link": puzzle.to_url(solution)})
        print(f", {entry}" if index else entry, end="")
    print("]}")
