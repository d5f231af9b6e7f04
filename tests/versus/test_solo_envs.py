"""The solo environments keep to the rules, and to Gymnasium's contract."""

from functools import partial

import numpy as np
import pytest

import oracle
from puyochain import Board, Boards
from support import to_rows

pytestmark = pytest.mark.integration


@pytest.fixture
def make():
    from gymnasium import make_vec

    return partial(make_vec, "puyochain.envs:Puyo-v0")


def play(env, seed, steps, masked=True):
    """Sample actions. Yield the observation and mask before each step, the actions, the results."""
    observation, info = env.reset(seed=seed)
    env.action_space.seed(0)
    for _ in range(steps):
        before, mask = observation, info["action_mask"]
        actions = env.action_space.sample(tuple(mask) if masked else None)
        observation, *results, info = env.step(actions)
        yield before, mask, actions, observation, *results


@pytest.mark.parametrize("masked", [True, False])
def test_it_follows_the_rules_and_resets_on_the_next_step(make, masked):
    env, ended, turns, seen = make(6, max_episode_steps=40), [False] * 6, [0] * 6, set()
    for before, mask, actions, after, rewards, terminated, truncated in play(env, 1, 130, masked):
        assert after in env.observation_space
        for game, action in enumerate(actions):
            board, pair = to_rows(before["board"][game]), to_rows(before["pairs"][game])[0]
            score, final, turns[game] = 0, oracle.draw(""), 0 if ended[game] else turns[game] + 1
            lost = not ended[game] and action not in oracle.distinct_moves(board, "RG")
            if lost:
                final = board
            elif not ended[game]:
                assert np.flatnonzero(mask[game]).tolist() == oracle.distinct_moves(board, pair)
                assert after["pairs"][game, :2].tolist() == before["pairs"][game, 1:].tolist()
                _, score, final = oracle.play(board, pair, action)
            assert (to_rows(after["board"][game]), rewards[game]) == (final, score)
            assert terminated[game] == (lost or oracle.is_dead(final))
            assert truncated[game] == (turns[game] == 40)
            events = {
                "death": oracle.is_dead(final),
                "time": truncated[game],
                "out of reach": lost,
                "twin": not lost and not mask[game, action],
            }
            seen |= {name for name, happened in events.items() if happened}
        ended = terminated | truncated
    assert seen == {"death", "time"} if masked else seen >= {"out of reach", "twin"}


@pytest.mark.parametrize("action", [-1, 22])
def test_an_action_outside_the_space_is_refused_even_beside_one_out_of_reach(make, action):
    env = make(2)
    env.reset(seed=0)
    env._boards = Boards.where([True, True], Board("/".join([".#...."] * 13)), Board())
    with pytest.raises(ValueError, match="board 1"):
        env.step(np.array([0, action]))
    assert env.step([0, 2])[2].tolist() == [True, False]


def test_it_is_seeded(make):
    def boards(env, seed):
        return [step[3]["board"].tolist() for step in play(env, seed, 60)]

    used = make(4)
    assert boards(used, 6) != boards(used, 5) == boards(make(4), 5)


def test_a_reset_mask_restarts_only_its_games(make):
    from gymnasium.wrappers.vector import RecordEpisodeStatistics

    env, games = (
        RecordEpisodeStatistics(make(3, max_episode_steps=2)),
        np.array([False, True, False]),
    )
    (_, _, _, before, *_), *_ = play(env, 0, 1)
    after, info = env.reset(options={"reset_mask": games})
    assert after["board"].any(axis=(1, 2)).tolist() == [True, False, True]
    for name in ("board", "pairs"):
        np.testing.assert_array_equal(after[name][~games], before[name][~games])
    assert env.step([2] * 3)[3].tolist() == [True, False, True]

    # A game that ended and was reset plays its next action. One that was not starts again.
    env.reset(options={"reset_mask": np.array([True, False, False])})
    after, _, _, _, info = env.step([4] * 3)
    assert np.count_nonzero(after["board"], axis=(1, 2)).tolist() == [2, 4, 0]
    assert info["_episode"].tolist() == [False, True, False]


@pytest.mark.parametrize("mask", [[True], [0, 1], True, None])
def test_a_bad_reset_mask(make, mask):
    with pytest.raises(ValueError, match="reset_mask must be 2 bools"):
        make(2).reset(options={"reset_mask": mask})


@pytest.mark.parametrize(("limit", "truncated_at"), [(3, [3, 7]), (5, [5]), (-1, [])])
def test_the_time_limit(make, limit, truncated_at):
    steps = enumerate(play(make(2, max_episode_steps=limit), 0, 8), 1)
    assert [number for number, (*_, truncated) in steps if truncated.all()] == truncated_at


def test_the_pairs_repeat_until_the_500th_move(make):
    env, dealt = make(1), []
    observation, _ = env.reset(seed=0)
    for turn in range(1, 501):
        dealt.append(observation["pairs"][0].tolist())
        env._boards = Boards([Board()])
        observation, _, _, truncated, _ = env.step([2])
        assert truncated[0] == (turn == 500)
    assert dealt[128:256] == dealt[:128]
    assert dealt[127][1:] == dealt[0][:2]


def test_gymnasiums_wrappers(make):
    from gymnasium.wrappers import vector

    recorded = vector.RecordEpisodeStatistics(make(4))
    flat = vector.NormalizeReward(vector.FlattenObservation(recorded))
    assert all(step[3] in flat.observation_space for step in play(flat, 5, 90))
    assert recorded.episode_count >= 2

    listed = vector.DictInfoToList(make(4))
    mask = listed.reset(seed=0)[1][3]["action_mask"]
    assert mask[listed.single_action_space.sample(mask)] == 1


def test_it_renders_each_game(make):
    for mode, kind in [("ansi", str), ("rgb_array", np.ndarray)]:
        env = make(2, render_mode=mode)
        env.reset(seed=0)
        env.step([0, 5])
        first, second = env.render()
        assert type(first) is kind
        assert not np.array_equal(first, second)


@pytest.mark.parametrize("masked", [True, False])
def test_one_game_is_as_one_of_many(make, masked):
    import gymnasium

    one = gymnasium.make("puyochain.envs:Puyo-v0")
    observation, info = one.reset(seed=4)
    for before, mask, actions, _, rewards, terminated, _ in play(make(1), 4, 200, masked):
        np.testing.assert_equal(observation, {name: each[0] for name, each in before.items()})
        assert info["action_mask"].tolist() == mask[0].tolist()
        assert one.unwrapped.action_masks().tolist() == mask[0].tolist()
        observation, reward, ended, _, info = one.step(actions[0])
        assert (reward, ended) == (rewards[0], terminated[0])
        if ended:
            break
    with pytest.raises(gymnasium.error.ResetNeeded):
        one.step(2)
