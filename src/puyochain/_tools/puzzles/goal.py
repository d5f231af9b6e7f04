"""What a puzzle asks for, in words and in a link's digits."""

from dataclasses import dataclass, field
from typing import NamedTuple

import puyochain
from puyochain._engine.arguments import read_bounded, read_flag
from puyochain._engine.constants import CELLS, COLORS, COLUMNS, LETTERS, MIN_GROUP, VISIBLE_ROWS
from puyochain._errors import BoardError
from puyochain._formats.links.common import GoalDigits
from puyochain._formats.pickles import Record
from puyochain._names import public

ALL_PUYOS, ALL_COLORS = LETTERS[1:], LETTERS[1 : COLORS + 1]
MAX_NUMBER = 999
_MAX_DIGIT = 63


class _Kind(NamedTuple):
    digit: int  # in a link, for "exactly"; the next one is "at least"
    words: str


# In the order of solver.pyx's `Kind`. A kind ignores what its words do not mention.
KINDS = {
    "clear": _Kind(2, "clear all {puyos}"),
    "colors": _Kind(10, "pop {number} color{s} in total"),
    "count": _Kind(12, "clear {number} {counted} in total"),
    "chain": _Kind(30, "fire a chain of {number}"),
    "chain_and_clear": _Kind(32, "fire a chain of {number} and clear all {puyos}"),
    "colors_at_once": _Kind(40, "pop {number} color{s} at once"),
    "count_at_once": _Kind(42, "clear {number} {counted} at once"),
    "places": _Kind(44, "pop {number} group{s} of {puyos} at once"),
    "connection": _Kind(52, "pop a group of {number} {counted}"),
}
_VISIBLE, _LONGEST_CHAIN = VISIBLE_ROWS * COLUMNS, CELLS // MIN_GROUP
# The highest number that any board allows, and why.
_MOST = {
    **dict.fromkeys(("colors", "colors_at_once"), (COLORS, "there are only {} colors")),
    **dict.fromkeys(
        ("chain", "chain_and_clear"), (_LONGEST_CHAIN, "no board holds a chain of over {}")
    ),
    **dict.fromkeys(("count_at_once", "connection"), (_VISIBLE, "only {} cells are visible")),
    "places": (_VISIBLE // MIN_GROUP, "the visible cells hold at most {} groups that pop"),
}
# In the order of a link's digit.
_PUYO_WORDS = {
    ALL_PUYOS: "puyo",
    "R": "red puyo",
    "G": "green puyo",
    "B": "blue puyo",
    "Y": "yellow puyo",
    "P": "purple puyo",
    "#": "garbage puyo",
    ALL_COLORS: "colored puyo",
}


@public
@dataclass(frozen=True)
class Goal(Record):
    """What a move must do to solve a puzzle. `str()` says it in English.

    `kind` is "clear", "colors", "count", "chain", "chain_and_clear", "colors_at_once",
    "count_at_once", "places" or "connection". It must reach exactly `number`, or `at_least`
    that. `puyos` are those that count: all six, "RGBYP", or one letter. What a kind does not
    use is set to its default, so goals that mean the same are equal.
    """

    kind: str
    number: int = 0
    puyos: str = field(default=ALL_PUYOS, kw_only=True)
    at_least: bool = field(default=False, kw_only=True)

    def __init__(
        self,
        kind: str,
        number: "puyochain.Integer" = 0,
        *,
        puyos: str = ALL_PUYOS,
        at_least: bool = False,
    ) -> None:
        if not isinstance(kind, str) or kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.40}")
        at_least = read_flag(at_least, "at_least")
        count, letters = read_bounded(number, "number", 0, MAX_NUMBER), _read_puyos(puyos)
        if letters == "#" and kind in ("places", "connection"):
            raise ValueError(f"a goal of {kind} for garbage is meaningless: it forms no groups")
        if kind == "clear" and count:
            raise ValueError(f'"clear" takes no number: for {count} puyos, use "count"')
        words = KINDS[kind].words
        vars(self).update(
            kind=kind,
            number=count,
            puyos=letters if "{puyos}" in words or "{counted}" in words else ALL_PUYOS,
            at_least=at_least and "{number}" in words,
        )

    def __str__(self) -> str:
        puyo, plural = _PUYO_WORDS[self.puyos], "" if self.number == 1 else "s"
        number = f"{'at least' if self.at_least else 'exactly'} {self.number}"
        words = KINDS[self.kind].words
        return words.format(number=number, s=plural, puyos=f"{puyo}s", counted=puyo + plural)


def _read_puyos(puyos: str) -> str:
    if not isinstance(puyos, str):
        raise TypeError(f"puyos must be letters, not {type(puyos).__name__}")
    for letters in _PUYO_WORDS:
        if len(puyos) == len(letters) and set(puyos.upper()) == set(letters):
            return letters
    raise ValueError(
        f'puyos must be "{ALL_PUYOS}", "{ALL_COLORS}" or one of those letters, not {puyos!r:.40}'
    )


def why_impossible(goal: Goal) -> str | None:
    """Say why no turn on any board can meet a goal, if its number alone shows that."""
    if goal.kind in _MOST and goal.number > _MOST[goal.kind][0]:
        most, words = _MOST[goal.kind]
        return words.format(most)
    if goal.at_least or goal.puyos == "#":
        return None
    if goal.kind in ("count", "count_at_once", "connection") and 0 < goal.number < MIN_GROUP:
        return f"puyos pop in groups of {MIN_GROUP} or more"
    takes_any_color = len(goal.puyos) > 1 and goal.kind in ("count_at_once", "places")
    if goal.number == 0 and (takes_any_color or goal.kind in ("colors_at_once", "connection")):
        return f"every step pops a group of {MIN_GROUP} or more"
    return None


def goal_of_digits(digits: GoalDigits) -> Goal:
    kind_digit, puyos_digit, number = digits
    for kind, (digit, words) in KINDS.items():
        at_least = kind_digit == digit + 1 and "{number}" in words
        if kind_digit != digit and not at_least:
            continue
        if puyos_digit >= len(_PUYO_WORDS):
            raise BoardError(f"the link's goal is unknown: color {puyos_digit} is not 0 to 7")
        number = number if "{number}" in words else 0
        try:
            return Goal(kind, number, puyos=list(_PUYO_WORDS)[puyos_digit], at_least=at_least)
        except ValueError as error:
            raise BoardError(str(error)) from None
    raise BoardError(f"the link's goal is unknown: there is no kind {kind_digit}")


def digits_of_goal(goal: Goal) -> GoalDigits:
    if goal.number > _MAX_DIGIT:
        raise ValueError(f"a link holds a goal's number up to {_MAX_DIGIT}, not {goal.number}")
    return KINDS[goal.kind].digit + goal.at_least, list(_PUYO_WORDS).index(goal.puyos), goal.number
