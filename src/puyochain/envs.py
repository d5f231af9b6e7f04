"""Environments for learning. Importing this module registers those for Gymnasium.

    gymnasium.make("puyochain.envs:Puyo-v0")        solo play; `make_vec` plays many games at once
    gymnasium.make("puyochain.envs:PuyoVersus-v0")  a match against a player
    puyochain.envs.pettingzoo_env()                 a match between two agents

An action is an index into MOVES. One that is out of reach loses the game, and changes no board.
The action mask has a 1 for each move in reach. For a pair of one color it leaves out moves 11 to
21, which repeat the others but can still be played.
"""

from collections.abc import Iterable
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
    from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]
except ImportError as error:
    remedy = "pip install '.[gym]' in the clone"
    raise ImportError(f"puyochain.envs needs the gym extra ({error}): {remedy}") from error

from puyochain import Board, Boards, Color, IllegalMoveError, pair_sequence
from puyochain._engine.arguments import read_move
from puyochain._engine.board import codes_of
from puyochain._engine.constants import CELLS, COLUMNS, MOVE_COUNT, ROWS
from puyochain.versus import Match, Player, Side, novice
from puyochain.versus._match import (
    MAX_FALL,
    SEEDS,
    SEQUENCE_PAIRS,
    TARGETS,
    VISIBLE_PAIRS,
    deal,
    visible_pairs,
)

__all__ = ["PuyoEnv", "PuyoVectorEnv", "PuyoVersusEnv", "observe", "pettingzoo_env"]

_Arrays = dict[str, NDArray[Any]]
_Info = dict[str, Any]
_Start = tuple[Any, _Info]
_Step = tuple[Any, Any, Any, Any, _Info]

_METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}
_SOLO_MOVES = 500
_AHEAD = np.arange(VISIBLE_PAIRS)[:, None]
# `observe` joins bytes, as each call of NumPy would cost more than all of them.
_PLANES = [bytes(code == color for code in range(256)) for color in list(Color)[1:]]
_DEALT = range(Color.RED, Color.YELLOW + 1)  # the colors of a sequence
_ONE_HOT_PAIRS = {
    pair: bytes(puyo == color for puyo in pair for color in _DEALT)
    for pair in product(_DEALT, repeat=2)
}
_LONGEST_CHAIN = 1800  # frames: more than 19 steps take, each with the longest fall
_MEASURES = 6  # the numbers after a side's board and pairs
_SIDE_NUMBERS = len(_PLANES) * CELLS + VISIBLE_PAIRS * 2 * len(_DEALT) + _MEASURES
_OVER = "the game is over: call reset()"


def observe(me: Side, opponent: Side) -> NDArray[np.float32]:
    """Return a match's observation, so that a trained policy can be made a player.

    It has 498 numbers from 0 to 1 for each side: the board as in `Boards.one_hot`; the pairs,
    one-hot as (3, 2, 4); the incoming garbage that is due and that is not, each as n / (n + 30);
    chain_left / 1800, carry / 70, all_clear and target / 70. What is not yet due is due when the
    other side's chain ends.
    """
    parts: list[bytes] = []
    for side in (me, opponent):
        parts += map(codes_of(side.board).translate, _PLANES)
        parts += map(_ONE_HOT_PAIRS.__getitem__, side.pairs)
        parts.append(bytes(_MEASURES))
    numbers = np.frombuffer(b"".join(parts), np.uint8).astype(np.float32)
    numbers[_SIDE_NUMBERS - _MEASURES : _SIDE_NUMBERS] = _measures(me)
    numbers[-_MEASURES:] = _measures(opponent)
    return numbers


def _measures(side: Side) -> tuple[float, ...]:
    due = later = 0
    for count, frames in side.incoming:
        due, later = (due, later + count) if frames else (due + count, later)
    garbage = due / (due + MAX_FALL), later / (later + MAX_FALL)
    carry, target = side.carry / TARGETS[0], side.target / TARGETS[0]
    return *garbage, side.chain_left / _LONGEST_CHAIN, carry, float(side.all_clear), target


def _match_space() -> spaces.Box:
    return spaces.Box(0, 1, (2 * _SIDE_NUMBERS,), np.float32)


def _read_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in _METADATA["render_modes"]:
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {mode!r}")
    return mode


def _draw(sides: Iterable[Side], names: Iterable[str], scores: Iterable[int]) -> NDArray[np.uint8]:
    from puyochain.versus._film import picture, shot_of

    return np.array(picture(list(map(shot_of, sides, names, scores))))


def _mask(side: Side, is_over: bool) -> NDArray[np.int8]:
    """Once a game is over any action will do, as a policy still needs one."""
    moves = range(MOVE_COUNT) if is_over else side.board.legal_moves(side.pairs[0])
    return _mask_of(moves).copy()


@cache
def _mask_of(moves: Iterable[int]) -> NDArray[np.int8]:
    return np.isin(range(MOVE_COUNT), list(moves)).astype(np.int8)


# Solo play


def _solo_space() -> spaces.Dict:
    board = spaces.Box(0, int(Color.GARBAGE), (ROWS, COLUMNS), np.uint8)
    pairs = spaces.Box(int(Color.RED), int(Color.YELLOW), (VISIBLE_PAIRS, 2), np.int32)
    return spaces.Dict(board=board, pairs=pairs)


def _render_solo(mode: str | None, side: Side, points: int) -> Any:
    if mode == "rgb_array":
        return _draw([side], ["solo"], [points])
    return str(side.board) if mode == "ansi" else None


class PuyoVectorEnv(VectorEnv[_Arrays, Any, Any]):
    """Many solo games, played in one call of `Boards`. The reward is the score of a move's chain.

    A game that has ended starts again on the next step, whose action is ignored.
    `reset(options={"reset_mask": games})` starts only those games again.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int, max_episode_steps: int = _SOLO_MOVES, render_mode: str | None = None
    ) -> None:
        """A `max_episode_steps` of -1 is no limit."""
        self.num_envs, self.render_mode = num_envs, _read_render_mode(render_mode)
        self.single_action_space = spaces.Discrete(MOVE_COUNT)
        self.single_observation_space = _solo_space()
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

        self._max_moves = np.inf if max_episode_steps == -1 else max_episode_steps
        self._boards = Boards([Board()] * num_envs)
        self._sequences = np.empty((num_envs, SEQUENCE_PAIRS, 2), np.int32)
        self._starts = SEQUENCE_PAIRS * np.arange(num_envs)  # of each game's pairs, among all
        self._turns, self._points = np.zeros(num_envs, int), np.zeros(num_envs, int)
        self._ended = np.zeros(num_envs, bool)
        self._restart(~self._ended)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> _Start:
        # The mask stays in `options`: RecordEpisodeStatistics reads it after this call.
        games = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if games.dtype != bool or games.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, one for each game")
        super().reset(seed=seed)
        self._restart(games)
        return self._observe()

    def step(self, actions: Any) -> _Step:
        playing, lost = ~self._ended, False
        try:
            outcome = self._boards.play(self._pairs[0], actions, where=playing)
        except IllegalMoveError:  # a policy that heeds the mask never pays for this test
            chosen = np.equal.outer(actions, range(MOVE_COUNT))
            lost = playing & (chosen & ~self._boards.legal_moves()).any(axis=1)
            outcome = self._boards.play(self._pairs[0], actions, where=playing & ~lost)
        self._boards = outcome.boards
        self._turns += 1
        self._points += outcome.score
        self._restart(self._ended)

        terminated, truncated = self._boards.dead | lost, self._turns >= self._max_moves
        self._ended = terminated | truncated
        observation, info = self._observe()
        return observation, outcome.score.astype(float), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Each game's action mask. Once a game has ended, any action will do."""
        mask = self._boards.legal_moves(self._pairs[0])
        mask[self._ended] = True
        return mask

    def render(self) -> tuple[Any, ...] | None:
        sides = map(Side, self._boards, self._pairs.swapaxes(0, 1).tolist())
        frames = map(partial(_render_solo, self.render_mode), sides, self._points.tolist())
        return tuple(frames) if self.render_mode else None

    def _restart(self, games: NDArray[np.bool_]) -> None:
        """Start these games again, and look up every game's visible pairs, as (3, N, 2)."""
        if len(at := np.flatnonzero(games)):
            self._boards = Boards.where(games, Board(), self._boards)
            self._sequences[at] = pair_sequence(self.np_random.integers(SEEDS, size=len(at)))
            self._turns[at] = self._points[at] = 0
            self._ended = self._ended & ~games
        places = (self._turns + _AHEAD) & (SEQUENCE_PAIRS - 1)  # a far quicker % 128
        self._pairs = self._sequences.reshape(-1, 2).take(self._starts + places, axis=0)

    def _observe(self) -> _Start:
        # As one int64 a pair, NumPy transposes them several times as fast.
        pairs = self._pairs.view(np.int64).swapaxes(0, 1).copy().view(np.int32)
        mask = self.action_masks().view(np.int8)  # Gymnasium's `sample(mask)` takes only int8
        info = {"action_mask": mask, "_action_mask": np.ones(self.num_envs, bool)}
        return {"board": self._boards.to_array(), "pairs": pairs}, info


class PuyoEnv(gymnasium.Env[Any, Any]):
    """One game of `PuyoVectorEnv`. It is played on a `Board`, which is several times as fast."""

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = _read_render_mode(render_mode)
        self.observation_space, self.action_space = _solo_space(), spaces.Discrete(MOVE_COUNT)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> _Start:
        super().reset(seed=seed)
        self._dealt = deal(int(self.np_random.integers(SEEDS)))
        self._turn, self._points, self._ended = 0, 0, False
        return self._observe(Board())

    def step(self, action: Any) -> _Step:
        if self._ended:
            raise gymnasium.error.ResetNeeded(_OVER)
        move, board = read_move(action), self._side.board
        try:
            outcome = board.play(self._side.pairs[0], move)
            board, score, self._ended = outcome.board, outcome.score, outcome.board.dead
        except IllegalMoveError:
            score, self._ended = 0, True
        self._turn, self._points = self._turn + 1, self._points + score
        observation, info = self._observe(board)
        return observation, float(score), self._ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The action mask, where sb3-contrib looks for it."""
        return _mask(self._side, self._ended).view(bool)

    def render(self) -> Any:
        return _render_solo(self.render_mode, self._side, self._points)

    def _observe(self, board: Board) -> _Start:
        self._side = side = Side(board, visible_pairs(self._dealt, self._turn))
        observation = {"board": board.to_array(), "pairs": np.array(side.pairs, np.int32)}
        return observation, {"action_mask": _mask(side, self._ended)}


# Two players


class _Game:
    """A match as the environments play it, where a move that is out of reach loses."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.match = Match(rng.integers(SEEDS))
        self.sides = self.match.sides
        self.to_move, self.winner = self.match.to_move, self.match.winner

    def play(self, action: Any, may_lose: bool = True) -> None:
        seat, move = self.to_move, read_move(action)
        if seat is None:
            raise gymnasium.error.ResetNeeded(_OVER)
        try:
            match = self.match.play(move)
        except IllegalMoveError:
            if not may_lose:
                raise
            self.to_move, self.winner = None, 1 - seat
            return
        self.match, self.sides = match, match.sides
        self.to_move, self.winner = match.to_move, match.winner

    def observe(self, seat: int) -> NDArray[np.float32]:
        return observe(self.sides[seat], self.sides[1 - seat])

    def mask(self, seat: int) -> NDArray[np.int8]:
        return _mask(self.sides[seat], self.to_move is None)

    def reward(self, seat: int) -> float:
        return 0.0 if self.winner is None else 1.0 if self.winner == seat else -1.0

    def render(self, mode: str | None, names: list[str]) -> Any:
        if mode == "rgb_array":
            return _draw(self.sides, names, (seat.points for seat in self.match._seats))
        return str(self.match) if mode == "ansi" else None


class PuyoVersusEnv(gymnasium.Env[Any, Any]):
    """A match against `opponent`, from a random seat. The reward is 1, 0 or -1 at the end."""

    metadata = _METADATA

    def __init__(self, opponent: Player = novice, render_mode: str | None = None) -> None:
        if not callable(opponent):
            raise TypeError(f"opponent must be a function of (me, opponent), not {opponent!r}")
        self.opponent, self.render_mode = opponent, _read_render_mode(render_mode)
        self.observation_space, self.action_space = _match_space(), spaces.Discrete(MOVE_COUNT)

    @property
    def match(self) -> Match:
        """The match so far, in which the agent is player `seat`."""
        return self._game.match

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> _Start:
        super().reset(seed=seed)
        self._game, self.seat = _Game(self.np_random), int(self.np_random.integers(2))
        return self._await_turn()

    def step(self, action: Any) -> _Step:
        self._game.play(action)
        observation, info = self._await_turn()
        return observation, self._game.reward(self.seat), self._game.to_move is None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The action mask, where sb3-contrib looks for it."""
        return self._game.mask(self.seat).view(bool)

    def render(self) -> Any:
        names = ["opponent", "agent"] if self.seat else ["agent", "opponent"]
        return self._game.render(self.render_mode, names)

    def _await_turn(self) -> _Start:
        game, seat = self._game, self.seat
        while game.to_move == 1 - seat:
            # An opponent's illegal move is a fault in it, and must not reward the agent.
            game.play(self.opponent(game.sides[1 - seat], game.sides[seat]), may_lose=False)
        return game.observe(seat), {"action_mask": game.mask(seat)}


class _PettingZooEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    metadata = _METADATA | {"name": "puyo_versus_v0", "is_parallelizable": False}

    def __init__(self, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = _read_render_mode(render_mode)
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {agent: spaces.Discrete(MOVE_COUNT) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_match_space(), action_mask=spaces.Box(0, 1, (MOVE_COUNT,), np.int8)
            )
            for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()

    @property
    def match(self) -> Match:
        """The match so far."""
        return self._game.match

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: _Info | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._game, self.agents = _Game(self._rng), self.possible_agents.copy()
        self.infos: dict[str, _Info] = {agent: {} for agent in self.agents}
        self.truncations = dict.fromkeys(self.agents, False)
        self._update()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded(_OVER)
        if self._game.to_move is None:
            self._was_dead_step(action)
            return
        self._game.play(action)
        self._update()

    def observe(self, agent: str) -> _Arrays:
        seat = self.possible_agents.index(agent)
        return {"observation": self._game.observe(seat), "action_mask": self._game.mask(seat)}

    def render(self) -> Any:
        return self._game.render(self.render_mode, self.possible_agents)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def _update(self) -> None:
        game = self._game
        self.agent_selection = self.agents[game.to_move or 0]
        self.terminations = dict.fromkeys(self.agents, game.to_move is None)
        self.rewards = {agent: game.reward(seat) for seat, agent in enumerate(self.agents)}
        self._cumulative_rewards = self.rewards.copy()  # only the end has any


def pettingzoo_env(render_mode: str | None = None) -> Any:
    """Return a match as a PettingZoo AEC environment. An agent may move twice in a row."""
    return _PettingZooEnv(render_mode)


gymnasium.register(
    "Puyo-v0",
    "puyochain.envs:PuyoEnv",
    vector_entry_point="puyochain.envs:PuyoVectorEnv",
    max_episode_steps=_SOLO_MOVES,
)
gymnasium.register("PuyoVersus-v0", "puyochain.envs:PuyoVersusEnv")
