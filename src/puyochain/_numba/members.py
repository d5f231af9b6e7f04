"""What compiled code sees of our classes: their constructors, and the members of `Board`."""

from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.extending import as_numba_type, intrinsic, overload, overload_attribute

from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import Board, Outcome, Trigger
from puyochain._engine.constants import COLUMNS, ROWS
from puyochain._numba.arguments import as_columns, as_integer, as_pair, forward, method_of
from puyochain._numba.linking import INLINED, native
from puyochain._numba.moves import make_expansion, moves_type
from puyochain._numba.sequences import boards_type, make_triggers
from puyochain._numba.values import BoardType, board_type, make_struct, outcome_type, trigger_type

TYPES = {Board: board_type, Outcome: outcome_type, Trigger: trigger_type, Boards: boards_type}
INTEGER, ADDRESS, EMPTY = types.int64, types.uintp, Board()
TWO, THREE, SIX, SEVEN = (types.UniTuple(INTEGER, length) for length in (2, 3, 6, 7))
PAIR = [INTEGER] * 3  # what as_pair gives

native_from_cells = native("from_cells", board_type, ADDRESS, TWO, TWO, INTEGER, may_refuse=True)
native_heights = native("heights", SIX, board_type)
native_cell = native("cell", INTEGER, board_type, *TWO, may_refuse=True)
native_to_cells = native("to_cells", types.none, board_type, ADDRESS)
native_group_sizes = native("group_sizes", types.none, board_type, ADDRESS)
native_place = native("place", board_type, board_type, *PAIR, INTEGER, may_refuse=True)
native_drop = native("drop", board_type, board_type, *TWO, may_refuse=True)
native_drop_garbage = native("drop_garbage", board_type, board_type, *TWO, SIX, may_refuse=True)
native_legal_moves = native("legal_moves", moves_type, board_type, *PAIR, may_refuse=True)
native_play = native("play", outcome_type, board_type, *PAIR, INTEGER, may_refuse=True)
native_frames = native("frames", TWO, board_type, *PAIR, INTEGER, may_refuse=True)
native_potential = native("potential", trigger_type, board_type, INTEGER, may_refuse=True)
native_find_triggers = native("find_long_triggers", TWO, board_type, *TWO, may_refuse=True)

member = method_of(BoardType)

# The members that take no argument, and the types of their results.
for _name, _result in (
    ("group_counts", THREE),
    ("color_counts", SEVEN),
    ("canonical_codes", SEVEN),
    ("mirror", board_type),
    ("canonical", board_type),
    ("settle", board_type),
    ("resolve", outcome_type),
):
    forward(BoardType, _name, native(_name, _result, board_type))
forward(BoardType, "__hash__", native("hash_of", INTEGER, board_type))

for _class, _kind in TYPES.items():
    as_numba_type.register(_class, _kind)  # for annotations, as those of a jitclass


@overload(isinstance, strict=False)
def choose_isinstance(value: Any, classes: Any) -> Any:
    if value not in TYPES.values():
        return None
    named = classes if isinstance(classes, types.BaseTuple) else [classes]
    found = any(TYPES.get(getattr(each, "typing_key", object)) == value for each in named)
    return lambda value, classes: found


# Making


@overload(Board, strict=False)
def choose_board_maker(board: Any = EMPTY) -> Any:
    if board is EMPTY or isinstance(board, types.Omitted | BoardType):
        return lambda board=EMPTY: board
    is_grid = isinstance(board, types.Array) and board.ndim == 2
    if not is_grid or not isinstance(board.dtype, types.Integer):
        raise TypingError(f"in Numba a board is made of a 2-D array of codes, not {board}")
    size = board.dtype.bitwidth // 8 * (-1 if board.dtype.signed else 1)
    # The array outlives the call, as our caller holds it.
    return lambda board=EMPTY: native_from_cells(
        board.ctypes.data, board.shape, board.strides, size
    )


@intrinsic
def make_record(context: Any, fields: Any) -> Any:
    kind = outcome_type if fields[0] == board_type else trigger_type

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return make_struct(context, builder, kind, cgutils.unpack_tuple(builder, values[0]))

    return kind(types.Tuple([field for _, field in kind.fields])), lower


@overload(Outcome, strict=False)
def choose_outcome_maker(board: Any, chains: Any, score: Any, all_clear: Any) -> Any:
    return make_outcome if board == board_type else None


def make_outcome(board: Any, chains: Any, score: Any, all_clear: Any) -> Any:
    return make_record((board, as_integer(chains), as_integer(score), int(bool(all_clear))))


@overload(Trigger, strict=False)
def choose_trigger_maker(chains: Any, score: Any, column: Any, color: Any, added: Any) -> Any:
    return make_trigger


def make_trigger(chains: Any, score: Any, column: Any, color: Any, added: Any) -> Any:
    pile = as_integer(column), as_integer(color), as_integer(added)
    return make_record((as_integer(chains), as_integer(score), *pile))


# Looking


@overload_attribute(BoardType, "heights", jit_options=INLINED, strict=False)
def heights(board: Any) -> Any:
    return lambda board: native_heights(board)


@member
def cell(board: Any, row: Any, column: Any) -> Any:
    return native_cell(board, as_integer(row), as_integer(column))


@member
def to_array(board: Any) -> Any:
    cells = np.empty((ROWS, COLUMNS), np.uint8)
    native_to_cells(board, cells.ctypes.data)
    return cells


@member
def group_sizes(board: Any) -> Any:
    sizes = np.empty((ROWS, COLUMNS), np.uint8)
    native_group_sizes(board, sizes.ctypes.data)
    return sizes


# Changing, with no chain


@member
def place(board: Any, pair: Any, move: Any) -> Any:
    length, axis, child = as_pair(pair)
    return native_place(board, length, axis, child, as_integer(move))


@member
def drop(board: Any, column: Any, color: Any) -> Any:
    return native_drop(board, as_integer(column), as_integer(color))


@member
def drop_garbage(board: Any, count: Any, columns: Any = None) -> Any:
    given, first_six = as_columns(columns)
    return native_drop_garbage(board, as_integer(count), given, first_six)


# Playing


@member
def legal_moves(board: Any, pair: Any = None) -> Any:
    if pair is None:
        return native_legal_moves(board, *as_pair((1, 2)))  # a two-color pair has every move
    return native_legal_moves(board, *as_pair(pair))


@member
def play(board: Any, pair: Any, move: Any) -> Any:
    length, axis, child = as_pair(pair)
    return native_play(board, length, axis, child, as_integer(move))


@member
def frames(board: Any, pair: Any, move: Any) -> Any:
    length, axis, child = as_pair(pair)
    return native_frames(board, length, axis, child, as_integer(move))


@member
def expand(board: Any, pair: Any) -> Any:
    length, axis, child = as_pair(pair)
    return make_expansion(board, axis, child, native_legal_moves(board, length, axis, child)._legal)


@member
def potential(board: Any, max_added: Any = 3) -> Any:
    return native_potential(board, as_integer(max_added))


@member
def triggers(board: Any, max_added: Any = 3, min_chains: Any = 1) -> Any:
    most, found = native_find_triggers(board, as_integer(max_added), as_integer(min_chains))
    return make_triggers(board, most, found, as_integer(min_chains))
