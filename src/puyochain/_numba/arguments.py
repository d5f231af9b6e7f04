"""Checks the types of arguments, and widens their integers. Native code checks the values."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import intrinsic, overload, overload_method

from puyochain._engine.constants import COLUMNS
from puyochain._numba.linking import INLINED, call, inlined_overload

NO_COLUMNS = (0,) * COLUMNS


def method_of(kind: type, name: str = "") -> Callable[[Any], Any]:
    """Make a function a method, by default of its own name, compiled for whatever it is given."""

    def declare(function: Any) -> Any:
        choose = wraps(function)(lambda *arguments, **options: function)
        overload_method(kind, name or function.__name__, jit_options=INLINED)(choose)
        return function

    return declare


def forward(kind: type, name: str, function: Any) -> None:
    """Make a method that only passes its object to a native function."""

    def method(value: Any) -> Any:
        return function(value)

    method.__name__ = method.__qualname__ = name  # Numba links compiled functions by their names
    method_of(kind)(method)


def is_integer(kind: Any) -> bool:
    """An optional counts: that is the type of a variable that was None before it got a number."""
    kind = kind.type if isinstance(kind, types.Optional) else kind
    return isinstance(kind, types.Integer | types.IntEnumMember)


def holds_integers(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(map(is_integer, kind))
    if isinstance(kind, types.Array):  # Numba cannot iterate over one of no dimensions
        return kind.ndim == 1 and is_integer(kind.dtype)
    return isinstance(kind, types.IterableType) and is_integer(kind.iterator_type.yield_type)


@intrinsic
def as_integer(context: Any, number: Any) -> Any:
    if not is_integer(number):
        raise TypingError(f"an integer is expected, not {number}")
    # Numba casts the argument to the type in the signature, so only a uint64 needs any code.
    if getattr(number, "type", number) != types.uint64:  # an optional's `type` is its number's
        return types.int64(types.int64), lambda context, builder, _, values: values[0]

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call(builder, "narrow", values[0].type, values)

    return types.int64(types.uint64), lower


@intrinsic
def as_integers(context: Any, numbers: Any) -> Any:
    """Convert each item of a tuple to int64, as only a tuple of one type can be looped over."""
    widened = types.UniTuple(types.int64, len(numbers))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        items = [
            context.compile_internal(builder, widen, types.int64(kind), [item])
            for kind, item in zip(numbers, cgutils.unpack_tuple(builder, values[0]), strict=True)
        ]
        return context.make_tuple(builder, widened, items)

    return widened(numbers), lower


def widen(number: Any) -> Any:
    return as_integer(number)


def as_pair(pair: Any) -> tuple[int, int, int]:
    """Return its length, its axis and its child.

    This must not raise, or Numba would count references to an array on every call, atomically.
    """
    raise NotImplementedError("only for compiled code")


@inlined_overload(as_pair)
def choose_pair_reader(pair: Any) -> Any:
    if holds_integers(pair):
        if isinstance(pair, types.BaseTuple) and len(pair) == 2:
            return lambda pair: (2, as_integer(pair[0]), as_integer(pair[1]))
        if isinstance(pair, types.Array | types.List | types.ListType):
            return read_pair
    raise TypingError(f"a pair is two integers, in a tuple or an array, not {pair}")


def read_pair(pair: Any) -> Any:
    if len(pair) != 2:
        return len(pair), 0, 0
    return 2, as_integer(pair[0]), as_integer(pair[1])


def as_columns(columns: Any) -> tuple[int, tuple[int, ...]]:
    """Return how many are given, up to six, and six numbers that start with them."""
    raise NotImplementedError("only for compiled code")


@overload(as_columns, strict=False)
def choose_column_reader(columns: Any) -> Any:
    if columns in (types.none, types.Tuple(())):
        return lambda columns: (0, NO_COLUMNS)
    if not holds_integers(columns):
        raise TypingError(f"columns are column numbers, as only Boards takes a mask; not {columns}")
    if isinstance(columns, types.Tuple):
        return lambda columns: as_columns(as_integers(columns))
    return read_columns


def read_columns(columns: Any) -> Any:
    given, first_six = 0, NO_COLUMNS
    for column in columns:
        first_six = tuple_setitem(first_six, given, as_integer(column))
        given += 1
        if given == COLUMNS:
            break
    return given, first_six
