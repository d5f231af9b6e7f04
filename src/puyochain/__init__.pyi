from puyochain._batch.boards import Boards, Children, Lines, Outcomes, Potentials, Steps, Triggers
from puyochain._batch.count import count_chains_batch
from puyochain._board.board import MOVES, Board, Line, Outcome, Trigger
from puyochain._board.count import count_chains
from puyochain._board.trace import Group, Step, Trace, trace
from puyochain._errors import BoardError, IllegalMoveError
from puyochain._game.game import Game, GarbageDrop
from puyochain._game.links import format_url, parse_url
from puyochain._input.aliases import BoardLike, BoardsLike, Integer, Integers, Pair, Pairs
from puyochain._input.color import Color
from puyochain._kernels.dispatch import kernel, kernels
from puyochain._player.beam import Plans, beam_search
from puyochain._player.suggest import Suggestion, suggest
from puyochain._player.weights import Weights
from puyochain._puzzles.goal import Goal
from puyochain._puzzles.puzzle import Puzzle
from puyochain._puzzles.solve import solve
from puyochain._random import random_boards
from puyochain._random.pair_sequence import pair_sequence
from puyochain._random.survey import Survey, survey
from puyochain._stress import Counterexample, stress, stress_engine

__version__: str
__all__ = [
    "MOVES",
    "Board",
    "BoardError",
    "BoardLike",
    "Boards",
    "BoardsLike",
    "Children",
    "Color",
    "Counterexample",
    "Game",
    "GarbageDrop",
    "Goal",
    "Group",
    "IllegalMoveError",
    "Integer",
    "Integers",
    "Line",
    "Lines",
    "Outcome",
    "Outcomes",
    "Pair",
    "Pairs",
    "Plans",
    "Potentials",
    "Puzzle",
    "Step",
    "Steps",
    "Suggestion",
    "Survey",
    "Trace",
    "Trigger",
    "Triggers",
    "Weights",
    "beam_search",
    "count_chains",
    "count_chains_batch",
    "format_url",
    "kernel",
    "kernels",
    "pair_sequence",
    "parse_url",
    "random_boards",
    "solve",
    "stress",
    "stress_engine",
    "suggest",
    "survey",
    "trace",
]
