"""Functions that must do the same with and without `njit`, and the calls to make of each."""

import re

import numpy as np

from puyochain import Board, Boards, Color, Outcome, Trigger
from support import game_boards, mixed_boards, tall_boards, with_heights

SMALL, FLOATING = Board("R...../GG..../GRRR.."), Board("R...../......")
DEAD, WALLED = Board(with_heights([0, 0, 12, 0, 0, 0])), Board(with_heights([0, 13, 0, 0, 0, 0]))
CHAIN, TRIGGER = Board("RRRR..").resolve(), SMALL.potential()
SETTLED = [Board(), SMALL, DEAD, WALLED, Board("RRR...")]
SETTLED += map(Board, game_boards(12, seed=1) + tall_boards(12, seed=1))
ANY = [*SETTLED, FLOATING, *map(Board, mixed_boards(20, seed=1))]
WILD = [-1, 22, 64, 257, 2**32 + 1, -(2**63), 2**63 - 1]
HUGE = [np.uint64(2**63), np.uint64(2**64 - 1)]
MANY = Boards(ANY)
PAIRS = [(1, 2), (1, 1), (5, 3)]
BAD_PAIRS = [(0, 1), (1, 6), *((1, color) for color in WILD)]
PROGRAMS = {}


def program(calls):
    def add(function):
        PROGRAMS[function.__name__] = function, list(calls)
        return function

    return add


@program((board,) for board in ANY)
def look(board):
    counts = board.group_counts(), board.color_counts(), board.canonical_codes()
    changed = board.mirror(), board.canonical(), board.settle(), board.resolve()
    return board.heights, board.dead, board.to_array(), board.group_sizes(), counts, changed


def with_cell(code):
    cells = SMALL.to_array().astype(np.int64)
    cells[3, 4] = code
    return cells


@program(
    [
        *((board.to_array()[top:],) for board in ANY for top in (0, 1, 10, 13)),
        *((np.zeros(shape, np.uint8),) for shape in ((14, 6), (13, 5), (6, 13), (99, 6), (0, 2))),
        (np.full((12, 6), 255, np.uint8),),
        *((with_cell(code)[::-1, ::-1],) for code in (6, 7, *WILD)),
    ]
)
def make(cells):
    return Board(cells), Board(), Board(Board(cells))


PLAYS = [
    *((board, pair, move) for board in SETTLED for pair in PAIRS for move in range(22)),
    *((board, pair, 0) for board in (SMALL, FLOATING) for pair in PAIRS + BAD_PAIRS),
    *((board, (1, 2), move) for board in (SMALL, FLOATING) for move in WILD),
]


@program(PLAYS)
def frames(board, pair, move):
    return board.frames(pair, move=move)


@program(PLAYS)
def play(board, pair, move):
    outcome = board.play(pair, move=move)
    fields = outcome.board, outcome.board.dead, outcome.chains, outcome.score, outcome.all_clear
    return outcome, fields, Outcome(outcome.board, outcome.chains, 1, outcome.all_clear)


@program((board, np.array(pair), move) for board in SETTLED for pair in PAIRS for move in (0, 9))
def place(board, pair, move):
    mixed = Color.RED, np.uint8(pair[1])
    return board.place(pair, move), board.place([pair[0], 2], 2), board.place(mixed, np.int8(2))


@program(
    [
        *((board, turn % 6, 1 + turn // 3 % 6) for turn, board in enumerate(ANY)),
        *((SMALL, column, 1) for column in (6, *WILD)),
        *((SMALL, 0, color) for color in (0, 7, *WILD)),
    ]
)
def drop(board, column, color):
    return board.drop(column, color)


@program(
    [
        *((board, 7 * turn, np.arange(turn % 6)) for turn, board in enumerate(ANY)),
        *((SMALL, count, np.array([5])) for count in (0, 2, -5, *WILD)),
        *((SMALL, 1, np.array([column])) for column in (6, *WILD)),
        *((SMALL, 2, np.array(given)) for given in ([1, 1], [1, 2, 2], [1, 2, 9], range(99))),
        *((SMALL, count, np.arange(6)) for count in (5, 6)),
    ]
)
def drop_garbage(board, count, columns):
    first = board.drop_garbage(count, columns)
    return first, board.drop_garbage(12), board.drop_garbage(8, columns=(4, np.uint8(1)))


@program([*((board, 1 + n % 3) for n, board in enumerate(ANY)), *((SMALL, n) for n in (0, *WILD))])
def potential(board, max_added):
    best = board.potential(max_added=max_added)
    return board.potential(), Trigger(best.chains, best.score, best.column, best.color, best.added)


@program([*((board, 1 + n % 3) for n, board in enumerate(ANY)), *((SMALL, n) for n in (0, *WILD))])
def triggers(board, max_added):
    found = board.triggers(max_added)
    by_index = [found[index] for index in range(-len(found), len(found))]
    chains = [trigger.chains + left.dead for trigger, left in board.triggers()]
    return found, by_index, chains, not found, 1 if found else 0


@program([*((board, 1 + n % 3) for n, board in enumerate(ANY)), *((SMALL, n) for n in (0, 20))])
def long_triggers(board, min_chains):
    return board.triggers(min_chains=min_chains), len(board.triggers(2, min_chains=2))


@program(
    [
        *((board, row, row % 12 - 6) for board in ANY for row in range(-13, 13, 3)),
        *((SMALL, row, 0) for row in (-14, 13, *WILD)),
        *((SMALL, 0, column) for column in (-7, 6, *WILD)),
    ]
)
def cell(board, row, column):
    return board.cell(row, column)


@program((MANY[:n], at) for n in (0, 1, len(MANY)) for at in (0, -1, n - 1, n, -n, -n - 1, *WILD))
def many(boards, at):
    counted = [(place, board.heights) for place, board in enumerate(boards)]
    return boards[at], len(boards), counted, boards, Boards(boards)[-1], MANY[3], 1 if boards else 0


@program((number, call) for number in HUGE for call in range(8))
def huge(number, call):
    if call == 0:
        return SMALL.play((1, 2), number).score
    if call == 1:
        return SMALL.cell(number, 0)
    if call == 2:
        return SMALL.expand((1, 2))[number].score
    if call == 3:
        return SMALL.drop(0, number).cell(0, 0)
    if call == 4:
        return len(SMALL.triggers(number))
    if call == 5:
        return MANY[number].cell(0, 0)
    if call == 6:
        return SMALL.drop_garbage(number).cell(0, 0)
    return SMALL.drop_garbage(2, (1, number)).cell(0, 0)


EXPANSIONS = [*((board, pair) for board in ANY for pair in PAIRS), *((SMALL, p) for p in BAD_PAIRS)]


@program(EXPANSIONS)
def legal_moves(board, pair):
    moves = board.legal_moves(pair)
    by_index = [moves[index] for index in range(-len(moves), len(moves))]
    among = [move in moves for move in range(-70, 70)]
    return moves, board.legal_moves(), list(moves), by_index, among, not moves, 1 if moves else 0


@program((board,) for board in (SMALL, WALLED, DEAD))
def moves_as_numbers(board):
    moves = board.legal_moves()
    slices = list(moves[2:]), list(moves[::-2]), len(moves[:0])
    return sum(moves), sum(moves, 5), slices, np.array(moves, np.int32), np.asarray(moves) + 0.5


@program(EXPANSIONS)
def expand(board, pair):
    children = board.expand(pair)
    looked_up = [children[move] for move in children if move in children.keys()]  # noqa: SIM118
    views = children.keys(), children.values(), children.items()
    has = CHAIN in children.values(), 12 in children, len(children), len(children.items())
    return children, looked_up, list(children.items()), views, has


@program((board, at) for board in (SMALL, WALLED, DEAD) for at in (0, 2, 21, -22, -23, *WILD))
def missing(board, at):
    if at % 2:
        return board.legal_moves()[at]
    return board.expand((1, 2))[at].score


@program((board,) for board in (SMALL, WALLED, DEAD, FLOATING))
def catch(board):
    played = 0
    for move in range(-2, 24):
        try:  # noqa: SIM105
            played += 1 + board.play((1, 2), move).score
        except Exception:
            pass
    return played


@program((a, b) for a in SETTLED[:5] for b in SETTLED[:5])
def compare(a, b):
    outcomes, triggers = (a.resolve(), b.resolve()), (a.potential(), b.potential())
    kept = a if a.heights[0] < 99 else None
    same = a == b, a != b, kept == b, outcomes[0] == outcomes[1], triggers[0] != triggers[1]
    return same, hash(a), hash(outcomes[0]), hash(triggers[0])


@program([(SMALL, MANY)])
def identify(board, boards):
    moves, outcome, kept = board.legal_moves(), board.resolve(), board if len(boards) else None
    same = board is board, outcome is outcome, moves is moves, boards is boards, kept is board
    other = board is not board, board is DEAD, board is outcome, board is None
    ours = isinstance(board, Board), isinstance(boards, Boards), isinstance(outcome, (int, Outcome))
    return same, other, ours, isinstance(board, (Trigger, int)), isinstance(len(boards), Board)


@program([(CHAIN, (TRIGGER, DEAD)), (SMALL.resolve(), (Trigger(1, 2, 3, 4, 5), SMALL))])
def pass_through(outcome, both):
    return [outcome, CHAIN], [both[0], TRIGGER], [both[1], SMALL], both[1].dead, DEAD.dead


@program([(Board(),), (SMALL,), (WALLED,)])
def transpositions(board):
    table, distinct = {}, set()
    for first in board.expand((1, 2)).values():
        for second in first.board.expand((2, 1)).values():
            table[second.board] = first
            distinct.add(second.board)
    return list(table.items()), len(distinct), board in table


def plain(value):
    """A form that `==` compares whole, with the types."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    if isinstance(value, Board) or not hasattr(value, "__iter__"):
        return type(value), value
    return type(value), [plain(item) for item in (value.items() if type(value) is dict else value)]


def result_of(function, arguments):
    try:
        return plain(function(*arguments))
    except (ValueError, LookupError) as error:
        # Compiled code has no rng to advise, and no type to quote with a number.
        return type(error), re.sub(r", or an rng|np.uint64\((\d+)\)", r"\1", str(error))


def check(name, compiled):
    function, calls = PROGRAMS[name]
    for arguments in calls:
        found, expected = result_of(compiled, arguments), result_of(function, arguments)
        assert found == expected, (name, arguments, found, expected)


def compile_cached(name):
    from numba import njit

    return njit(cache=True, nogil=True)(PROGRAMS[name][0])


def check_from_cache():
    for name in PROGRAMS:
        check(name, compiled := compile_cached(name))
        assert compiled.stats.cache_hits, name
        assert not compiled.stats.cache_misses, name
