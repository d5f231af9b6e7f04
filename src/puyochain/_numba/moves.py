"""What `legal_moves` and `expand` give in place of a tuple and a dict.

Each has `legal`, a bit for each move. An expansion also shares an array of outcomes, by move.
"""

import operator
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed
from numba.extending import box, intrinsic, make_attribute_wrapper, overload, register_model

from puyochain._engine.constants import MOVE_COUNT
from puyochain._numba.arguments import as_integer, forward
from puyochain._numba.collections import Collection, CollectionIterator, allocate
from puyochain._numba.linking import OBJECT, VOID, as_argument, call, inlined_overload, native
from puyochain._numba.values import FieldsModel, board_type, make_struct, outcome_type

refuse_key = native("refuse_key", types.none, types.int64, may_refuse=True)

ITEMS = {
    "keys": types.int64,
    "values": outcome_type,
    "items": types.Tuple((types.int64, outcome_type)),
}


class ByMove(Collection):
    """A collection with an item for each legal move. `items` is "keys", "values" or "items"."""

    def __init__(self, name: str, items: str) -> None:
        super().__init__(name)
        self.items, self.item = items, ITEMS[items]

    @property
    def iterator_type(self) -> Any:
        return ByMoveIterator(self)

    def take(self, context: Any, builder: Any, struct: Any, left: Any) -> tuple[Any, Any]:
        item = move = builder.cttz(left, cgutils.true_bit)
        if self.items != "keys":
            item = builder.load(builder.gep(struct.outcomes, [move]))
        if self.items == "items":
            item = context.make_tuple(builder, self.item, [move, item])
        return item, builder.and_(left, builder.sub(left, left.type(1)))


class MovesType(ByMove):
    fields = (("legal", types.int64),)


class ViewType(ByMove):
    fields = (
        ("legal", types.int64),
        ("memory", types.MemInfoPointer(types.voidptr)),
        ("outcomes", types.CPointer(outcome_type)),
    )


class ExpansionType(ViewType):
    pass


class ByMoveIterator(CollectionIterator):
    pass


moves_type, expansion_type = MovesType("LegalMoves", "keys"), ExpansionType("Expansion", "keys")
VIEWS = {items: ViewType(f"Expansion.{items}", items) for items in ITEMS}

for _kind in (MovesType, ViewType, ExpansionType, ByMoveIterator):
    register_model(_kind)(FieldsModel)
make_attribute_wrapper(ByMove, "legal", "_legal")
make_attribute_wrapper(ViewType, "outcomes", "_outcomes")


# Making


@intrinsic
def make_expansion(context: Any, board: Any, axis: Any, child: Any, legal: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        *arguments, legal = (as_argument(builder, value) for value in values)
        memory, outcomes = allocate(context, builder, outcome_type, legal.type(MOVE_COUNT))
        call(builder, "expand", VOID, [*arguments, outcomes])
        return make_struct(context, builder, expansion_type, [legal, memory, outcomes])

    return expansion_type(board_type, types.int64, types.int64, types.int64), lower


def add_view(view: ViewType) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return impl_ret_borrowed(context, builder, view, values[0])

    forward(ExpansionType, view.items, intrinsic(lambda context, kind: (view(kind), lower)))


for _view in VIEWS.values():
    add_view(_view)


# Back to Python


@box(MovesType)
def box_moves(kind: MovesType, value: Any, c: Any) -> Any:
    return call(c.builder, "box_moves", OBJECT, [c.builder.extract_value(value, 0)])


@box(ExpansionType)
@box(ViewType)
def box_view(kind: ViewType, value: Any, c: Any) -> Any:
    view = c.context.make_helper(c.builder, kind, value)
    name = "box_expansion" if kind == expansion_type else f"box_{kind.items}"
    boxed = call(c.builder, name, OBJECT, [view.legal, view.outcomes])
    c.context.nrt.decref(c.builder, kind, value)
    return boxed


# Looking up


@intrinsic
def count_bits(context: Any, bits: Any) -> Any:
    return types.intp(types.intp), lambda context, builder, _, values: builder.ctpop(values[0])


@inlined_overload(len)
def choose_len(moves: Any) -> Any:
    return (lambda moves: count_bits(moves._legal)) if isinstance(moves, ByMove) else None


@inlined_overload(operator.contains)
def choose_contains(moves: Any, move: Any) -> Any:
    if isinstance(moves, ByMove):
        return has_move if moves.items == "keys" else has_item
    return None


def has_move(moves: Any, move: Any) -> Any:
    bit = as_integer(move)
    return 0 <= bit < MOVE_COUNT and moves._legal >> bit & 1 != 0


def has_item(view: Any, wanted: Any) -> bool:
    for item in view:  # noqa: SIM110  (Numba compiles no generator expression)
        if item == wanted:
            return True
    return False


@inlined_overload(operator.getitem)
def choose_getitem(moves: Any, index: Any) -> Any:
    if moves == moves_type and isinstance(index, types.SliceType):
        return lambda moves, index: list(moves)[index]
    return {ExpansionType: get_outcome, MovesType: get_move}.get(type(moves))


def get_outcome(expansion: Any, move: Any) -> Any:
    if move in expansion:
        return expansion._outcomes[as_integer(move)]
    refuse_key(as_integer(move))
    raise KeyError  # never reached, as that has raised


def get_move(moves: Any, index: Any) -> Any:
    place, legal = as_integer(index), moves._legal
    if place < 0:
        place += len(moves)
    if not 0 <= place < len(moves):
        raise IndexError("tuple index out of range")
    if legal & legal + 1 == 0:  # the usual case, where no move is left out before the last
        return place
    for _ in range(place):
        legal &= legal - 1
    return count_bits(~legal & legal - 1)


# As a sequence of numbers


@overload(sum, strict=False)
def choose_sum(moves: Any, start: Any = 0) -> Any:
    return (lambda moves, start=0: sum(list(moves), start)) if isinstance(moves, ByMove) else None


@overload(np.array, strict=False)
@overload(np.asarray, strict=False)
def choose_array(moves: Any, dtype: Any = None) -> Any:
    return (lambda moves, dtype=None: np.array(list(moves), dtype)) if moves == moves_type else None
