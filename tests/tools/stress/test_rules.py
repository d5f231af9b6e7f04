"""Each rule is named, can be skipped, and hides only its own cases; `keep_going` lists them."""

import os
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from engines import QUIRKS, build_engine, right, with_quirks, with_wrong_entry

import oracle
from puyochain import Board, Boards, stress_engine
from puyochain._tools.stress.answers import Engine
from puyochain._tools.stress.cases import Case, Cases, Options, engine_cases
from puyochain._tools.stress.rules import RULES, Facts
from support import ROOT, run, to_rows

pytestmark = pytest.mark.slow

PATIENT = {"timeout": 60}  # for a slow machine, where the time limit is not the subject


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    if os.name != "posix":
        pytest.skip("needs cc")
    return build_engine(tmp_path_factory.mktemp("engine"))


def listed(found):
    return [(fault.rule, fault.field, fault.index) for fault in (found, *found.others)]


PLANTED = [
    ("purple is red", None, "purple", "board", 1, "purple"),
    ("row 14 stays", "legal", "row-14", "board", 23, "row 14"),
    ("row 14 refused", "all", "row-14", "reach", 23, "row 14"),
    ("hidden garbage", None, "hidden-garbage", "board", 13, "garbage in the hidden row"),
    ("spreads", None, "hidden-row", "board", 13, "the hidden row"),
    ("hidden stays", "legal", "hidden-row", "board", 11, "the hidden row"),
    ("early death", None, "death", "chains", 12, "death"),
    ("death refused", "legal", "death", "reach", 10, "death"),
    ("quick turn", "all", "reach", "reach", 24, "reach: between two columns"),
    ("floor kick", "all", "reach", "reach", 23, "reach: a floor kick"),
    ("no reach", "all", "reach", "reach", 12, "reach:"),
    ("diagonal", None, "garbage", "board", 6, "garbage:"),
    ("garbage below", "legal", "garbage", "board", 4, "garbage:"),
    ("garbage scores", None, "garbage", "score", 5, "garbage:"),
    ("garbage groups", None, "garbage", "chains", 4, "garbage:"),
    ("wall", None, "walls", "chains", 4, "the walls"),
    ("16 bits", None, "large-score", "score", 52, "the score's size"),
    ("all clear", "legal", "all-clear", "score", 2, "the all clear"),
    ("multiplier 0", None, "multiplier", "score", 4, "the multiplier"),
    ("step 19", None, "chain-power", "score", 76, "the chain power of step 19"),
    ("group of 10", None, "group-bonus", "score", 10, "the bonus for a group of 10"),
    ("color total", "legal", "group-bonus", "score", 10, "the group bonus: each group"),
    ("3 colors", "legal", "color-bonus", "score", 19, "the bonus for 3 colors"),
    ("5 colors", None, "color-bonus", "score", 20, "the bonus for 5 colors"),
]


@pytest.mark.integration
@pytest.mark.parametrize(("bug", "moves", "rule", "field", "most_puyos", "hint"), PLANTED)
def test_a_bug_is_shrunk_named_and_skipped(planted, bug, moves, rule, field, most_puyos, hint):
    options = {"n": 4096, "moves": moves, **PATIENT}
    found = stress_engine(planted(bug), **options)
    assert (found.reason, found.rule, found.field, found.minimal) == ("wrong", rule, field, True)
    assert sum(found.board.heights) <= most_puyos
    assert f"The rule that probably differs is {hint}" in found.detail
    answer = run(found.command, program=["sh", "-c"])[1].split()
    if field == "reach":
        assert (answer != ["-1"]) == found.got != found.expected
    else:
        got = {"chains": int(answer[0]), "score": int(answer[1]), "board": Board(answer[2])}
        assert got[field] == found.got != found.expected

    assert stress_engine(planted(bug), skip=[rule], **options) is None
    second, other = ("spreads", "hidden-row") if rule == "garbage" else ("diagonal", "garbage")
    assert stress_engine(planted(bug, second), skip=[rule], **options).rule == other


@pytest.mark.integration
@pytest.mark.parametrize(("bug", "rule"), [("floor kick", "reach"), ("row 14 refused", "row-14")])
def test_the_hidden_row_does_not_hide_a_refusal_to_enter_it(planted, bug, rule):
    engine = planted("spreads", bug)
    assert stress_engine(engine, moves="legal", skip=["hidden-row"], **PATIENT).rule == rule


def test_every_rule_is_planted_and_listed():
    assert {rule for _, _, rule, *_ in PLANTED} == set(RULES)
    page = (ROOT / "docs" / "random-testing.md").read_text("utf-8")
    tables = page.partition("| Rule |")[2].partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\|([^|]+)", tables, re.M))
    assert sorted(re.findall(r"`([\w-]+)`", first_cells)) == sorted(RULES)
    assert re.findall(r'"([\w-]+)"', stress_engine.__doc__.partition("them:")[2]) == list(RULES)
    assert ", ".join(RULES) in run("stress", "--help", env={"COLUMNS": "999"})[1]


def rules_by_the_oracle(board, pair, move):
    tall = oracle.heights(board)
    in_reach = move in oracle.legal_moves(tall)
    board = oracle.place(board, pair, move) if in_reach else board
    steps, (chains, score, final) = list(oracle.step_counts(board)), oracle.resolve(board)
    hidden, visible, heights = board[0], "".join(board[1:]), oracle.heights(board)
    return {
        "purple": "P" in hidden + visible + pair,
        "row-14": in_reach and move < 6 and tall[move] == 12,
        "hidden-garbage": "#" in hidden,
        "hidden-row": bool(hidden.strip(".#")),
        "death": oracle.is_dead(board),
        "reach": max(tall) >= 11,
        "garbage": "#" in visible or hidden.count("#") * chains > 1,
        "walls": bool(heights[0] and heights[5]),
        "large-score": score > 32_767,
        "all-clear": not any(oracle.heights(final)),
        "multiplier": chains > 0 and steps[0][0] == 4 * steps[0][1] and steps[0][2] == 1,
        "chain-power": chains >= 2,
        "group-bonus": any(
            puyos > 4 * groups or groups > colors for puyos, groups, colors, *_ in steps
        ),
        "color-bonus": any(colors > 1 for _, _, colors, *_ in steps),
    }


def test_which_cases_meet_each_rule(kernel):
    options = Options(0, 13, 5, True, "all")
    cases = engine_cases(options, range(150))
    facts = Facts(cases, Engine(right, options, 1).probes(), None, None)
    expected = [
        rules_by_the_oracle(to_rows(cells), *cases.case(at)[1:])
        for at, cells in enumerate(cases.cells)
    ]
    for name, rule in RULES.items():
        meets = rule.meets(facts).tolist()
        assert (meets, set(meets)) == ([met[name] for met in expected], {False, True}), name


@pytest.mark.integration
@pytest.mark.parametrize(
    ("moves", "bugs"),
    [
        (None, ["purple is red", "hidden garbage", "all clear", "multiplier 0", "color total"]),
        ("legal", ["purple is red", "wall", "all clear", "multiplier 0", "16 bits"]),
        ("all", ["no reach", "row 14 stays", "hidden stays", "death refused", "diagonal"]),
    ],
)
def test_five_rules_in_one_run(planted, moves, bugs):
    options = {"n": 4096, "moves": moves, **PATIENT}
    found = stress_engine(planted(*bugs), keep_going=True, **options)
    rules, _, indexes = zip(*listed(found), strict=True)
    assert sorted(rules) == sorted(rule for bug, _, rule, *_ in PLANTED if bug in bugs)
    assert list(indexes) == sorted(set(indexes))
    assert str(found).count("To reproduce it") == 5
    assert listed(pickle.loads(pickle.dumps(found))) == listed(found)
    assert stress_engine(planted(*bugs), skip=rules, **options) is None
    with ThreadPoolExecutor(2) as pool:
        shared = stress_engine(planted(*bugs), keep_going=True, workers=2, executor=pool, **options)
    assert (shared, listed(shared)) == (found, listed(found))


# Two boards on the two sides of each rule's boundary. The first does not meet it.
ELEVEN = "/".join(["G.....", "B....."] * 5) + "/G....."
BOUNDARIES = {
    "purple": ("Y.....", "P....."),
    "hidden-garbage": (f"#...../{ELEVEN}", f"#...../R...../{ELEVEN}"),
    "hidden-row": (f"R...../{ELEVEN}", f"Y...../R...../{ELEVEN}"),
    "death": ("/".join(["..G...", "..B..."] * 6)[7:], "/".join(["..G...", "..B..."] * 6)),
    "reach": (ELEVEN[7:], ELEVEN),
    "garbage": (f"#...../R...../{ELEVEN}", f"#...../{ELEVEN}"),
    "walls": ("R...G.", "R....G"),
    "all-clear": ("RRRRG.", "RRRR.."),
    "multiplier": ("RRRRR.", "RR.RR./RR.RR."),
    "chain-power": ("G...../RRRR../GG....", "G...../RRRR../GGGB.."),
    "group-bonus": ("RRRR../GGGG..", "RRRR../GGGGG."),
    "color-bonus": ("RR.RR./RR.RR.", "RR.GG./RR.GG."),
}


def meets(rule, cases):
    engine = Engine(right, Options(0, 13, 5, True, None), 1)
    return RULES[rule].meets(Facts(Cases.of(cases, 13), engine.probes(), None, None)).tolist()


@pytest.mark.parametrize("rule", BOUNDARIES)
def test_the_boundary_of_a_rule(rule):
    assert meets(rule, [Case(Board(text)) for text in BOUNDARIES[rule]]) == [False, True]


def test_the_boundary_of_row_14():
    kick = Board([row[0] * 2 + "...." for row in ELEVEN.split("/")])
    twelve = kick.drop(0, "R")  # a floor kick on column 1 reaches it
    assert meets("row-14", [Case(kick, "RY", 0), Case(twelve, "RY", 0)]) == [False, True]


def test_the_boundary_of_large_score():
    boards = Boards(engine_cases(Options(0, 13, 5, True, None), range(200_000)).cells)
    score = boards.resolve().score
    order = score.argsort()
    nearest = order[np.searchsorted(score[order], 32_768) + np.array([-1, 0])]
    assert np.ptp(score[nearest]) < 200
    assert meets("large-score", [Case(boards[int(at)]) for at in nearest]) == [False, True]


@pytest.mark.parametrize("kind", [np.int16, np.uint16])
def test_a_score_of_16_bits_is_named_and_skipped(kind):
    engine = altered(lambda cells, chains, score, _: (chains, score.astype(kind)))
    found = stress_engine(engine, n=4096, keep_going=True)
    assert [fault[0] for fault in listed(found)] == ["large-score"]


def named(engine, **options):
    return [fault[0] for fault in listed(stress_engine(engine, keep_going=True, **options))]


@pytest.mark.parametrize("moves", [None, "legal"])
@pytest.mark.parametrize("quirk", QUIRKS)
def test_each_way_to_score_wrongly_has_one_name(quirk, moves):
    assert named(with_quirks(quirk), n=1000, moves=moves) == [QUIRKS[quirk]]


@pytest.mark.parametrize("moves", [None, "legal"])
@pytest.mark.parametrize(
    "quirks",
    [
        ("five colors", "last group only"),
        ("five colors", "no group bonus"),
        ("multiplier 0", "first group only"),
        ("all clear", "last group only"),
        ("power 2", "color total"),
    ],
    ids=" and ".join,
)
def test_two_wrong_terms_are_both_named(quirks, moves):
    found = named(with_quirks(*quirks), n=1000, moves=moves)
    assert sorted(found, key=str) == sorted(QUIRKS[quirk] for quirk in quirks)


@pytest.mark.integration
def test_the_example_with_two_slips_keeps_its_scores_compared(planted):
    found = named(planted("5 colors", "last group"), n=4096, **PATIENT)
    assert found == ["color-bonus", "group-bonus"]


def test_a_bonus_for_each_of_two_fours_is_the_group_bonus():
    found = stress_engine(with_wrong_entry("group", 4, 1), n=300, moves="legal")
    assert found.rule == "group-bonus"


def test_a_multiplier_of_0_is_named_on_two_fours_of_one_color():
    engine = with_quirks("multiplier 0")
    assert stress_engine(engine, n=1000, skip="multiplier") is None
    found = stress_engine(engine, n=1000, skip="all-clear", moves="legal")
    assert found.rule == "multiplier"


def without(erase):
    """An engine that reads some puyos as empty cells, and lets the rest fall."""
    return lambda cells, *play: right(Boards(erase(cells)).settle().to_array(), *play)


@pytest.mark.parametrize(("moves", "fields"), [(None, 1), (None, 3), ("all", 1), ("all", 3)])
def test_an_engine_with_no_garbage_has_one_name_and_is_told_the_option(moves, fields):
    def engine(*case):
        return without(lambda cells: cells % 6)(*case)[:fields]

    assert named(engine, n=4096, moves=moves) == ["garbage"]
    assert "--no-garbage" in stress_engine(engine, n=4096, moves=moves).detail
    assert stress_engine(engine, n=4096, moves=moves, skip="garbage") is None


def test_an_engine_with_no_hidden_row_has_one_name():
    engine = without(lambda cells: cells * (np.arange(13) > 0)[:, None])
    assert named(engine, n=4096) == ["hidden-row"]


def test_an_engine_that_crashes_on_garbage_is_told_the_option():
    found = stress_engine(lambda cells: right(np.arange(6, dtype=np.uint8)[cells]))
    assert (found.reason, found.rule, "--no-garbage" in found.detail) == ("crash", "garbage", True)


def altered(change):
    """A right engine, but for `change(cells, chains, score, finals)`."""
    return lambda cells: change(cells, *right(cells))


@pytest.mark.parametrize(
    "engine",
    [
        altered(lambda cells, chains, score, _: (chains, 2 * score)),
        altered(lambda cells, chains, score, _: (chains, score + chains)),
        altered(lambda cells, chains, score, _: (chains, score + 2100 * (chains > 0))),
        altered(lambda cells, chains, *_: np.minimum(chains, 18)),
        with_wrong_entry("power", 1, 8),
    ],
    ids=["double", "a point a step", "a bonus for any chain", "18 steps", "first power"],
)
def test_a_fault_that_no_rule_explains_has_no_name(engine):
    found = stress_engine(engine, n=300)
    assert (found.rule, found.minimal, "probably" in str(found)) == (None, True, False)


@pytest.mark.integration
def test_one_added_to_every_multiplier_is_no_bonus(planted):
    assert listed(stress_engine(planted("multiplier + 1"), **PATIENT)) == [(None, "score", 1)]


@pytest.mark.integration
def test_a_term_is_told_from_the_others_with_the_multiplier_skipped(planted):
    options = {"moves": "legal", "skip": ["multiplier"], "n": 300, **PATIENT}
    assert stress_engine(planted("color total"), **options).rule == "group-bonus"
    assert stress_engine(planted("step 2"), **options).rule == "chain-power"


def test_an_engine_of_12_rows_that_gives_only_chains():
    def engine(cells):
        return right(cells[:, 1:])[0]

    assert stress_engine(engine, n=300).rule == "hidden-row"
    assert stress_engine(engine, n=4096, skip=["hidden-row"]) is None


@pytest.mark.parametrize(("steps", "rule"), [(2, "garbage"), (3, None)])
def test_garbage_is_blamed_only_in_a_short_chain(steps, rule):
    engine = altered(
        lambda cells, chains, *_: chains + (chains == steps) * (cells == 6).any((1, 2))
    )
    found = stress_engine(engine, n=4096)
    assert (found.expected, found.rule) == (steps, rule)


def test_a_fault_with_no_rule_ends_its_field_or_the_search():
    def change(cells, chains, score, finals):
        return chains + (chains == 7), 2 * score, np.where(finals == 3, 2, finals)

    found = stress_engine(altered(change), keep_going=True, n=10**18)
    assert [fault[:2] for fault in listed(found)] == [
        (None, "score"),
        (None, "board"),
        (None, "chains"),
    ]


def test_a_rule_of_the_score_covers_no_other_field():
    def change(cells, chains, score, finals):
        finals[chains > 0, -1, 5] = 1
        return chains, score - 40 * (chains > 0), finals

    assert stress_engine(altered(change), skip="multiplier", n=2).field == "board"


def test_where_reach_differs_nothing_else_is_compared():
    def engine(cells, pairs, moves):
        chains, score, finals = right(cells, pairs, moves)
        finals[chains < 0] = 0
        return np.abs(chains), score + (chains < 0), finals

    assert stress_engine(engine, moves="all", n=300).rule == "reach"
    assert stress_engine(engine, moves="all", n=300, skip=["reach"]) is None


def test_shrinking_honors_skip():
    engine = altered(lambda cells, chains, score, _: (chains, 2 * score))
    found = stress_engine(engine, skip=["multiplier", "all-clear"], n=300)
    assert (found.expected, sum(found.board.heights)) == (100, 6)


@pytest.mark.integration
def test_a_crash_is_never_passed_over(planted):
    found = stress_engine(planted("purple crash"), skip=["purple"], keep_going=True, **PATIENT)
    assert (found.reason, found.rule, found.others) == ("crash", "purple", ())
    assert "--colors 4" in found.detail


@pytest.mark.integration
def test_the_command_ends_with_the_list(planted):
    boards = Boards(engine_cases(Options(0, 13, 5, True, None), range(300)).cells)
    outcomes = boards.resolve()
    lone_fours = np.count_nonzero(boards.steps().score == 40)  # all that this bug gets wrong
    all_clears = np.count_nonzero(outcomes.all_clear)
    engine = planted("multiplier 0", "all clear", "garbage groups")
    words = ["stress", "--engine", "-n", 300, "--timeout", 60]
    status, out, _ = run(*words, "--skip", "all-clear", "--keep-going", "--", *engine)
    totals, multiplier, garbage, _, *advice = out.rpartition("\n\n")[2].splitlines()
    assert (status, totals) == (1, "Found 2 faults in 300 cases. Compared: chains, score, board.")
    assert re.fullmatch(r"  Wrong score in case \d+: rule multiplier", multiplier)
    assert garbage == "  Wrong answer in case 137: rule garbage"
    assert advice == [
        "To accept these differences: --skip all-clear --skip multiplier --skip garbage",
        "A skipped rule can hide other faults, so run again after a fix.",
    ]
    for bug, rule, count in [
        ("multiplier 0", "multiplier", lone_fours),
        ("all clear", "all-clear", all_clears),
    ]:
        status, out, _ = run(*words, "--skip", rule, "--", *planted(bug))
        assert (status, out.splitlines()[1]) == (
            0,
            f"Wrong answers passed over: {count} for {rule}.",
        )
