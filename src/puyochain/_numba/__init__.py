"""Our types in Numba. Nothing here states a rule: symbols.pyx calls them.

Users' caches outlive a release. They hold calls to the symbols, and the layouts and by name the
classes of our types and of `Refusal`. None of those may change or move.
"""

from contextlib import suppress
from typing import Any


def register() -> dict[type, Any]:
    """Numba calls this through our entry point. Return each class's Numba type."""
    from puyochain._numba import members, operators  # noqa: F401  (importing registers them)

    return dict(operators.TYPES)


def register_early() -> None:
    """Numba calls `register` too late for a jitclass, or for another thread's compilation."""
    with suppress(Exception):  # under a Numba that is too old; it warns when it tries for itself
        register()
