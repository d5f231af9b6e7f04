"""`Board`, `Outcome` and `Trigger` in Numba. Nothing here states a rule: symbols.pyx calls them.

Users' caches outlive a release. They hold calls to the symbols, the layouts in values.py, and
by name the classes of values.py, moves.py and refusal.py. None of those may change or move.
"""

from typing import Any


def register() -> dict[type, Any]:
    """Numba calls this through our entry point. Return each class's Numba type."""
    from puyochain._numba import members, values  # noqa: F401  (importing registers them)

    return dict(values.TYPES)
