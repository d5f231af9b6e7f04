"""The environments pass their libraries' checks, and those for two play a `Match`."""

import numpy as np
import pytest

from puyochain import Board, Boards, IllegalMoveError
from puyochain.versus import Match, Side, novice
from support import run_python

pytestmark = pytest.mark.integration


def make(name="PuyoVersus-v0", **options):
    import gymnasium

    return gymnasium.make(f"puyochain.envs:{name}", **options)


@pytest.mark.parametrize("name", ["Puyo-v0", "PuyoVersus-v0"])
def test_gymnasiums_checks(name):
    from gymnasium.utils.env_checker import check_env

    check_env(make(name).unwrapped)


def test_pettingzoos_checks():
    from pettingzoo.test import api_test, seed_test

    from puyochain.envs import pettingzoo_env

    api_test(pettingzoo_env())
    seed_test(pettingzoo_env)
    env = pettingzoo_env("rgb_array")
    env.reset()
    assert env.render().shape[2:] == (3,)


def test_an_observation_holds_all_of_both_sides():
    from puyochain.envs import observe

    me = Side(Board("RP#..."), ((1, 2), (3, 4), (4, 4)), ((4, 0), (6, 0), (90, 9)), 0, 7, True, 35)
    opponent = Side(Board("Y....."), ((2, 2), (1, 3), (4, 1)), chain_left=900, target=35)
    numbers = [[10 / 40, 90 / 120, 0, 0.1, 1, 0.5], [0, 0, 0.5, 0, 0, 0.5]]
    halves = observe(me, opponent).reshape(2, 498)
    for side, half, expected in zip((me, opponent), halves, numbers, strict=True):
        assert half[:468].tolist() == Boards([side.board]).one_hot().ravel().tolist()
        assert half[468:492].tolist() == np.eye(4)[np.array(side.pairs) - 1].ravel().tolist()
        np.testing.assert_allclose(half[492:], expected)


def test_an_episode_is_a_match_against_the_opponent():
    from puyochain.envs import observe

    def stacker(me, opponent):
        return me.board.legal_moves()[0]

    seen = set()
    for seed in range(8):
        agent, opponent = (novice, stacker) if seed % 2 else (stacker, novice)
        env = make(opponent=opponent)
        (observation, info), rewards, ended = env.reset(seed=seed), [], False
        seat, match = env.unwrapped.seat, Match(env.unwrapped.match.seed)
        while match.to_move is not None:
            sides = match.sides[match.to_move], match.sides[1 - match.to_move]
            if match.to_move != seat:
                match = match.play(opponent(*sides))
                continue
            assert not ended
            assert observation in env.observation_space
            assert observation.tolist() == observe(*sides).tolist()
            for mask in (info["action_mask"], env.get_wrapper_attr("action_masks")()):
                assert tuple(np.flatnonzero(mask)) == sides[0].board.legal_moves(sides[0].pairs[0])
            observation, reward, ended, _, info = env.step(np.array(agent(*sides)))
            match, rewards = match.play(agent(*sides)), [*rewards, reward]
        assert (ended, env.unwrapped.match) == (True, match)
        assert rewards == [0] * (len(rewards) - 1) + [1 if match.winner == seat else -1]
        seen |= {("seat", seat), ("reward", rewards[-1])}
    assert len(seen) == 4


def test_a_move_out_of_reach_loses_and_other_bad_input_is_refused():
    from gymnasium.error import ResetNeeded

    env = make()
    _, info = env.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="22"):
        env.step(22)
    while info["action_mask"][1]:
        *_, info = env.step(1)
    before = env.unwrapped.match
    assert env.step(1)[1:4] == (-1, True, False)
    assert (env.unwrapped.match, before.to_move) == (before, env.unwrapped.seat)
    with pytest.raises(ResetNeeded):
        env.step(2)
    with pytest.raises(TypeError, match="opponent must be a function"):
        make(opponent="novice")


def test_an_opponents_illegal_move_is_an_error_and_no_win():
    env = make(opponent=lambda me, opponent: 1).unwrapped
    env.reset(seed=0)
    with pytest.raises(IllegalMoveError):  # noqa: PT012
        for _ in range(20):
            env.step(novice(env.match.sides[env.seat]))


def test_self_play():
    from puyochain.envs import observe, pettingzoo_env

    env, rewards = pettingzoo_env("ansi"), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, rewards[agent], ended, _, _ = env.last()
        seat = int(agent[-1])
        me, opponent = env.match.sides[seat], env.match.sides[1 - seat]
        assert ended or seat == env.match.to_move
        assert observation["observation"].tolist() == observe(me, opponent).tolist()
        env.step(None if ended else novice(me) if seat else observation["action_mask"].argmax())
    assert (rewards, env.match.winner) == ({"player_0": -1, "player_1": 1}, 1)
    assert env.render() == str(env.match)
    with pytest.raises(ValueError, match="render_mode"):
        pettingzoo_env("human")


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_a_missing_extra(missing):
    _, _, err = run_python(f"import sys; sys.modules[{missing!r}] = None; import puyochain.envs")
    assert "ImportError: puyochain.envs needs the gym extra" in err
