"""Calls the functions of symbols.pyx by name, as an address in the code would forbid caching."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import get_cython_function_address, lower_builtin, overload

from puyochain._numba import symbols
from puyochain._numba.refusal import Refusal

INLINED = {"forceinline": True}  # the options of an overload that only passes a call on
inlined_overload = partial(overload, jit_options=INLINED, strict=False)
VOID, STATUS, OBJECT = ir.VoidType(), ir.IntType(32), cgutils.voidptr_t

for _name in symbols.__pyx_capi__:
    binding.add_symbol(f"puyochain_{_name}", get_cython_function_address(symbols.__name__, _name))


def call(builder: Any, name: str, returned: Any, arguments: Sequence[Any]) -> Any:
    signature = ir.FunctionType(returned, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, f"puyochain_{name}")
    return builder.call(function, arguments)


def as_argument(builder: Any, value: Any) -> Any:
    """A number or a pointer is passed as it is, and anything larger by its address."""
    if isinstance(value.type, ir.IntType | ir.PointerType):
        return value
    return cgutils.alloca_once_value(builder, value)


def stack_slot(context: Any, builder: Any, kind: Any) -> Any:
    """Unlike `cgutils.alloca_once`, this does not zero the memory on every call."""
    with builder.goto_entry_block():
        return builder.alloca(context.get_value_type(kind))


def native(name: str, result: Any, *parameters: Any, may_refuse: bool = False) -> Any:
    """Return a function by which compiled code calls a symbol."""

    def function(*arguments: Any) -> Any:
        raise NotImplementedError(f"puyochain_{name} is only for compiled code")

    class Typing(ConcreteTemplate):
        key = function
        cases = (result(*parameters),)

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, *parameters)
    def lower(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        arguments = [as_argument(builder, value) for value in values]
        if result != types.none:
            arguments.append(stack_slot(context, builder, result))
        status = call(builder, name, STATUS if may_refuse else VOID, arguments)
        if may_refuse:
            with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
                context.call_conv.return_user_exc(builder, Refusal)
        return context.get_dummy_value() if result == types.none else builder.load(arguments[-1])

    return function
