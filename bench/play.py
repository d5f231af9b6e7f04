"""Measures a player over many solo games, with two pairs visible.

A solo game ends with a chain of 80,000 points or after 50 moves, and the player is told how many
are left. An endless game has 128 moves, and the player is not told. Margins hold 95 times in 100.
"""

import argparse
from functools import partial

from puyochain._cli.arena import load_player
from puyochain.arena import solo
from puyochain.versus import Player, Side


def with_two_pairs(player: Player, me: Side, opponent: None) -> int:
    return player(me._replace(pairs=me.pairs[:2]), opponent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", default="builder", help="as for `puyochain arena`")
    about = "play endless games, in which this much garbage falls every 8 moves"
    parser.add_argument("--endless", type=int, nargs="?", const=0, metavar="GARBAGE", help=about)
    parser.add_argument("--games", type=int, help="default: 600 solo games, or 100 endless ones")
    about = "the first game's sequence. The player was tuned on even ones, so this is odd"
    parser.add_argument("--first", dest="seed", type=int, default=11, help=about)
    parser.add_argument("--moves", type=int, help="at most, in a game")
    parser.add_argument("--processes", dest="workers", type=int, default=1)
    given = {name: value for name, value in vars(parser.parse_args()).items() if value is not None}
    player, options = partial(with_two_pairs, load_player(given.pop("player"))), {"games": 600}
    if "endless" in given:
        options = {"games": 100, "moves": 128, "stop_at": None, "garbage": given.pop("endless")}
    print(solo(player, **options | given, progress=True))
