"""Calls the functions of symbols.pyx from compiled code, and passes their refusals on.

They are called by name, as an address in the code would forbid caching.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from llvmlite import binding, ir
from numba.core import callconv, cgutils, types
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import get_cython_function_address, lower_builtin, overload
from numba.np.ufunc.wrappers import _GufuncWrapper
from numba.parfors import parfor_lowering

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


# Numba raises an exception from a `prange` loop on the worker's thread, where it is lost, and has
# no hook for this. So we replace two steps of its compiler, only for loops that use our code: the
# first worker to fail fills in a FAILURE on the caller's stack, and the caller raises after the
# loop. An asynchronous exception would not do, as compiled code could not catch it.

REFUSED_CALL = ir.ArrayType(ir.IntType(64), 24)  # `refused_words` in symbols.pyx
FAILURE = ir.LiteralStructType([STATUS, callconv.excinfo_ptr_t, REFUSED_CALL])
numba_run_chunk, numba_run_loop = _GufuncWrapper.gen_loop_body, parfor_lowering.call_parallel_gufunc


def run_chunk(wrapper: Any, builder: Any, python: Any, body: Any, arguments: Any) -> Any:
    if not (wrapper.is_parfors and "puyochain" in wrapper.library.get_llvm_str()):
        return numba_run_chunk(wrapper, builder, python, body, arguments)
    kinds = wrapper.signature.return_type, wrapper.signature.args
    status, _ = wrapper.call_conv.call_function(builder, body, *kinds, arguments)
    with builder.if_then(status.is_error, likely=False):
        failure = builder.bitcast(builder.function.args[-1], FAILURE.as_pointer())
        code, exception, refused = (cgutils.gep(builder, failure, 0, field) for field in range(3))
        swap = builder.cmpxchg(code, STATUS(0), status.code, "monotonic")
        with builder.if_then(builder.extract_value(swap, 1)):
            builder.store(status.excinfoptr, exception)
            builder.store(builder.load(call(builder, "refused_call", refused.type, [])), refused)
    return status.code, status.is_error


def run_loop(lowerer: Any, body: Any, *others: Any) -> Any:
    if "puyochain" not in body.library.get_llvm_str():
        return numba_run_loop(lowerer, body, *others)
    builder, convention = lowerer.builder, lowerer.context.call_conv
    failure = cgutils.alloca_once_value(builder, FAILURE(None))
    address = builder.bitcast(failure, OBJECT)
    numba_run_loop(lowerer, body, *others)
    calls = [each for each in builder.block.instructions if isinstance(each, ir.CallInstr)]
    launch = [each for each in calls if each.callee.name.startswith(".kernel.")][-1]
    launch.replace_usage(launch.args[-1], address)  # a NULL that Numba passes on to every worker
    code, exception, refused = (cgutils.gep(builder, failure, 0, field) for field in range(3))
    status = convention._get_return_status(builder, builder.load(code), builder.load(exception))
    with builder.if_then(status.is_error, likely=False):
        builder.store(builder.load(refused), call(builder, "refused_call", refused.type, []))
        convention.return_status_propagate(builder, status)


_GufuncWrapper.gen_loop_body, parfor_lowering.call_parallel_gufunc = run_chunk, run_loop
