"""`solve`: checks its arguments, and shares the search among threads."""

import puyochain
from puyochain._engine.arguments import read_bounded, read_workers
from puyochain._engine.search.sharing import prefix_count, walk_prefixes
from puyochain._formats.progress import progress_bar
from puyochain._names import public
from puyochain._tools.puzzles.goal import why_impossible
from puyochain._tools.puzzles.puzzle import Puzzle
from puyochain._tools.puzzles.solver import Solver

MAX_SOLUTIONS = 1_000_000
_MAX_MOVES = 20 * MAX_SOLUTIONS  # in all solutions; each takes 8 bytes of a tuple
_MAX_THREADS = 64  # each holds up to 2.5 MB


@public
def solve(
    puzzle: Puzzle | str,
    *,
    limit: "puyochain.Integer | None" = None,
    workers: "puyochain.Integer" = 1,
    progress: bool = False,
) -> list[tuple[int, ...]]:
    """Return every solution of a `Puzzle`, or of its link, in sorted order.

    A solution has an index into MOVES for each pair played, and ends as soon as the goal is met.
    Floating puyos fall before the first turn.

    Parameters
    ----------
    limit
        Keep only so many of the first solutions. 2 tells whether a solution is unique.
    workers
        The number of threads, or -1 for one on every core.
    progress
        Whether to show a progress bar on standard error.

    Raises
    ------
    ValueError
        For no pairs, over 64 turns, or over a million solutions to return
        (beyond 20 turns, over 20 million divided by their number).
    """
    if isinstance(puzzle, str):
        puzzle = Puzzle.from_url(puzzle)
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"puzzle must be a Puzzle or its link, not {type(puzzle).__name__}")
    threads = min(read_workers(workers), _MAX_THREADS)
    wanted = None if limit is None else read_bounded(limit, "limit", 1, 2**63 - 1)
    most = min(MAX_SOLUTIONS, _MAX_MOVES // max(len(puzzle.turns), 1))
    solver = Solver(puzzle, wanted, most)
    if why_impossible(puzzle.goal):
        return []
    with progress_bar(prefix_count(solver), "openings", progress) as advance:
        walk_prefixes(solver, threads, lambda: advance(1))
    solutions: list[tuple[int, ...]] = solver.take_solutions()
    return solutions
