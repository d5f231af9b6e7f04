"""`stress_engine` on callables: faults, answers of the wrong form, and executors."""

import dataclasses
import itertools
import pickle
import threading
import tracemalloc
import typing
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest
from engines import right, stops_at_three, with_wrong_entry, wrong_when_late

import oracle
from puyochain import Board, Boards, Counterexample, stress_engine
from puyochain._tools.stress import shrink
from puyochain._tools.stress.cases import Options, _drawn_cases, _first_cases
from support import stopped_by_ctrl_c

ENTRIES = [
    *(("power", step) for step in range(1, 20)),
    *(("colors", colors) for colors in range(1, 6)),
    *(("group", size) for size in range(4, 12)),
]


@pytest.mark.parametrize("options", [{}, {"rows": 12}, {"moves": "legal"}, {"moves": "all"}])
def test_a_right_engine_passes(kernel, options):
    assert stress_engine(right, n=3000, **options) is None


@pytest.mark.parametrize("moves", [None, "legal"])
@pytest.mark.parametrize(("table", "entry"), ENTRIES)
def test_any_wrong_entry_of_a_score_table_is_found_on_any_seed(monkeypatch, table, entry, moves):
    """The drawn cases suffice, and they are the same for every seed."""
    monkeypatch.setattr(shrink, "SHRINK_SECONDS", -1)
    drawn = _first_cases(Options(0, 13, 5, True, moves))
    assert drawn.text() == _first_cases(Options(entry, 13, 5, True, moves)).text()
    assert stress_engine(with_wrong_entry(table, entry, 0), n=len(drawn), moves=moves) is None
    for error in (1, -1):
        engine = with_wrong_entry(table, entry, error)
        found = stress_engine(engine, n=len(drawn), seed=entry, moves=moves)
        assert (found.field, found.minimal) == ("score", False)
        assert np.sign(found.got - found.expected) == error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "entry"),
    [key for key in ENTRIES if key[1] > {"power": 1, "colors": 1}.get(key[0], 4)],
)
def test_a_wrong_entry_is_shrunk_and_named(table, entry):
    found = stress_engine(with_wrong_entry(table, entry, 1))
    assert found.minimal
    assert found.expected == oracle.resolve(oracle.draw(str(found.board)))[1]
    fewest = entry * (1 if table == "group" else 4)
    assert fewest <= sum(found.board.heights) <= fewest + 2  # a group may rest on other puyos
    rule = {"power": "power of step {}.", "colors": "for {} colors.", "group": "a group of {}."}
    assert rule[table].format(entry) in found.detail


def test_what_a_callable_gets_is_its_own():
    sizes = []

    def greedy(cells, pairs, moves):
        assert threading.current_thread() is threading.main_thread()
        n = len(cells)
        assert [(a.shape, a.dtype) for a in (cells, pairs, moves)] == [
            ((n, 13, 6), np.uint8),
            ((n, 2), np.uint8),
            ((n,), np.int32),
        ]
        sizes.append(n)
        answer = right(cells, pairs, moves)
        cells[:] = pairs[:] = moves[:] = 9
        return answer

    for workers in (1, 3):
        assert stress_engine(greedy, n=70_000, moves="all", workers=workers) is None
    assert sizes == [1, 15, 240, 3840, 61_440, 4464] * 2
    assert stress_engine(greedy, n=0) is None


FORMS = {
    "a list": lambda chains, score, cells: chains.tolist(),
    "a tuple of numbers": lambda chains, score, cells: tuple(chains),
    "no score": lambda chains, score, cells: (chains, None, cells),
    "lists": lambda *fields: [field.tolist() for field in fields],
    "other types": lambda chains, score, cells: (
        chains.astype("i1"),
        score.astype("u8"),
        cells * 1,
    ),
    "None where out of reach": lambda chains, *rest: (
        chains,
        *([None if n < 0 else x for n, x in zip(chains, field, strict=True)] for field in rest),
    ),
    "junk where skipped": lambda chains, score, cells: (
        np.where(chains == 1, -2, chains),
        score + (chains == 1),
        np.where(chains[:, None, None] == 1, 99, cells),
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_forms_of_answer(form):
    assert stress_engine(lambda *case: form(*right(*case)), n=300, moves="all") is None
    found = stress_engine(lambda *case: form(stops_at_three(*case), *right(*case)[1:]), n=300)
    assert (found.field, found.expected, found.got, sum(found.board.heights)) == (
        "chains",
        4,
        3,
        16,
    )


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (lambda *_: None, r"chains for 1 case: None, object of shape \(\); expected integers"),
        (
            lambda chains, *_: chains[:1],
            r"2 cases: .* shape \(1,\); expected .* shape \(2,\). This",
        ),
        (lambda chains, *_: chains[:, None], r"shape \(1, 1\); expected"),
        (lambda chains, *_: chains > 0, "bool of shape"),
        (lambda chains, *_: ["none"], r"'none'.*expected integers"),
        (lambda chains, score, _: (chains, score / 1), "score for 1 case: .* float64"),
        (lambda chains, score, _: list(zip(chains, score, strict=True)), r"shape \(2,\); expected"),
        (
            lambda *fields: (*fields[:2], fields[2][:, 1:]),
            r"\(1, 12, 6\); expected .* \(1, 13, 6\)",
        ),
        (lambda *fields: (*fields[:2], [[[0], [0, 0]]]), "of uneven shape"),
        (lambda *fields: (*fields[:2], fields[2] + 7), r"cells\[0, 0, 0\] is 7; expected a code"),
        (lambda *fields: (*fields, 0), r"expected chains, \(chains, score\) or"),
        (lambda chains, *_: np.full_like(chains, -2), "skipped all 300 cases"),
    ],
)
def test_an_answer_of_the_wrong_form(form, message):
    with pytest.raises(ValueError, match=message):
        stress_engine(lambda cells: form(*right(cells)), n=300)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"n": -1}, ValueError, "n must"),
        ({"seed": -1}, ValueError, "seed"),
        ({"rows": 14}, ValueError, "rows"),
        ({"colors": 6}, ValueError, "colors"),
        ({"garbage": "no"}, TypeError, "garbage"),
        ({"moves": True}, ValueError, "moves must be"),
        ({"moves": "all", "rows": 12}, ValueError, "13 rows"),
        ({"moves": "all", "colors": 2}, ValueError, "3 to 5 colors"),
        ({"timeout": 0}, ValueError, "timeout"),
        ({"workers": 0}, ValueError, "workers"),
        ({"skip": ["row-15"]}, ValueError, "no rule 'row-15' to skip; the rules are purple, "),
        ({"skip": 3}, TypeError, "skip must be names of rules"),
        ({"keep_going": "no"}, TypeError, "keep_going must be True or False"),
        ({"executor": 3}, TypeError, "executor must be .*, not 3; for threads, set workers"),
        ({"engine": "./engine"}, TypeError, "engine must be a callable, or a list"),
    ],
)
def test_bad_arguments(options, error, message):
    with pytest.raises(error, match=message):
        stress_engine(**{"engine": right, **options})


def test_a_crash_is_traced_to_its_case():
    def engine(cells):
        if (cells == 6).sum((1, 2)).max() >= 5:
            raise IndexError("too much garbage")
        return right(cells)

    found = stress_engine(engine)
    assert (found.reason, found.got, found.board.color_counts()) == (
        "crash",
        None,
        (73, *[0] * 5, 5),
    )
    assert "IndexError: too much garbage" in found.detail


def test_reach_is_compared_and_a_shrunk_move_stays_legal():
    def timid(cells, pairs, moves):
        return np.where(cells[:, 1].any(1), -1, right(cells, pairs, moves)[0])

    found = stress_engine(timid, moves="legal")
    assert (found.field, found.expected, found.got) == ("reach", True, False)
    assert sorted(found.board.heights) == [0, 0, 0, 0, 0, 12]
    assert found.move in oracle.legal_moves(found.board.heights)
    assert "expected  in reach\ngot       out of reach" in str(found)


@pytest.mark.parametrize("moves", [None, "legal"])
def test_state_that_is_left_from_the_case_before(moves):
    last = [0]

    def engine(*case):
        chains, score, _ = right(*case)
        before, last[0] = np.r_[last, chains[:-1]], chains[-1]
        return chains, score + (before == 2)

    found = stress_engine(engine, moves=moves)
    (earlier,) = found.earlier
    outcome = earlier[0].play(*earlier[1:]) if moves else earlier.resolve()
    assert (found.board, found.minimal, outcome.chains) == (Board(), True, 2)
    assert "It fails only after:\n  Board(" in str(found)
    assert pickle.loads(pickle.dumps(found)) == found


def test_state_that_is_left_from_the_batch_before():
    culprit, last = _drawn_cases(Options(0, 13, 5, True, None)).cells[15], [False]

    def engine(cells):
        follows = np.r_[last, (cells == culprit).all((1, 2))]
        last[0] = follows[-1]
        return right(cells)[0] + follows[:-1]

    found = stress_engine(engine)
    assert (found.board, found.earlier) == (Board(), (Board(culprit),))


def test_state_that_never_clears():
    longest = [0]

    def engine(cells):
        chains = np.maximum.accumulate(np.r_[longest, right(cells)[0]])[1:]
        longest[0] = chains[-1]
        return chains

    found = stress_engine(engine)
    assert (found.minimal, len(found.earlier)) == (False, 1)
    assert "keeps state from one call to the next" in str(found)


def test_a_fault_that_does_not_recur_is_still_reported():
    calls = itertools.count()
    found = stress_engine(lambda cells: right(cells)[0] + (next(calls) == 3))
    assert (found.got - found.expected, found.minimal) == (1, False)
    assert "did not recur" in str(found)
    assert "ran out of time" not in str(found)


def test_a_round_of_shrinking_is_one_batch():
    sizes = []
    stress_engine(lambda cells: sizes.append(len(cells)) or stops_at_three(cells))
    assert len(sizes) < 20 < sizes[-1]


def test_a_case_is_at_rest_however_it_is_shrunk():
    def engine(cells, pairs, moves):
        assert not Boards(cells).resolve().chains.any()
        return stops_at_three(cells, pairs, moves)

    found = stress_engine(engine, moves="legal")
    assert (found.reason, found.expected, found.got) == ("wrong", 4, 3)


def test_the_report_draws_both_final_boards():
    def keeps_garbage(cells):
        chains, score, finals = right(cells)
        return chains, score, np.where(cells == 6, 6, finals)

    found = stress_engine(keeps_garbage)
    assert (found.field, found.expected, found.got.color_counts()[6]) == ("board", Board(), 1)
    assert "probably differs is garbage" in found.detail
    assert "expected        got\n|. . . . . . |  |" in found.detail


def test_counterexamples_compare_all_their_fields():
    found = stress_engine(stops_at_three)
    assert found == dataclasses.replace(found)
    assert found != dataclasses.replace(found, index=0)
    assert found != dataclasses.replace(found, rule="walls")


def test_the_fields_of_the_first_release_still_come_first():
    found = Counterexample(Board(), 0, 1, "wrong", "", True, None)
    assert (found.field, found.pair, found.move, found.earlier) == ("chains", None, None, ())
    assert (found.rule, found.index, found.others) == (None, None, ())
    assert "moves" in typing.get_type_hints(stress_engine)
    assert "earlier" in typing.get_type_hints(Counterexample)


class NewestFirst(Executor):
    """Runs the first `n` tasks in reverse, and any later one at once. All go through pickle."""

    def __init__(self, n):
        self.n, self.held = n, []

    def submit(self, *call):
        future, self.n = Future(), self.n - 1
        self.held.append((future, pickle.loads(pickle.dumps(call))))
        while self.held and self.n <= 0:
            ready, (function, *arguments) = self.held.pop()
            ready.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        return future


@pytest.mark.slow
def test_the_result_is_the_same_on_any_executor():
    n = 5 * 2**16
    alone = stress_engine(wrong_when_late, n=n)
    assert alone is not None
    assert stress_engine(wrong_when_late, n=2**16) is None
    assert stress_engine(wrong_when_late, n=n, executor=NewestFirst(5)) == alone
    with ThreadPoolExecutor(3) as pool:
        assert stress_engine(wrong_when_late, n=10**18, executor=pool) == alone
        assert stress_engine(right, n=70_000, executor=pool) is None


def test_only_the_executor_runs_the_engine():
    threads = set()

    def engine(cells):
        threads.add(threading.current_thread())
        return stops_at_three(cells)

    with ThreadPoolExecutor(1) as pool:
        assert stress_engine(engine, n=300, executor=pool) == stress_engine(stops_at_three)
        with pytest.raises(ValueError, match="expected integers"):
            stress_engine(lambda cells: None, executor=pool)
    assert threading.current_thread() not in threads


@pytest.mark.slow
def test_memory_stays_flat():
    def peak(n):
        tracemalloc.start()
        stress_engine(lambda cells: Boards(cells).resolve().chains, n=n)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(10 * 2**16) < 1.2 * peak(2 * 2**16)


def test_ctrl_c():
    with stopped_by_ctrl_c():
        stress_engine(right, n=10**18)


def test_progress(capsys):
    quiet = stress_engine(stops_at_three, n=300)
    assert capsys.readouterr() == ("", "")
    assert stress_engine(stops_at_three, n=300, progress=True) == quiet
    out, err = capsys.readouterr()
    assert (out, " 0/300 " in err, "smaller cases tried" in err) == ("", True, True)
