"""The names that pickles know us by, which must outlast any move of the code.

New pickles name `puyochain` alone. Those of the first release name the private modules of its
day, and this module stands in for all of them.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Public = TypeVar("Public")

_OLD_MODULES = (
    *("_arrays", "_boards", "_games", "_pairs", "_pickles", "_random", "_results", "_stress"),
    *("_survey", "_trace", "_core", "_core.batch", "_core.board", "_core.read"),
    *("_kernels", "_kernels.dispatch"),
)
_RENAMED = {"load_record": "_load_record", "load_words": "_load_words"}


def public(thing: Public) -> Public:
    """Make a function or a Python class pickle as `puyochain.NAME`."""
    thing.__module__ = "puyochain"
    return thing


def answer_to_old_names() -> None:
    for name in _OLD_MODULES:
        sys.modules[f"puyochain.{name}"] = sys.modules[__name__]


def as_board(words: Any) -> object:
    """What a pickled iterator over `Boards` calls for each row of its array."""
    return sys.modules["puyochain"].Board._from_words(words.astype("<u2").tobytes())


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(sys.modules["puyochain"], _RENAMED.get(name, name))
