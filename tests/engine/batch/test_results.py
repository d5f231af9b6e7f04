"""The records that `Boards` returns are plain dataclasses of plain arrays."""

import copy
import dataclasses
import inspect
import sys
import typing

import numpy as np
import pytest

import puyochain
from puyochain import Board, Boards

BOARDS = Boards([Board("RRR..."), Board("GGGG..")] * 2)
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


@pytest.mark.parametrize("kind", RECORDS)
def test_records_compare_by_value(kind):
    record, names = RECORDS[kind][0], RECORDS[kind][1].split()
    assert record == copy.deepcopy(record)
    assert record not in [other for name, (other, _) in RECORDS.items() if name != kind]
    for name in names:
        value = getattr(record, name)
        changed = value.drop(5, "#") if name == "boards" else value == 0
        assert record != dataclasses.replace(record, **{name: changed}), name
        assert record != dataclasses.replace(record, **{name: value[:1]}), name


def test_the_other_records_of_arrays_compare_by_value():
    def plans(pair):
        return puyochain.beam_search(BOARDS[0], [[pair]], width=2)

    assert plans("RG") == plans("RG") != plans("GG")
    assert (
        puyochain.survey(50, seed=1) == puyochain.survey(50, seed=1) != puyochain.survey(9, seed=1)
    )


def test_the_size_in_memory_counts_the_boards():
    many = Boards(np.zeros((10_000, 12, 6), np.uint8))
    assert 360_000 < sys.getsizeof(many) < 361_000
    assert 450_000 < sys.getsizeof(many.resolve()) < 452_000


def test_every_method_has_a_signature():
    for kind in (Board, Boards):
        for name, member in inspect.getmembers(kind, callable):
            assert name.startswith("_") or inspect.signature(member).parameters, name
