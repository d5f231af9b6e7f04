"""`duel` and `solo`."""

import multiprocessing
import os
import pickle
import pickletools
import re
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from math import comb

import pytest

from puyochain import Board, pair_sequence
from puyochain.arena import PlayerError, _interval, duel, solo
from puyochain.versus import Match, novice
from support import run_python, stopped_by_ctrl_c


def greedy(me, opponent):
    line = me.board.lookahead(me.pairs)
    return line.moves[0] if line.score >= 1000 else novice(me)


def failing(how, me, opponent):
    if max(me.board.heights) < 4:
        return 2
    if how == "crash":
        os._exit(1)
    return 1 // 0 if how == "raise" else how


def endless(me, opponent):
    while True:
        pass


def test_a_duel_is_its_matches():
    result = duel(greedy, novice, games=8, seed=65_400)
    assert [match.seed for match in result.matches] == [65_400, 65_506, *range(76, 607, 106)]
    winners = []
    for game, played in enumerate(result.matches):
        match, players = Match(played.seed), (novice, greedy) if game % 2 else (greedy, novice)
        while match.to_move is not None:
            match = match.play(players[match.to_move](match.sides[match.to_move], None))
        assert match == played
        winners.append(None if match.winner is None else players[match.winner])
    counts = tuple(map(winners.count, (greedy, novice, None)))
    assert (result.wins, result.losses, result.draws) == counts
    assert result.interval[0] < result.score == (counts[0] + counts[2] / 2) / 8 < result.interval[1]


def test_what_a_duel_prints():
    assert str(duel(novice, partial(failing, 2), games=4)).splitlines()[:4] == [
        "games            4, novice against failing",
        "won, lost, drawn 4, 0, 0",
        "score            100.0% (51.0% to 100.0%)",
        "Elo difference   +inf (+7 to +inf)",
    ]
    mirror = duel(novice, novice, games=1)
    assert (mirror.draws, mirror.score) == (1, 0.5)
    assert re.search(r"\+0 \(.*\nCPU a move +[\d.]+ ms and [\d.]+ ms$", str(mirror))


@pytest.mark.parametrize(("win", "draw"), [(0.5, 0), (0.9, 0), (0.3, 0.4), (0.1, 0.8), (0.7, 0.2)])
def test_the_interval_holds_the_true_score(win, draw):
    n, covered = 40, 0
    for wins in range(n + 1):
        for draws in range(n + 1 - wins):
            losses = n - wins - draws
            low, high = _interval([1] * wins + [0.5] * draws + [0] * losses)
            chance = win**wins * draw**draws * (1 - win - draw) ** losses
            if low <= win + draw / 2 <= high:
                covered += comb(n, wins) * comb(n - wins, draws) * chance
    assert 0.935 < covered < 0.999


def test_solo_is_its_games():
    shown = []

    def watched(me, opponent):
        shown.append((me, opponent))
        return novice(me)

    result = solo(watched, games=1, seed=9, moves=60, stop_at=5000)
    board, outcomes = Board(), []
    for turn, (me, opponent) in enumerate(shown):
        assert (me.board, me.moves_left, opponent) == (board, 60 - turn, None)
        assert list(map(list, me.pairs)) == pair_sequence(9)[turn : turn + 3].tolist()
        outcomes.append(board.play(me.pairs[0], novice(me)))
        board = outcomes[-1].board
    assert [each.score >= 5000 for each in outcomes] == [False] * (len(shown) - 1) + [True]
    assert (result.score[0], result.chains[0]) == (outcomes[-1].score, outcomes[-1].chains)
    assert (result.points[0], result.died[0]) == (sum(each.score for each in outcomes), False)
    assert "under 40,000" in str(result)

    shown.clear()
    result = solo(watched, games=1, moves=140, stop_at=None, garbage=1)
    assert [me.board.color_counts()[6] for me, _ in shown[:9]] == [0] * 8 + [1]
    assert (len(shown), {me.moves_left for me, _ in shown}) == (140, {None})
    assert f"points a move    {result.points[0] / 140:,.0f} +- 0" in str(result)
    assert solo(partial(failing, 2), games=2).died.tolist() == [True, True]


def test_results_pickle_by_public_names():
    results = duel(greedy, novice, games=1), solo(novice, games=1)
    data = pickle.dumps(results, 3)
    names = {text for code, text, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert names == {"puyochain.arena Duel", "puyochain.arena Solo", "puyochain.versus Match"}
    assert pickle.loads(data) == results


def both(**options):
    return duel(greedy, novice, games=5, **options), solo(novice, games=5, garbage=2, **options)


@pytest.mark.subprocess
def test_the_results_are_the_same_on_processes_and_threads():
    with ThreadPoolExecutor(2) as threads:
        on_threads = both(executor=threads)
    assert both(workers=2) == on_threads == both()
    assert not multiprocessing.active_children()


@pytest.mark.integration
def test_the_results_are_the_same_on_dask():
    code = """if __name__ == "__main__":
    from distributed import Client
    from puyochain.arena import duel
    from puyochain.versus import novice

    last = lambda me, opponent: me.board.legal_moves()[-1]
    with Client(n_workers=1, host="127.0.0.1", dashboard_address=None) as client:
        result = duel(novice, last, games=4, executor=client.get_executor())
    print(result == duel(novice, last, games=4))
    """
    assert run_python(code)[:2] == (0, "True\n")


@pytest.mark.slow
def test_spawned_processes():
    code = """if True:
    import multiprocessing
    from puyochain.arena import solo
    from puyochain.versus import novice

    def typed_in(me, opponent):
        return 2

    multiprocessing.set_start_method("spawn")
    print(solo(novice, games=2, workers=2) == solo(novice, games=2))
    solo(typed_in, games=1, workers=2)
    """
    _, out, err = run_python(code)
    assert out == "True\n"
    assert re.match("TypeError: a process cannot load .*typed_in.* top level", err.splitlines()[-1])


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.subprocess)])
@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("raise", r"raised ZeroDivisionError: .*test_arena.py, line \d+\)$"),
        (None, "returned None: "),
        (22, "returned 22: "),
    ],
)
def test_a_failure_names_its_game_and_move(how, message, workers):
    expected = f"^failing, on its move 3 in the game with seed 5, {message}"
    for play in (partial(duel, novice), solo):
        with pytest.raises(PlayerError, match=expected):
            play(partial(failing, how), games=3, seed=5, workers=workers)


@pytest.mark.subprocess
def test_a_crash():
    with pytest.raises(PlayerError, match="a worker process died"):
        solo(partial(failing, "crash"), workers=2)
    assert not multiprocessing.active_children()


@pytest.mark.subprocess
def test_ctrl_c_ends_the_games_that_are_running():
    with stopped_by_ctrl_c():
        duel(endless, novice, workers=2)
    assert not multiprocessing.active_children()


@pytest.mark.subprocess
def test_ctrl_c_while_a_worker_starts(monkeypatch):
    start = multiprocessing.process.BaseProcess.start

    def start_and_interrupt(worker):
        start(worker)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", start_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        duel(endless, novice, workers=2)
    left = multiprocessing.active_children()
    for worker in left:
        worker.kill()  # or pytest would never exit
    assert not left
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.subprocess
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_workers_started_by_another_thread():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(solo, novice, games=2, workers=2).result() == solo(novice, games=2)


def test_a_player_that_cannot_be_sent():
    with ProcessPoolExecutor(1) as pool:
        for options in ({"workers": 2}, {"executor": pool}):
            with pytest.raises(TypeError, match=r"<lambda> cannot be sent .* top level"):
                duel(novice, lambda me, opponent: 2, **options)


@pytest.mark.parametrize(
    "options",
    [
        *({name: 0} for name in ("games", "workers", "moves", "stop_at")),
        *({"games": 32_769}, {"seed": 65_536}, {"garbage": 31}, {"executor": 2}),
    ],
    ids=str,
)
def test_bad_options(options):
    with pytest.raises((ValueError, TypeError), match=f"^{next(iter(options))} must"):
        solo(novice, **options)


def test_a_name_is_no_player():
    with pytest.raises(TypeError, match="a player is a function"):
        duel("novice", novice)


def test_the_bar_shows_the_running_score(capsys, monkeypatch):
    monkeypatch.setattr("tqdm.tqdm.update", lambda bar, done: bar.refresh())
    duel(novice, partial(failing, 2), games=2, progress=True)
    assert "won 2, lost 0, drawn 0" in capsys.readouterr().err
