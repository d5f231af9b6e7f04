"""Solo Puyo Puyo as a Gymnasium vector environment (`pip install gymnasium`).

An action is an index into MOVES, and info["action_mask"] says which are legal. The reward is the
score of the move's chain. A game that has ended starts again on the next step, whose action is
ignored.
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from puyochain import MOVES, Board, Boards, pair_sequence

Observation = dict[str, NDArray[Any]]
SEQUENCE = 128  # pairs, after which they repeat


class PuyoEnv(VectorEnv):
    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int, max_moves: int = 500) -> None:
        self.num_envs, self.max_moves = num_envs, max_moves
        self.single_action_space = spaces.Discrete(len(MOVES))
        self.single_observation_space = spaces.Dict(
            board=spaces.Box(0, 6, (13, 6), np.uint8),  # cell codes
            pairs=spaces.Box(1, 4, (2, 2), np.int32),  # this pair and the next
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.boards = Boards([Board()] * self.num_envs)
        self.sequences = self.deal(self.num_envs)
        self.turns = np.zeros(self.num_envs, int)
        self.ended = np.zeros(self.num_envs, bool)
        return self.observe(), self.describe()

    def step(self, actions: NDArray[np.integer]) -> tuple[Any, ...]:
        restarting = self.ended
        outcome = self.boards.play(self.pairs(), actions, where=~restarting)
        self.boards = Boards.where(restarting, Board(), outcome.boards)
        self.turns = np.where(restarting, 0, self.turns + 1)
        self.sequences[restarting] = self.deal(np.count_nonzero(restarting))

        terminated, truncated = self.boards.dead, self.turns >= self.max_moves
        self.ended = terminated | truncated
        return self.observe(), outcome.score.astype(float), terminated, truncated, self.describe()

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
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, bool)}


if __name__ == "__main__":
    env, rng, points = PuyoEnv(1000), np.random.default_rng(0), 0.0
    _, info = env.reset(seed=0)
    for _ in range(200):
        actions = (rng.random(info["action_mask"].shape) + info["action_mask"]).argmax(axis=1)
        _, rewards, _, _, info = env.step(actions)
        points += rewards.mean()
    print(f"random moves score {points / 200:.0f} points a step")
