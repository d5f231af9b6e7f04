"""A `Match` keeps to its rules, hides what it must, and stays the same in every release."""

import copy
import dataclasses
import gc
import pickle
import pickletools
import random
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from match_oracle import Referee

from puyochain import Board, IllegalMoveError, pair_sequence
from puyochain.versus import Match, Side, novice
from puyochain.versus._match import fall_frames, odd_columns
from support import to_rows, with_heights

RED, GREEN = 1, 2
TWO_CHAIN = "R...../GG..../GRRR.."  # a green in column 1 fires 360 points
TALL = "/".join(["..#..."] * 11)


def position(boards, pair=(GREEN, 3), frame=0, **fields):
    """A match on drawn boards, in which every pair is the same. `fields` has a value for each."""
    match = Match(0)
    seats = tuple(
        dataclasses.replace(
            seat,
            board=Board(boards[at]),
            frame=frame,
            **{name: values[at] for name, values in fields.items()},
        )
        for at, seat in enumerate(match._seats)
    )
    vars(match).update(_seats=seats, _pairs=(pair,) * 130, frame=frame)
    return match


def play(match, *moves):
    for move in moves:
        match = match.play(move)
    return match


def garbage_on(side):
    return side.board.color_counts()[6]


def incoming(match):
    return [sum(count for count, _ in side.incoming) for side in match.sides]


def as_plain(side):
    return to_rows(side.board.to_array()), to_rows(side.pairs), *side[2:]


def careless(rng, me, slips):
    """Fires small chains early, so that the game is long, and sometimes moves at random."""
    if rng.random() < slips:
        return rng.choice(me.board.legal_moves())
    line = me.board.lookahead(me.pairs)
    if line.moves and (line.score > 300 or me.incoming or max(me.board.heights) > 5):
        return line.moves[0]
    return novice(me)


@pytest.mark.slow
def test_random_games_agree_with_the_oracle():
    seen = Counter()
    for seed in [*range(20), 41, 48, 68]:  # the last ones are long, or have an all clear
        rng, match = random.Random(seed), Match(seed)
        referee = Referee(seed, to_rows(pair_sequence(seed)))
        choices, move, slips = referee.choices(), None, 0.3 if seed < 8 else 0.02
        while True:
            assert choices.send(move) == match.to_move
            assert (match.frame, match.winner) == (referee.frame, referee.winner)
            assert list(map(as_plain, match.sides)) == list(map(referee.side, referee.players))
            if match.to_move is None:
                break
            me = match.sides[match.to_move]
            events = {
                "two attacks wait": len(me.incoming) > 1,
                "more than a fall": incoming(match)[match.to_move] > 30,
                "all clear": me.all_clear,
                "margin time": me.target < 52,
                "the pairs repeat": referee.players[0].moves > 128,
            }
            seen.update(name for name, happened in events.items() if happened)
            match = match.play(move := careless(rng, me, slips))
        seen[match.winner] += 1
    assert set(seen) >= {*events, 0, 1}


# Drawn cases


def test_an_attack_is_due_when_its_chain_ends():
    landing, chain = Board(TWO_CHAIN).frames("GB", 1)
    match = play(position([TWO_CHAIN, ""]), 1, 0)
    attacker, target = match.sides
    assert (match.to_move, attacker.chain_left) == (1, landing + chain - match.frame)
    assert (attacker.board, attacker.carry) == (Board(".B...."), 360 - 5 * 70)
    assert target.incoming == ((5, attacker.chain_left),)
    while match.frame < landing + chain:
        assert garbage_on(match.sides[1]) == 0
        match = match.play(len(match.moves) % 6)
    while match.to_move == 0:
        match = match.play(5)
    assert (garbage_on(match.sides[1]), incoming(match)) == (5, [0, 0])


def test_equal_attacks_in_one_frame_cancel():
    match = play(position([TWO_CHAIN] * 2), 1, 1)
    assert match.sides[0] == match.sides[1]
    assert (match.sides[0].board, incoming(match)) == (Board(".B...."), [0, 0])


def test_a_counter_that_starts_before_the_attack_is_due():
    match = position([TWO_CHAIN, TWO_CHAIN], carry=[0, 69])
    match = play(match, 1, 5, 1)  # player 1 fires one move later, for 429 points
    assert (match.to_move, incoming(match)) == (0, [1, 0])
    assert match.sides[0].incoming == ((1, match.sides[1].chain_left),)
    assert [garbage_on(side) for side in match.sides] == [0, 0]


def test_the_oldest_garbage_is_cancelled_first():
    waiting = ((3, 1000), (4, 2000))
    match = play(position([TWO_CHAIN, ""], incoming=[waiting, ()]), 1, 0)
    assert [side.incoming for side in match.sides] == [((2, 2000 - match.frame),), ()]


def test_30_fall_at_a_time():
    match = play(position(["", ""], incoming=[((20, 0), (27, 0)), ()]), 2, 2, 0)
    assert (match.to_move, match.frame) == (1, 56 + 62)
    assert (garbage_on(match.sides[0]), match.sides[0].incoming) == (30, ((17, 0),))
    match = match.play(1)
    assert (match.to_move, match.frame) == (0, 56 + 46 + 32)
    match = match.play(0)
    while match.to_move == 1:
        match = match.play(5)
    assert (garbage_on(match.sides[0]), incoming(match)) == (47, [0, 0])


def test_an_all_clear_pays_with_the_next_chain_and_only_that():
    match = play(position([TWO_CHAIN, ""], all_clear=[True, False]), 1, 0)
    assert (incoming(match), match.sides[0].all_clear) == ([0, 35], False)
    match = play(position(["RR....", ""], pair=(RED, RED)), 0, 0)
    assert (incoming(match), match.sides[0].all_clear) == ([0, 0], True)


@pytest.mark.parametrize(
    ("lands", "target"),
    [(5759, 70), (5760, 52), (6719, 52), (6720, 35), (15_359, 2), (15_360, 1), (17_000, 1)],
)
def test_the_margin_time(lands, target):
    start = lands - Board(TWO_CHAIN).frames("GB", 1)[0]
    match = play(position([TWO_CHAIN, ""], frame=start), 1, 0)
    assert (incoming(match)[1], match.sides[0].carry) == divmod(360, target)
    assert position(["", ""], frame=lands).sides[1].target == target


def test_the_first_to_die_loses():
    match = play(position([TALL, ""]), 2, 2)
    assert (match.to_move, match.winner, match.frame) == (None, 1, 34)
    assert match.sides[1].board == Board()  # its move never landed
    match = play(position([TALL, TALL]), 13, 2)  # turning the pair over takes longer
    assert (match.to_move, match.winner) == (None, 0)


def test_garbage_kills():
    match = play(position([TALL, ""], incoming=[((6, 0),), ()]), 1, 0)
    assert (match.to_move, match.winner) == (None, 1)


def test_two_deaths_in_one_frame_draw():
    match = play(position([TALL, TALL]), 2, 2)
    assert (match.to_move, match.winner, match.frame) == (None, None, 34)
    assert all(side.board.dead for side in match.sides)


def test_a_match_that_would_pass_its_last_frame_draws():
    assert play(position(["", ""], frame=18_000 - 56), 2, 2).to_move == 0
    match = play(position(["", ""], frame=18_000 - 55), 2, 2)
    assert (match.to_move, match.winner, match.frame) == (None, None, 18_000)


@pytest.mark.parametrize(
    ("lowest", "count", "frames"),
    [(0, 3, 46 + 8), (0, 4, 46 + 24), (9, 18, 22 + 24), (11, 19, 10 + 32), (13, 30, 32)],
)
def test_the_frames_of_a_fall(lowest, count, frames):
    assert fall_frames(Board(with_heights([13, 13, 13, 13, lowest, 13])), count) == frames


# What a player is shown


def test_a_move_is_hidden_until_it_lands():
    rng, match, checked = random.Random(0), Match(3), 0
    while (seat := match.to_move) is not None and len(match.moves) < 80:
        me = match.sides[seat]
        views = {}
        for move in me.board.legal_moves():
            after = match.play(move)
            if after.frame < match.frame + me.board.frames(me.pairs[0], move)[0]:
                views[move] = after.to_move, after.frame, after.sides
        assert len(set(views.values())) <= 1
        checked += len(views) > 1
        match = match.play(careless(rng, me, 0.1))
    assert checked > 40


def test_sides_lead_to_nothing_but_their_own_fields():
    match = play(position([TWO_CHAIN, ""]), 1, 0)
    reached, queue = [], [match.sides]
    while queue:
        reached.append(thing := queue.pop())
        queue += [each for each in gc.get_referents(thing) if not isinstance(each, type)]
    assert {type(thing) for thing in reached} == {tuple, Side, Board, int, bool, type(None)}
    assert sum(type(thing) is Board for thing in reached) == 2
    assert max(len(thing) for thing in reached if type(thing) is tuple) == 3


def test_later_pairs_change_nothing_that_is_shown():
    match = Match(5, [0, 1, 2, 3])
    other = copy.copy(match)
    vars(other).update(_pairs=match._pairs[:5] + ((RED, RED),) * 125, seed=6)
    assert other.sides == match.sides


# As a value


def finished(seed):
    match = Match(seed)
    while match.to_move is not None:
        me = match.sides[match.to_move]
        match = match.play(novice(me) if match.to_move else me.board.legal_moves()[0])
    return match


def test_a_match_is_a_value():
    start = Match(np.int64(7))
    match = play(start, np.int32(3), 4, 5)
    assert (start, start.sides) == (Match(7), Match(7).sides)
    assert repr(match) == "Match(seed=7, moves=(3, 4, 5))"
    assert len({match, Match(7, [3, 4, 5]), Match(8, [3, 4, 5]), start}) == 3
    assert Match(match.seed, match.moves).sides == match.sides
    with pytest.raises(AttributeError):
        match.frame = 0


def names_in(data):
    return {text for code, text, _ in pickletools.genops(data) if code.name == "GLOBAL"}


def test_pickles_name_only_public_names():
    match = finished(1)
    assert names_in(pickle.dumps(match, 2)) == {"puyochain.versus Match"}
    sides = {"puyochain.versus Side", "puyochain _load_words"}
    assert names_in(pickle.dumps(match.sides, 3)) == sides
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        loaded, its_sides = pickle.loads(pickle.dumps((match, match.sides), protocol))
        assert (loaded, loaded.sides, its_sides) == (match, match.sides, match.sides)


def test_the_odd_columns_never_change():
    assert [odd_columns(count, 7, 1, 20) for count in range(7)] == [
        (),
        (1,),
        (2, 4),
        (0, 2, 4),
        (1, 2, 3, 4),
        (0, 1, 2, 3, 5),
        (),
    ]
    assert [odd_columns(2, *key) for key in [(8, 1, 20), (7, 0, 20), (7, 1, 21)]] == [
        (0, 5),
        (1, 5),
        (1, 3),
    ]


# It has an all clear, falls of garbage and two steps of the margin time.
STORED_MATCH = """
8002637075796f636861696e2e7665727375730a4d617463680a71004b31284b004b004b064b064b054b054b004b004b064b
064b004b004b0b4b0b4b064b064b0c4b0c4b0f4b0f4b0d4b0d4b084b084b084b084b104b104b034b034b034b034b044b044b
004b004b074b074b044b044b044b044b054b054b004b004b084b084b0c4b0c4b004b004b014b014b054b054b064b064b004b
004b114b114b004b004b024b024b134b134b064b064b004b004b064b064b064b064b024b024b014b014b084b084b084b084b
074b074b064b064b004b004b014b014b044b044b0f4b0f4b154b154b084b084b054b054b074b074b094b094b034b034b014b
044b084b0a4b034b044b014b064b0a4b014b074b074b054b034b044b0f4b004b044b014b054b094b004b024b084b004b094b
054b054b094b034b044b084b024b084b064b0c4b014b064b014b014b064b064b004b054b124b004b064b014b074b024b024b
024b0c4b134b004b074b044b0f4b034b0d4b084b134b074b0e4b024b054b024b064b044b094b077471018671025271032e
"""


def test_a_stored_match_never_changes():
    match = pickle.loads(bytes.fromhex(STORED_MATCH))
    assert (match.seed, len(match.moves), match.frame, match.winner) == (49, 179, 8596, 0)
    assert [side.board for side in match.sides] == [
        Board("#...../Y...../RY..../BY...Y"),
        Board(
            "######/######/####Y#/###GGB/YYRRBB/##R###/######/######/######/BB####/#B####/R#####/B###R#"
        ),
    ]
    assert [side[2:] for side in match.sides] == [
        ((), 0, 22, False, 26, None),
        (((114, 0),), 0, 5, False, 26, None),
    ]


def test_it_draws_itself():
    match = play(position([TWO_CHAIN, ""]), 1, 0)
    assert str(match).splitlines() == [
        "frame 62, player 1 to move",
        "incoming 0      incoming 5",
        "|. . . . . . |  |B . . . . . |",
        "|. B . . . . |  |G . . . . . |",
        "+------------+  +------------+",
    ]
    assert "incoming 5" in "".join(ElementTree.fromstring(match._repr_svg_()).itertext())
    assert ", player 1 has won\n" in str(finished(1))
    assert ", a draw\n" in str(play(position([TALL, TALL]), 2, 2))


def test_bad_input():
    match = position(["/".join([".#...."] * 13), ""])
    for move in (0, 22, -1):
        with pytest.raises(IllegalMoveError, match=str(move)):
            match.play(move)
    for move in (None, 2.0, True):
        with pytest.raises(TypeError):
            match.play(move)
    with pytest.raises(IllegalMoveError, match="the match is over"):
        finished(1).play(2)
    with pytest.raises(ValueError, match="seed"):
        Match(65_536)
