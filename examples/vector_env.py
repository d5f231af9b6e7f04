"""Solo Puyo Puyo as a Gymnasium vector environment (`pip install gymnasium`).

An action is an index into MOVES, and the reward is the score of its chain. A move that is out of
reach loses the game: the board stays as it was, the reward is 0, and the game is terminated.
info["action_mask"] has a 1 for each move in reach. For a pair of one color it leaves out the twin
of each move, which does the same if it is played.

A game that has ended starts again on the next step, whose action is ignored.
`reset(options={"reset_mask": games})` starts only those games again.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from puyochain import MOVES, Board, Boards, IllegalMoveError, pair_sequence

Observation = dict[str, NDArray[Any]]
SEQUENCE = 128  # pairs, after which they repeat


class PuyoEnv(VectorEnv):
    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, num_envs: int, max_moves: int = 500, *, max_episode_steps: int | None = None
    ) -> None:
        """`max_episode_steps` is the name that `make_vec` gives `max_moves`. -1 is no limit."""
        limit = max_moves if max_episode_steps is None else max_episode_steps
        self.num_envs, self.max_moves = num_envs, np.inf if limit == -1 else limit
        self.single_action_space = spaces.Discrete(len(MOVES))
        self.single_observation_space = spaces.Dict(
            board=spaces.Box(0, 6, (13, 6), np.uint8),  # cell codes
            pairs=spaces.Box(1, 4, (2, 2), np.int32),  # this pair and the next
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

        self.boards = Boards([Board()] * num_envs)
        self.sequences = self.deal(num_envs)
        self.turns = np.zeros(num_envs, int)
        self.ended = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        # The mask stays in `options`: RecordEpisodeStatistics reads it after this call.
        games = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if games.dtype != bool or games.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, one for each game")
        super().reset(seed=seed)
        self.restart(games)
        return self.observe(), self.describe()

    def step(self, actions: NDArray[np.integer]) -> tuple[Any, ...]:
        playing, lost = ~self.ended, False
        try:
            outcome = self.boards.play(self.pairs(), actions, where=playing)
        except IllegalMoveError:  # a policy that heeds the mask never pays for this test
            chosen = np.equal.outer(actions, range(len(MOVES)))
            lost = playing & (chosen & ~self.boards.legal_moves()).any(axis=1)
            outcome = self.boards.play(self.pairs(), actions, where=playing & ~lost)
        self.boards, self.turns = outcome.boards, self.turns + 1
        self.restart(self.ended)

        terminated, truncated = self.boards.dead | lost, self.turns >= self.max_moves
        self.ended = terminated | truncated
        return self.observe(), outcome.score.astype(float), terminated, truncated, self.describe()

    def restart(self, games: NDArray[np.bool_]) -> None:
        self.boards = Boards.where(games, Board(), self.boards)
        self.sequences[games] = self.deal(np.count_nonzero(games))
        self.turns[games] = 0
        self.ended = self.ended & ~games

    def deal(self, games: int) -> NDArray[np.int32]:
        return pair_sequence(self.np_random.integers(65536, size=games))

    def pairs(self, ahead: int = 0) -> NDArray[np.int32]:
        places = SEQUENCE * np.arange(self.num_envs) + (self.turns + ahead) % SEQUENCE
        return self.sequences.reshape(-1, 2).take(places, axis=0)

    def observe(self) -> Observation:
        return {
            "board": self.boards.to_array(),
            "pairs": np.stack([self.pairs(), self.pairs(1)], 1),
        }

    def describe(self) -> dict[str, Any]:
        mask = self.boards.legal_moves(self.pairs())
        mask[self.ended] = True  # any action will do, and a policy needs one to choose
        # Gymnasium's `sample(mask)` takes only int8.
        return {"action_mask": mask.view(np.int8), "_action_mask": np.ones(self.num_envs, bool)}


if __name__ == "__main__":
    gymnasium.register("Puyo-v0", vector_entry_point=PuyoEnv, max_episode_steps=500)
    env, rng, points = gymnasium.make_vec("Puyo-v0", 1000), np.random.default_rng(0), 0.0
    _, info = env.reset(seed=0)
    for _ in range(200):
        # As env.action_space.sample(tuple(info["action_mask"])), without its loop over the games.
        actions = (rng.random(info["action_mask"].shape) + info["action_mask"]).argmax(axis=1)
        _, rewards, _, _, info = env.step(actions)
        points += rewards.mean()
    print(f"random moves score {points / 200:.0f} points a step")
