"""Puts an engine's fault into words."""

from puyochain._engine.board import Board, rows_of
from puyochain._formats.drawing import Frame, terminal
from puyochain._tools.stress.answers import UNREACHABLE, right_answers
from puyochain._tools.stress.asking import Examiner, Program
from puyochain._tools.stress.cases import Cases
from puyochain._tools.stress.commands import reproducing_command
from puyochain._tools.stress.reducing import Reduced
from puyochain._tools.stress.report import DID_NOT_START, OUT_OF_TIME, Counterexample, paragraphs

_NOTES = {
    "done": "",
    "not tried": "The answer has the wrong form, so the case was not shrunk.",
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


def counterexample(examiner: Examiner, reduced: Reduced, index: int) -> Counterexample:
    (*earlier, case), fault = reduced.story, reduced.fault
    chains, score, finals = right_answers(Cases.of([case], examiner.options.rows))
    right: dict[str, int | Board] = {
        "chains": int(chains[0]),
        "score": int(score[0]),
        "board": finals[0],
        "reach": bool(chains[0] != UNREACHABLE),
    }
    never_ran = index == 0 and not fault.started
    details = [DID_NOT_START * never_ran, fault.detail, _NOTES[reduced.shrinking]]
    if reduced.rule:
        details.append(f"The rule that probably differs is {reduced.hint}.")
    if fault.final is not None:
        frames = [
            Frame(rows_of(finals[0]), caption="expected"),
            Frame(rows_of(fault.final), caption="got"),
        ]
        details.append(terminal.draw("The final boards:", frames))
    return Counterexample(
        case.board,
        right[fault.field],
        fault.got,
        "wrong" if fault.reason == "form" else fault.reason,
        paragraphs(*details),
        reduced.shrinking == "done",
        _command(examiner, reduced),
        fault.field,
        case.pair,
        case.move,
        tuple(
            board if pair is None or move is None else (board, pair, move)
            for board, pair, move in earlier
        ),
        reduced.rule,
        index,
    )


def wrong_form(examiner: Examiner, reduced: Reduced, index: int) -> ValueError:
    board, pair, move = reduced.story[-1]
    case = f"case {index:,}, {board!r}" + f" with pair {pair} and move {move}" * bool(pair)
    message = f"{reduced.fault.detail}. This is {case}"
    if reduced.shrinking == "did not recur":
        return ValueError(f"{message}, though only after many others, or by chance")
    command = _command(examiner, reduced)
    return ValueError(message + f"; to reproduce it: {command}" * bool(command))


def _command(examiner: Examiner, reduced: Reduced) -> str | None:
    if not isinstance(examiner.engine, Program):
        return None
    lines = Cases.of(reduced.story, examiner.options.rows).text().decode().splitlines()
    return reproducing_command(lines, examiner.engine.words)
