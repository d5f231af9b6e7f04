"""Pickles round-trip, old ones keep loading, and damaged ones raise."""

import copy
import pickle
import zlib

import pytest

from puyochain import Board, Boards, Counterexample, Game, survey, trace
from puyochain._formats import pickles as _pickles
from support import CASES

BOARD = Board("#....P/" + "G....B/B....G/" * 5 + "RRY..Y/RGG#.Y")
BOARDS = Boards([BOARD, Board("RRR...")])


def examples():
    """What tests/cases/format-1.pickle holds. Add to it only through a new file."""
    return [
        BOARD,
        BOARDS,
        BOARD.play("RG", 8),
        BOARD.potential(),
        trace(Board("G...../RRRR#./GGG...")),
        Game(BOARD, (("RG", 3), ("BB", None))),
        survey(100, seed=0),
        Counterexample(BOARD, 0, 1, "wrong"),
        BOARDS.resolve(),
        BOARDS[1:].expand("RR"),
        BOARDS.potential(),
        BOARDS.triggers(1),
    ]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    for value in examples():
        assert repr(pickle.loads(pickle.dumps(value, protocol))) == repr(value)
    assert pickle.loads(pickle.dumps([BOARD, BOARDS], protocol)) == copy.deepcopy([BOARD, BOARDS])


def test_format_1_still_loads(kernel):
    stored = pickle.loads((CASES / "format-1.pickle").read_bytes())
    assert stored[:8] == examples()[:8]
    assert repr(stored) == repr(examples())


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
        _pickles.load_words(1, kind, words, zlib.crc32(words))


def test_a_changed_field_of_a_record_is_noticed():
    for record in examples()[2:]:
        load, (version, kind, fields, checksum) = record.__reduce__()
        name = next(
            name for name in ("score", "expected", "histogram", "plays", "steps") if name in fields
        )
        changed = fields[name] * 2 if isinstance(fields[name], tuple) else fields[name] + 1
        with pytest.raises(pickle.UnpicklingError, match="damaged"):
            load(version, kind, {**fields, name: changed}, checksum)


def test_a_later_format_is_refused():
    load, (_, *rest) = BOARD.__reduce__()
    with pytest.raises(pickle.UnpicklingError, match="newer puyochain"):
        load(2, *rest)
