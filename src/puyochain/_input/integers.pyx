"""Checks integer arguments."""

from cpython.number cimport PyIndex_Check, PyNumber_Index


cpdef object as_integer(object value, str name):
    # NumPy's bool is no subclass of bool, and passes for an index before NumPy 2.3.
    if type(value).__name__ in ("bool", "bool_") or not PyIndex_Check(value):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    return PyNumber_Index(value)


cpdef object check_integer(object value, str name, object lowest, object highest):
    """Return an integer argument as an int, if it lies in the range."""
    number = as_integer(value, name)
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest}, not {show_integer(number)}")
    return number


cdef str show_integer(object number):
    return str(number) if number.bit_length() <= 128 else "a huge number"
