"""The Numba types of `Board`, `Outcome` and `Trigger`: structs, copied and compared by value."""

import operator
import struct
from collections.abc import Sequence
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel.models import StructModel
from numba.core.imputils import lower_builtin, lower_constant
from numba.core.pythonapi import NativeValue, box, unbox
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, make_attribute_wrapper, overload_attribute, register_model

from puyochain._engine.board import Board
from puyochain._numba.arguments import method_of
from puyochain._numba.linking import INLINED, OBJECT, STATUS, VOID, as_argument, call, stack_slot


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
    out = stack_slot(c.context, c.builder, kind)
    status = call(c.builder, f"unbox_{kind.name.lower()}", STATUS, [given, out])
    return NativeValue(c.builder.load(out), is_error=cgutils.is_not_null(c.builder, status))


for _kind in (BoardType, OutcomeType, TriggerType):
    register_model(_kind)(FieldsModel)
    box(_kind)(box_value)
    unbox(_kind)(unbox_value)
    for _name, _ in _kind.fields:
        _is_private = _name in ("opaque", "dead", "all_clear")
        make_attribute_wrapper(_kind, _name, f"_{_name}" if _is_private else _name)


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
    out = stack_slot(context, builder, kind)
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


# Equality


@intrinsic
def fields_of(context: Any, value: Any) -> Any:
    kind = types.Tuple([field for _, field in value.fields])

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_tuple(builder, kind, cgutils.unpack_tuple(builder, values[0]))

    return kind(value), lower


def are_same(builder: Any, a: Any, b: Any) -> Any:
    if not isinstance(a.type, ir.Aggregate):
        return builder.icmp_unsigned("==", a, b)
    fields = zip(cgutils.unpack_tuple(builder, a), cgutils.unpack_tuple(builder, b), strict=True)
    return reduce(builder.and_, [are_same(builder, *both) for both in fields])


@infer_global(operator.eq)
@infer_global(operator.ne)
class Comparing(AbstractTemplate):
    """An `overload` would not do: Numba cannot call one while it converts a set from Python."""

    def generic(self, arguments: Any, options: Any) -> Any:
        a, b = arguments
        return types.boolean(a, b) if isinstance(a, Value) and a == b else None


@lower_builtin(operator.eq, Value, Value)
def lower_equal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return are_same(builder, *values)


@lower_builtin(operator.ne, Value, Value)
def lower_unequal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.not_(are_same(builder, *values))


@method_of(OutcomeType, "__hash__")
@method_of(TriggerType, "__hash__")
def hash_record(record: Any) -> int:
    return hash(fields_of(record))


def lower_is(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A struct has no identity, so `is` compares its fields, as Numba does for a tuple."""
    kind, *others = {getattr(given, "type", given) for given in signature.args}
    if others:
        return cgutils.false_bit
    same, structs = cgutils.true_bit, []
    for given, value in zip(signature.args, values, strict=True):
        if isinstance(given, types.Optional):
            optional = context.make_helper(builder, given, value)
            same, value = cgutils.as_bool_bit(builder, optional.valid), optional.data
        structs.append(context.make_helper(builder, kind, value))
    for name, _ in kind.fields:
        if name != "memory":  # it differs for each argument, even if they are one `Boards`
            same = builder.and_(same, are_same(builder, *(getattr(s, name) for s in structs)))
    return same


def define_is(kind: type) -> None:
    for operands in ((kind, kind), (kind, types.Optional), (types.Optional, kind)):
        lower_builtin(operator.is_, *operands)(lower_is)


define_is(Value)
