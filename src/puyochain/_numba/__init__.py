"""Our types in Numba. No rule of the game is stated here: symbols.pyx calls the engine's.

Users' caches outlive a release. They refer to the functions of symbols.pyx, to the layouts of its
structs, by module and name to our Numba types and to `Refusal`, and to every module that has ever
held a compiled function. None of those may change or move.
"""

import sys
from contextlib import suppress
from typing import Any


def register() -> dict[type, Any]:
    """Numba calls this through our entry point. Return each class's Numba type."""
    from puyochain._numba import members, values  # importing them registers everything

    sys.modules[f"{__name__}.operators"] = values  # caches know `hash_record` by that module
    return dict(members.TYPES)


def register_early() -> None:
    """Numba calls `register` too late for a jitclass, or for another thread's compilation."""
    with suppress(Exception):  # Numba is too old. It gives the warning itself, later
        register()
