"""Tools can read the annotations of every public name that is written in Python."""

import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

import puyochain
from support import run_python

READ_HINTS = """
import inspect, typing, puyochain
thing = puyochain.{name}
members = [getattr(m, "fget", None) or getattr(m, "__func__", m) for m in vars(thing).values()]
for each in [thing, *filter(inspect.isfunction, members)]:
    typing.get_type_hints(each)
print(thing.__module__)
"""


@pytest.mark.slow
@pytest.mark.subprocess
def test_type_hints_resolve_in_a_fresh_process():
    things = {name: getattr(puyochain, name) for name in puyochain.__all__}
    names = [
        name for name, each in things.items() if inspect.isfunction(each) or type(each) is type
    ]
    assert {"solve", "trace", "format_url", "Puzzle", "suggest"} <= set(names)
    expected = dict.fromkeys(names, (0, "puyochain\n", ""))
    expected["strategies.boards"] = (0, "puyochain.strategies\n", "")
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(run_python, [READ_HINTS.format(name=name) for name in expected])
        assert dict(zip(expected, results, strict=True)) == expected
