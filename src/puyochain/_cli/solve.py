"""`puyochain solve`."""

import json
from argparse import Namespace
from dataclasses import asdict

from puyochain._cli.streams import may_use_color, print_verdict, stderr_is_terminal
from puyochain._engine.board import rows_of
from puyochain._formats.drawing import Frame, terminal
from puyochain._formats.wording import counted, describe_move
from puyochain._tools.puzzles.goal import why_impossible
from puyochain._tools.puzzles.puzzle import Puzzle, turns_of
from puyochain._tools.puzzles.solve import solve

NO_SOLUTION = 1
Solution = tuple[int, ...]


def run(arguments: Namespace) -> int:
    puzzle = Puzzle.from_url(arguments.link)
    solutions = solve(
        puzzle, limit=arguments.limit, workers=arguments.workers, progress=stderr_is_terminal()
    )
    complete = len(solutions) != arguments.limit
    if arguments.json:
        _print_json(puzzle, solutions, complete)
    else:
        _print_text(puzzle, solutions, complete)
    return 0 if solutions else NO_SOLUTION


def _print_text(puzzle: Puzzle, solutions: list[Solution], complete: bool) -> None:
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


def _describe(puzzle: Puzzle, solution: Solution) -> list[str]:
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


def _print_json(puzzle: Puzzle, solutions: list[Solution], complete: bool) -> None:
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
        print(", " * bool(index) + entry, end="")
    print("]}")
