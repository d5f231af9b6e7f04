"""What the collections of moves.py and sequences.py share: memory, iteration and truth."""

import operator
from collections.abc import Sequence
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl
from numba.extending import lower_builtin, register_model

from puyochain._numba.linking import inlined_overload
from puyochain._numba.values import FieldsModel, define_is, make_struct


class Collection(types.IterableType):
    """Its first field says which items it has, as a count or a set of bits. 0 means none."""

    fields: Sequence[tuple[str, Any]]
    item: Any

    @property
    def iterator_type(self) -> Any:
        return CollectionIterator(self)

    def take(self, context: Any, builder: Any, struct: Any, left: Any) -> tuple[Any, Any]:
        """Return the first of the items that are `left`, and the new value of `left`."""
        raise NotImplementedError


class CollectionIterator(types.SimpleIteratorType):
    def __init__(self, source: Collection) -> None:
        super().__init__(f"iter({source})", source.item)
        self.source = source
        self.fields = (("source", source), ("left", types.EphemeralPointer(types.int64)))


register_model(CollectionIterator)(FieldsModel)
define_is(Collection)


def allocate(context: Any, builder: Any, kind: Any, count: Any) -> tuple[Any, Any]:
    """Return reference-counted memory for `count` items, and a pointer to the first."""
    item = context.get_value_type(kind)
    size = builder.mul(count, count.type(context.get_abi_sizeof(item)))
    memory = context.nrt.meminfo_alloc_unchecked(builder, size)
    cgutils.guard_memory_error(context, builder, memory, "no memory for the result")
    return memory, builder.bitcast(context.nrt.meminfo_data(builder, memory), item.as_pointer())


@lower_builtin("getiter", Collection)
def start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    left = cgutils.alloca_once_value(builder, builder.extract_value(values[0], 0))
    iterator = make_struct(context, builder, signature.return_type, [values[0], left])
    return impl_ret_borrowed(context, builder, signature.return_type, iterator)


@lower_builtin("iternext", CollectionIterator)
@iternext_impl(RefType.BORROWED)
def take_next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0]
    iterator = context.make_helper(builder, kind, values[0])
    left = builder.load(iterator.left)
    any_left = cgutils.is_not_null(builder, left)
    result.set_valid(any_left)
    with builder.if_then(any_left):
        struct = context.make_helper(builder, kind.source, iterator.source)
        item, others = kind.source.take(context, builder, struct, left)
        builder.store(others, iterator.left)
        result.yield_(item)


@inlined_overload(operator.truth)
def choose_truth(items: Any) -> Any:
    return (lambda items: len(items) > 0) if isinstance(items, Collection) else None


@lower_builtin(bool, Collection)
def lower_bool(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.is_not_null(builder, builder.extract_value(values[0], 0))


@inlined_overload(operator.not_)
def choose_not(items: Any) -> Any:
    return (lambda items: len(items) == 0) if isinstance(items, Collection) else None
