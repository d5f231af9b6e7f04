"""A match in plain Python, a frame at a time. It counts a chain's garbage step by step.

It shares no code with the package. Each garbage puyo that waits is one entry: its due frame.
"""

import hashlib
from itertools import combinations, groupby

import oracle

SLOW_FALL = [0, 10, 16, 22, 24, 28, 32, 34, 36, 40, 42, 44, 46, 48]
LATER_TARGETS = [52, 35, 26, 17, 13, 8, 6, 4, 3, 2, 1]


def target_at(frame):
    target = 70
    for step, later in enumerate(LATER_TARGETS):
        if frame >= 60 * (96 + 16 * step):
            target = later
    return target


class Player:
    def __init__(self):
        self.board, self.waiting = oracle.draw(""), []
        self.moves = self.carry = 0
        self.bonus = self.lost = False
        self.chooses, self.lands, self.finishes = 0, None, None


class Referee:
    def __init__(self, seed, pairs):
        self.seed, self.pairs, self.players = seed, pairs, [Player(), Player()]
        self.frame, self.winner = 0, None

    def choices(self):
        """Yield the number of the player to move, and be sent the move. At the end, yield None."""
        for self.frame in range(18_001):
            for number, player in enumerate(self.players):
                if player.lands == self.frame:
                    self.land(player, self.players[1 - number])
            for number, player in enumerate(self.players):
                if player.finishes == self.frame:
                    self.finish(player, number)
            lost = [player.lost for player in self.players]
            if any(lost):
                self.winner = None if all(lost) else lost.index(False)
                break
            for number, player in enumerate(self.players):
                if player.chooses == self.frame:
                    player.move = yield number
                    landing, player.chain = oracle.frames(
                        player.board, self.pair(player), player.move
                    )
                    player.lands = self.frame + landing
        yield None

    def pair(self, player, ahead=0):
        return self.pairs[(player.moves + ahead) % 128]

    def land(self, player, opponent):
        player.board = oracle.place(player.board, self.pair(player), player.move)
        player.moves, player.finishes = player.moves + 1, self.frame + player.chain
        for _, _, score, after in oracle.steps(player.board):
            made, player.carry = divmod(player.carry + score, target_at(self.frame))
            made += 30 if player.bonus else 0
            player.board, player.bonus = after, after == oracle.draw("")
            opponent.waiting += [player.finishes] * max(made - len(player.waiting), 0)
            del player.waiting[:made]

    def finish(self, player, number):
        player.finishes, player.chooses = None, self.frame
        count = 0
        while count < 30 and player.waiting and player.waiting[0] <= self.frame:
            count += 1
            del player.waiting[0]
        if count:
            player.chooses += SLOW_FALL[max(12 - min(oracle.heights(player.board)), 0)]
            player.chooses += 32 if count > 18 else 24 if count > 3 else 8
            digest = hashlib.sha256(b"%d %d %d" % (self.seed, number, player.moves)).hexdigest()
            choices = list(combinations(range(6), count % 6))
            odd = choices[int(digest[:16], 16) % len(choices)]
            counts = [count // 6 + (column in odd) for column in range(6)]
            player.board = oracle.drop_garbage(player.board, counts)
        player.lost = oracle.is_dead(player.board)

    def side(self, player):
        incoming = tuple(
            (len(list(puyos)), max(due - self.frame, 0)) for due, puyos in groupby(player.waiting)
        )
        pairs = [self.pair(player, ahead) for ahead in range(3)]
        chain_left = 0 if player.finishes is None else player.finishes - self.frame
        target = target_at(self.frame)
        return player.board, pairs, incoming, chain_left, player.carry, player.bonus, target, None
