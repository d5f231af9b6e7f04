"""Checks the pairs, moves and indexes that `Boards` is given, and makes private arrays of them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyochain._board.board import MOVES, read_move, read_pair
from puyochain._errors import BoardError, IllegalMoveError


def read_pairs(pairs: Any, n: int) -> NDArray[np.uint8]:
    """Return (n, 2) colors."""
    if not _holds_pairs(pairs):
        return np.broadcast_to(np.array(read_pair(pairs), np.uint8), (n, 2))
    _check_length(pairs, n, "pairs")
    return _read_many(read_pair, pairs, (n, 2), 1, 5)


def read_moves(moves: Any, n: int) -> NDArray[np.uint8]:
    """Return n indexes into MOVES."""
    if not _is_sequence(moves):
        return np.full(n, read_move(moves), np.uint8)
    _check_length(moves, n, "moves")
    return _read_many(read_move, moves, (n,), 0, len(MOVES) - 1)


def read_indexes(index: Any, n: int) -> NDArray[np.intp]:
    """Return the indexes that an integer, a sequence of them or a mask picks among n boards."""
    if isinstance(index, int) and not -n <= index < n:
        raise IndexError(f"the index is out of range for {n} boards")
    if isinstance(index, list | range) and not index:
        return np.empty(0, np.intp)
    if isinstance(index, np.ndarray) and hasattr(index, "mask"):
        raise TypeError("a masked array is no index; use its compressed() or filled() method")
    array = np.array(index)
    if array.dtype == np.bool_ and array.ndim == 1:
        if len(array) != n:
            raise IndexError(f"a mask of {len(array)} entries for {n} boards")
        return np.flatnonzero(array)
    if array.dtype.kind not in "iu" or array.ndim > 1 or isinstance(index, tuple):
        raise TypeError("Boards takes an integer, a slice, or a 1-D list or array of ints or bools")
    for extreme in (int(array.min()), int(array.max())) if array.size else ():
        if not -n <= extreme < n:
            raise IndexError(f"index {extreme} is out of range for {n} boards")
    return array.astype(np.intp, copy=False)


def _is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _holds_pairs(value: Any) -> bool:
    """Tell ["RG", "BY"] and [(1, 2), (3, 4)] from the single pairs ["R", "G"] and [1, 2]."""
    if not _is_sequence(value):
        return False
    if len(value) == 0:
        return True
    return _is_sequence(value[0]) or (isinstance(value[0], str) and len(value[0]) > 1)


def _check_length(values: Any, n: int, name: str) -> None:
    if len(values) != n:
        raise ValueError(f"{len(values)} {name} for {n} boards")


def _read_many(
    read: Callable[[Any], object], values: Any, shape: tuple[int, ...], lowest: int, highest: int
) -> NDArray[np.uint8]:
    if type(values) is np.ndarray:
        copy: NDArray[Any] = values.copy()  # another thread may be changing the original
        fits = copy.dtype.kind in "iu" and copy.shape == shape and copy.size
        if fits and lowest <= copy.min() and copy.max() <= highest:
            return copy.astype(np.uint8)
    checked = []
    for index in range(shape[0]):
        try:
            checked.append(read(values[index]))
        except (BoardError, IllegalMoveError, TypeError) as error:
            raise type(error)(f"board {index}: {error}") from None
    return np.array(checked, np.uint8).reshape(shape)
