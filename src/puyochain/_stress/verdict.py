"""Puts a shrunk fault into a `Counterexample`, and names the rule that probably differs."""

from puyochain._board.board import MOVES, Board
from puyochain._board.trace import Trace, trace
from puyochain._formats.drawing import Frame, terminal
from puyochain._stress.answers import UNREACHABLE, Fault, right_answers
from puyochain._stress.asking import Engine, Program
from puyochain._stress.cases import Case, Cases, Options
from puyochain._stress.commands import reproducing_command
from puyochain._stress.reducing import Reduced
from puyochain._stress.report import DID_NOT_START, OUT_OF_TIME, Counterexample, paragraphs

_PLAIN_STEPS = 2  # in a longer chain, garbage or a hidden puyo may be there only to make it work
_NOTES = {
    "done": "",
    "out of time": OUT_OF_TIME,
    "did not recur": (
        "The fault could not be shrunk, as it did not recur. It may depend on chance, on memory "
        "that is never set,\non later cases of its batch, or on other copies of the engine that "
        "run at once."
    ),
    "stuck": (
        "The fault could not be shrunk, as the engine now fails on the empty board, which it "
        "passed at first.\nIt keeps state from one call to the next."
    ),
}


def counterexample(engine: Engine, options: Options, reduced: Reduced) -> Counterexample:
    (*earlier, case), fault, shrinking = reduced
    minimal = shrinking == "done"
    cases = Cases.of(reduced.story, options.rows)
    chains, score, finals = right_answers(cases[-1:])
    right: dict[str, int | Board] = {
        "chains": int(chains[0]),
        "score": int(score[0]),
        "board": finals[0],
        "reach": bool(chains[0] != UNREACHABLE),
    }
    never_ran = fault.at == 0 and not fault.started
    details = [DID_NOT_START * never_ran, fault.detail, _NOTES[shrinking]]
    if rule := minimal and probable_rule(case, fault, bool(earlier)):
        details.append(f"The rule that probably differs is {rule}.")
    if fault.final is not None:
        frames = [
            Frame(finals[0]._rows(), caption="expected"),
            Frame(fault.final._rows(), caption="got"),
        ]
        details.append(terminal.draw("The final boards:", frames))
    command = None
    if isinstance(engine, Program):
        command = reproducing_command(cases.text().decode().splitlines(), engine.words)
    return Counterexample(
        case.board,
        right[fault.field],
        fault.got,
        fault.reason,
        paragraphs(*details),
        minimal,
        command,
        fault.field,
        case.pair,
        case.move,
        tuple(
            board if pair is None or move is None else (board, pair, move)
            for board, pair, move in earlier
        ),
    )


def probable_rule(case: Case, fault: Fault, needs_earlier: bool) -> str | None:
    """Nothing can be taken from a shrunk case, so whatever is unusual in it is to blame."""
    if needs_earlier or fault.reason != "wrong":
        return None
    board, pair, move = case
    if pair is not None and move is not None:
        rules = [_rule_of_reach(board, move)] if fault.field == "reach" else []
        if _loses_a_puyo(board, move):
            rules.append("row 14: a pair may stand on a column of 12, and its upper puyo is lost")
        if rules:
            return ",\nor ".join(rules)
        board = board.place(pair, move)
    chain = trace(board)
    is_plain = chain.chains <= _PLAIN_STEPS
    return (_rule_of_popping(chain) if is_plain else None) or _rule_of_scoring(chain, fault)


def _loses_a_puyo(board: Board, move: int) -> bool:
    column, rotation = MOVES[move]
    return rotation == 0 and board.heights[column] == 12 and move in board.legal_moves()


def _rule_of_reach(board: Board, move: int) -> str:
    heights, (column, rotation) = board.heights, MOVES[move]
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


def _rule_of_popping(chain: Trace) -> str | None:
    hidden, *visible = chain.start._rows()
    if "#" in hidden:
        return "garbage in the hidden row: a pop below it does not clear it"
    if hidden != "......":
        return "the hidden row: its puyos join no group and never pop, but they fall"
    if "#" in "".join(visible):
        return (
            "garbage: it is cleared by a pop directly beside, above or below it,\n"
            "but not across a wall, and it neither scores nor forms groups"
        )
    if not chain.steps and all(chain.start.heights[::5]):
        return "the walls: the first and last columns are not neighbors"
    return None


def _rule_of_scoring(chain: Trace, fault: Fault) -> str | None:
    if fault.field != "score" or not chain.steps or not isinstance(fault.got, int):
        return None
    if (chain.score - fault.got) % 2**16 == 0 or fault.got in (2**15 - 1, 2**16 - 1):
        return "the score's size: it does not fit 16 bits"
    size = max(len(group.cells) for step in chain.steps for group in step.groups)
    colors = max(len({group.color for group in step.groups}) for step in chain.steps)
    if (size, colors) == (4, 1):
        return f"the chain power of step {chain.chains}" if chain.chains > _PLAIN_STEPS else None
    if chain.chains > _PLAIN_STEPS or (size > 4 and colors > 1):
        return None
    return f"the bonus for a group of {size}" if size > 4 else f"the bonus for {colors} colors"
