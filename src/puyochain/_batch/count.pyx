"""Batches as users hold them: NumPy arrays, or iterables of boards."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puyochain._batch import loops as batch
from puyochain._batch.threads import run_blocks, thread_count
from puyochain._errors import BoardError
from puyochain._input import forms as read
from puyochain._input.aliases import BoardsLike

WORDS = 18  # 16-bit words in a packed board
_NO_CELL = 7
_CODE_OF_LETTER = np.frombuffer(read.letter_codes(), np.uint8)


class PackedBatch:
    """Boards that are packed already, as an (N, WORDS) array that nothing writes to."""

    __slots__ = ("_packed",)
    _packed: NDArray[np.uint16]


def count_chains_batch(boards: BoardsLike, *, workers: int = 1) -> NDArray[np.int32]:
    """Return the length of each board's chain, as an int32 array.

    Parameters
    ----------
    boards
        An (N, 12, 6) or (N, 13, 6) array of codes or letters, a `Boards`, or an iterable
        of anything that `count_chains` takes. A contiguous uint8 array is read in place.
    workers
        The number of threads, or -1 for one on every core.

    Raises
    ------
    BoardError, TypeError
        As `count_chains` does, naming the board's index.
    """
    thread_count(workers)
    cells = _as_cells(boards)
    if cells is not None:
        return _run_on_cells(batch.count_cells, cells, np.empty(len(cells), np.int32), workers)
    packed = pack(boards)
    chains = np.empty(len(packed), np.int32)
    run_blocks(len(packed), lambda part: batch.count(packed[part], chains[part]), workers)
    return chains


def pack(boards: BoardsLike) -> NDArray[np.uint16]:
    if isinstance(boards, PackedBatch):
        return boards._packed
    cells = _as_cells(boards)
    if cells is not None:
        return _run_on_cells(batch.pack_cells, cells, np.empty((len(cells), WORDS), np.uint16), 1)
    if not isinstance(boards, Iterable) or isinstance(boards, str | bytes | Set | Mapping):
        kind = type(boards).__name__
        raise TypeError(f"boards must be an array or an iterable of boards in order, not {kind}")
    return np.frombuffer(read.pack_each(boards), np.uint16).reshape(-1, WORDS)


def _as_cells(boards: object) -> NDArray[Any] | None:
    """Return `boards` if it is an array with one cell in each element."""
    if not isinstance(boards, np.ndarray):
        return None
    boards = read.plain_array(boards)
    kind, size = boards.dtype.kind, boards.dtype.itemsize
    if kind not in "iu" and (kind, size) not in (("S", 1), ("U", 4)):
        return None  # rows, boards or objects: read one board at a time
    if boards.shape[1:] not in ((12, 6), (13, 6)):
        raise BoardError(f"shape {boards.shape}, where (N, 12, 6) or (N, 13, 6) is expected")
    return boards


def _run_on_cells(
    call: Callable[[NDArray[np.uint8], NDArray[Any]], bool],
    cells: NDArray[Any],
    out: NDArray[Any],
    workers: int,
) -> NDArray[Any]:
    def work(part: slice) -> None:
        codes = _to_codes(cells[part])
        if not call(codes, out[part]):
            index = part.start + int(np.argmax(codes.max(axis=(1, 2)) >= _NO_CELL))
            read.pack_each([cells[index]], first_index=index)  # raises, with the cell's place
            raise BoardError(f"board {index}: the array changed while it was read")

    run_blocks(len(cells), work, workers)
    return out


def _to_codes(cells: NDArray[Any]) -> NDArray[np.uint8]:
    """Convert to contiguous bytes. What is no cell stays above 6; it never wraps."""
    if cells.dtype == np.uint8:
        return np.ascontiguousarray(cells)
    # Seen as unsigned, a negative number is a large one, and a letter is its code point.
    unsigned = cells.view(np.dtype(f"u{cells.itemsize}").newbyteorder(cells.dtype.byteorder))
    codes = np.empty(cells.shape, np.uint8)
    np.minimum(unsigned, 255, out=codes, casting="unsafe")
    return codes if cells.dtype.kind in "iu" else _CODE_OF_LETTER[codes]
