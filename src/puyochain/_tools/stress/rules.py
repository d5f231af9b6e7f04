"""The named rules in which an engine may differ. Each has a test and a hint.

The test says which cases meet the rule. A wrong answer is passed over if its case meets a skipped
rule, so the test must take in every case that such an engine can get wrong, and few others.

The hint says whether the rule explains a shrunk fault, and if so states it. Nothing can be taken
from a shrunk case, so whatever is unusual in it is to blame. No name is better than a wrong one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np

from puyochain._engine.batch.boards import Boards
from puyochain._engine.batch.results import Outcomes, Steps
from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.constants import COLUMNS, MIN_GROUP, ROWS, VISIBLE_ROWS, Color
from puyochain._engine.trace import trace
from puyochain._tools.stress import drawings
from puyochain._tools.stress.cases import UNREACHABLE, Case, Cases, Mask, Options, read_drawings
from puyochain._tools.stress.report import Fault, Field, Passed

_EVERY: tuple[Field, ...] = get_args(Field)
_SCORE: tuple[Field, ...] = ("score",)
_TWO_FOURS_AS_COLORS = 80 * 3 - 80  # the error, if two groups of one color count as two colors


class Probes(NamedTuple):
    """Asks the engine about simple cases, where one wrong answer could have several causes."""

    options: Options
    run: Callable[[Cases], Passed | Fault]  # with nothing skipped

    def fails(self, drawing: str) -> bool:
        cases = read_drawings(self.options, [drawing])
        return bool(cases) and isinstance(self.run(cases), Fault)

    def error(self, case: Case) -> int | None:
        """The engine's score less ours, if all else is right."""
        found = self.run(Cases.of([case], self.options.rows))
        if isinstance(found, Passed):
            return None if found.skipped else 0
        if found.field == "score" and isinstance(found.got, int):
            return found.got - case.placed().resolve().score
        return None

    def error_on(self, *drawn: str) -> int | None:
        """The error on the first drawing that the options allow, with an all clear prevented."""
        cases = read_drawings(self.options, drawn)
        return self.error(self.with_spare_puyo(cases.case(0)) or cases.case(0)) if cases else None

    def with_spare_puyo(self, case: Case) -> Case | None:
        """Add a puyo that is left over and changes nothing else."""
        score = case.placed().resolve().score
        for color, column in product("YBGR", (4, 3, 2, 1, 0, 5)):
            other = case._replace(board=case.board.drop(column, color))
            if self.options.select([other]):
                outcome = other.placed().resolve()
                if outcome.score == score and outcome.board != Board():
                    return other
        return None

    def counts_groups_as_colors(self) -> bool:
        return self.error_on(*drawings.TWO_FOURS) == _TWO_FOURS_AS_COLORS


class Facts:
    """What the tests ask about some cases, given the engine's final cells and the moves it refused.

    An engine that differs on purpose may be wrong in most cases, so all are tested at once.
    """

    def __init__(
        self, cases: Cases, probes: Probes, finals: Boards | None, refused: Mask | None
    ) -> None:
        given, self.probes, self.finals = Boards(cases.cells), probes, finals
        self.given_heights = given.heights
        self.cells = given.to_array()  # with the pair in place, if it is in reach
        self.hidden = self.cells[:, 0].copy()  # with the pair too, unless the engine refused it
        self.has_purple = (self.cells == Color.PURPLE).any((1, 2))
        self.loses_a_puyo = np.zeros(len(cases), np.bool_)
        if cases.plays is not None:
            legal, moves = cases.in_reach(given), cases.moves
            self.cells[legal] = given[legal].place(cases.pairs[legal], moves[legal]).to_array()
            played = legal if refused is None else legal & ~refused
            self.hidden[played] = self.cells[played, 0]
            self.has_purple |= (cases.pairs == Color.PURPLE).any(1)
            is_upright = moves[:, None] == np.arange(COLUMNS)  # moves 0 to 5, by their column
            self.loses_a_puyo = legal & (is_upright & (self.given_heights == VISIBLE_ROWS)).any(1)
        self.boards = Boards(self.cells)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.boards.resolve()

    @cached_property
    def steps(self) -> Steps:
        return self.boards.steps()

    def in_some_step(self, steps: Mask) -> Mask:
        return np.bincount(self.steps.parent[steps], minlength=len(self.cells)) > 0


class Diagnosis:
    """What the hints ask about a shrunk fault."""

    def __init__(self, fault: Fault, probes: Probes) -> None:
        self.case, self.field, self.got = fault.cases[-1], fault.field, fault.got
        self.probes, self.chain = probes, trace(self.case.placed())
        self.error = fault.got - self.chain.score if isinstance(fault.got, int) else 0
        self.sizes = [[len(group.cells) for group in step.groups] for step in self.chain.steps]
        self.colors = [len({group.color for group in step.groups}) for step in self.chain.steps]

    @cached_property
    def is_plain(self) -> bool:
        """If not, garbage or a hidden puyo may be there only to make the chain work."""
        if self.field == "score" and (_group_bonus(self) or _color_bonus(self)):
            return False
        return self.field != "reach" and self.chain.chains <= 2

    @cached_property
    def error_on_four(self) -> int | None:
        return self.probes.error_on(*drawings.lone_group(MIN_GROUP))

    @cached_property
    def has_our_formula(self) -> bool:
        """Otherwise every table would look wrong. Some engines add 1 to the sum of the bonuses."""
        one_more = {"RRRrr.": 50, drawings.TWO_COLORS: 80, drawings.colors_in_step_2(1): 40}
        adds_one = all(self.probes.error_on(text) == error for text, error in one_more.items())
        return self.error_on_four in (0, -40) and not adds_one


Hint = Callable[[Diagnosis], str | None]


class Rule(NamedTuple):
    covers: tuple[Field, ...]
    meets: Callable[[Facts], Any]  # a `Mask`, which NumPy's types cannot tell
    hint: Hint  # for a fault whose case meets the rule


RULES: dict[str, Rule] = {}  # of several rules with a hint, the first is named


def _rule(
    name: str, covers: tuple[Field, ...], meets: Callable[[Facts], Any]
) -> Callable[..., Hint]:
    return lambda hint: RULES.setdefault(name, Rule(covers, meets, hint)).hint


def read_rules(skip: Iterable[str]) -> tuple[str, ...]:
    if not isinstance(skip, Iterable):
        raise TypeError(f'skip must be names of rules, such as ["all-clear"], not {skip!r}')
    names = [skip] if isinstance(skip, str) else list(skip)
    for name in names:
        if not isinstance(name, str) or name not in RULES:
            raise ValueError(f"there is no rule {name!r} to skip; the rules are {', '.join(RULES)}")
    return tuple(dict.fromkeys(names))


def with_rule(fault: Fault, probes: Probes) -> Fault:
    """Name the rule that probably differs in a shrunk fault, if one does."""
    finals = None if fault.final is None else Boards([fault.final])
    facts = Facts(Cases.of(fault.cases, probes.options.rows), probes, finals, None)
    diagnosis = Diagnosis(fault, probes)
    if (facts.cells == Color.GARBAGE).any() and probes.fails(drawings.BURIED_GARBAGE):
        hint = "garbage: it takes up a cell. To test an engine that has none, use --no-garbage"
        return replace(fault, rule="garbage", hint=hint)
    for name in RULES if fault.reason == "wrong" else ["purple"]:  # the others need an answer
        rule = RULES[name]
        if fault.field in rule.covers and rule.meets(facts)[0] and (text := rule.hint(diagnosis)):
            return replace(fault, rule=name, hint=text)
    return fault


# The board


@_rule("purple", _EVERY, lambda facts: facts.has_purple)
def _purple(fault: Diagnosis) -> str | None:
    """With a color to spare, shrinking has tried that in its place. A crash needs no such proof."""
    letters = str(fault.case.board) + (fault.case.pair or "")
    if fault.got is not None and all(color in letters for color in drawings.COLOR_LETTERS):
        return None
    return "purple: it is a fifth color. To test an engine of four, use --colors 4"


@_rule("row-14", _EVERY, lambda facts: facts.loses_a_puyo)
def _row_14(fault: Diagnosis) -> str:
    return "row 14: a pair may stand on a column of 12, and its upper puyo is lost"


@_rule("hidden-garbage", _EVERY, lambda facts: (facts.cells[:, 0] == Color.GARBAGE).any(1))
def _hidden_garbage(fault: Diagnosis) -> str | None:
    hangs = isinstance(fault.got, Board) and ROWS in fault.got.heights
    if fault.is_plain and not hangs and not fault.probes.fails(drawings.HIDDEN_PUYO):
        return "garbage in the hidden row: it stays, and a pop below it does not clear it"
    return None


def _has_hidden_puyo(facts: Facts) -> Any:
    """Garbage there is a rule of its own, unless the engine lets it hang or has no hidden row."""
    is_garbage = facts.hidden == Color.GARBAGE
    meets = (facts.hidden != Color.EMPTY) & ~is_garbage
    if facts.finals is not None:
        meets |= facts.finals.to_array()[:, 0] > facts.outcomes.boards.to_array()[:, 0]
    if is_garbage.any() and facts.probes.fails(drawings.HIDDEN_PUYO):
        meets |= is_garbage
    return meets.any(1)


@_rule("hidden-row", _EVERY, _has_hidden_puyo)
def _hidden_row(fault: Diagnosis) -> str | None:
    """In a long chain, the answer must be that of 12 rows. Only a chain of 19 needs all 13."""
    without = Board(rows_of(fault.chain.start)[1:]).resolve()
    ignores_it = fault.field != "reach" and fault.got == getattr(without, fault.field)
    if fault.is_plain or (ignores_it and fault.chain.chains < 19):
        return "the hidden row: its puyos join no group and never pop, but they fall"
    return None


@_rule("death", _EVERY, lambda facts: facts.boards.dead)
def _death(fault: Diagnosis) -> str | None:
    has_no_obstacle = fault.field != "reach" or max(fault.case.board.heights) < VISIBLE_ROWS
    if fault.got in (0, UNREACHABLE) and has_no_obstacle:  # it played no chain, or refused
        return "death: a puyo atop the third column kills only if it is there after the chain"
    return None


@_rule("reach", ("reach",), lambda facts: (facts.given_heights >= 11).any(1))
def _reach(fault: Diagnosis) -> str:
    board, _, move = fault.case
    heights, (column, rotation) = board.heights, MOVES[move or 0]
    if board.dead:
        return "reach: no move is left once the third column is 12 high"
    if fault.case.is_in_reach():
        if min(heights[1], heights[3]) >= 12:
            return "reach: between two columns of 12 or more, a quick turn lifts the pair"
        if 11 in heights and max(heights) >= 12:
            return (
                "reach: a floor kick on any column of 11 in reach lifts the pair over those of 12"
            )
        return "reach: every move is in reach unless a column of 12 or more is in the way"
    if rotation == 2 and heights[column] == 12:
        return "reach: the axis never rests above the hidden row"
    if 13 in heights:
        return "reach: a column of 13 is a wall"
    return "reach: a column of 12 is passed only after a floor kick or a quick turn"


def _has_garbage_in_play(facts: Facts) -> Any:
    """A lone hidden puyo counts only if a step follows its fall, or the engine has no garbage."""
    hidden, visible = np.split(facts.cells == Color.GARBAGE, [1], axis=1)
    meets = visible.any((1, 2)) | (hidden.sum((1, 2)) * facts.outcomes.chains > 1)
    if hidden[~meets].any() and facts.probes.fails(drawings.BURIED_GARBAGE):
        meets |= hidden.any((1, 2))
    return meets


@_rule("garbage", _EVERY, _has_garbage_in_play)
def _garbage(fault: Diagnosis) -> str | None:
    hint = (
        "garbage: it is cleared by a pop directly beside, above or below it,\n"
        "but not across a wall, and it neither scores nor forms groups"
    )
    return hint if fault.is_plain else None


@_rule("walls", _EVERY, lambda facts: facts.boards.heights[:, [0, -1]].all(1))
def _walls(fault: Diagnosis) -> str | None:
    pops_more = fault.field == "chains" and not fault.chain.steps and fault.got != UNREACHABLE
    return "the walls: the first and last columns are not neighbors" if pops_more else None


# The score. A shrunk chain may keep steps that only hold the faulty one in place, so the hints
# ask the engine about each bonus alone.


@_rule("large-score", _SCORE, lambda facts: facts.outcomes.score >= 2**15)
def _large_score(fault: Diagnosis) -> str | None:
    if fault.error % 2**16 == 0 or fault.got in (2**15 - 1, 2**16 - 1, 99_999):
        return "the score's size: it does not fit 16 bits, and has no cap"
    return None


@_rule("all-clear", _SCORE, lambda facts: ~facts.outcomes.boards.heights.any(1))
def _all_clear(fault: Diagnosis) -> str | None:
    spare = fault.probes.with_spare_puyo(fault.case)
    error = fault.probes.error(spare) if spare else None
    if error is not None and error < fault.error:
        return "the all clear: it adds nothing to the score of its chain"
    return None


# No bonus is 1, so a step has a multiplier of 1 only if its bonuses add up to 0.
@_rule("multiplier", _SCORE, lambda f: f.in_some_step(f.steps.score == 10 * f.steps.puyos))
def _multiplier(fault: Diagnosis) -> str | None:
    hint = "the multiplier: it is at least 1, so a lone group of four scores 40"
    return hint if fault.error_on_four == -40 else None


@_rule("chain-power", _SCORE, lambda facts: facts.outcomes.chains > 1)
def _chain_power(fault: Diagnosis) -> str | None:
    """It is the term that is left if the bonuses are right. Shrinking ends a chain at its fault."""
    fits_last_step = fault.error % (10 * sum(fault.sizes[-1])) == 0
    forgets_steps = fault.got == fault.chain.steps[-1].score
    if not fits_last_step or forgets_steps or not fault.has_our_formula:
        return None
    is_a_bonus = _group_bonus(fault) or _color_bonus(fault)
    return None if is_a_bonus else f"the chain power of step {fault.chain.chains}"


@_rule("group-bonus", _SCORE, lambda f: f.in_some_step(f.steps.puyos > MIN_GROUP * f.steps.colors))
def _group_bonus(fault: Diagnosis) -> str | None:
    if not fault.has_our_formula:
        return None
    for size in sorted({size for sizes in fault.sizes for size in sizes} - {MIN_GROUP}):
        # With moves no probe has over 11, but shrinking keeps so large a group only if it must.
        is_needed = size > 11 and fault.case.pair and size in fault.sizes[-1]
        if is_needed or fault.probes.error_on(*drawings.lone_group(size)):
            return f"the bonus for a group of {size}"
    steps = zip(fault.sizes, fault.colors, strict=True)
    if any(len(sizes) > 1 and sum(sizes) > MIN_GROUP * colors for sizes, colors in steps):
        # Other rules explain a multiplier of 0 for two fours, and the bonus for two colors.
        fours, fives = (fault.probes.error_on(*x) for x in (drawings.TWO_FOURS, drawings.TWO_FIVES))
        for_colors = 300 if fours == _TWO_FOURS_AS_COLORS else 0
        if fours not in (None, 0, -80, _TWO_FOURS_AS_COLORS) or fives not in (None, for_colors):
            return "the group bonus: each group has its own, and they are added"
    return None


def _has_several_colors(facts: Facts) -> Mask:
    meets = facts.steps.colors > 1
    if (facts.steps.groups[~meets] > 1).any() and facts.probes.counts_groups_as_colors():
        meets = facts.steps.groups > 1
    return facts.in_some_step(meets)


@_rule("color-bonus", _SCORE, _has_several_colors)
def _color_bonus(fault: Diagnosis) -> str | None:
    if not fault.has_our_formula:
        return None
    for colors in sorted(set(fault.colors) - {1}):
        if _color_bonus_is_wrong(fault, colors):
            return f"the bonus for {colors} colors"
    if any(len(sizes) > 1 for sizes in fault.sizes) and fault.probes.counts_groups_as_colors():
        return "the color bonus: it counts the colors that pop, not the groups"
    return None


def _color_bonus_is_wrong(fault: Diagnosis, colors: int) -> bool:
    if colors == 2:
        return bool(fault.probes.error_on(drawings.TWO_COLORS))
    # A pair fires more colors only in a second step, so take out the errors of the two powers.
    one, several = (fault.probes.error_on(drawings.colors_in_step_2(n)) for n in (1, colors))
    first = fault.error_on_four
    if first is None or one is None or several is None:
        return False
    return several - first != colors * (one - first)
