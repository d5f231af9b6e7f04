"""The records that `Boards` returns are plain dataclasses of plain arrays."""

import copy
import dataclasses
import inspect
import typing

import pytest

import puyochain
from puyochain import Board, Boards

BOARDS = Boards([Board("RRR...")] * 2)
RECORDS = {
    "Outcomes": (BOARDS.resolve(), "boards chains score all_clear"),
    "Children": (BOARDS.expand("RG"), "boards chains score all_clear parent move"),
    "Steps": (BOARDS.steps(), "parent puyos groups colors garbage score"),
    "Potentials": (BOARDS.potential(), "chains score column color added boards"),
    "Triggers": (BOARDS.triggers(), "chains score column color added boards parent"),
    "Lines": (BOARDS.lookahead([["RG"]]), "chains score moves"),
}


@pytest.mark.parametrize("kind", RECORDS)
def test_record(kind):
    record, names = RECORDS[kind][0], RECORDS[kind][1].split()
    assert type(record) is getattr(puyochain, kind)
    assert [field.name for field in dataclasses.fields(record)] == list(vars(record)) == names
    assert list(typing.get_type_hints(type(record))) == names

    changed, first = dataclasses.replace(record, score=None), names[0]
    assert (changed.score, getattr(changed, first) is getattr(record, first)) == (None, True)
    assert copy.copy(record).score is record.score
    with pytest.raises(dataclasses.FrozenInstanceError):
        record.score = None
    for name in set(names) - {"boards"}:
        array = getattr(record, name)
        assert (array.flags.writeable, array.flags.owndata) == (True, True)
        assert array.dtype == ("bool" if name == "all_clear" else "int32")


def test_a_subclass_may_call_init():
    class Beam(Boards):
        def __init__(self, boards):
            super().__init__(boards)

    assert Beam([Board()]) == Boards([Board()])


def test_every_method_has_a_signature():
    for kind in (Board, Boards):
        for name, member in inspect.getmembers(kind, callable):
            assert name.startswith("_") or inspect.signature(member).parameters, name
