"""Each of `duelist`'s tactics, on a drawn position."""

from functools import partial

import pytest

from puyochain import Board, Color
from puyochain.arena import duel, solo
from puyochain.versus import Side, duelist, novice
from support import game_boards, tall_boards, with_heights

STAIRS = Board(".GBYR./.RGBYR/.RGBYR/.RGBYR")  # red on column 0 fires five steps
IDLE = ((Color.PURPLE,) * 2, (Color.GREEN, Color.BLUE), (Color.YELLOW, Color.GREEN))
BURIED = Side(Board(with_heights([9] * 6)), IDLE, chain_left=1)  # so it is not merely harassed
play = partial(duelist, width=6)


def side(board, pairs, **fields):
    colors = tuple(tuple(".RGBYP".index(letter) for letter in pair) for pair in pairs.split())
    return Side(Board(board), colors, **fields)


def fired(me, opponent):
    return me.board.play(me.pairs[0], play(me, opponent))


def with_a_jab(**fields):
    """Purple pops two steps, for 360 points, and leaves the five steps under them."""
    rows = "....G./...PP./.#GGG#/.#####/.GBYR#/.RGBYR/.RGBYR/.RGBYR"
    return side(rows, "PP BB YY", **fields)


def test_it_builds_when_nothing_is_at_stake():
    me = side(STAIRS, "RB GY BY")
    assert fired(me, me).chains == 0


def test_it_finishes_a_buried_opponent():
    me = side(STAIRS.drop(5, "P"), "RB GY BY")  # so that it is no all clear
    assert fired(me, me).chains == 0
    assert fired(me, BURIED).score >= 30 * 70


def test_it_cancels_a_small_attack_and_keeps_its_main_chain():
    me = with_a_jab(incoming=((7, 0),))
    outcome = fired(me, side(STAIRS, "RB GY BY"))
    assert outcome.chains == 2
    assert outcome.board.potential().chains >= 5


def test_it_accepts_garbage_that_does_no_harm():
    assert fired(side(STAIRS, "RB GY BY", incoming=((3, 0),)), side(STAIRS, "RB GY BY")).chains == 0


def test_it_uses_the_time_before_a_large_attack_and_fires_at_its_end():
    opponent = side("", "RB GY BY", chain_left=700)
    assert fired(side(STAIRS, "RB GY BY", incoming=((200, 700),)), opponent).chains == 0
    assert fired(side(STAIRS, "RB GY BY", incoming=((200, 20),)), opponent).chains >= 5


@pytest.mark.parametrize(("their_pairs", "jabs"), [("PP PB PB", True), ("RB GY BY", False)])
def test_it_harasses_only_an_opponent_with_no_answer(their_pairs, jabs):
    me = with_a_jab(target=20)
    opponent = side(STAIRS, their_pairs, target=20)
    assert (fired(me, opponent).chains == 2) == jabs


def test_it_takes_an_all_clear():
    assert fired(side("RR....", "RR GB YB"), side("RR....", "RR GB YB")).all_clear


def test_it_does_not_die_with_a_chain_in_hand():
    rows = "/".join([*["..R..."] * 3, *["..G...", "..B..."] * 3, "..Y..."])
    assert fired(side(rows, "RG RR BY", incoming=((12, 0),)), side("", "RG BY BY")).chains == 1


def test_every_move_is_legal_and_depends_on_the_arguments_alone():
    boards = [Board(rows) for rows in game_boards(16, 2) + tall_boards(8, 2)]
    boards = [board for board in boards if not board.dead]
    for at, board in enumerate(boards):
        incoming = [(), ((5, 0),), ((40, 100),), ((3, 0), (400, 600))][at % 4]
        me = side(board, "RG BB YR", incoming=incoming, all_clear=at % 3 == 0)
        opponent = side(boards[at - 1], "GY RR BY", chain_left=100 * (at % 2))
        assert play(me, opponent) == play(me, opponent) in board.legal_moves()


@pytest.mark.slow
def test_it_beats_novice_and_plays_alone():
    assert duel(play, novice, games=8).interval[0] > 0.5
    assert solo(play, games=1, moves=14).chains[0] >= 4
