"""The stored form of our objects. Pickles name this module and its loaders: never move them.

Version 1: a board is its 18 words (_kernels/layout.pxd) in little-endian order, and one CRC-32
covers all the boards. A record is its name, a dict of its fields, and a CRC-32 of those.
"""

from __future__ import annotations

import pickle
import zlib
from importlib import import_module
from typing import Any

VERSION = 1
_BOARD_BYTES = 36

# Where each kind of object is defined today.
_HOMES = {
    "_board.board": ("Board", "Outcome", "Trigger"),
    "_batch.boards": ("Boards",),
    "_board.game_links": ("Game",),
    "_stress": ("Counterexample",),
    "_random.survey": ("Survey",),
    "_board.trace": ("Trace", "Step", "Group"),
    "_batch.results": ("Outcomes", "Children", "Potentials", "Triggers"),
}


class Record:
    """Makes a dataclass pickle by name, wherever it is defined."""

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_record(self)


def reduce_record(record: Any) -> tuple[Any, ...]:
    fields = {name: getattr(record, name) for name in record.__match_args__}
    return load_record, (VERSION, type(record).__name__, fields, zlib.crc32(_spell(fields)))


def reduce_words(kind: str, words: bytes) -> tuple[Any, ...]:
    return load_words, (VERSION, kind, words, zlib.crc32(words))


def load_record(version: int, kind: str, fields: dict[str, Any], checksum: int) -> Any:
    found = _find_class(version, kind)
    if zlib.crc32(_spell(fields)) != checksum:
        raise pickle.UnpicklingError(f"this pickle of a {kind} is damaged")
    return found(**fields)


def load_words(version: int, kind: str, words: bytes, checksum: int) -> Any:
    found = _find_class(version, kind)
    intact = type(words) is bytes and len(words) % _BOARD_BYTES == 0
    loaded = found._from_words(words) if intact and zlib.crc32(words) == checksum else None
    if loaded is None:
        raise pickle.UnpicklingError(f"this pickle of a {kind} is damaged")
    return loaded


def _spell(value: Any) -> bytes:
    """The same bytes on every platform. Our own objects are left out: each has its own checksum."""
    if type(value) in (dict, tuple):
        items = value.items() if type(value) is dict else value
        return b"(" + b",".join(map(_spell, items)) + b")"
    if type(value) in (int, bool, str):
        return ascii(value).encode()
    if type(value).__name__ == "ndarray" and value.dtype.kind in "biu":
        return bytes(value.astype("<i8").tobytes())
    return b"?"


def _find_class(version: int, kind: str) -> Any:
    if version != VERSION:
        raise pickle.UnpicklingError(
            f"pickle format {version!r} is damaged or needs a newer puyochain; this reads {VERSION}"
        )
    for home, kinds in _HOMES.items():
        if kind in kinds:
            return getattr(import_module(f"puyochain.{home}"), kind)
    raise pickle.UnpicklingError(f"puyochain has no {kind!r}; the pickle is damaged")
