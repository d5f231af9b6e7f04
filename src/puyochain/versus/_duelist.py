"""`duelist`, a player that fights. It uses the public API alone, and is meant to be read.

It tries its tactics in turn, and builds its main chain if none applies. It has no memory: a line of
several moves is found again at each of them. Amounts are in garbage puyos, and times in frames.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puyochain import MOVES, Boards, Integer, Suggestion, Weights, beam_search, suggest
from puyochain.versus._attacks import Attacks, attacks
from puyochain.versus._match import Side

_Numbers = NDArray[np.int32]
_Mask = NDArray[np.bool_]

_ROW, _DEADLY_HEIGHT, _MAX_FALL, _ALL_CLEAR_BONUS = 6, 12, 30, 30
_MAIN_CHAIN = 115_000  # points, at which it fires unprovoked
_SOLO_CHAIN, _LARGE = 100_000, 20_000
_DEPTH = 16  # moves, at most, in any search

# Rough times. Each errs on the safe side: our own moves are slow, and the opponent's quick.
_OWN_MOVE, _THEIR_MOVE, _STEP = 60, 54, 80

_HARMLESS = 6  # garbage that is taken even if it could be cancelled
_BEARABLE = 18  # garbage that is not worth the main chain
_SAFE_HEIGHT, _SAFE_PUYOS = 9, 66  # of column 2 and on the board, once such garbage has fallen
_CRUMBS = 3  # that an answer may leave uncancelled
_KEPT = 0.15  # of its potential, that a small chain must leave. A few moves restore the rest
_LOW_START = 6  # the height up to which column 2 is built freely
_JAB, _JAB_STEPS, _JAB_MOVES = 10, 4, 2  # a jab sends at least so much, within so many
_MARGIN = 60  # by which a counter should beat the attack and the opponent's next chain

_WEIGHTS = Weights()
_SCOUT_WIDTH = 10
_SCOUT_GUESSES = (
    [(1, 2), (3, 4)],
    [(1, 3), (2, 4)],
    [(4, 1), (3, 2)],
)  # each repeats its two pairs
_AXIS_COLUMNS, _ROTATIONS = np.array(MOVES).T
_CHILD_COLUMNS = _AXIS_COLUMNS + np.array([0, 1, 0, -1])[_ROTATIONS]
_ON_START = np.sum([_AXIS_COLUMNS == 2, _CHILD_COLUMNS == 2], axis=0)  # each move's puyos there


def duelist(me: Side, opponent: Side | None = None, *, width: Integer = 60) -> int:
    """Read both boards, and answer, counter, harass or finish. Otherwise build, and quickly."""
    if opponent is None:
        return _plans(me, width, min(me.moves_left or _DEPTH, _DEPTH), _SOLO_CHAIN)[0].move
    mine, theirs = _View(me), _View(opponent)
    move = _defend(mine, theirs, width)
    for tactic in (_finish, _take_all_clear, _harass):
        if move is None and mine.threat <= _BEARABLE:
            move = tactic(mine, theirs)
    if move is None:
        move = _build(mine, theirs, width)
    return _unless_fatal(mine, move)


# Reading a side


class _View:
    """What one side can do. Each array has an entry for each of its `lines`."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.threat = sum(count for count, _ in side.incoming)
        self.replies: dict[int, int] = {}

    def garbage(self, score: ArrayLike) -> _Numbers:
        side, points = self.side, np.asarray(score)
        bonus = np.where(points > 0, _ALL_CLEAR_BONUS if side.all_clear else 0, 0)
        return np.asarray((side.carry + points) // side.target + bonus, np.int32)

    @cached_property
    def lines(self) -> Attacks:
        return attacks(self.side.board, self.side.pairs)

    @cached_property
    def sent(self) -> _Numbers:
        return self.garbage(self.lines.score)

    @cached_property
    def lengths(self) -> _Numbers:
        return np.asarray((self.lines.moves >= 0).sum(axis=1), np.int32)

    @cached_property
    def keeps_main(self) -> _Mask:
        return self.lines.boards.potential().score >= _KEPT * self.side.board.potential().score

    def in_time(self, due: int) -> _Mask:
        """Garbage falls only between moves, so a line is in time if its last move is chosen so."""
        moves, chosen_at = self.lines.moves, np.zeros(len(self.sent), np.int32)
        lines, boards = np.arange(len(moves)), Boards([self.side.board])[chosen_at]
        for turn, pair in enumerate(self.side.pairs[:-1]):
            goes_on = self.lengths[lines] > turn + 1
            lines, boards = lines[goes_on], boards[goes_on]
            chosen_at[lines] += boards.frames(pair, moves[lines, turn])[:, 0]
            boards = boards.place(pair, moves[lines, turn])
        return np.asarray((chosen_at == 0) | (chosen_at < due))

    def deadline(self, bearable: int) -> int | None:
        """When more than so much garbage will be due, if ever."""
        for count, due in self.side.incoming:
            bearable -= count
            if bearable < 0:
                return due
        return None

    def can_bear(self, most: int) -> int:
        heights = self.side.board.heights
        return max(min(most, (_SAFE_HEIGHT - heights[2]) * _ROW, _SAFE_PUYOS - sum(heights)), 0)

    def reply(self, frames: int) -> int:
        """Estimate the most that this side can send if it is attacked in so many frames."""
        due = self.deadline(2 * _ROW - 1)  # two rows end its building sooner
        free_frames = (frames if due is None else min(frames, due)) - self.side.chain_left
        moves = min(max(free_frames, 0) // _THEIR_MOVE + 2, _DEPTH)
        if moves not in self.replies:
            score = int(self.lines.score.max(initial=0))
            if moves > len(self.side.pairs):
                queues = [[*self.side.pairs, *guess * _DEPTH][:moves] for guess in _SCOUT_GUESSES]
                plans = beam_search(self.side.board, queues, width=_SCOUT_WIDTH)
                score = max(score, int(plans.score.max(axis=1).mean()))
            self.replies[moves] = int(self.garbage(score))
        return self.replies[moves]

    def best_move(self, allowed: _Mask, values: ArrayLike) -> int | None:
        """The first move of the allowed line with the highest value."""
        if not allowed.any():
            return None
        return int(self.lines.moves[np.where(allowed, values, -np.inf).argmax(), 0])


# Building


def _plans(me: Side, width: Integer, depth: int, goal: int) -> list[Suggestion]:
    return suggest(me.board, me.pairs, reward=_style, width=width, depth=depth, stop_at=goal)


def _style(parents: Boards, moves: _Numbers, chains: _Numbers, score: _Numbers) -> ArrayLike:
    """Build quickly, and keep column 2 low, so that a little garbage forces no answer.

    A pair that splits over two heights takes half as long again, and a pop wastes more.
    """
    heights, rows = parents.heights.ravel(), _ROW * np.arange(len(moves))
    splits = heights[rows + _AXIS_COLUMNS[moves]] != heights[rows + _CHILD_COLUMNS[moves]]
    too_high = _ON_START[moves] * (heights[rows + 2] + _ON_START[moves] > _LOW_START)
    return np.asarray(-500 * splits - 400 * too_high - 250 * chains)


def _build(mine: _View, theirs: _View, width: Integer) -> int:
    """Whoever fires first gives the other time to build. So put off a chain that they can beat."""
    plans = _plans(mine.side, width, _DEPTH, _MAIN_CHAIN)
    best = plans[0]
    fires_first = best.turns == 1 and best.score >= _LARGE and not (mine.threat or theirs.threat)
    if fires_first and mine.garbage(best.score) < theirs.reply(_STEP * best.chains):
        for plan in plans:
            is_likely = 2 * (plan.found or 0) > (plan.guesses or 0)
            if plan.turns != 1 and is_likely and plan.score >= 0.9 * best.score:
                return plan.move
    return best.move


# The tactics. Each returns a move, or None if it does not apply.


def _defend(mine: _View, theirs: _View, width: Integer) -> int | None:
    due = mine.deadline(mine.can_bear(_HARMLESS))
    if due is None:
        return None
    in_time = mine.in_time(due)
    move = _cancel(mine, in_time)
    if move is None:
        move = _finish(mine, theirs, in_time)
    if move is None and mine.threat > mine.can_bear(_BEARABLE):
        move = _counter(mine, theirs, width, due, in_time)
    return move


def _cancel(mine: _View, in_time: _Mask) -> int | None:
    """Answer with a chain that keeps the main one, and leaves the best board."""
    surplus = mine.sent - mine.threat
    enough = in_time & (surplus >= -_CRUMBS)
    if not enough.any():
        return None
    values = _WEIGHTS(mine.lines.boards) + 100 * np.minimum(surplus, _MAX_FALL)
    return mine.best_move(enough & mine.keeps_main, values - 2 * mine.lines.start)


def _counter(mine: _View, theirs: _View, width: Integer, due: int, in_time: _Mask) -> int | None:
    """Use the moves that are left to build a larger answer.

    It should not come later than it must, as the opponent builds a second chain meanwhile.
    """
    me, moves_left = mine.side, min(due // _OWN_MOVE + 1, _DEPTH)
    if moves_left <= len(me.pairs):
        # Against a middling attack, a chain that cancels little of it only wastes puyos.
        helps = (4 * mine.sent >= mine.threat) | (mine.threat >= 2 * _MAX_FALL)
        return mine.best_move(in_time & helps, mine.lines.score - mine.lines.start / 1000)

    own_chain_ends = 3 * _OWN_MOVE + _STEP * (me.board.potential().chains + 1)
    needed = mine.threat + theirs.reply(own_chain_ends) + _MARGIN
    plans = _plans(me, width, moves_left, needed * me.target)
    # `suggest` settles for a smaller chain as the board fills. Here that would only lose later.
    for plan in plans:
        gives_up = plan.turns == 1 and mine.garbage(plan.score) < mine.threat - _MAX_FALL
        if plan.turns and not gives_up:
            return plan.move
    return plans[0].move


def _finish(mine: _View, theirs: _View, allowed: _Mask | bool = True) -> int | None:
    """Fire the shortest chain that kills, whatever the opponent can reply in its time."""
    lethal = max((_DEADLY_HEIGHT - theirs.side.board.heights[2]) * _ROW, _MAX_FALL)
    lines, lead = mine.lines, mine.sent - mine.threat + theirs.threat
    kills = allowed & (lead >= lethal)
    if not kills.any():
        return None
    if theirs.threat and theirs.threat >= lethal + _MARGIN + theirs.reply(_DEPTH * _THEIR_MOVE):
        return None  # enough is on its way, so keep building in case they survive it
    kills &= lead >= lethal + theirs.reply(0)
    for steps in np.unique(lines.chains[kills]):
        best = np.where(kills & (lines.chains == steps), lead - lines.end / 10, -np.inf).argmax()
        if lead[best] >= lethal + theirs.reply(int(lines.end[best])):
            return int(lines.moves[best, 0])
    return None


def _take_all_clear(mine: _View, theirs: _View) -> int | None:
    """Unless it is a large chain, and the opponent's answer to it would meet an empty board."""
    lines = mine.lines
    if not lines.all_clear.any():
        return None
    reply = theirs.reply(int(lines.end[lines.all_clear].min()))
    is_safe = (mine.sent <= _BEARABLE) | (mine.sent + _ALL_CLEAR_BONUS > reply)
    return mine.best_move(lines.all_clear & is_safe, mine.sent - lines.end / 100)


def _harass(mine: _View, theirs: _View) -> int | None:
    """Jab with a small chain when the opponent's three pairs hold no answer to half of it.

    Their main chain counts as an answer: we would meet it with fewer puyos than they have.
    """
    lines = mine.lines
    jabs = (mine.sent - mine.threat >= _JAB) & (lines.chains <= _JAB_STEPS)
    jabs &= mine.lengths <= _JAB_MOVES
    if not jabs.any() or theirs.side.chain_left or theirs.threat:
        return None
    jabs &= mine.keeps_main & (mine.sent > 2 * theirs.sent.max(initial=0))
    jabs &= 2 * lines.boards.potential().score >= theirs.side.board.potential().score
    values = _WEIGHTS(lines.boards) + 200 * np.minimum(mine.sent, _MAX_FALL)
    return mine.best_move(jabs, values - 5 * lines.end)


def _unless_fatal(mine: _View, move: int) -> int:
    """If the move, and the garbage that falls after it, may kill us, fire the most that we can."""
    board, pair = mine.side.board, mine.side.pairs[0]
    outcome, frames = board.play(pair, move), sum(board.frames(pair, move))
    due = sum(count for count, wait in mine.side.incoming if wait <= frames)
    falling = min(max(due - int(mine.garbage(outcome.score)), 0), _MAX_FALL)
    if outcome.board.heights[2] + -(-falling // _ROW) < _DEADLY_HEIGHT:
        return move
    last_chance = mine.best_move(mine.lengths == 1, mine.lines.score)
    return move if last_chance is None else last_chance
