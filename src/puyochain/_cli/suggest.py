"""`puyochain suggest`."""

import json
import re
import shutil
from argparse import Namespace
from collections import deque
from itertools import islice

from puyochain._cli.sources import name_of, read_boards
from puyochain._cli.streams import may_use_color, print_verdict
from puyochain._engine.arguments import read_colors
from puyochain._engine.board import MOVES, Board, board_of_codes, rows_of
from puyochain._engine.constants import LETTERS
from puyochain._engine.trace import final_board
from puyochain._errors import BoardError
from puyochain._formats.drawing import Frame, terminal
from puyochain._formats.games import format_url
from puyochain._formats.games.replay import replay
from puyochain._formats.wording import describe_move
from puyochain._tools.player.suggest import Suggestion, suggest

NO_MOVE = 1
_WIDTH = 400  # a person has time for more than a game loop does


def run(arguments: Namespace) -> int:
    if arguments.top < 1:
        raise ValueError("--top must be at least 1")
    board, pairs, notes = _read_position(arguments.source, arguments.rows)
    if arguments.pairs is not None:
        pairs = _typed_pairs(arguments.pairs)
    if not pairs and not board.dead:
        name = name_of(arguments.source)
        raise ValueError(f"{name} has no pair to place; give the next ones, as in --pairs RG,BY")
    best = [] if board.dead else suggest(board, pairs, width=_WIDTH, workers=-1)[: arguments.top]
    if arguments.json:
        moves = [{**vars(each), "link": _link_after(board, pairs, each)} for each in best]
        position = {"board": rows_of(board), "pairs": pairs, "notes": notes}
        print_verdict(json.dumps({**position, "suggestions": moves}))
    else:
        no_move = "No move: the board is dead, as column 3 is 12 high."
        print_verdict("\n".join([*notes, _as_text(board, pairs, best) if best else no_move]))
    return 0 if best else NO_MOVE


def _read_position(source: str, rows: int | None) -> tuple[Board, list[str], list[str]]:
    """Return the board that a link's moves leave, its unplaced pairs, and notes on what changed."""
    boards, name, notes = list(islice(read_boards(source, rows), 2)), name_of(source), []
    if len(boards) != 1:
        raise BoardError(f"{name}: one board or link is expected")
    cells, link = boards[0]
    start, turns = board_of_codes(cells), link.turns if link else []
    if link and start != start.settle():
        notes.append("The link's floating puyos fall first, as on its site.")
        start = start.settle()
    try:
        start.legal_moves()  # refuses a floating board
        (last,) = deque(replay(start, turns), 1)
    except ValueError as error:
        raise BoardError(f"{name}: {error}") from None
    if not last.turn and last.chain.steps:
        notes.append(f"The board pops as it is, so its chain of {last.chain.chains} runs first.")
    return final_board(last.chain), [turn.pair for turn in turns[last.number :] if turn.pair], notes


def _typed_pairs(text: str) -> list[str]:
    try:
        pairs = [read_colors(word) for word in re.findall(r"[^\s,;/]+", text)]
    except BoardError as error:
        raise BoardError(f"--pairs: {error}; separate them, as in RG,BY") from None
    return [LETTERS[axis] + LETTERS[child] for axis, child in pairs]


def _link_after(board: Board, pairs: list[str], suggestion: Suggestion) -> str:
    return format_url(board, [(pairs[0], suggestion.move), *((pair, None) for pair in pairs[1:])])


def _as_text(board: Board, pairs: list[str], best: list[Suggestion]) -> str:
    frames, lines = [], []
    for rank, each in enumerate(best, 1):
        placed = board.place(pairs[0], each.move)
        new = (placed.to_array() != board.to_array()).nonzero()
        frames.append(Frame(rows_of(placed), frozenset(zip(*new, strict=True)), f"{rank}."))
        move = describe_move(pairs[0], *MOVES[each.move])
        lines += [f"{rank}. {move}: {_prospect(board, pairs[0], each)}"]
        lines += [f"   {_link_after(board, pairs, each)}"]
    heading = f"Next: {', '.join(pairs[:16])}{'...' if len(pairs) > 16 else ''}"
    drawing = terminal.draw(heading, frames, shutil.get_terminal_size().columns, may_use_color())
    return "\n".join([drawing, *lines])


def _prospect(board: Board, pair: str, suggestion: Suggestion) -> str:
    chain = f"a chain of {suggestion.chains}, {suggestion.score:,} points"
    if board.play(pair, suggestion.move).board.dead:
        return "it loses the game"
    if not suggestion.chains:
        return "no chain in sight"
    if suggestion.turns == 1:
        return f"fires {chain}"
    chain += f", in {suggestion.turns} moves"
    if suggestion.guesses == 1:  # every pair was known
        return f"leads to {chain}"
    return f"may lead to {chain}, in {suggestion.found} of {suggestion.guesses} guesses"
