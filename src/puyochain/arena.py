"""Measures players over many games: `duel` for two, and `solo` for one."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import inf, log10, sqrt
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain import Board, IllegalMoveError, Integer
from puyochain._engine.arguments import read_bounded, read_workers
from puyochain._formats.progress import progress_bar
from puyochain._tasks import check_executor, run_tasks
from puyochain.versus import Match, Player, Side
from puyochain.versus._match import MAX_FALL, SEEDS, deal, odd_columns, visible_pairs

__all__ = ["Duel", "PlayerError", "Solo", "duel", "solo"]

# From one game's sequence to the next. Runs with nearby seeds share no games, and as the step is
# even, an odd seed keeps to the sequences that `Weights` was not fitted on.
_SEED_STEP = 106
_MAX_GAMES = SEEDS // 2  # then the sequences would repeat
_MAX_NUMBER = 2**31 - 1
_GARBAGE_EVERY = 8  # moves
_SIGMAS = 1.96  # a 95% interval
_REMEDY = "define it at the top level of a file that can be imported, or use workers=1"

_Played = TypeVar("_Played")
_Result = TypeVar("_Result")


class PlayerError(ValueError):
    """A player raised, crashed or gave no legal move."""


@dataclass(frozen=True)
class Duel:
    """The `matches` of two players, scored for the first, who is player 0 in the even ones.

    `score` is its share of the games, where a draw is half, and `interval` holds the true share 95
    times in 100. `cpu` has each player's seconds a move, which `==` leaves out.
    """

    names: tuple[str, str]
    wins: int
    losses: int
    draws: int
    score: float
    interval: tuple[float, float]
    matches: tuple[Match, ...] = field(repr=False)
    cpu: tuple[float, float] = field(compare=False)

    def __str__(self) -> str:
        (a, b), (low, high) = self.names, map(_elo, self.interval)
        rows = {
            "games": f"{len(self.matches)}, {a} against {b}",
            "won, lost, drawn": f"{self.wins}, {self.losses}, {self.draws}",
            "score": "{:.1%} ({:.1%} to {:.1%})".format(self.score, *self.interval),
            "Elo difference": f"{_elo(self.score):+.0f} ({low:+.0f} to {high:+.0f})",
            "CPU a move": " and ".join(map(_milliseconds, self.cpu)),
        }
        return _table(rows)


@dataclass(frozen=True)
class Solo:
    """One player's `games` of at most `moves`, each as (score, chains, points, died).

    `cpu` is its seconds a move, which `==` leaves out.
    """

    games: tuple[tuple[int, int, int, bool], ...] = field(repr=False)
    moves: int
    stop_at: int | None
    cpu: float = field(compare=False)

    @property
    def score(self) -> NDArray[np.int64]:
        """The score of each game's best chain."""
        return np.array([game[0] for game in self.games], np.int64)

    @property
    def chains(self) -> NDArray[np.int64]:
        """The length of that chain."""
        return np.array([game[1] for game in self.games], np.int64)

    @property
    def points(self) -> NDArray[np.int64]:
        """The score of all the chains of each game."""
        return np.array([game[2] for game in self.games], np.int64)

    @property
    def died(self) -> NDArray[np.bool_]:
        """Whether each game ended on a dead board."""
        return np.array([game[3] for game in self.games], bool)

    def __str__(self) -> str:
        rows = {"games": str(len(self.games)), "die": _share(self.died)}
        if self.stop_at is None:
            rows["points a move"] = _mean(self.points / self.moves)
        else:
            rows["10 chains"] = _share(self.chains >= 10)
            rows["100,000 points"] = _share(self.score >= 100_000)
            rows["under 40,000"] = _share(self.score < 40_000)
        rows["mean best score"] = _mean(self.score)
        rows["CPU a move"] = _milliseconds(self.cpu)
        return _table(rows)


def duel(
    a: Player,
    b: Player,
    *,
    games: Integer = 100,
    seed: Integer = 0,
    workers: Integer = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> Duel:
    """Play `a` against `b`. They change seats each game, and each game has its own sequence.

    `workers` is a number of processes, or -1 for one on every core. An `executor`, such as a Dask
    client's, takes their place. A player that raises or gives no legal move ends the run with a
    `PlayerError`.
    """
    counts = {1.0: 0, 0.0: 0, 0.5: 0}  # of wins, losses and draws

    def running_score(game: int, match: Match) -> str:
        counts[_score_of(match, game)] += 1
        return "won {}, lost {}, drawn {}".format(*counts.values())

    def result(matches: tuple[Match, ...], cpu: Any) -> Duel:
        scores = [_score_of(match, game) for game, match in enumerate(matches)]
        wins, losses, draws = map(scores.count, counts)
        names, score = (_name_of(a), _name_of(b)), sum(scores) / len(scores)
        return Duel(names, wins, losses, draws, score, _interval(scores), matches, cpu)

    return _run(_duel_game, (a, b), running_score, result, games, seed, workers, executor, progress)


def solo(
    player: Player,
    *,
    games: Integer = 100,
    seed: Integer = 0,
    moves: Integer = 50,
    stop_at: Integer | None = 80_000,
    garbage: Integer = 0,
    workers: Integer = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> Solo:
    """Let a player build alone, for `moves` or until a chain of `stop_at` points.

    Its opponent is None. With `stop_at=None` the game seems endless, as `me.moves_left` is None.
    `garbage` puyos fall, unannounced, after every eighth move. The rest is as in `duel`.
    """
    length = read_bounded(moves, "moves", 1, _MAX_NUMBER)
    goal = None if stop_at is None else read_bounded(stop_at, "stop_at", 1, _MAX_NUMBER)
    play = partial(_solo_game, length, goal, read_bounded(garbage, "garbage", 0, MAX_FALL))
    best = 0

    def running_score(game: int, played: tuple[int, int, int, bool]) -> str:
        nonlocal best
        best += played[0]
        return f"mean best score {best / (game + 1):,.0f}"

    def result(played: tuple[tuple[int, int, int, bool], ...], cpu: Any) -> Solo:
        return Solo(played, length, goal, cpu[0])

    return _run(play, (player,), running_score, result, games, seed, workers, executor, progress)


# One game


class _Entrant:
    """A player in one game. It times the player, and says where the player failed."""

    def __init__(self, player: Player, seed: int, clock: Callable[[], float]) -> None:
        self.player, self.seed, self.clock = player, seed, clock
        self.moves, self.seconds = 0, 0.0

    def move(self, me: Side, opponent: Side | None, play: Callable[[Any], _Played]) -> _Played:
        self.moves += 1
        start = self.clock()
        try:
            move = self.player(me, opponent)
        except (Exception, SystemExit) as error:
            raise self._failure(f"raised {_describe_error(error)}") from error
        self.seconds += self.clock() - start
        try:
            return play(move)
        except (IllegalMoveError, TypeError) as error:
            raise self._failure(f"returned {move!r}: {error}") from None

    def _failure(self, what: str) -> PlayerError:
        place = f"on its move {self.moves} in the game with seed {self.seed}"
        return PlayerError(f"{_name_of(self.player)}, {place}, {what}")


def _duel_game(entrants: list[_Entrant], game: int, seed: int) -> Match:
    match = Match(seed)
    while (seat := match.to_move) is not None:
        sides = match.sides
        match = entrants[(seat + game) % 2].move(sides[seat], sides[1 - seat], match.play)
    return match


def _solo_game(
    moves: int, stop_at: int | None, garbage: int, entrants: list[_Entrant], game: int, seed: int
) -> tuple[int, int, int, bool]:
    sequence, board, best, points = deal(seed), Board(), (0, 0), 0
    for turn in range(moves):
        pairs = visible_pairs(sequence, turn)
        me = Side(board, pairs, moves_left=None if stop_at is None else moves - turn)
        outcome = entrants[0].move(me, None, partial(board.play, pairs[0]))
        board, points = outcome.board, points + outcome.score
        if board.dead:
            break
        best = max(best, (outcome.score, outcome.chains))
        if (turn + 1) % _GARBAGE_EVERY == 0:
            board = board.drop_garbage(garbage, odd_columns(garbage, seed, 0, turn + 1))
        if board.dead or (stop_at is not None and outcome.score >= stop_at):
            break
    return *best, points, board.dead


def _name_of(player: object) -> str:
    if isinstance(player, partial):
        return _name_of(player.func)
    return getattr(player, "__name__", type(player).__name__)


def _describe_error(error: BaseException) -> str:
    """With the innermost line of the user's own code, as the command prints no traceback."""
    frames = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(("puyochain.", "importlib."))
    ]
    return f"{type(error).__name__}: {error}{frames[-1] if frames else ''}"


# Many games


def _run(
    play: Callable[[list[_Entrant], int, int], _Played],
    players: tuple[Player, ...],
    running_score: Callable[[int, _Played], str],
    result: Callable[[tuple[_Played, ...], Any], _Result],
    games: Integer,
    seed: Integer,
    workers: Integer,
    executor: Executor | None,
    progress: bool,
) -> _Result:
    games = read_bounded(games, "games", 1, _MAX_GAMES)
    seed, processes = read_bounded(seed, "seed", 0, SEEDS - 1), read_workers(workers)
    check_executor(executor)
    for player in players:
        if not callable(player):
            raise TypeError(f"a player is a function of (me, opponent), not {player!r}")
    # Other executors, such as Dask's, can send more than pickle can, or need not send at all.
    must_pickle = processes > 1 if executor is None else isinstance(executor, ProcessPoolExecutor)
    sent = [_pickled(player) if must_pickle else player for player in players]
    # An executor may run several games in one process.
    clock = time.process_time if executor is None else time.thread_time
    task = partial(_play_game, play, sent, seed, clock)

    finished: list[_Played] = []
    usage = np.zeros((len(players), 2))  # each player's seconds and moves

    def result_so_far() -> _Result:
        return result(tuple(finished), tuple((usage[:, 0] / usage[:, 1]).tolist()))

    try:
        with (
            progress_bar(games, "games", progress) as advance,
            _results(task, games, processes, executor) as results,
        ):
            for game, (played, used) in enumerate(results):
                usage += used
                finished.append(played)
                score = running_score(game, played)
                if bar := getattr(advance, "__self__", None):
                    bar.set_postfix_str(score, refresh=False)
                advance(1)
    except KeyboardInterrupt as interrupt:
        if finished:
            vars(interrupt)["_so_far"] = result_so_far()  # for the command to print
        raise
    return result_so_far()


def _play_game(
    play: Callable[[list[_Entrant], int, int], _Played],
    sent: list[Player | bytes],
    first_seed: int,
    clock: Callable[[], float],
    game: int,
) -> tuple[_Played, list[tuple[float, int]]]:
    seed = (first_seed + _SEED_STEP * game) % SEEDS
    entrants = [_Entrant(_unpickled(player), seed, clock) for player in sent]
    return play(entrants, game, seed), [(each.seconds, each.moves) for each in entrants]


def _pickled(player: Player) -> bytes:
    try:
        return pickle.dumps(player)
    except Exception as error:
        raise TypeError(f"{_name_of(player)} cannot be sent to a process: {_REMEDY}") from error


def _unpickled(player: Player | bytes) -> Any:
    """Left to the pool, a player that does not load would end the worker with no explanation."""
    try:
        return pickle.loads(player) if isinstance(player, bytes) else player
    except Exception as error:
        raise TypeError(f"a process cannot load a player ({error}): {_REMEDY}") from error


@contextmanager
def _results(
    task: Callable[[int], _Played], games: int, processes: int, executor: Executor | None
) -> Iterator[Iterator[_Played]]:
    """In order, so that an interrupted run does not favor the short games."""
    if executor is not None or processes == 1:
        with run_tasks(task, range(games), executor or 1) as results:
            yield results
        return

    pool = _Pool(min(processes, games), initializer=_start_worker)
    with run_tasks(task, range(games), pool) as results:
        try:
            yield results
        except BrokenProcessPool as error:
            causes = 'a player crashed it, or the script lacks `if __name__ == "__main__":`'
            raise PlayerError(f"a worker process died: {causes}") from error
        finally:
            # A game may run for minutes, and only Python 3.14 has a public way to end it. This
            # comes before run_tasks cancels the rest, which an older pool that breaks trips over.
            for process in list(pool._processes.values()):
                process.kill()
            pool.shutdown()


class _Pool(ProcessPoolExecutor):
    """Holds Ctrl-C back while a worker starts, or the worker is lost and Python never exits."""

    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            return super().submit(*args, **kwargs)
        heard = []
        signal.signal(signal.SIGINT, lambda *number_and_frame: heard.append(number_and_frame))
        try:
            return super().submit(*args, **kwargs)
        finally:
            signal.signal(signal.SIGINT, handler)
            if heard:
                handler(*heard[0])


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with the parent even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


# Statistics


def _score_of(match: Match, game: int) -> float:
    return 0.5 if match.winner is None else float(match.winner == game % 2)


def _interval(cases: ArrayLike) -> tuple[float, float]:
    """Wilson's, which holds near 0 and 1 too. The variance is the sample's, to allow for draws."""
    values, z = np.asarray(cases, float), _SIGMAS
    middle = (float(values.sum()) + z**2 / 2) / (len(values) + z**2)
    margin = z * sqrt(len(values) * values.var() + z**2 / 4) / (len(values) + z**2)
    # Rounding must not leave out a score of exactly 0 or 1.
    low = max(middle - margin, 0.0) if values.any() else 0.0
    return low, 1.0 if values.min() == 1 else min(middle + margin, 1.0)


def _elo(score: float) -> float:
    if score in (0, 1):
        return inf if score else -inf
    return 400 * log10(score / (1 - score))


def _share(cases: NDArray[np.bool_]) -> str:
    low, high = _interval(cases)
    return f"{np.mean(cases):.1%} ({low:.1%} to {high:.1%})"


def _mean(numbers: NDArray[Any]) -> str:
    return f"{numbers.mean():,.0f} +- {_SIGMAS * numbers.std() / sqrt(len(numbers)):,.0f}"


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.2f} ms"


def _table(rows: dict[str, str]) -> str:
    return "\n".join(f"{name:<17}{value}" for name, value in rows.items())
