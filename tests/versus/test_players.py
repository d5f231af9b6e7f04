"""`attacks`, and the built-in players."""

import ast
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import oracle
import puyochain
from puyochain import Board, BoardError, Boards, Weights, suggest, versus
from puyochain.arena import duel
from puyochain.versus import Side, attacks, builder, novice
from support import game_boards, tall_boards, to_rows

BOARD = Board("R...../GG..../GRRR..")
PAIRS = (2, 3), (3, 4), (1, 1)


def plain_attacks(board, pairs, before=(), elapsed=0):
    for move in oracle.distinct_moves(board, pairs[0]) if pairs else ():
        chains, score, final = oracle.play(board, pairs[0], move)
        if oracle.is_dead(final) or not (chains or pairs[1:]):
            continue
        landing, length = oracle.frames(board, pairs[0], move)
        moves, start = (*before, move), elapsed + landing
        if chains:
            yield moves, chains, score, final == oracle.draw(""), final, start, start + length
        else:
            yield from plain_attacks(final, pairs[1:], moves, start)


@pytest.mark.slow
def test_attacks_agree_with_the_oracle():
    cases = [(board, ["RG", "BB"]) for board in game_boards(6, 1) + tall_boards(4, 2)]
    cases += [(oracle.draw("RR...."), ["RR"]), (oracle.draw("RG...."), ["RR", "GG", "RR"])]
    lengths = set()
    for board, pairs in cases:
        expected = sorted(plain_attacks(board, pairs), key=lambda line: len(line[0]))
        found = attacks(board, pairs)
        assert found.moves.shape == (len(expected), len(pairs))
        moves = [tuple(move for move in line if move >= 0) for line in found.moves.tolist()]
        boards = map(to_rows, found.boards.to_array())
        fields = moves, found.chains, found.score, found.all_clear, boards, found.start, found.end
        assert list(zip(*fields, strict=True)) == expected
        lengths |= set(map(len, moves))
    assert lengths == {1, 2, 3}


def test_no_attacks():
    for board in (Board(), Board("/".join(["..#..."] * 12))):
        found = pickle.loads(pickle.dumps(attacks(board, np.array(PAIRS))))
        assert (found.moves.shape, len(found.boards), len(found.end)) == ((0, 3), 0, 0)


def test_bad_pairs():
    for pairs in ([], ["RG"] * 4, "RG"):
        with pytest.raises(ValueError, match="1 to 3 pairs"):
            attacks(BOARD, pairs)
    with pytest.raises(BoardError):
        attacks(BOARD, ["RG", "RX"])


def test_novice_builds_until_it_must_fire():
    children = Boards([BOARD]).expand(PAIRS[0])
    move = novice(Side(BOARD, PAIRS))
    assert move == children.move[Weights()(children.boards).argmax()]
    assert BOARD.play(PAIRS[0], move).chains == 0
    for me in (Side(BOARD, PAIRS, incoming=((6, 100),)), Side(BOARD, PAIRS, moves_left=1)):
        assert BOARD.play(PAIRS[0], novice(me)).chains == 2


def test_novice_lives_if_it_can():
    for rows in tall_boards(30, 3):
        outcomes = Board(rows).expand(PAIRS[0])
        move = novice(Side(Board(rows), PAIRS))
        assert outcomes[move].board.dead == all(each.board.dead for each in outcomes.values())


def test_builder_is_suggest():
    assert builder(Side(BOARD, PAIRS), None, width=4) == suggest(BOARD, PAIRS, width=4)[0].move
    assert BOARD.play(PAIRS[0], builder(Side(BOARD, PAIRS, moves_left=1), width=4)).chains == 2


@pytest.mark.slow
def test_they_beat_a_player_that_only_stacks():
    def stacker(me, opponent):
        return me.board.legal_moves()[-1]

    for player in (novice, partial(builder, width=2)):
        assert duel(player, stacker, games=2).wins == 2


def test_the_players_use_the_public_api_alone():
    public = {*puyochain.__all__, *versus.__all__}
    others = {"__init__.py", "_match.py", "_film.py"}
    files = [path for path in Path(versus.__file__).parent.glob("*.py") if path.name not in others]
    assert len(files) >= 2
    for path in files:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("puyochain"):
                assert {name.name for name in node.names} <= public, path.name
            elif isinstance(node, ast.Import):
                assert not any(name.name.startswith("puyochain") for name in node.names)
            elif isinstance(node, ast.Attribute):
                assert node.attr == "_replace" or not node.attr.startswith("_"), path.name
