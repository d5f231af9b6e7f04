"""The named rules in which an engine may differ: which cases meet each, and when it is to blame.

A wrong answer is passed over if its case meets a skipped rule. So a rule must take in every case
that such an engine can get wrong, and few others. Meeting a rule is too little for blame, as
nearly every shrunk case is an all clear: a hint also looks at the answer.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np

from puyochain._engine.batch.boards import Boards
from puyochain._engine.batch.results import Outcomes, Steps
from puyochain._engine.constants import LETTERS
from puyochain._tools.stress import hints
from puyochain._tools.stress.cases import Bytes, Cases, Mask, is_in_reach
from puyochain._tools.stress.report import Field

_PURPLE, _GARBAGE = LETTERS.index("P"), LETTERS.index("#")


class Facts:
    """What the rules ask about some cases, given the engine's final cells and the moves it refused.

    An engine that differs on purpose may be wrong in most cases, so all are judged at once.
    """

    def __init__(
        self, cases: Cases, finals: Bytes | None = None, refused: Mask | None = None
    ) -> None:
        given, self._finals = Boards(cases.cells), finals
        self.given_heights = given.heights
        self.cells = given.to_array()  # with the pair in place, if it is in reach
        self._hidden = self.cells[:, 0].copy()  # with the pair too, unless the engine refused it
        self.has_purple = (self.cells == _PURPLE).any((1, 2))
        self.loses_a_puyo = np.zeros(len(cases), np.bool_)
        if cases.plays is not None:
            legal, moves = is_in_reach(given, cases.moves), cases.moves
            self.cells[legal] = given[legal].place(cases.pairs[legal], moves[legal]).to_array()
            played = legal if refused is None else legal & ~refused
            self._hidden[played] = self.cells[played, 0]
            self.has_purple |= (cases.pairs == _PURPLE).any(1)
            is_upright = moves[:, None] == np.arange(6)  # moves 0 to 5, by their column
            self.loses_a_puyo = legal & (is_upright & (self.given_heights == 12)).any(1)
        self.boards = Boards(self.cells)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.boards.resolve()

    @cached_property
    def steps(self) -> Steps:
        return self.boards.steps()

    def in_some_step(self, steps: Mask) -> Mask:
        return np.bincount(self.steps.parent[steps], minlength=len(self.cells)) > 0

    def has_hidden_puyo(self) -> Mask:
        """Garbage there is a rule of its own, unless the engine does not let it fall."""
        meets = (self._hidden != 0) & (self._hidden != _GARBAGE)
        if self._finals is not None:
            meets |= self._finals[:, 0] > self.outcomes.boards.to_array()[:, 0]
        return np.asarray(meets.any(1))

    def has_garbage_in_play(self) -> Mask:
        """One hidden puyo of garbage is in play only if a step follows its fall."""
        hidden, visible = np.split(self.cells == _GARBAGE, [1], axis=1)
        return np.asarray(visible.any((1, 2)) | (hidden.sum((1, 2)) * self.outcomes.chains > 1))


class Rule(NamedTuple):
    covers: tuple[Field, ...]
    meets: Callable[[Facts], Any]  # a `Mask`, which NumPy's types cannot tell
    hint: Callable[[hints.Suspect], str | None]  # of a shrunk case that meets it


_EVERY: tuple[Field, ...] = get_args(Field)
_SCORE: tuple[Field, ...] = ("score",)

# Of several rules with a hint, the first is blamed.
RULES = {
    "purple": Rule(_EVERY, lambda facts: facts.has_purple, hints.purple),
    "row-14": Rule(_EVERY, lambda facts: facts.loses_a_puyo, hints.row_14),
    "hidden-garbage": Rule(
        _EVERY, lambda facts: (facts.cells[:, 0] == _GARBAGE).any(1), hints.hidden_garbage
    ),
    "hidden-row": Rule(_EVERY, Facts.has_hidden_puyo, hints.hidden_row),
    "death": Rule(_EVERY, lambda facts: facts.boards.dead, hints.death),
    "reach": Rule(("reach",), lambda facts: (facts.given_heights >= 11).any(1), hints.reach),
    "garbage": Rule(_EVERY, Facts.has_garbage_in_play, hints.garbage),
    "walls": Rule(_EVERY, lambda facts: facts.boards.heights[:, ::5].all(1), hints.walls),
    "large-score": Rule(_SCORE, lambda facts: facts.outcomes.score >= 2**15, hints.large_score),
    "all-clear": Rule(_SCORE, lambda facts: ~facts.outcomes.boards.heights.any(1), hints.all_clear),
    # Only a lone group of four, in the first step, scores 40.
    "multiplier": Rule(
        _SCORE, lambda facts: facts.in_some_step(facts.steps.score == 40), hints.multiplier
    ),
    "chain-power": Rule(_SCORE, lambda facts: facts.outcomes.chains > 1, hints.chain_power),
    "group-bonus": Rule(
        _SCORE,
        lambda facts: facts.in_some_step(facts.steps.puyos > 4 * facts.steps.colors),
        hints.group_bonus,
    ),
    "color-bonus": Rule(
        _SCORE, lambda facts: facts.in_some_step(facts.steps.colors > 1), hints.color_bonus
    ),
}


def read_rules(skip: Iterable[str]) -> tuple[str, ...]:
    if not isinstance(skip, Iterable):
        raise TypeError(f'skip must be names of rules, such as ["all-clear"], not {skip!r}')
    names = [skip] if isinstance(skip, str) else list(skip)
    for name in names:
        if not isinstance(name, str) or name not in RULES:
            raise ValueError(f"there is no rule {name!r} to skip; the rules are {', '.join(RULES)}")
    return tuple(dict.fromkeys(names))


def blame(suspect: hints.Suspect, facts: Facts, has_answer: bool) -> tuple[str, str] | None:
    """The rule that probably differs, and its hint. `facts` are of the suspect's case alone."""
    for name in RULES if has_answer else ["purple"]:  # other names need the wrong answer
        rule = RULES[name]
        if suspect.field in rule.covers and rule.meets(facts)[0] and (hint := rule.hint(suspect)):
            return name, hint
    return None
