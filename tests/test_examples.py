"""The programs in examples/."""

import itertools
import runpy
import sys

import numpy as np
import pytest

import oracle
import puyochain
from support import ROOT, run, to_rows


def load(name):
    return runpy.run_path(ROOT / "examples" / f"{name}.py")


def run_example(name, *arguments):
    status, out, err = run(ROOT / "examples" / f"{name}.py", *arguments, program=[sys.executable])
    assert status == 0, err
    return out


def test_the_example_player_prints_its_game_as_a_link():
    out = run_example("beam_player", 3, "--moves", 8)
    game, best = puyochain.parse_url(out.split()[-1]), 0
    board = game.board
    for (pair, move), dealt in zip(game.plays, puyochain.pair_sequence(3)[:8], strict=True):
        assert pair == "".join(".RGBY"[color] for color in dealt)
        outcome = board.play(pair, move)
        board, best = outcome.board, max(best, outcome.score)
    assert f" {best:,} points" in out
    assert best > 0


class Referee:
    """One game of two players, step by step on the oracle."""

    def __init__(self):
        self.boards = [oracle.draw(""), oracle.draw("")]
        self.waiting, self.carry, self.has_bonus = [0, 0], [0, 0], [False, False]
        self.seen = set()

    def is_over(self):
        return any(map(oracle.is_dead, self.boards))

    def step(self, pair, moves, claimed_boards):
        sent = [0, 0]
        for player in (0, 1):
            board = oracle.place(self.boards[player], pair, moves[player])
            for _, _, score, board in oracle.steps(board):  # noqa: B020
                made, self.carry[player] = divmod(self.carry[player] + score, 70)
                if self.has_bonus[player]:
                    made += 30
                    self.seen.add("bonus")
                self.has_bonus[player] = board == oracle.draw("")
                for _ in range(made):
                    if self.waiting[player]:
                        self.waiting[player] -= 1
                        self.seen.add("offset")
                    else:
                        sent[player] += 1

            falling = min(self.waiting[player], 30)
            self.waiting[player] -= falling
            self.seen |= {"limit"} if self.waiting[player] else set()
            assert claimed_boards[player] in [
                oracle.drop_garbage(board, [falling // 6 + (x in odd) for x in range(6)])
                for odd in itertools.combinations(range(6), falling % 6)
            ]
        self.boards = claimed_boards
        self.waiting = [self.waiting[0] + sent[1], self.waiting[1] + sent[0]]


def test_versus_agrees_with_a_referee():
    example = load("versus")
    versus, referees = example["Versus"](16, seed=1), [Referee() for _ in range(16)]
    versus.sequences[:4, :2] = 1  # the first two games can open with an all clear
    while versus.playing.any():
        pairs, moves = to_rows(versus.visible_pairs()[:, 0]), example["choose_moves"](versus)
        moves[:4] = moves[:4] * (versus.turn >= 2)
        versus.step(moves)
        boards = [to_rows(cells) for cells in versus.boards.to_array()]
        for game, referee in enumerate(referees):
            both = slice(2 * game, 2 * game + 2)
            if not referee.is_over():
                referee.step(pairs[2 * game], moves[both], boards[both])
            assert (boards[both], versus.waiting[both].tolist()) == (
                referee.boards,
                referee.waiting,
            )
            assert versus.playing[both].tolist() == [not referee.is_over()] * 2
    assert set().union(*(referee.seen for referee in referees)) == {"bonus", "offset", "limit"}


def test_versus_prints_a_result():
    first, _, second, _, drawn, _ = run_example("versus", "--games", 30).replace(",", "").split()
    assert int(first) + int(second) == 30 - int(drawn) > 20


def random_play(env, seed, steps):
    rng, (observation, info) = np.random.default_rng(0), env.reset(seed=seed)
    for _ in range(steps):
        actions = (rng.random((env.num_envs, 22)) + info["action_mask"]).argmax(axis=1)
        before, mask = observation, info["action_mask"]
        observation, *results, info = env.step(actions)
        yield before, mask, actions, observation, *results


@pytest.mark.integration
def test_the_vector_environment_follows_the_rules_and_resets_on_the_next_step():
    env, ended, turns = load("vector_env")["PuyoEnv"](6, max_moves=40), [False] * 6, [0] * 6
    endings = set()
    for before, mask, actions, after, rewards, terminated, truncated in random_play(env, 1, 130):
        assert after in env.observation_space
        for game in range(6):
            board, pair = to_rows(before["board"][game]), to_rows(before["pairs"][game])[0]
            score, final, turns[game] = 0, oracle.draw(""), 0 if ended[game] else turns[game] + 1
            if not ended[game]:
                assert np.flatnonzero(mask[game]).tolist() == oracle.distinct_moves(board, pair)
                assert after["pairs"][game, 0].tolist() == before["pairs"][game, 1].tolist()
                _, score, final = oracle.play(board, pair, actions[game])
            assert (to_rows(after["board"][game]), rewards[game]) == (final, score)
            assert (terminated[game], truncated[game]) == (oracle.is_dead(final), turns[game] == 40)
            endings.add((terminated[game], truncated[game]))
        ended = terminated | truncated
    assert {(True, False), (False, True)} <= endings


@pytest.mark.integration
def test_the_vector_environment_is_seeded_and_takes_gymnasiums_wrappers():
    from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

    make = load("vector_env")["PuyoEnv"]

    def boards(env, seed):
        return [step[3]["board"].tolist() for step in random_play(env, seed, 90)]

    recorded = RecordEpisodeStatistics(make(4))
    assert boards(recorded, 5) == boards(make(4), 5) != boards(make(4), 6)
    assert recorded.episode_count >= 2
    assert DictInfoToList(make(4)).reset(seed=0)[1][3]["action_mask"].shape == (22,)
    assert run_example("vector_env").startswith("random moves score")
