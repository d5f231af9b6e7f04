"""Finds the turn at which a replayed game meets a goal, by the same judge as `solve`."""

from puyochain._engine.trace import Trace, final_board
from puyochain._tools.puzzles.goal import Goal
from puyochain._tools.puzzles.solver import judge_turn


class GoalWatch:
    """Is called with each turn's chain, and tells whether it is the first to meet a goal."""

    def __init__(self, goal: Goal) -> None:
        self._goal, self._was_met, self._tally = goal, False, 0

    def __call__(self, chain: Trace) -> bool:
        if self._was_met:
            return False
        self._was_met, self._tally = judge_turn(
            self._goal, chain.start, final_board(chain), chain.chains, self._tally
        )
        return self._was_met
