"""Holds every entry of the selected kernel to the known boards and to flood, then prints its name.

For emulated machines: it is quick, and does not need pytest.
"""

import json
import random
from pathlib import Path

from puyochain import Board, Boards, Goal, Puzzle, count_chains, kernel, solve
from puyochain._engine.board import board_of_codes
from puyochain._engine.kernels.dispatch import use_kernel
from puyochain._formats.text.native import count_each
from puyochain._tools.random.streams import Stream

for line in Path("tests/cases/boards.jsonl").read_text().splitlines():
    case = json.loads(line)
    outcome = Board(case["board"]).resolve()
    assert count_chains(case["board"]) == outcome.chains == case["chains"]
    assert (outcome.score, outcome.board) == (case["score"], Board(case["final"]))

rng = random.Random(1)
palettes = [[1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4, 6], range(7)]
cells = [bytes(rng.choices(rng.choice(palettes), k=78)) for _ in range(1100)]
streams = [("ragged", 4, 20_000), ("full", 3, 5_000), ("floating", 5, 5_000), ("long", 5, 3)]


def listed(found):
    return [found.chains.tolist(), found.score.tolist(), found.boards]


def answers():
    boards = Boards(board_of_codes(codes) for codes in cells)
    outcomes = [board.resolve() for board in boards]
    at_rest = boards[:100].settle().resolve().boards
    alive = at_rest[~at_rest.dead]
    return [
        outcomes,
        listed(boards.resolve()),
        listed(alive.expand("RG")),
        listed(at_rest.potential()),
        boards.group_counts().tolist(),
        alive[:8].lookahead([["RG", "BB"]]).moves.tolist(),
        solve(Puzzle(Board("RG....\nRG...."), ["RG", "RG"], Goal("clear"))),
        [count_each(bytearray().join(cells[:n])) for n in (1, 31, 32, 33, 511, 512, 513, 1100)],
        [outcome.board.settle().potential() for outcome in outcomes[:400]],
        [Stream(1, kind, colors).tally(0, n) for kind, colors, n in streams],
    ]


selected, found = kernel(), answers()
use_kernel("flood")
assert found == answers()
print(selected)
