"""Legal moves, playing them, garbage and pair sequences."""

import itertools
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import MOVES, Board, BoardError, Boards, IllegalMoveError, pair_sequence
from support import LETTERS, game_boards, mixed_boards, with_heights

FLOATING = Board("..R.../....../..G...")
WALLED = Board(with_heights([0, 13, 0, 0, 0, 0]))
DEAD = Board(with_heights([0, 0, 12, 0, 0, 0]))


def test_the_order_of_moves():
    assert list(MOVES) == oracle.MOVES
    assert (MOVES[5], MOVES[6], MOVES[21]) == ((5, 0), (0, 1), (5, 3))


def test_legal_moves_for_every_class_of_heights():
    classes = list(itertools.product([0, 10, 11, 12, 13], repeat=6))
    boards = Boards(6 * (np.arange(13, 0, -1)[:, None] <= np.array(classes)[:, None]))
    assert boards.heights.tolist() == list(map(list, classes))
    for heights, board, mask, dead in zip(
        classes, boards, boards.legal_moves(), boards.dead, strict=True
    ):
        assert board.legal_moves() == tuple(np.flatnonzero(mask)) == oracle.legal_moves(heights)
        assert board.dead == dead == (heights[2] >= 12)


def test_a_floor_kick_carries_over_a_distant_tall_column():
    assert MOVES.index((5, 0)) in Board(with_heights([10, 10, 10, 11, 10, 12])).legal_moves()
    assert MOVES.index((5, 0)) not in Board(with_heights([10, 10, 10, 10, 10, 12])).legal_moves()


def test_a_one_color_pair_lists_eleven_moves_but_plays_all():
    assert Board().legal_moves("RR") == tuple(range(11))
    assert Boards([Board()] * 2).legal_moves(["RR", "RG"]).sum(axis=1).tolist() == [11, 22]
    assert Board().play("RR", 21).board == Board("....RR")
    assert Boards([Board()]).play("RR", 21).boards[0] == Board("....RR")


@pytest.mark.parametrize(
    ("move", "after"),
    [
        ((1, 0), ".G..../.R..../.B...."),
        ((1, 1), ".R..../.BG..."),
        ((1, 2), ".R..../.G..../.B...."),
        ((1, 3), ".R..../GB...."),
    ],
)
@pytest.mark.parametrize("pair", ["RG", "rg", (1, 2), ["R", "G"], np.array([1, 2], np.uint8)])
def test_rotations(pair, move, after):
    board = Board(".B....")
    assert board.play(pair, MOVES.index(move)).board == Board(after)
    assert Boards([board] * 2).play(pair, MOVES.index(move)).boards[1] == Board(after)
    assert board == Board(".B....")


def test_a_puyo_above_the_hidden_row_is_lost():
    after = Board(with_heights([12, 11, 0, 0, 0, 0])).play("RG", 0).board
    assert str(after).startswith("R.....\n#.....\n##....")


@cache
def boards_and_oracle_children():
    boards = game_boards(80, seed=1)
    pairs = np.random.default_rng(1).integers(1, 6, (len(boards), 2))
    children = [
        (parent, move, *oracle.play(board, [LETTERS[axis], LETTERS[child]], move))
        for parent, (board, (axis, child)) in enumerate(zip(boards, pairs, strict=True))
        for move in oracle.legal_moves(oracle.heights(board))
        if axis != child or move < 11
    ]
    return Boards(boards), pairs, children


def test_expand_and_play_agree_with_the_oracle(kernel):
    boards, pairs, children = boards_and_oracle_children()
    expected = [(*numbers, Board(final)) for *numbers, final in children]
    found = boards.expand(pairs)
    columns = found.parent, found.move, found.chains, found.score, found.boards
    assert list(zip(*columns, strict=True)) == expected

    played = boards[found.parent].play(pairs[found.parent], found.move)
    assert played.boards == found.boards
    assert played.score.tolist() == found.score.tolist()
    assert played.all_clear.tolist() == found.all_clear.tolist()
    for parent, move, *outcome in expected:
        one = boards[parent].play(pairs[parent], move)
        assert [one.chains, one.score, one.board] == outcome


def test_expanding_in_blocks_and_threads(kernel):
    alive = Boards(mixed_boards(1500, seed=2, settled=True))
    boards = Boards.concatenate([alive, Boards([DEAD] * 1200), alive])
    found = boards.expand("BY", workers=3)
    parents, moves = np.nonzero(boards.legal_moves())
    assert np.array_equal([found.parent, found.move], [parents, moves])
    assert found.boards == boards[parents].play("BY", moves, workers=2).boards


@pytest.mark.parametrize(
    ("board", "pair", "move", "error", "message"),
    [
        (WALLED, "RG", 0, IllegalMoveError, r"move 0 \(column 0, rotation 0\) is out of reach"),
        (DEAD, "RG", 2, IllegalMoveError, "the board is dead"),
        (Board(), "RG", 22, IllegalMoveError, "22 is no move"),
        (Board(), "RG", -1, IllegalMoveError, "-1 is no move"),
        (Board(), "RG", 258, IllegalMoveError, "258 is no move"),
        (Board(), "RG", 1.0, TypeError, "must be an integer"),
        (Board(), "R#", 0, BoardError, "'R#' is no pair"),
        (Board(), "RGB", 0, BoardError, "'RGB' is no pair"),
        (Board(), (1, 0), 0, BoardError, "is no pair"),
        (Board(), (1, 257), 0, BoardError, "is no pair"),
        (Board(), (1, 2, 3), 0, BoardError, "is no pair"),
        (Board(), (1, True), 0, TypeError, "must be an integer"),
        (Board(), {1, 2}, 0, TypeError, "not set"),
        (FLOATING, "RG", 0, BoardError, r"index \[10, 2\] is floating"),
    ],
)
def test_refused_moves(board, pair, move, error, message):
    with pytest.raises(error, match=message):
        board.play(pair, move)
    with pytest.raises(error, match=f"board 1: .*{message}"):
        Boards([Board(), board]).play([(1, 2), pair], [0, move])


def test_bad_arrays_of_pairs_and_moves():
    boards = Boards([Board()] * 3)
    with pytest.raises(BoardError, match="board 2: "):
        boards.expand(np.array([[1, 2], [3, 4], [257, 1]]))
    with pytest.raises(IllegalMoveError, match="board 1: 256 is no move"):
        boards.play("RG", np.array([0, 256, 0]))
    with pytest.raises(TypeError, match="board 0: "):
        boards.expand(np.ones((3, 2)))
    with pytest.raises(ValueError, match="2 pairs for 3 boards"):
        boards.expand(np.ones((2, 2), int))
    with pytest.raises(ValueError, match="4 moves for 3 boards"):
        boards.play("RG", [0] * 4)


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("legal_moves", ()),
        ("potential", ()),
        ("drop_garbage", (6,)),
        ("triggers", ()),
        ("expand", ("RG",)),
    ],
)
def test_floating_boards_are_refused(method, arguments):
    for target in (FLOATING, Boards([Board(), FLOATING])):
        if hasattr(target, method):
            with pytest.raises(BoardError, match="floating"):
                getattr(target, method)(*arguments)


def test_garbage():
    assert Board("R.....").drop_garbage(8, [0, 4]) == Board("#...../#...#./R#####")
    assert Board("R.....").drop_garbage(0) == Board("R.....")
    assert WALLED.drop_garbage(6 * 10**9).heights == (13,) * 6
    rng = np.random.default_rng(0)
    assert len({Board().drop_garbage(2, rng=rng) for _ in range(300)}) == 15


@pytest.mark.parametrize(
    ("count", "columns", "message"),
    [
        (2, None, "distinct"),
        (2, [1, 1], "distinct"),
        (6, [1], "distinct"),
        (1, [6], "0 to 5"),
        (-1, [], "count"),
    ],
)
def test_bad_garbage(count, columns, message):
    with pytest.raises(ValueError, match=message):
        Board().drop_garbage(count, columns)


@pytest.mark.parametrize(
    ("seed", "start"), [(0, "00 20 23 23 01 11 21 12"), (65535, "02 22 01 13 00 13 30 10")]
)
def test_pair_sequence(seed, start):
    pairs = pair_sequence(seed)
    assert pairs.shape == (128, 2)
    assert " ".join(f"{axis - 1}{child - 1}" for axis, child in pairs[:8]) == start


@pytest.mark.parametrize("seed", [-1, 65536])
def test_bad_seed(seed):
    with pytest.raises(ValueError, match="seed must be from 0 to 65535"):
        pair_sequence(seed)
