"""Judges a game that is shown. It reads traces, where judge.pxd reads `solve`'s packed boards."""

from collections import Counter

from puyochain._engine.constants import LETTERS
from puyochain._engine.trace import Trace, final_board
from puyochain._tools.puzzles.goal import ALL_COLORS, KINDS, Goal


class GoalWatch:
    """Is called with each turn's chain, and tells whether it is the first to meet a goal."""

    def __init__(self, goal: Goal) -> None:
        self._goal, self._was_met = goal, False
        self._cleared: Counter[str] = Counter()  # by letter, in all turns so far

    def __call__(self, chain: Trace) -> bool:
        if self._was_met:
            return False
        goal, amounts = self._goal, self._amounts(chain)
        is_passed = goal.at_least and any(amount > goal.number for amount in amounts)
        self._was_met = goal.number in amounts or is_passed
        if goal.kind in ("clear", "chain_and_clear"):
            self._was_met &= set(goal.puyos).isdisjoint(str(final_board(chain)))
        return self._was_met

    def _amounts(self, chain: Trace) -> list[int]:
        """What the turn offers to be compared with the goal's number, by every kind's measure."""
        puyos = self._goal.puyos
        amounts: dict[str, list[int]] = {kind: [] for kind in KINDS}
        for step in chain.steps:
            groups = [(LETTERS[color], len(cells)) for color, cells in step.groups]
            sizes = [size for letter, size in groups if letter in puyos]
            amounts["colors_at_once"].append(len({letter for letter, _ in groups}))
            amounts["count_at_once"].append(sum(sizes) + len(step.garbage) * ("#" in puyos))
            amounts["places"].append(len(sizes))
            amounts["connection"] += sizes
            for letter, size in (*groups, ("#", len(step.garbage))):
                self._cleared[letter] += size
        amounts["colors"] = [sum(letter in self._cleared for letter in ALL_COLORS)]
        amounts["count"] = [sum(self._cleared[letter] for letter in puyos)]
        amounts["chain"] = amounts["chain_and_clear"] = [chain.chains]
        amounts["clear"] = [0]
        return amounts[self._goal.kind]
