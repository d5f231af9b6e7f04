"""Puyo Puyo for two: a `Match`, the `attacks` that a board holds, and some players.

A player is a function `(me, opponent) -> move` of two `Side`s. docs/two-players.md has the rules.
"""

from puyochain.versus._attacks import Attacks, attacks
from puyochain.versus._duelist import duelist
from puyochain.versus._match import Match, Player, Side
from puyochain.versus._players import builder, novice

__all__ = ["Attacks", "Match", "Player", "Side", "attacks", "builder", "duelist", "novice"]

# Pickles name these by this package, so that its modules are free to move.
Attacks.__module__ = Match.__module__ = Side.__module__ = __name__
builder.__module__ = duelist.__module__ = novice.__module__ = __name__
