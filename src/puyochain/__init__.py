"""A fast, exact Puyo Puyo chain engine.

>>> from puyochain import count_chains
>>> count_chains(["......"] * 8 + [".Y....", ".YG...", "RRYG..", "RRYGG."])
3
"""

__version__ = "0.1.0"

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
