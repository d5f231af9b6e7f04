"""Every benchmark runs, on tiny workloads. They check their own answers; nothing here is timed."""

import os
import sys

import pytest

from support import ROOT, import_numba, run

pytestmark = [
    pytest.mark.integration,
    pytest.mark.thorough,
    pytest.mark.skipif(os.name != "posix", reason="needs cc"),
]


def bench(name, *words):
    import_numba()
    program = [sys.executable, ROOT / "bench" / f"{name}.py"]
    status, out, err = run(*words, program=program, env={"PUYOCHAIN_SMOKE": "1"})
    assert status == 0, err
    return out


def test_every_table():
    tables = bench("speed").split("\n\n")
    assert tables[-1].startswith("Batch size")
    assert "plain Python" in tables[1]


def test_against_another_build():
    rows = bench("speed", "expand", "--only", "flood", "--against", sys.executable).splitlines()
    assert [row.split("  ")[1:3] for row in rows[3:]] == [
        ["Boards.expand, flood", ""],
        ["", "on the other build"],
    ]


@pytest.mark.parametrize(
    ("name", "words", "expected"),
    [
        ("command", [], "boards:"),
        ("native", [], "to compile"),
        ("matches", [], "times one worker"),
        ("cluster", [], "cores fed"),
        ("play", ["--games", 1, "--moves", 4], "CPU a move"),
        ("play", ["--endless", 3, "--games", 1, "--moves", 9], "points a move"),
        ("play", [ROOT / "examples/beam_player.py", "--games", 1, "--moves", 4], "CPU a move"),
        ("fit", ["--rounds", 1], "Weights("),
    ],
)
def test_the_other_scripts(name, words, expected):
    assert expected in bench(name, *words)
