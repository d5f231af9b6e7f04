"""examples/versus.py"""

import itertools
import runpy
import sys

import oracle
from support import ROOT, run, to_rows

EXAMPLE = ROOT / "examples" / "versus.py"


class Referee:
    """One game of two players, step by step on the oracle."""

    def __init__(self):
        self.boards = [oracle.draw(""), oracle.draw("")]
        self.waiting, self.carry, self.has_bonus = [0, 0], [0, 0], [False, False]
        self.seen = set()

    def is_over(self):
        return any(map(oracle.is_dead, self.boards))

    def step(self, pair, moves, claimed_boards):
        sent = [0, 0]
        for player in (0, 1):
            board = oracle.place(self.boards[player], pair, moves[player])
            for _, _, score, board in oracle.steps(board):  # noqa: B020
                made, self.carry[player] = divmod(self.carry[player] + score, 70)
                if self.has_bonus[player]:
                    made += 30
                    self.seen.add("bonus")
                self.has_bonus[player] = board == oracle.draw("")
                for _ in range(made):
                    if self.waiting[player]:
                        self.waiting[player] -= 1
                        self.seen.add("offset")
                    else:
                        sent[player] += 1

            falling = min(self.waiting[player], 30)
            self.waiting[player] -= falling
            self.seen |= {"limit"} if self.waiting[player] else set()
            assert claimed_boards[player] in [
                oracle.drop_garbage(board, [falling // 6 + (x in odd) for x in range(6)])
                for odd in itertools.combinations(range(6), falling % 6)
            ]
        self.boards = claimed_boards
        self.waiting = [self.waiting[0] + sent[1], self.waiting[1] + sent[0]]


def test_versus_agrees_with_a_referee():
    example = runpy.run_path(EXAMPLE)
    versus, referees = example["Versus"](16, seed=1), [Referee() for _ in range(16)]
    versus.sequences[:4, :2] = 1  # the first two games can open with an all clear
    while versus.playing.any():
        pairs, moves = to_rows(versus.visible_pairs()[:, 0]), example["choose_moves"](versus)
        moves[:4] = moves[:4] * (versus.turn >= 2)
        versus.step(moves)
        boards = [to_rows(cells) for cells in versus.boards.to_array()]
        for game, referee in enumerate(referees):
            both = slice(2 * game, 2 * game + 2)
            if not referee.is_over():
                referee.step(pairs[2 * game], moves[both], boards[both])
            assert (boards[both], versus.waiting[both].tolist()) == (
                referee.boards,
                referee.waiting,
            )
            assert versus.playing[both].tolist() == [not referee.is_over()] * 2
    assert set().union(*(referee.seen for referee in referees)) == {"bonus", "offset", "limit"}


def test_versus_prints_a_result():
    status, out, err = run(EXAMPLE, "--games", 30, program=[sys.executable])
    assert status == 0, err
    first, _, second, _, drawn, _ = out.replace(",", "").split()
    assert int(first) + int(second) == 30 - int(drawn) > 20
