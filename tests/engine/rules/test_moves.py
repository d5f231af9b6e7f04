"""Legal moves, playing and placing them, and dropping single puyos."""

import itertools
from functools import cache

import numpy as np
import pytest

import oracle
from puyochain import MOVES, Board, BoardError, Boards, Color, IllegalMoveError, trace
from support import LETTERS, game_boards, mixed_boards, tall_boards, to_rows, with_heights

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
    boards = game_boards(60, seed=1) + tall_boards(20, seed=1)
    pairs = np.random.default_rng(1).integers(1, 6, (len(boards), 2))
    children = [
        (parent, move, *oracle.play(board, [LETTERS[axis], LETTERS[child]], move))
        for parent, (board, (axis, child)) in enumerate(zip(boards, pairs, strict=True))
        for move in oracle.distinct_moves(board, (axis, child))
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
        (WALLED, "RG", 0, IllegalMoveError, r"move 0 \(axis in column 0, .*\) is out of reach"),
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
    for verb in ("play", "place"):
        with pytest.raises(error, match=message):
            getattr(board, verb)(pair, move)
        with pytest.raises(error, match=f"board 1: .*{message}"):
            getattr(Boards([Board(), board]), verb)([(1, 2), pair], [0, move])


@pytest.mark.parametrize("dtype", [*"bBhHiIlLqQ", ">i4", "O"])
def test_arrays_of_any_integers(dtype):
    boards = Boards([Board()] * 3)
    pairs, moves = np.array([[1, 3, 5], [2, 4, 1]], dtype).T, np.array([21, 7, 0], dtype)[::-1]
    expected = [Board("G...../R....."), Board(".BY..."), Board("....RP")]
    assert list(boards.play(pairs, moves).boards) == expected
    assert [Board().play(pairs[at], moves[at]).board for at in range(3)] == expected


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
        ("drop", (0, "R")),
        ("place", ("RG", 0)),
        ("expand", ("RG",)),
    ],
)
def test_floating_boards_are_refused(method, arguments):
    with pytest.raises(BoardError, match=r"^the puyo at index \[10, 2\] is floating"):
        getattr(FLOATING, method)(*arguments)
    with pytest.raises(BoardError, match=r"^board 1: the puyo at index \[10, 2\] is floating"):
        getattr(Boards([Board(), FLOATING]), method)(*arguments)


def test_a_floating_board_is_named_before_a_move_out_of_reach():
    with pytest.raises(BoardError, match=r"board 1: .* floating"):
        Boards([DEAD, FLOATING]).play("RG", 0)
    with pytest.raises(BoardError, match=r"board 1: .* floating"):
        Boards([DEAD, FLOATING]).triggers()


def test_one_boards_expansion_agrees_with_the_oracle(kernel):
    boards, pairs, children = boards_and_oracle_children()
    assert [
        (parent, move, outcome.chains, outcome.score, outcome.board)
        for parent, board in enumerate(boards)
        for move, outcome in board.expand(pairs[parent]).items()
    ] == [(*numbers, Board(final)) for *numbers, final in children]
    assert Board("RR....").expand("RR")[0].all_clear


def test_placing_agrees_with_the_oracle(kernel):
    boards, pairs, children = boards_and_oracle_children()
    parents, moves = np.array([child[:2] for child in children]).T
    expected = [
        Board(oracle.place(to_rows(boards[at].to_array()), to_rows(pairs)[at], move))
        for at, move in zip(parents, moves, strict=True)
    ]
    assert list(boards[parents].place(pairs[parents], moves)) == expected
    assert [boards[at].place(pairs[at], move) for at, move, *_ in children] == expected


def test_a_moves_chain_can_be_traced():
    assert trace(Board("R...../GG..../GRRR..").place("GB", 1)).score == 360


def test_dropping_agrees_with_the_oracle(kernel):
    boards = game_boards(300, seed=2)
    columns, codes = np.random.default_rng(2).integers((0, 1), (6, 7), (300, 2)).T
    drops = list(zip(boards, columns, codes, strict=True))
    expected = [Board(oracle.drop(board, x, LETTERS[code])) for board, x, code in drops]
    assert list(Boards(boards).drop(columns, codes)) == expected
    assert list(Boards(boards).drop(list(columns), [LETTERS[code] for code in codes])) == expected
    assert [Board(board).drop(x, Color(code)) for board, x, code in drops] == expected
    assert Boards([WALLED] * 2).drop(1, "#") == Boards([WALLED] * 2)


@pytest.mark.parametrize(
    ("column", "color", "error", "message"),
    [
        (6, 1, ValueError, "a column must be from 0 to 5, not 6"),
        (-1, 1, ValueError, "not -1"),
        (2**70, 1, ValueError, "not 1180591620717411303424"),
        (True, 1, TypeError, "not bool"),
        (0, 0, BoardError, "0 is no puyo"),
        (0, 257, BoardError, "257 is no puyo"),
        (0, ".", BoardError, "'.' is no puyo"),
        (0, "RG", BoardError, "'RG' is no puyo"),
        (0, 1.0, TypeError, "not float"),
    ],
)
def test_refused_drops(column, color, error, message):
    with pytest.raises(error, match=message):
        Board().drop(column, color)
    with pytest.raises(error, match=f"board 1: .*{message}"):
        Boards([Board()] * 2).drop([0, column], [1, color])


@pytest.mark.parametrize("n", [1, 5, 40, 1500])
def test_play_where(kernel, n):
    rng = np.random.default_rng(n)
    boards = Boards(mixed_boards(n, seed=n))  # some float, pop already or are dead
    settled = np.array([board == board.settle() for board in boards])
    where = settled & ~boards.dead & (rng.random(n) < 0.8)
    pairs = np.where(where[:, None], rng.integers(1, 6, (n, 2)), 0)
    found = boards.play(pairs, np.where(where, 2, -1), where=where)
    for at, (board, pair) in enumerate(zip(boards, to_rows(pairs), strict=True)):
        rows = to_rows(board.to_array())
        chains, score, final = oracle.play(rows, pair, 2) if where[at] else (0, 0, rows)
        assert (found.chains[at], found.score[at]) == (chains, score)
        assert found.boards[at] == Board(final)
        assert found.all_clear[at] == (chains > 0 and Board(final) == Board())


def test_a_bad_mask():
    boards = Boards([Board(), DEAD])
    with pytest.raises(IllegalMoveError, match="board 1: "):
        boards.play("RG", 0, where=[False, True])
    with pytest.raises(TypeError, match="where must hold bools, not int"):
        boards.play("RG", 0, where=[0, 1])
    with pytest.raises(ValueError, match=r"where has shape \(3,\), where \(2,\)"):
        boards.play("RG", 0, where=[True] * 3)


@pytest.mark.parametrize("blank", [None, ""])
def test_a_skipped_board_needs_no_pair(blank):
    found = Boards([Board()] * 2).play([blank, "RG"], [None, 0], where=[False, True])
    assert list(found.boards) == [Board(), Board("G...../R.....")]
