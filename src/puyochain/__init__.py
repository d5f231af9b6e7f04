"""A fast, exact Puyo Puyo chain engine.

>>> from puyochain import count_chains
>>> count_chains(["......"] * 8 + [".Y....", ".YG...", "RRYG..", "RRYGG."])
3
"""

__version__ = "0.1.0"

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

TYPE_CHECKING = False  # importing `typing` would slow the command's start
if TYPE_CHECKING:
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
else:
    # A name is imported on first use, so counting text never loads NumPy.
    _HOMES = {
        "_arrays": ("count_chains_batch",),
        "_boards": ("Boards",),
        "_core.board": ("MOVES", "Board", "Outcome", "Trigger"),
        "_core.read": ("count_chains",),
        "_errors": ("BoardError", "IllegalMoveError"),
        "_games": ("Game", "format_url", "parse_url"),
        "_kernels.dispatch": ("kernel", "kernels"),
        "_pairs": ("pair_sequence",),
        "_random": ("random_boards",),
        "_stress": ("Counterexample", "stress"),
        "_survey": ("Survey", "survey"),
        "_trace": ("Trace", "trace"),
    }

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(__import__(f"puyochain.{home}", fromlist=names), name)
                return globals()[name]
        if name == "strategies":
            return __import__("puyochain.strategies").strategies
        raise AttributeError(f"module 'puyochain' has no attribute {name!r}")

    def __dir__():
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
