"""A fast, exact Puyo Puyo chain engine.

>>> from puyochain import count_chains
>>> count_chains(["......"] * 8 + [".Y....", ".YG...", "RRYG..", "RRYGG."])
3
"""

import sys

__version__ = "0.1.0"

# A name is imported on first use, so counting text never loads NumPy.
_HOMES = {
    "_batch.boards": ("Boards",),
    "_batch.count": ("count_chains_batch",),
    "_board.board": ("MOVES", "Board", "Outcome", "Trigger"),
    "_board.count": ("count_chains",),
    "_board.game_links": ("Game", "format_url", "parse_url"),
    "_board.trace": ("Trace", "trace"),
    "_errors": ("BoardError", "IllegalMoveError"),
    "_kernels.dispatch": ("kernel", "kernels"),
    "_random": ("random_boards",),
    "_random.pair_sequence": ("pair_sequence",),
    "_random.survey": ("Survey", "survey"),
    "_stress": ("Counterexample", "stress"),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)  # typed in __init__.pyi


def __getattr__(name: str) -> object:
    if name == "strategies":
        return __import__("puyochain.strategies").strategies
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(__import__(f"puyochain.{home}", fromlist=names), name)
            return globals()[name]
    raise AttributeError(f"module 'puyochain' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *(name for name in globals() if name.startswith("__"))]


sys.modules["puyochain._pickles"] = __import__("puyochain._formats.pickles", fromlist=["*"])
