"""The Numba types of `Board`, `Outcome` and `Trigger`: plain structs, copied like numbers."""

import struct
from collections.abc import Sequence
from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel.models import StructModel
from numba.core.imputils import lower_constant
from numba.extending import (
    NativeValue,
    box,
    make_attribute_wrapper,
    overload_attribute,
    register_model,
    unbox,
)

from puyochain._engine.board import Board
from puyochain._numba.linking import INLINED, OBJECT, STATUS, VOID, as_argument, call, room_for


class Value(types.Hashable):
    """`fields` is the layout of its struct in symbols.pyx. A flag there is an int64."""

    fields: Sequence[tuple[str, Any]]


class BoardType(Value):
    fields = (("opaque", types.UniTuple(types.uint64, 6)), ("dead", types.int64))


board_type = BoardType("Board")


class OutcomeType(Value):
    fields = (
        ("board", board_type),
        *((name, types.int64) for name in ("chains", "score", "all_clear")),
    )


class TriggerType(Value):
    fields = tuple((name, types.int64) for name in ("chains", "score", "column", "color", "added"))


outcome_type, trigger_type = OutcomeType("Outcome"), TriggerType("Trigger")


class FieldsModel(StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.fields)


def box_value(kind: Value, value: Any, c: Any) -> Any:
    return call(c.builder, f"box_{kind.name.lower()}", OBJECT, [as_argument(c.builder, value)])


def unbox_value(kind: Value, given: Any, c: Any) -> Any:
    out = room_for(c.context, c.builder, kind)
    status = call(c.builder, f"unbox_{kind.name.lower()}", STATUS, [given, out])
    return NativeValue(c.builder.load(out), is_error=cgutils.is_not_null(c.builder, status))


for _kind in (BoardType, OutcomeType, TriggerType):
    register_model(_kind)(FieldsModel)
    box(_kind)(box_value)
    unbox(_kind)(unbox_value)
    for _name, _ in _kind.fields:
        _is_raw = _name in ("opaque", "dead", "all_clear")
        make_attribute_wrapper(_kind, _name, "_" * _is_raw + _name)


@overload_attribute(BoardType, "dead", jit_options=INLINED, strict=False)
def dead(board: Any) -> Any:
    return lambda board: board._dead != 0


@overload_attribute(OutcomeType, "all_clear", jit_options=INLINED, strict=False)
def all_clear(outcome: Any) -> Any:
    return lambda outcome: outcome._all_clear != 0


def make_struct(context: Any, builder: Any, kind: Any, values: Sequence[Any]) -> Any:
    return cgutils.make_anonymous_struct(builder, values, context.get_value_type(kind))


@lower_constant(BoardType)
def constant_board(context: Any, builder: Any, kind: Value, board: Board) -> Any:
    stored = struct.unpack("<18H", board._to_words())
    words = cgutils.pack_array(builder, [context.get_constant(types.uint16, n) for n in stored])
    out = room_for(context, builder, kind)
    call(builder, "from_words", VOID, [as_argument(builder, words), out])
    return builder.load(out)


@lower_constant(OutcomeType)
@lower_constant(TriggerType)
def constant_record(context: Any, builder: Any, kind: Value, record: Any) -> Any:
    values = []
    for name, field in kind.fields:
        value = getattr(record, name)
        value = value if field == board_type else int(value)
        values.append(context.get_constant_generic(builder, field, value))
    return make_struct(context, builder, kind, values)
