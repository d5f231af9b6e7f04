"""The stored form of our objects. Pickles name the two loaders, as attributes of `puyochain`.

A board is its 18 words (kernels/layout.pxd) in little-endian order, and one CRC-32 covers all
the boards. A record is its name, a dict of its fields, and a CRC-32 of those.

Version 1 left a record's arrays to NumPy, whose own pickles do not always load on an older NumPy.
Version 2 stores each as its dtype, shape and bytes.
"""

from __future__ import annotations

import pickle
import sys
import zlib
from typing import Any, SupportsIndex

from puyochain._names import public

VERSION = 2
_BOARD_BYTES = 36
StoredArray = tuple[str, tuple[int, ...], bytes]


class Record:
    """Makes a dataclass pickle by name, wherever it is defined.

    One that holds arrays is declared with `eq=False`, and so gets the comparison below.
    """

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(map(_are_equal, _fields_of(self).values(), _fields_of(other).values()))

    def __sizeof__(self) -> int:
        return super().__sizeof__() + sum(map(sys.getsizeof, _fields_of(self).values()))

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if type(self).__module__ == "puyochain":
            return reduce_record(self)
        return super().__reduce_ex__(protocol)  # a user's subclass, which our loader cannot find

    def __copy__(self) -> Any:
        return type(self)(**_fields_of(self))


def reduce_record(record: Any) -> tuple[Any, ...]:
    fields = _fields_of(record)
    checksum = zlib.crc32(_spell(fields))
    arrays = {
        name: (value.dtype.str, value.shape, value.tobytes())
        for name, value in fields.items()
        if _is_array(value)
    }
    fields |= dict.fromkeys(arrays)
    return _load_record, (VERSION, type(record).__name__, fields, checksum, arrays)


def reduce_words(kind: str, words: bytes) -> tuple[Any, ...]:
    return _load_words, (VERSION, kind, words, zlib.crc32(words))


@public
def _load_record(
    version: int,
    kind: str,
    fields: dict[str, Any],
    checksum: int,
    arrays: dict[str, StoredArray] | None = None,
) -> Any:
    found = _find_class(version, kind)
    damaged = pickle.UnpicklingError(f"this pickle of a {kind} is damaged")
    try:
        fields = fields | {name: _load_array(*stored) for name, stored in (arrays or {}).items()}
    except (TypeError, ValueError):
        raise damaged from None
    if zlib.crc32(_spell(fields)) != checksum:
        raise damaged
    return found(**fields)


@public
def _load_words(version: int, kind: str, words: bytes, checksum: int) -> Any:
    found = _find_class(version, kind)
    intact = type(words) is bytes and len(words) % _BOARD_BYTES == 0
    loaded = found._from_words(words) if intact and zlib.crc32(words) == checksum else None
    if loaded is None:
        raise pickle.UnpicklingError(f"this pickle of a {kind} is damaged")
    return loaded


def _load_array(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    import numpy as np

    stored = np.frombuffer(data, dtype).reshape(shape)
    return stored.astype(stored.dtype.newbyteorder("="))


def _fields_of(record: Any) -> dict[str, Any]:
    names = getattr(record, "_fields", None) or record.__dataclass_fields__
    return {name: getattr(record, name) for name in names}


def _is_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray" and value.dtype.kind in "biuf"


def _are_equal(a: Any, b: Any) -> bool:
    if _is_array(a) or _is_array(b):
        return bool(sys.modules["numpy"].array_equal(a, b))
    return bool(a == b)


def _spell(value: Any) -> bytes:
    """The same bytes on every platform. Our own objects are left out: each has its own checksum."""
    if type(value) in (dict, tuple):
        items = value.items() if type(value) is dict else value
        return b"(" + b",".join(map(_spell, items)) + b")"
    if type(value) in (int, bool, str):
        return ascii(value).encode()
    if _is_array(value):
        return bytes(value.astype("<f8" if value.dtype.kind == "f" else "<i8").tobytes())
    return b"?"


def _find_class(version: int, kind: str) -> Any:
    if version not in (1, VERSION):
        cause = f"is damaged or needs a newer puyochain; this reads 1 and {VERSION}"
        raise pickle.UnpicklingError(f"pickle format {version!r} {cause}")
    package = sys.modules["puyochain"]
    found = getattr(package, kind) if kind in package.__all__ else None
    if not any(hasattr(found, mark) for mark in ("__dataclass_fields__", "_fields", "_from_words")):
        raise pickle.UnpicklingError(f"puyochain has no {kind!r}; the pickle is damaged")
    return found
