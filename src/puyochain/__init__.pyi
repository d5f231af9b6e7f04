from puyochain._arrays import count_chains_batch
from puyochain._boards import Boards
from puyochain._core.board import MOVES, Board, Outcome, Trigger
from puyochain._core.read import count_chains
from puyochain._errors import BoardError, IllegalMoveError
from puyochain._games import Game, format_url, parse_url
from puyochain._kernels.dispatch import kernel, kernels
from puyochain._pairs import pair_sequence
from puyochain._random import random_boards
from puyochain._stress import Counterexample, stress
from puyochain._survey import Survey, survey
from puyochain._trace import Trace, trace

__version__: str
__all__ = [
    "MOVES",
    "Board",
    "BoardError",
    "Boards",
    "Counterexample",
    "Game",
    "IllegalMoveError",
    "Outcome",
    "Survey",
    "Trace",
    "Trigger",
    "count_chains",
    "count_chains_batch",
    "format_url",
    "kernel",
    "kernels",
    "pair_sequence",
    "parse_url",
    "random_boards",
    "stress",
    "survey",
    "trace",
]
