"""Each C function agrees with its Python twin."""

import ctypes
import re
from ctypes import byref, c_char_p, c_int, c_void_p, py_object
from dataclasses import astuple
from pathlib import Path

import numpy as np

import puyochain
from puyochain import Board, capi
from support import game_boards, mixed_boards, tall_boards, with_heights

# The released signatures. None of these may ever change.
SIGNATURES = {
    "from_cells": "int (board_t *, unsigned char const *, int)",
    "to_cells": "int (board_t const *, unsigned char *)",
    "height": "int (board_t const *, int)",
    "count_chains": "int (board_t const *)",
    "resolve": "int (board_t *, int *)",
    "legal_moves": "int (board_t const *, int, int)",
    "play": "int (board_t *, int, int, int, int *)",
    "place": "int (board_t *, int, int, int)",
    "drop": "int (board_t *, int, int)",
    "potential": "int (board_t const *, int, int *, int *, int *, int *)",
    "is_dead": "int (board_t const *)",
    "hash": "PY_LONG_LONG (board_t const *)",
    "group_sizes": "int (board_t const *, unsigned char *)",
    "group_counts": "int (board_t const *, int *)",
    "color_counts": "int (board_t const *, int *)",
    "expand": "int (board_t const *, int, int, board_t *, int *, int *, int *)",
    "drop_garbage": "int (board_t *, int, int)",
    "frames": "int (board_t const *, int, int, int, int *)",
    "cell": "int (board_t const *, int, int)",
    "triggers": "int (board_t const *, int, board_t *, int *, int *, int *, int *, int *)",
}
WRITERS = ("to_cells", "group_sizes", "group_counts", "color_counts")
Struct = ctypes.c_uint64 * 6
capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def call(name, *arguments):
    capsule = capi.__pyx_capi__[name]
    types = [c_void_p if "*" in kind else c_int for kind in SIGNATURES[name].split(",")]
    address = capsule_pointer(capsule, capsule_name(capsule))
    result = c_int if SIGNATURES[name].startswith("int") else ctypes.c_longlong
    return ctypes.CFUNCTYPE(result, *types)(address)(*arguments)


def to_struct(board):
    struct = Struct()
    assert call("from_cells", struct, board.to_array().tobytes(), 13) == 0
    return struct


def to_board(struct):
    cells = np.empty((13, 6), np.uint8)
    assert call("to_cells", struct, cells.ctypes.data) == 0
    return Board(cells)


def test_the_exports_are_the_released_ones_and_the_pxd_is_shipped():
    names = {name: capsule_name(capsule).decode() for name, capsule in capi.__pyx_capi__.items()}
    assert {name: re.sub(r"__pyx\w*capi_", "", text) for name, text in names.items()} == SIGNATURES
    assert (Path(puyochain.__file__).parent / "capi.pxd").is_file()


def test_agrees_with_python(kernel):
    score, column, color, added = numbers = [c_int() for _ in range(4)]
    for turn, board in enumerate(map(Board, game_boards(150, seed=5))):
        struct, pair, move = to_struct(board), (1 + turn % 5, 1 + turn % 3), turn % 22
        assert tuple(call("height", struct, x) for x in range(6)) == board.heights
        assert call("legal_moves", struct, *pair) == sum(1 << m for m in board.legal_moves(pair))
        chains = call("potential", struct, 2, *map(byref, numbers))
        found = chains, score.value, column.value, color.value, added.value
        assert found == astuple(board.potential(2))

        frames = call("frames", struct, *pair, move, byref(score)), score.value
        assert frames == board.frames(pair, move) if move in board.legal_moves() else frames[0] < 0

        chains = call("play", struct, *pair, move, byref(score))
        if move in board.legal_moves():
            assert (to_board(struct), chains, score.value) == astuple(board.play(pair, move))[:3]
        else:
            assert (to_board(struct), chains) == (board, -1)

        struct, legal = to_struct(board), move in board.legal_moves()
        assert call("place", struct, *pair, move) == (0 if legal else -1)
        assert to_board(struct) == (board.place(pair, move) if legal else board)

        struct = to_struct(board)
        assert call("drop", struct, turn % 6, 1 + turn // 6 % 6) == 0
        assert to_board(struct) == board.drop(turn % 6, 1 + turn // 6 % 6)

        struct = to_struct(board)
        assert call("count_chains", struct) == board.resolve().chains
        chains = call("resolve", struct, byref(score))
        assert (to_board(struct), chains, score.value) == astuple(board.resolve())[:3]


def test_looking_agrees_with_python(kernel):
    sizes, groups, colors = np.empty((13, 6), np.uint8), (c_int * 3)(), (c_int * 7)()
    for board in map(Board, mixed_boards(150, seed=6)):
        struct = to_struct(board)
        assert call("is_dead", struct) == board.dead
        cells = [call("cell", struct, *place) for place in np.ndindex(13, 6)]
        assert cells == board.to_array().ravel().tolist()
        assert ctypes.c_ssize_t(call("hash", struct)).value == hash(board)
        assert call("group_sizes", struct, sizes.ctypes.data) == 0
        assert call("group_counts", struct, groups) == call("color_counts", struct, colors) == 0
        assert np.array_equal(sizes, board.group_sizes())
        assert (tuple(groups), tuple(colors)) == (board.group_counts(), board.color_counts())


def test_expand_agrees_with_python(kernel):
    for turn, board in enumerate(map(Board, game_boards(60, seed=7) + tall_boards(30, seed=7))):
        pair, numbers = (1 + turn % 5, 1 + turn % 3), [(c_int * 22)() for _ in range(3)]
        children = (Struct * 22)(*[Struct(*[2**64 - 1] * 6)] * 22)
        children[0] = to_struct(board)  # the parent may lie among its children
        count = call("expand", children, *pair, children, *numbers)
        assert list(zip(map(bytes, children), *numbers, strict=True))[:count] == [
            (bytes(to_struct(outcome.board)), move, outcome.chains, outcome.score)
            for move, outcome in board.expand(pair).items()
        ]
        assert call("expand", to_struct(board), *pair, None, None, None, None) == count


def test_triggers_agree_with_python(kernel):
    for turn, board in enumerate(map(Board, game_boards(60, seed=7) + tall_boards(30, seed=7))):
        max_added, numbers = 1 + turn % 3, [(c_int * 30)() for _ in range(5)]
        left = (Struct * 30)(*[Struct(*[2**64 - 1] * 6)] * 30)
        left[0] = to_struct(board)
        count = call("triggers", left, max_added, left, *numbers)
        assert list(zip(map(bytes, left), *numbers, strict=True))[:count] == [
            (bytes(to_struct(after)), *astuple(trigger))
            for trigger, after in board.triggers(max_added)
        ]
        assert call("triggers", to_struct(board), max_added, *[None] * 6) == count


def test_drop_garbage_agrees_with_python():
    for turn, board in enumerate(map(Board, game_boards(63, seed=8))):
        columns = [column for column in range(6) if turn >> column & 1]
        count, struct = 6 * (0, 1, 5, 300_000_000)[turn % 4] + len(columns), to_struct(board)
        assert call("drop_garbage", struct, count, turn) == 0
        assert to_board(struct) == board.drop_garbage(count, columns)


def test_bad_arguments(kernel):
    good, floating = to_struct(Board("RRR...")), to_struct(Board("R...../......"))
    room = (c_int * 78)()
    refused = [
        ("from_cells", None, bytes(78), 13),
        ("from_cells", good, None, 13),
        ("from_cells", good, bytes(84), 14),
        ("from_cells", good, bytes(71) + b"\7", 12),
        *((name, good, None) for name in WRITERS),
        *(("expand", good, *pair, good, None, None, None) for pair in ((0, 1), (1, 6))),
        *(("drop_garbage", good, *rest) for rest in ((1, 0), (0, 1), (1, 64), (2, -1), (-4, 0))),
        *(("height", good, column) for column in (-1, 6)),
        *(("legal_moves", good, *pair) for pair in ((0, 1), (1, 6))),
        *(("play", good, 1, 1, move, None) for move in (-1, 22, 32)),
        *((name, good, 1, 6, 0, None) for name in ("play", "frames")),
        ("frames", good, 1, 1, 22, None),
        *(("place", good, *rest) for rest in ((0, 1, 0), (1, 257, 0), (1, 1, 22), (1, 1, -1))),
        *(("drop", good, *rest) for rest in ((-1, 1), (6, 1), (0, 0), (0, 7))),
        ("play", to_struct(Board(with_heights([0, 0, 12, 0, 0, 0]))), 1, 1, 2, None),
        *(("potential", good, limit, None, None, None, None) for limit in (0, 4)),
        *(("triggers", good, limit, *[None] * 6) for limit in (0, 4)),
        *(("cell", good, *place) for place in ((-1, 0), (13, 0), (0, -1), (0, 6))),
    ]
    for bad in (None, Struct(*[2**64 - 1] * 6), floating):
        refused += [("legal_moves", bad, 1, 2), ("play", bad, 1, 2, 0, None)]
        refused += [("place", bad, 1, 2, 0), ("drop", bad, 0, 1), ("frames", bad, 1, 2, 0, None)]
        refused += [
            ("potential", bad, 3, None, None, None, None),
            ("triggers", bad, 3, *[None] * 6),
        ]
        refused += [("expand", bad, 1, 2, None, None, None, None), ("drop_garbage", bad, 6, 0)]
        if bad is not floating:
            refused += [("is_dead", bad), ("hash", bad), *((name, bad, room) for name in WRITERS)]
            refused += [("count_chains", bad), ("resolve", bad, None), ("height", bad, 0)]
            refused += [("cell", bad, 0, 0)]
    assert [call(*each) for each in refused] == [-1] * len(refused)
    assert to_board(good) == Board("RRR...")
    assert to_board(Struct()) == Board()
