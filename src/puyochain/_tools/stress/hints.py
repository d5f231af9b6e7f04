"""For each rule, whether it explains a wrong answer, and if so the sentence that states it.

Nothing can be taken from a shrunk case, or made plainer, so whatever is unusual in it is to blame.
No name is better than a wrong one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

from puyochain._engine.board import MOVES, Board, rows_of
from puyochain._engine.trace import Trace
from puyochain._tools.stress.cases import Case, Options, read_drawings
from puyochain._tools.stress.drawings import COLORS, layers
from puyochain._tools.stress.report import Field

_PLAIN_STEPS = 2  # in a longer chain, garbage or a hidden puyo may be there only to make it work
_SCORE_CAPS = (2**15 - 1, 2**16 - 1, 99_999)


@dataclass(frozen=True)
class Suspect:
    """A shrunk case that got a wrong answer."""

    case: Case
    chain: Trace  # ours, after the move if it is in reach
    field: Field
    got: object
    options: Options
    error_on: Callable[[Case], int | None]  # the engine's score less ours, if all else is right

    @property
    def error(self) -> int:
        assert isinstance(self.got, int)
        return self.got - self.chain.score

    @property
    def is_plain(self) -> bool:
        return self.field != "reach" and self.chain.chains <= _PLAIN_STEPS

    @cached_property
    def wrong_term(self) -> Literal["power", "groups", "colors"] | None:
        """Which term of the last step's multiplier is off."""
        sizes, colors = _last_step(self.chain)
        chains, (off_by, rest) = self.chain.chains, divmod(self.error, 10 * sum(sizes))
        if rest or _adds_one(self):
            return None
        earlier = [sum(len(group.cells) for group in step.groups) for step in self.chain.steps[:-1]]
        if any(puyos > 4 and self.error % (10 * puyos) == 0 for puyos in earlier):
            # A bonus of that step would explain it too, with the later ones only as props.
            is_second = chains == 2 and sizes == [4]
            return "power" if is_second and 40 * off_by in self.errors_of_step_2(1) else None
        # Without moves, shrinking has tried the last step alone, so its groups are not to blame.
        if chains > 1 and (sizes == [4] or self.case.pair is None):
            forgets_steps = self.got == self.chain.steps[-1].score
            return None if forgets_steps else "power"
        is_all_fours = sizes == [4] * colors
        if chains == 1 and (is_all_fours or colors == 1):
            return None if sizes == [4] else "colors" if is_all_fours else "groups"
        errors = self.errors_of_step_2(colors)  # several terms are in question
        if 40 * colors * off_by in errors:
            return "colors" if colors > 1 else "power"
        if 0 in errors and is_all_fours:
            return "power"
        return "groups" if 0 in errors and self.is_plain else None

    def errors_of_step_2(self, colors: int) -> tuple[int, ...]:
        """Ask about a second step with a four of each color. The first may have scored 0 or 40."""
        error = self.error_on_drawing(layers("GBYRP"[:colors]))
        return () if error is None else (error, error + 40)

    def error_on_drawing(self, drawing: str) -> int | None:
        cases = read_drawings(self.options, [drawing])
        return self.error_on(cases.case(0)) if cases else None


# The board


def purple(suspect: Suspect) -> str | None:
    """With a color to spare, shrinking has tried that in its place. A crash needs no such proof."""
    letters = str(suspect.case.board) + (suspect.case.pair or "")
    if suspect.got is not None and all(color in letters for color in COLORS):
        return None
    return "purple: it is a fifth color. To test an engine of four, use --colors 4"


def row_14(suspect: Suspect) -> str:
    return "row 14: a pair may stand on a column of 12, and its upper puyo is lost"


def hidden_garbage(suspect: Suspect) -> str | None:
    hint = "garbage in the hidden row: it stays, and a pop below it does not clear it"
    return hint if suspect.is_plain and not _hangs(suspect) else None


def hidden_row(suspect: Suspect) -> str | None:
    hint = "the hidden row: its puyos join no group and never pop, but they fall"
    return hint if suspect.is_plain or _ignores_hidden_row(suspect) else None


def _ignores_hidden_row(suspect: Suspect) -> bool:
    """Whether the answer is that of 12 rows. Only the longest chain cannot do with those."""
    without = Board(rows_of(suspect.chain.start)[1:]).resolve()
    is_alike = suspect.field != "reach" and suspect.got == getattr(without, suspect.field)
    return is_alike and suspect.chain.chains < 19


def _hangs(suspect: Suspect) -> bool:
    return isinstance(suspect.got, Board) and 13 in suspect.got.heights


def death(suspect: Suspect) -> str | None:
    is_out_of_the_way = suspect.field != "reach" or max(suspect.case.board.heights) < 12
    if suspect.got in (0, -1) and is_out_of_the_way:  # it played no chain, or refused
        return "death: a puyo in row 12 of column 3 kills only if it is there after the chain"
    return None


def reach(suspect: Suspect) -> str:
    board, _, move = suspect.case
    heights, (column, rotation) = board.heights, MOVES[move or 0]
    if board.dead:
        return "reach: no move is left once column 3 is 12 high"
    if move in board.legal_moves():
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


def garbage(suspect: Suspect) -> str | None:
    hint = (
        "garbage: it is cleared by a pop directly beside, above or below it,\n"
        "but not across a wall, and it neither scores nor forms groups"
    )
    return hint if suspect.is_plain else None


def walls(suspect: Suspect) -> str | None:
    pops_more = suspect.field == "chains" and not suspect.chain.steps and suspect.got != -1
    return "the walls: the first and last columns are not neighbors" if pops_more else None


# The score


def large_score(suspect: Suspect) -> str | None:
    if suspect.error % 2**16 == 0 or suspect.got in _SCORE_CAPS:
        return "the score's size: it does not fit 16 bits, and has no cap"
    return None


def all_clear(suspect: Suspect) -> str | None:
    """Ask again, with a puyo that is left over and changes nothing else."""
    spare = next(_with_a_spare_puyo(suspect), None)
    error = suspect.error_on(spare) if spare else None
    if error is not None and error < suspect.error:
        return "the all clear: it adds nothing to the score of its chain"
    return None


def _with_a_spare_puyo(suspect: Suspect) -> Iterator[Case]:
    for color, column in product("YBGR", (4, 3, 2, 1, 0, 5)):
        case = suspect.case._replace(board=suspect.case.board.drop(column, color))
        if suspect.options.select([case]):
            outcome = case.placed().resolve()
            if outcome.score == suspect.chain.score and outcome.board != Board():
                yield case


def multiplier(suspect: Suspect) -> str | None:
    hint = "the multiplier: it is at least 1, so a lone group of four scores 40"
    return hint if suspect.error == -40 and suspect.chain.chains == 1 else None


def chain_power(suspect: Suspect) -> str | None:
    hint = f"the chain power of step {suspect.chain.chains}"
    return hint if suspect.wrong_term == "power" else None


def group_bonus(suspect: Suspect) -> str | None:
    if suspect.wrong_term != "groups":
        return None
    size, *others = _last_step(suspect.chain)[0]
    if others:
        return "the group bonus: each group has its own, and they are added"
    return f"the bonus for a group of {size}"


def color_bonus(suspect: Suspect) -> str | None:
    hint = f"the bonus for {_last_step(suspect.chain)[1]} colors"
    return hint if suspect.wrong_term == "colors" else None


def _last_step(chain: Trace) -> tuple[list[int], int]:
    """The sizes of its groups, and how many colors they have."""
    groups = chain.steps[-1].groups
    return [len(group.cells) for group in groups], len({group.color for group in groups})


def _adds_one(suspect: Suspect) -> bool:
    """An engine that adds 1 to the terms' sum would otherwise be blamed for each of them."""
    errors = {"RRRrr.": 50, "rg..../RG..../RG..../RG....": 80, layers("G"): 40}
    return all(suspect.error_on_drawing(drawing) == error for drawing, error in errors.items())
