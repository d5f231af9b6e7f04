"""The best chain that some pairs can fire."""

import itertools
from dataclasses import astuple
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import Board, BoardError, Boards, Line
from support import (
    game_boards,
    mixed_boards,
    slow,
    stopped_by_ctrl_c,
    tall_boards,
    to_rows,
    with_heights,
)


def as_lines(found):
    moves = [tuple(move for move in row if move >= 0) for row in found.moves.tolist()]
    return list(zip(found.chains.tolist(), found.score.tolist(), moves, strict=True))


def test_two_pairs_fire_two_chains(kernel):
    board = Board("""
        R.....
        G.....
        GRRR..
    """)
    assert board.lookahead(["GB"]) == Line(0, 0, ())
    assert board.lookahead(["GG", "BY"]) == Line(2, 360, (1,))
    found = Boards([board, Board()]).lookahead([["BY", "GG"]])
    assert found.moves.tolist() == [[0, 1], [-1, -1]]


def test_a_chain_that_leaves_the_board_dead_does_not_count(kernel):
    board = Board("R...../R#B.../R#G.../" + "/".join(["###..."] * 9))
    assert board.heights == (12, 11, 11, 0, 0, 0)
    fatal = board.play("RG", 7)
    assert (fatal.chains, fatal.board.dead) == (1, True)
    assert board.lookahead(["RG"]) == Line(1, 40, (1,))
    assert board.play("RR", 7).score == 100  # and it clears the cell again
    assert board.lookahead(["RR"]) == Line(1, 100, (7,))


def test_the_longest_chains_are_reported_whole(kernel):
    rows = oracle.draw("""
        YR.YGR/YR.YBY/BGYRRY/BYBRBY/RGYGBR/RGYRBR/BBYRGG/BRGRGR/YRGYBR/BYGYRY/GRYBBR/BRYRBR
    """)
    expected = oracle.best_line(oracle.lines(rows, ["RY"]))
    assert expected[0] == 18
    assert astuple(Board(rows).lookahead(["RY"])) == expected


@cache
def cases(turns):
    """With garbage, one-color pairs, and boards that are tall, dead or pop already."""
    n = {1: 150, 2: 12, 3: 2}[turns]
    boards = game_boards(n, seed=turns) if turns < 3 else []
    boards += tall_boards(2 * n, seed=turns, colors="RGB")
    queues = np.random.default_rng(turns).integers(1, 4, (len(boards), turns, 2))
    expected = [
        oracle.best_line(oracle.lines(board, to_rows(queue)))
        for board, queue in zip(boards, queues, strict=True)
    ]
    return Boards(boards), queues, expected


@pytest.mark.parametrize("turns", [slow(1), slow(2), 3])
def test_agrees_with_the_oracle(kernel, turns):
    boards, queues, expected = cases(turns)
    assert any(len(moves) == turns for _, _, moves in expected)
    assert as_lines(boards.lookahead(queues)) == expected
    assert as_lines(boards.lookahead([to_rows(queue) for queue in queues], workers=2)) == expected
    each = [board.lookahead(queue) for board, queue in zip(boards, queues, strict=True)]
    assert list(map(astuple, each)) == expected


def by_layers(board, queue):
    """The whole tree through `expand`, which merges nothing, though it has the same screen."""
    boards, paths, found = Boards([board]), np.empty((1, 0), int), []
    for pair in queue:
        children = boards.expand(pair)
        alive = ~children.boards.dead
        boards, chains, score = (
            children.boards[alive],
            children.chains[alive],
            children.score[alive],
        )
        paths = np.column_stack([paths[children.parent], children.move])[alive]
        if chains.any():
            best = score.argmax()
            found.append((chains[best], score[best], tuple(paths[best])))
    return oracle.best_line(found)


def test_the_last_move_is_screened_rightly(vector_kernel):
    """`play` runs the chain of every move, where `expand` would trust the screen too."""
    boards = Boards(mixed_boards(30_000, seed=3, settled=True)).resolve().boards
    pairs = np.random.default_rng(3).integers(1, 5, (len(boards), 2))
    (parents, moves), expected = boards.legal_moves(pairs).nonzero(), np.zeros(len(boards), int)
    played = boards[parents].play(pairs[parents], moves)
    ranks = (played.score * 32 + 31 - moves) * (played.chains > 0)
    np.maximum.at(expected, parents, ranks * ~played.boards.dead)
    found = boards.lookahead(pairs[:, None])
    ranks = (found.score * 32 + 31 - found.moves[:, 0]) * (found.chains > 0)
    np.testing.assert_array_equal(ranks, expected)


@pytest.mark.parametrize(
    "queue", ["RR RR GG GG RR", slow("RG RG RG RG"), slow("RR GG RG BB GG"), slow("GR BB RR GG BB")]
)
def test_deep_trees_merge_without_loss(kernel, queue):
    boards = [Board(), Board("G...../RRB.G."), *map(Board, tall_boards(3, seed=5, colors="RGB"))]
    for board in boards[:: 4 if kernel == "flood" else 1]:
        expected = by_layers(board, queue.split())
        assert astuple(board.lookahead(queue.split())) == expected
        assert as_lines(Boards([board]).lookahead([queue.split()], workers=3)) == [expected]


def test_boards_that_are_equal_keep_their_own_queues(vector_kernel):
    queues = np.random.default_rng(6).integers(1, 4, (30, 4, 2))
    expected = [astuple(Board().lookahead(queue)) for queue in queues]
    for workers in (1, 2):
        assert as_lines(Boards([Board()] * 30).lookahead(queues, workers=workers)) == expected


@pytest.mark.parametrize(
    ("board", "queue"), [(".R...R/GG.G.B", "GG RG GB GB"), ("R.R..R/G.B..B", "RG RR RR RG")]
)
def test_a_shorter_line_wins_a_tie_though_it_is_found_later(kernel, board, queue):
    expected = by_layers(Board(board), queue.split())
    assert len(expected[2]) == 3
    assert astuple(Board(board).lookahead(queue.split())) == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_a_board_that_fires_nothing_does_not_speak_for_its_equal(kernel, workers):
    queues = [["RG", "BY", "PP", "GB"], ["RG", "BY", "PP", "PP"]]
    found = Boards([Board()] * 2).lookahead(queues, workers=workers)
    assert as_lines(found) == [(0, 0, ()), by_layers(Board(), queues[1])]
    assert found.chains[1] == 1


@pytest.mark.slow
def test_eight_pairs(vector_kernel):
    queue = ["RR", "GG", "RR", "GG", "BB", "GG", "BB", "RR"]
    board = Board(with_heights([13, 6, 6, 6, 13, 13]))
    expected = by_layers(board, queue)
    assert len(expected[2]) == 8
    assert astuple(board.lookahead(queue)) == expected
    assert as_lines(Boards([board]).lookahead([queue], workers=2)) == [expected]


def test_no_boards():
    assert Boards([]).lookahead(np.ones((0, 3, 2), int)).moves.shape == (0, 3)
    assert Boards([]).lookahead([["RG", "GG"]]).moves.shape == (0, 2)


@pytest.mark.parametrize(
    ("queue", "error", "message"),
    [
        ([], ValueError, "no pair to play"),
        (["RG"] * 9, ValueError, "over 8 pairs"),
        (itertools.repeat("RG"), ValueError, "over 8 pairs"),
        ({"RG"}, TypeError, "not set"),
        (np.ones((9, 2), int), ValueError, "over 8 pairs"),
        (["RG", "R#"], BoardError, "pair 1: 'R#' is no pair"),
        (np.array([[1, 2], [1, 6]]), BoardError, "pair 1: .* is no pair"),
        ("RG", TypeError, "list of pairs"),
        ((1, 2), TypeError, "list of pairs"),
    ],
)
def test_bad_queues(queue, error, message):
    with pytest.raises(error, match=message):
        Board().lookahead(queue)
    with pytest.raises(error, match=message):
        Boards([Board()] * 2).lookahead(queue[None] if isinstance(queue, np.ndarray) else [queue])


def test_queues_may_be_iterators():
    board, pairs = Board("R...../GG..../GRRR.."), ["BY", "GB"]
    assert board.lookahead(iter(pairs)) == Line(2, 360, (0, 1))
    assert Boards([board]).lookahead(iter([iter(pairs)])).moves.tolist() == [[0, 1]]


def test_bad_batches():
    boards, floating = Boards([Board()] * 2), Board("R...../......")
    for one_queue in (np.ones((2, 2), int), ["RG", "BY", "GB"]):
        with pytest.raises(TypeError, match="one list for all"):
            boards.lookahead(one_queue)
    with pytest.raises(ValueError, match="3 queues for 2 boards"):
        boards.lookahead([["RG"]] * 3)
    with pytest.raises(ValueError, match="board 1: 2 pairs, where board 0 has 1"):
        boards.lookahead([["RG"], ["RG", "RG"]])
    with pytest.raises(BoardError, match=r"board 1: .* floating"):
        Boards([Board(), floating]).lookahead([["RG"]])
    with pytest.raises(BoardError, match="floating"):
        floating.lookahead(["RG"])


LONG_QUEUE = ["RG", "BY", "PR", "GB", "YP", "RB", "GY", "PB"]


def test_ctrl_c_stops_one_board():
    with stopped_by_ctrl_c():
        Board().lookahead(LONG_QUEUE)


@pytest.mark.parametrize(("n", "workers"), [(1, 1), (1, 2), (100, 2)])
def test_ctrl_c_stops_a_batch(n, workers):
    with stopped_by_ctrl_c():
        Boards([Board()] * n).lookahead([LONG_QUEUE], workers=workers)
