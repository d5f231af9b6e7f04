from puyochain._batch.boards import Boards
from puyochain._batch.count import count_chains_batch
from puyochain._board.board import MOVES, Board, Outcome, Trigger
from puyochain._board.count import count_chains
from puyochain._board.game_links import Game, format_url, parse_url
from puyochain._board.trace import Trace, trace
from puyochain._errors import BoardError, IllegalMoveError
from puyochain._kernels.dispatch import kernel, kernels
from puyochain._random import random_boards
from puyochain._random.pair_sequence import pair_sequence
from puyochain._random.survey import Survey, survey
from puyochain._stress import Counterexample, stress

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
