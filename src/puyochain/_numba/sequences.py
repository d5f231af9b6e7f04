"""`Boards`, and what `triggers` gives in place of a tuple. Each points into an array."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.core.pythonapi import NativeValue, box, unbox
from numba.extending import intrinsic, make_attribute_wrapper, overload, register_model

from puyochain._engine.batch.boards import Boards
from puyochain._numba import linking
from puyochain._numba.arguments import as_integer
from puyochain._numba.collections import Collection, allocate
from puyochain._numba.linking import OBJECT, STATUS, call, inlined_overload, native
from puyochain._numba.values import FieldsModel, board_type, make_struct, trigger_type


class SequenceType(Collection):
    def __init__(self, name: str, item: Any, stored: Any) -> None:
        super().__init__(name)
        self.item = item
        self.fields = (
            ("length", types.int64),
            ("memory", types.MemInfoPointer(types.voidptr)),
            ("start", types.CPointer(stored)),
        )

    def take(self, context: Any, builder: Any, struct: Any, left: Any) -> tuple[Any, Any]:
        index = builder.sub(struct.length, left)
        if self == boards_type:
            item = linking.stack_slot(context, builder, board_type)
            call(builder, "board_at", STATUS, [struct.start, struct.length, index, item])
        else:
            item = builder.gep(struct.start, [index])
        return builder.load(item), builder.sub(left, left.type(1))


FIRED = types.Tuple((trigger_type, board_type))
triggers_type = SequenceType("BoardTriggers", FIRED, FIRED)
boards_type = SequenceType("Boards", board_type, types.uint16)
native_board_at = native(
    "board_at", board_type, types.CPointer(types.uint16), types.int64, types.int64, may_refuse=True
)

register_model(SequenceType)(FieldsModel)
make_attribute_wrapper(SequenceType, "length", "_length")
make_attribute_wrapper(SequenceType, "start", "_start")


# Making


@intrinsic
def make_triggers(context: Any, board: Any, most: Any, found: Any, min_chains: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        board, most, found, min_chains = (linking.as_argument(builder, value) for value in values)
        memory, start = allocate(context, builder, FIRED, most)
        count = call(builder, "fire_long_triggers", most.type, [board, found, min_chains, start])
        return make_struct(context, builder, triggers_type, [count, memory, start])

    return triggers_type(board_type, types.int64, types.int64, types.int64), lower


@overload(Boards, strict=False)
def choose_boards_maker(boards: Any) -> Any:
    """This also lets compiled code name the class, as `isinstance` needs."""
    return (lambda boards: boards) if boards == boards_type else None


@lower_constant(SequenceType)
def constant_boards(context: Any, builder: Any, kind: SequenceType, boards: Boards) -> Any:
    array_type = types.Array(types.uint16, 2, "C", readonly=True)
    words = context.make_constant_array(builder, array_type, boards._words)
    array = context.make_array(array_type)(context, builder, words)
    length = context.get_constant(types.int64, len(boards))
    return make_struct(context, builder, kind, [length, array.meminfo, array.data])


@unbox(SequenceType)
def unbox_boards(kind: SequenceType, given: Any, c: Any) -> Any:
    boards = c.context.make_helper(c.builder, kind)
    fields = [boards._get_ptr_by_name(name) for name in ("start", "length")]
    status = call(c.builder, "unbox_boards", STATUS, [given, *fields])
    failed = cgutils.is_not_null(c.builder, status)
    with c.builder.if_then(c.builder.not_(failed)):  # `memory` keeps the object alive
        start = c.builder.bitcast(boards.start, cgutils.voidptr_t)
        boards.memory = c.pyapi.nrt_meminfo_new_from_pyobject(start, given)
    return NativeValue(boards._getvalue(), is_error=failed)


@box(SequenceType)
def box_sequence(kind: SequenceType, value: Any, c: Any) -> Any:
    items = c.context.make_helper(c.builder, kind, value)
    name = "box_boards" if kind == boards_type else "box_triggers"
    boxed = call(c.builder, name, OBJECT, [items.start, items.length])
    c.context.nrt.decref(c.builder, kind, value)
    return boxed


# Reading


@inlined_overload(len)
def choose_len(items: Any) -> Any:
    return (lambda items: items._length) if isinstance(items, SequenceType) else None


@inlined_overload(operator.getitem)
def choose_getitem(items: Any, index: Any) -> Any:
    return {boards_type: get_board, triggers_type: get_trigger}.get(items)


def get_board(boards: Any, index: Any) -> Any:
    return native_board_at(boards._start, boards._length, as_integer(index))


def get_trigger(triggers: Any, index: Any) -> Any:
    place = as_integer(index)
    if not -len(triggers) <= place < len(triggers):
        raise IndexError("tuple index out of range")
    return triggers._start[place + len(triggers) if place < 0 else place]
