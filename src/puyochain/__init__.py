"""A fast, exact Puyo Puyo chain engine.

>>> from puyochain import count_chains
>>> count_chains(["......"] * 8 + [".Y....", ".YG...", "RRYG..", "RRYGG."])
3
"""

__version__ = "0.1.0"

__all__ = [
    "BoardError",
    "count_chains",
    "count_chains_batch",
    "kernel",
    "kernels",
]

TYPE_CHECKING = False  # importing `typing` would slow the command's start
if TYPE_CHECKING:
    from puyochain._arrays import count_chains_batch
    from puyochain._core.read import count_chains
    from puyochain._errors import BoardError
    from puyochain._kernels.dispatch import kernel, kernels
else:
    # A name is imported on first use, so counting text never loads NumPy.
    _HOMES = {
        "_arrays": ("count_chains_batch",),
        "_core.read": ("count_chains",),
        "_errors": ("BoardError",),
        "_kernels.dispatch": ("kernel", "kernels"),
    }

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(__import__(f"puyochain.{home}", fromlist=names), name)
                return globals()[name]
        raise AttributeError(f"module 'puyochain' has no attribute {name!r}")

    def __dir__():
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
