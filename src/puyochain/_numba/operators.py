"""What Python's operators and built-in functions do with our types in compiled code."""

import operator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import as_numba_type, intrinsic, lower_builtin, overload

from puyochain._engine.batch.boards import Boards
from puyochain._engine.board import Board, Outcome, Trigger
from puyochain._numba.arguments import method_of
from puyochain._numba.collections import Collection
from puyochain._numba.sequences import boards_type
from puyochain._numba.values import (
    OutcomeType,
    TriggerType,
    Value,
    board_type,
    outcome_type,
    trigger_type,
)

TYPES = {Board: board_type, Outcome: outcome_type, Trigger: trigger_type, Boards: boards_type}

for _class, _kind in TYPES.items():
    as_numba_type.register(_class, _kind)  # for annotations, as those of a jitclass


@overload(isinstance, strict=False)
def choose_isinstance(value: Any, classes: Any) -> Any:
    if value not in TYPES.values():
        return None
    named = classes if isinstance(classes, types.BaseTuple) else [classes]
    if any(TYPES.get(getattr(each, "typing_key", object)) == value for each in named):
        return lambda value, classes: True
    return lambda value, classes: False


# Equality


@intrinsic
def fields_of(context: Any, value: Any) -> Any:
    kind = types.Tuple([field for _, field in value.fields])

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items = [builder.extract_value(values[0], place) for place in range(len(kind))]
        return context.make_tuple(builder, kind, items)

    return kind(value), lower


def are_same(builder: Any, a: Any, b: Any) -> Any:
    if not isinstance(a.type, ir.Aggregate):
        return builder.icmp_unsigned("==", a, b)
    fields = [[builder.extract_value(each, at) for each in (a, b)] for at in range(len(a.type))]
    return reduce(builder.and_, [are_same(builder, *both) for both in fields])


@infer_global(operator.eq)
@infer_global(operator.ne)
class Comparing(AbstractTemplate):
    """Not overloads, which Numba cannot call while it reads a set that is given as an argument."""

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


# Identity. A value has none, so `is` compares its fields, as Numba does for a tuple.
# Those of a collection say where its items are, but for `memory`: each argument gets its own.


def lower_is(context: Any, builder: Any, signature: Any, values: Any) -> Any:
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
        if name != "memory":
            same = builder.and_(same, are_same(builder, *(getattr(s, name) for s in structs)))
    return same


for _ours in (Value, Collection):
    for _kinds in ((_ours, _ours), (_ours, types.Optional), (types.Optional, _ours)):
        lower_builtin(operator.is_, *_kinds)(lower_is)
