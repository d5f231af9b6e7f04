"""Prints digests of what must be the same on every platform."""

import pickle
from hashlib import sha256

from puyochain import Boards, random_boards

for kind, n in ("ragged", 600), ("full", 600), ("floating", 600), ("long", 4):
    for colors in (4, 5):
        boards = Boards(random_boards(n, seed=1, kind=kind, colors=colors).astype(">i4"))
        settled = Boards(board.settle() for board in boards).resolve().boards
        children = settled.expand("RG")
        found = [boards, boards[0], children.boards, settled.potential().boards]
        found += [children.score.tolist(), settled.legal_moves().tolist(), boards.hashes().tolist()]
        found += [settled.canonical(), settled.color_counts().tolist(), boards.mirror()]
        found += [boards.unique_indexes().tolist(), settled.lookahead([["RG"]]).moves.tolist()]
        assert pickle.loads(pickle.dumps(found)) == found
        print(kind, colors, sha256(b"".join(pickle.dumps(each, 2) for each in found)).hexdigest())
