"""A thousand two-player games at once, under the Tsu rules for garbage, all clear and death.

Both players move in the same turn, with the same pairs. Garbage that is sent waits for the
receiver's next move, which may offset it. Only chains score: the points for soft drops, which the
real game counts toward garbage too, are left out. Player p of game g is board 2 * g + p.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

from puyochain import MOVES, Board, Boards, pair_sequence

POINTS_A_GARBAGE = 70
ALL_CLEAR_BONUS = 30  # garbage, sent with the next chain
MOST_AT_ONCE = 30
ATTACK = 2_100  # points that are worth firing unprovoked


class Versus:
    def __init__(self, games: int, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.sequences = pair_sequence(self.rng.integers(65536, size=games)).repeat(2, axis=0)
        self.boards = Boards([Board()] * (2 * games))
        self.opponent = np.arange(2 * games) ^ 1
        self.waiting = np.zeros(2 * games, int)  # garbage that is to fall on each board
        self.carry = np.zeros(2 * games, int)  # points that did not make a whole garbage puyo
        self.has_bonus = np.zeros(2 * games, bool)
        self.playing = np.ones(2 * games, bool)
        self.turn = 0

    def visible_pairs(self) -> NDArray[np.int32]:
        """Return each player's pair and the next one."""
        return self.sequences[:, [self.turn % 128, (self.turn + 1) % 128]]

    def step(self, moves: NDArray[np.integer]) -> None:
        """Play a turn. Games that have ended stand still, whatever their moves."""
        outcome = self.boards.play(self.visible_pairs()[:, 0], moves, where=self.playing)
        fired = outcome.chains > 0
        made, self.carry = np.divmod(self.carry + outcome.score, POINTS_A_GARBAGE)
        made += ALL_CLEAR_BONUS * (fired & self.has_bonus)
        self.has_bonus = np.where(fired, outcome.all_clear, self.has_bonus)

        offset = np.minimum(made, self.waiting)
        falling = np.minimum(self.waiting - offset, MOST_AT_ONCE) * self.playing
        self.waiting += (made - offset)[self.opponent] - offset - falling
        self.boards = outcome.boards.drop_garbage(falling, rng=self.rng)

        dead = self.boards.dead
        self.playing = ~(dead | dead[self.opponent])
        self.turn += 1


def choose_moves(versus: Versus) -> NDArray[np.integer]:
    """Fire if the visible pairs give a good attack, or any answer to one. Otherwise build."""
    pairs, playing = versus.visible_pairs(), np.flatnonzero(versus.playing)
    boards, pairs = versus.boards[playing], pairs[playing]

    children = boards.expand(pairs[:, 0])
    value = np.full((len(boards), len(MOVES)), -np.inf)
    value[children.parent, children.move] = (
        10 * children.boards.potential().chains
        + children.boards.group_counts() @ [0, 1, 2]
        - children.boards.heights.max(axis=1)
        - 1000 * children.boards.dead
        + versus.rng.random(len(children.move))  # or both players would play alike
    )

    line = boards.lookahead(pairs)
    attacks = line.score >= np.where(versus.waiting[playing] > 0, POINTS_A_GARBAGE, ATTACK)
    moves = np.zeros(len(versus.boards), int)
    moves[playing] = np.where(attacks, line.moves[:, 0], value.argmax(axis=1))
    return moves


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    versus = Versus(arguments.games, arguments.seed)
    while versus.playing.any() and versus.turn < 500:
        versus.step(choose_moves(versus))
    first_lost, second_lost = versus.boards.dead.reshape(-1, 2).T
    wins = np.sum(second_lost & ~first_lost), np.sum(first_lost & ~second_lost)
    print(f"{wins[0]} to {wins[1]}, with {arguments.games - sum(wins)} drawn")
