"""A chain, step by step."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import puyochain
from puyochain._engine.board import Board, record_steps, rows_of
from puyochain._formats.drawing import Frame, svg, terminal
from puyochain._formats.pickles import Record, reduce_record
from puyochain._names import public

Cells = tuple[tuple[int, int], ...]  # (row, column) into Board.to_array(), in reading order


@public
class Group(NamedTuple):
    """A group that pops: its `color`, as a code, and its `cells`."""

    color: int
    cells: Cells

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_record(self)


@public
@dataclass(frozen=True)
class Step(Record):
    """The `groups` that pop, the `garbage` cells cleared, the `score`, and the `board` after."""

    groups: tuple[Group, ...]
    garbage: Cells
    score: int
    board: Board


@public
@dataclass(frozen=True)
class Trace(Record):
    """The `steps` of the chain on the board `start`. Print it, or show it in a notebook."""

    start: Board
    steps: tuple[Step, ...]

    @property
    def chains(self) -> int:
        """The chain's length."""
        return len(self.steps)

    @property
    def score(self) -> int:
        """The chain's Tsu score."""
        return sum(step.score for step in self.steps)

    def __str__(self) -> str:
        return terminal.draw(summary(self), frames(self))

    def _repr_svg_(self) -> str:
        return svg.draw([(summary(self), frames(self))])


@public
def trace(board: "puyochain.BoardLike") -> Trace:
    """Run the chain on anything that `Board` takes, and return every step of it."""
    start = Board(board)
    steps = (
        Step(tuple(Group(*group) for group in groups), garbage, score, after)
        for groups, garbage, score, after in record_steps(start)
    )
    return Trace(start, tuple(steps))


def final_board(chain: Trace) -> Board:
    return chain.steps[-1].board if chain.steps else chain.start


def summary(chain: Trace) -> str:
    if not chain.steps:
        return "nothing pops"
    length = "1 chain" if chain.chains == 1 else f"{chain.chains} chains"
    all_clear = ", all clear" if final_board(chain) == Board() else ""
    return f"{length}, {chain.score:,} points{all_clear}"


def frames(chain: Trace) -> list[Frame]:
    """The board before each step, with what vanishes marked, and then the final board."""
    drawn, board = [], chain.start
    for number, step in enumerate(chain.steps, 1):
        marked = frozenset(step.garbage).union(*(group.cells for group in step.groups))
        drawn.append(Frame(rows_of(board), marked, f"{number}: +{step.score:,}"))
        board = step.board
    return [*drawn, Frame(rows_of(board), caption="end" if drawn else "")]
