import numpy as np
from numpy.typing import NDArray

from puyochain._engine.aliases import (
    BoardLike as BoardLike,
    BoardsLike as BoardsLike,
    Integer as Integer,
    Integers as Integers,
    Pair as Pair,
    Pairs as Pairs,
)
from puyochain._engine.batch.boards import Boards as Boards
from puyochain._engine.batch.results import (
    Children as Children,
    Lines as Lines,
    Outcomes as Outcomes,
    Potentials as Potentials,
    Steps as Steps,
    Triggers as Triggers,
)
from puyochain._engine.board import (
    MOVES as MOVES,
    Board as Board,
    Line as Line,
    Outcome as Outcome,
    Trigger as Trigger,
)
from puyochain._engine.constants import Color as Color
from puyochain._engine.trace import Group as Group, Step as Step, Trace as Trace, trace as trace
from puyochain._errors import BoardError as BoardError, IllegalMoveError as IllegalMoveError
from puyochain._formats.games import (
    Game as Game,
    GarbageDrop as GarbageDrop,
    format_url as format_url,
    parse_url as parse_url,
)
from puyochain._tools.player.beam import Plans as Plans, beam_search as beam_search
from puyochain._tools.player.suggest import Suggestion as Suggestion, suggest as suggest
from puyochain._tools.player.weights import Weights as Weights
from puyochain._tools.puzzles.goal import Goal as Goal
from puyochain._tools.puzzles.puzzle import Puzzle as Puzzle
from puyochain._tools.puzzles.solve import solve as solve
from puyochain._tools.random import random_boards as random_boards
from puyochain._tools.random.survey import Survey as Survey, survey as survey
from puyochain._tools.stress import (
    Counterexample as Counterexample,
    stress as stress,
    stress_engine as stress_engine,
)

__version__: str
__all__: list[str]

# These are compiled, in modules that have no stub.
def count_chains(board: BoardLike) -> int: ...
def count_chains_batch(boards: BoardsLike, *, workers: Integer = 1) -> NDArray[np.int32]: ...
def kernel() -> str: ...
def kernels() -> tuple[str, ...]: ...
def pair_sequence(seed: Integers) -> NDArray[np.int32]: ...
