"""Feeds damaged input to our readers: python tests/fuzz.py SECONDS [TARGET...]

`.ci/sanitize tests/fuzz.py 180` runs it on the sanitizer build. A target fails if it crashes,
raises an error that the API does not promise, or accepts input and misreads it.
"""

import contextlib
import ctypes
import io
import pickle
import random
import re
import sys
import tempfile
import time
from argparse import Namespace
from collections import UserList, deque
from pathlib import Path

import numpy as np

import puyochain
from puyochain import Board, BoardError, Boards, count_chains, format_url, parse_url
from puyochain._cli import show, sources
from puyochain._formats.links import is_link
from support import CASES, KNOWN, read_in_pieces

FILES = [
    path.read_bytes() for path in sorted((CASES / "inputs").iterdir()) if path.stem != "expected"
]
BOARDS = [Board(case["board"]) for case in KNOWN]
SCRAPS = [
    *(bytes([byte]) for byte in b".RGP#o \t\n\r,;/%_~=?&09\0\xff[]()<>'|+-"),
    *(scrap.encode() for scrap in ("\u3000\U0001f600", "\uff32", "\U0001f534", ",,,,,\n")),
]
NARROW = {point + 0xFEE0: point for point in range(0x21, 0x7F)}


def mutate(rng, data):
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3, 8])):
        at, size = rng.randint(0, len(data)), rng.choice([0, 1, 1, 1, 2, 6, 7, 40])
        start = rng.randint(0, len(data))
        scraps = [b"", rng.choice(SCRAPS), rng.randbytes(1), data[start : start + size]]
        data = (
            data[:at]
            + rng.choice(scraps) * rng.choice([1] * 20 + [2, 2, 13, 4200])
            + data[at + size :]
        )
    return data


def any_link(rng):
    site = rng.choice(["puyop", "ishikawa", "pndsng", "nexus"])
    plays = [("RG", rng.choice([None, *range(22)])) for _ in range(rng.choice([0, 0, 3, 40]))]
    return format_url(rng.choice(BOARDS), plays * (site in ("puyop", "ishikawa")), site=site)


def any_sheet(rng):
    return "".join(
        ",".join(row).replace(".", "") + "\n" for row in str(rng.choice(BOARDS)).split()
    ).encode()


def text(rng):
    """The fast path and the general reader agree, and no puyo is invented."""
    rows = str(rng.choice(BOARDS)).replace("\n", rng.choice(["\n", "/", " ", "", "\r\n"]))
    data = mutate(rng, rng.choice([rows.encode(), any_sheet(rng), rng.choice(FILES)]))
    typed, readings = data.decode("utf-8", "surrogateescape"), []
    for spelling in (data, typed, typed + "\n\n"):
        try:
            readings.append(Board(spelling))
        except BoardError:
            readings.append(None)
    assert readings[0] == readings[1] == readings[2], data
    if readings[0] is not None and not any(map(is_link, typed.split("\n") + typed.split("\r"))):
        puyos = re.sub("[^RGBYP#]", "", re.sub("[O@]", "#", typed.translate(NARROW).upper()))
        assert re.sub(r"[.\s]", "", str(readings[0])) in puyos, data


def files(rng):
    """Neither the native loop nor the size of the pieces matters, and the commands only refuse."""
    extras = [any_sheet(rng), any_link(rng).encode() + b"\n"]
    data = b"".join(rng.choice([rng.choice(FILES)] * 4 + extras) for _ in range(2))
    data *= rng.choice([1, 1, 6])  # so that the native loop runs
    data, rows = mutate(rng, data), rng.choice([None, 12, 13])
    typed = data.decode("utf-8", "surrogateescape")
    whole = read_in_pieces(typed, rows, len(typed) + 1, native=False)
    assert read_in_pieces(typed, rows, rng.choice([rng.randint(1, 30), 999])) == whole, data

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "boards").write_bytes(data)
        options = Namespace(sources=[f"{folder}/boards"], rows=rows, json=False, svg=None, gif=None)
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(BoardError):
            rng.choice([sources.count, show.run])(options)


def links(rng):
    form = rng.choice(["{}", "{}", "<{}>", "[board]({})", "see ({})"])
    head, slash, tail = form.format(any_link(rng)).rpartition(rng.choice("/?:"))
    link = head + slash + mutate(rng, tail.encode()).decode("utf-8", "surrogateescape")
    with contextlib.suppress(BoardError):
        game = parse_url(link)
        has_garbage = any(isinstance(play, puyochain.GarbageDrop) for play in game.plays)
        site = "ishikawa" if has_garbage else "puyop"
        assert parse_url(format_url(game.board, game.plays, site=site)) == game, link
        puzzle = puyochain.Puzzle.from_url(link)
        assert puyochain.Puzzle.from_url(puzzle.to_url()) == puzzle, link


class OursOnly(pickle._Unpickler):
    """A damaged name must not call something else. The Python one allocates only what it reads."""

    def find_class(self, module, name):
        if module != "puyochain" or name not in ("_load_words", "_load_record"):
            raise pickle.UnpicklingError
        return super().find_class(module, name)

    dispatch = {**pickle._Unpickler.dispatch, pickle.BYTEARRAY8[0]: None}  # noqa: RUF012


def pickles(rng):
    board = rng.choice(BOARDS)
    boards = Boards([board] * 3)
    value = rng.choice([board, boards, board.resolve(), boards.resolve(), puyochain.trace(board)])
    stored = pickle.dumps(value, 4)
    assert type(OursOnly(io.BytesIO(stored)).load()) is type(value)
    try:
        loaded = OursOnly(io.BytesIO(mutate(rng, stored))).load()
    except Exception:
        return
    if isinstance(loaded, Board | Boards):
        loaded.resolve()
        assert loaded in (board, boards) or not isinstance(value, Board | Boards)


class Liar(list):
    def __len__(self):
        return 12

    def __index__(self):
        return 3


class OddText(str):
    def __len__(self):
        return 1000

    def __getitem__(self, index):
        return "RRRR"


class OddArray(np.ndarray):
    def tolist(self):
        return [[1] * 6] * 500


def odd_value(rng, depth=0):
    board = rng.choice(BOARDS)
    cells = board.to_array()
    simple = [
        *(None, True, 1.5, -1, 0, 1, 2, 3, 21, 22, 257, 2**64, "", "R", "RG", "\u0152", b"RG", ()),
        mutate(rng, b"RRG... ").decode("latin-1")
        + " " * rng.choice([0, 0, 4090])
        + rng.choice("x "),
        *(OddText("R"), OddText("RG"), OddText(str(board)), Liar(), Liar([1, 2]), range(6)),
        *(np.int8(-1), np.True_, np.array(2), slice(None, None, -2), (ctypes.c_int * 6)()),
        *(board, str(board), memoryview(cells), cells.view(OddArray), cells[None].view(OddArray)),
        cells[None, rng.randint(0, 2) :, :: rng.choice([1, -1, 2])].astype(rng.choice("Bb?fOUSq")),
        np.array([rng.randint(-1, 6) for _ in range(6)]).reshape(rng.choice([6, (3, 2), (2, 3)])),
    ]
    if depth > 1 or rng.random() < 0.6:
        return rng.choice(simple)
    items = rng.choice([cells.tolist(), str(board).split(), [1, 2], [board] * 3, [0, 1, 2]])
    items = rng.choice([items, items, ["RG", "BY"], [True] * 3, [[[1, 2]]] * 3, [[False] * 6] * 3])
    items[rng.randrange(len(items))] = odd_value(rng, depth + 1)
    return rng.choice([list, tuple, deque, UserList, Liar, iter])(items)


def objects(rng):
    board = rng.choice(BOARDS)
    boards = Boards([board] * 3)
    one = [count_chains, puyochain.count_chains_batch, Board, Boards, Boards.concatenate]
    one += [puyochain.trace, parse_url, puyochain.pair_sequence, board.legal_moves, board.potential]
    one += [boards.__getitem__, boards.expand, boards.legal_moves, boards.triggers]
    one += [board.expand, board.lookahead, boards.lookahead, boards.unique_indexes]
    one += [puyochain.GarbageDrop, puyochain.Puzzle.from_url]
    one += [lambda mask: boards.play("RG", 0, where=mask)]
    two = [board.play, boards.play, board.drop_garbage, boards.drop_garbage, format_url]
    two += [board.place, boards.place, board.drop, boards.drop, puyochain.Goal]
    two += [lambda mask, other: Boards.where(mask, boards, other)]
    two += [lambda board, turns: puyochain.Puzzle(board, turns, puyochain.Goal("clear"))]
    call = rng.choice(one + two)
    # NotImplementedError is how a 2-D memoryview refuses to be iterated.
    with contextlib.suppress(ValueError, TypeError, IndexError, NotImplementedError):
        result = call(*(odd_value(rng) for _ in range(1 + (call in two))))
        if isinstance(result, Board | Boards):
            assert pickle.loads(pickle.dumps(result)) == result


TARGETS = {target.__name__: target for target in (text, files, links, pickles, objects)}

if __name__ == "__main__":
    for name in sys.argv[2:] or TARGETS:
        first = seed = time.time_ns()
        deadline = time.monotonic() + float(sys.argv[1])
        try:
            while time.monotonic() < deadline:
                seed += 1
                TARGETS[name](random.Random(seed))
        finally:
            print(f"{name}: {seed - first:,} inputs, the last from seed {seed}", flush=True)
