"""Pickles round-trip, old ones keep loading, and damaged ones raise."""

import copy
import dataclasses
import pickle
import pickletools
import zlib
from operator import attrgetter

import numpy as np
import pytest

import puyochain
from puyochain import (
    Board,
    BoardError,
    Boards,
    Counterexample,
    Game,
    GarbageDrop,
    Goal,
    IllegalMoveError,
    Puzzle,
    Suggestion,
    Weights,
    beam_search,
    survey,
    trace,
)
from support import CASES, run_python

BOARD = Board("#....P/" + "G....B/B....G/" * 5 + "RRY..Y/RGG#.Y")
BOARDS = Boards([BOARD, Board("RRR...")])
CHAIN = trace(Board("G...../RRRR#./GGG..."))


def first_records():
    """One of each kind in the first release, as the format-1 files hold them."""
    return [
        BOARD,
        BOARDS,
        BOARD.play("RG", 8),
        BOARD.potential(),
        CHAIN,
        CHAIN.steps[0],
        CHAIN.steps[0].groups[0],
        Game(BOARD, (("RG", 3), ("BB", None))),
        survey(100, seed=0),
        Counterexample(BOARD, 0, 1, "wrong"),
        BOARDS.resolve(),
        BOARDS[1:].expand("RR"),
        BOARDS.potential(),
        BOARDS.triggers(1),
    ]


def second_records():
    """What format-2.pickle holds."""
    drop, goal = GarbageDrop((0, 1, 0, 0, 1, 1)), Goal("count", 5, puyos="R", at_least=True)
    return [
        *first_records(),
        BOARD.lookahead(["RG", "YY"]),
        BOARDS.lookahead([["RG", "YY"]]),
        drop,
        goal,
        Puzzle(BOARD, ("RG", drop), goal),
        Game(BOARD, (("RG", 3), drop)),
    ]


def third_records():
    """What format-2-more.pickle holds. Add to it only through a new file."""
    weights = Weights(**{term.name: at for at, term in enumerate(dataclasses.fields(Weights))})
    fault = {"field": "score", "pair": "RG", "move": 3, "earlier": ((BOARD, "BB", 0),)}
    return [
        Boards([CHAIN.start]).steps(),
        weights,
        beam_search(BOARDS[1], [["RG", "YY"]], weights, width=2),
        Suggestion(3, 7, 2, 360),
        Counterexample(BOARD, 0, 1, "wrong", **fault),
    ]


def records():
    return second_records() + third_records()


def contents(value):
    """All that a value holds, in a form that == compares exactly."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.flags.writeable, value.tolist()
    if isinstance(value, Board | Boards):
        return type(value), value.to_array().tolist()
    if dataclasses.is_dataclass(value):
        return type(value), [contents(getattr(value, f.name)) for f in dataclasses.fields(value)]
    if isinstance(value, list | tuple):
        return type(value), [contents(item) for item in value]
    return type(value), value


def public_names():
    aliases = {"BoardLike", "BoardsLike", "Integer", "Integers", "Pair", "Pairs"}
    methods = [
        f"{kind.__name__}.{name}"
        for kind in (Board, Boards)
        for name in vars(kind)
        if not name.startswith("_") and callable(getattr(kind, name))
    ]
    return [*sorted(set(puyochain.__all__) - aliases - {"MOVES"}), *methods]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    assert contents(pickle.loads(pickle.dumps(records(), protocol))) == contents(records())
    named = [attrgetter(name)(puyochain) for name in public_names()]
    assert pickle.loads(pickle.dumps(named, protocol)) == named


def test_copies():
    assert contents(copy.deepcopy(records())) == contents(records())
    assert contents([*map(copy.copy, records())]) == contents(records())


def test_new_pickles_name_no_private_module_and_no_numpy():
    named = [attrgetter(name)(puyochain) for name in public_names()]
    stored = pickle.dumps([records(), named, puyochain.Color.RED], 3)
    globals_ = [name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"]
    assert {name.split()[0] for name in globals_} == {"puyochain", "builtins"}


def test_format_1_still_loads(kernel):
    stored = pickle.loads((CASES / "format-1.pickle").read_bytes())
    assert contents(stored) == contents(first_records()[:5] + first_records()[7:])


def test_format_2_still_loads(kernel):
    for name, held in (("format-2", second_records), ("format-2-more", third_records)):
        assert contents(pickle.loads((CASES / f"{name}.pickle").read_bytes())) == contents(held())


@pytest.mark.parametrize("protocol", [2, 4])
def test_every_name_of_the_first_release_still_loads(protocol):
    stored = pickle.loads((CASES / f"format-1-protocol-{protocol}.pickle").read_bytes())
    assert contents(stored["records"]) == contents(first_records())
    assert len(stored["named"]) == 47
    assert stored["named"] == {name: attrgetter(name)(puyochain) for name in stored["named"]}
    errors = [(type(error), str(error)) for error in stored["errors"]]
    assert errors == [(BoardError, "bad"), (IllegalMoveError, "far")]


def test_an_iterator_keeps_its_place():
    boards = iter(BOARDS)
    next(boards)
    assert list(pickle.loads(pickle.dumps(boards))) == list(copy.deepcopy(boards)) == [*BOARDS][1:]
    read_row = pickle.loads(b"cpuyochain._core.batch\nas_board\n.")  # in the first release's
    assert read_row(np.frombuffer(BOARD.__reduce__()[1][2], "<u2")) == BOARD


@pytest.mark.subprocess
def test_an_old_name_loads_before_the_package_is_imported():
    code = (
        r"import pickle; print(pickle.loads(b'cpuyochain._core.read\ncount_chains\n.')('R' * 72))"
    )
    assert run_python(code) == (0, "1\n", "")


@pytest.mark.parametrize("value", [BOARD, BOARDS], ids=["Board", "Boards"])
def test_a_flipped_bit_is_noticed(value):
    load, (version, kind, words, checksum) = value.__reduce__()
    for at in range(len(words)):
        damaged = bytearray(words)
        damaged[at] ^= 1 << at % 8
        with pytest.raises(pickle.UnpicklingError, match="damaged"):
            load(version, kind, bytes(damaged), checksum)


@pytest.mark.parametrize("kind", ["Board", "Boards"])
@pytest.mark.parametrize(
    "words", [bytes(35), b"\0\x20" + bytes(34), (b"\1" + bytes(11)) * 3], ids=["short", "bit", "7"]
)
def test_impossible_words_are_refused_despite_their_checksum(kind, words):
    with pytest.raises(pickle.UnpicklingError, match="damaged"):
        puyochain._load_words(1, kind, words, zlib.crc32(words))


def test_a_changed_field_of_a_record_is_noticed():
    for record in records()[2:]:
        load, (version, kind, fields, checksum, arrays) = record.__reduce_ex__(2)
        for name, value in fields.items():
            if name in arrays:
                dtype, shape, data = arrays[name]
                damaged = data[:-1], bytes([not data[0]]) + data[1:]
                changes = [(fields, {**arrays, name: (dtype, shape, bad)}) for bad in damaged]
            else:
                changes = [({**fields, name: (value,)}, arrays)]
            for changed_fields, changed_arrays in changes:
                with pytest.raises(pickle.UnpicklingError, match="damaged"):
                    load(version, kind, changed_fields, checksum, changed_arrays)


def test_a_later_format_is_refused():
    load, (_, *rest) = BOARD.__reduce__()
    with pytest.raises(pickle.UnpicklingError, match="newer puyochain"):
        load(3, *rest)


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class MoreWeights(Weights):
    middle: int = 0


class OwnGoal(Goal):
    pass


@pytest.mark.parametrize("record", [MoreWeights(lean=80, middle=-5), OwnGoal("count", 5)])
def test_a_subclass_of_a_record_is_stored_as_any_class_is(record):
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    loaded = [pickle.loads(pickle.dumps(record, protocol)) for protocol in protocols]
    for again in [*loaded, copy.deepcopy(record)]:
        assert (type(again), again) == (type(record), record)
