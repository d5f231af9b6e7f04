"""A fast, exact Puyo Puyo chain engine.

>>> from puyochain import count_chains
>>> count_chains(["......"] * 8 + [".Y....", ".YG...", "RRYG..", "RRYGG."])
3
"""

import sys as _sys

from puyochain._names import answer_to_old_names as _answer_to_old_names

__version__ = "0.5.0"

# A name is imported on first use, so counting text never loads NumPy.
_HOMES = {
    "_engine.batch.boards": ("Boards",),
    "_engine.batch.count": ("count_chains_batch",),
    "_engine.batch.results": ("Children", "Lines", "Outcomes", "Potentials", "Steps", "Triggers"),
    "_engine.board": ("MOVES", "Board", "Line", "Outcome", "Trigger"),
    "_engine.count": ("count_chains",),
    "_engine.trace": ("Group", "Step", "Trace", "trace"),
    "_errors": ("BoardError", "IllegalMoveError"),
    "_formats.pickles": ("_load_record", "_load_words"),
    "_formats.games": ("Game", "GarbageDrop", "format_url", "parse_url"),
    "_engine.aliases": ("BoardLike", "BoardsLike", "Integer", "Integers", "Pair", "Pairs"),
    "_engine.constants": ("Color",),
    "_engine.kernels.dispatch": ("kernel", "kernels"),
    "_tools.player.beam": ("Plans", "beam_search"),
    "_tools.player.suggest": ("Suggestion", "suggest"),
    "_tools.player.weights": ("Weights",),
    "_tools.puzzles.goal": ("Goal",),
    "_tools.puzzles.puzzle": ("Puzzle",),
    "_tools.puzzles.solve": ("solve",),
    "_tools.random": ("random_boards",),
    "_tools.random.pair_sequence": ("pair_sequence",),
    "_tools.random.survey": ("Survey", "survey"),
    "_tools.stress": ("Counterexample", "stress", "stress_engine"),
}
# __init__.pyi lists them again, for type checkers.
__all__ = sorted(name for names in _HOMES.values() for name in names if name[0] != "_")


def __getattr__(name: str) -> object:
    if name == "strategies":
        return __import__("puyochain.strategies").strategies
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(__import__(f"puyochain.{home}", fromlist=names), name)
            if home in ("_engine.board", "_engine.batch.boards") and _sys.modules.get("numba"):
                __import__("puyochain._numba")._numba.register_early()
            return globals()[name]
    raise AttributeError(f"module 'puyochain' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]


_answer_to_old_names()
