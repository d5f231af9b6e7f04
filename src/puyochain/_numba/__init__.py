"""Our types in Numba. No rule of the game is stated here: symbols.pyx calls the engine's.

Users' caches outlive a release. They refer to the functions of symbols.pyx, to the layouts of its
structs, and by module and name to our Numba types and to `Refusal`. None may change or move.
"""

from contextlib import suppress
from typing import Any


def register() -> dict[type, Any]:
    """Numba calls this through our entry point. Return each class's Numba type."""
    from puyochain._numba import members  # importing it registers everything

    return dict(members.TYPES)


def register_early() -> None:
    """Numba calls `register` too late for a jitclass, or for another thread's compilation."""
    with suppress(Exception):  # Numba is too old. It gives the warning itself, later
        register()
