"""Which part of the package may import which."""

import re

import pytest

from support import ROOT

SOURCE = ROOT / "src" / "puyochain"
BASE = ["_errors", "_names", "_threads", "_engine.constants"]  # open to all

# A module follows the first rule whose name starts its own. It may import what is listed there,
# and whatever falls under that same name. The command and the facade may import anything.
RULES = {
    "_engine.kernels": [],
    "_engine.rules": ["_engine.kernels"],
    "_engine.search": ["_engine.kernels", "_engine.rules"],
    "_engine": ["_formats"],  # to read text, and to draw and pickle a board
    "_formats": ["_engine"],
    "_numba": ["_engine", "capi"],
    "capi": ["_engine"],
    "_tools.player": ["_engine", "_formats"],
    "_tools.puzzles": ["_engine", "_formats"],
    "_tools.random": ["_engine", "_formats", "_tasks"],
    "_tools.stress": ["_engine", "_formats", "_tasks", "_tools.random"],
    "_tasks": [],
}
IMPORT = re.compile(
    r"^\s*(?:(?:from|c?import) puyochain\.([\w.]+)|from puyochain c?import (\w+))", re.M
)


def is_under(module, name):
    return module == name or module.startswith(name + ".")


def forbidden_imports(module, text):
    for name, allowed in RULES.items():
        if is_under(module, name):
            imported = {dotted or plain for dotted, plain in IMPORT.findall(text)}
            open_to_it = [name, *allowed, *BASE]
            return sorted(x for x in imported if not any(is_under(x, y) for y in open_to_it))
    return []


def test_every_module_keeps_to_its_rule():
    faults = {}
    for path in SOURCE.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi"):
            module = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
            if found := forbidden_imports(module, path.read_text("utf-8")):
                faults[module] = found
    assert not faults


def test_every_tool_has_a_rule():
    tools = {path.parent.name for path in SOURCE.glob("_tools/*/__init__.py")}
    assert {f"_tools.{tool}" for tool in tools} == {name for name in RULES if "_tools" in name}


def test_only_the_kernels_have_includes():
    folder = SOURCE / "_engine" / "kernels"
    assert [path for path in SOURCE.rglob("*.pxi") if folder not in path.parents] == []


@pytest.mark.parametrize(
    ("module", "line", "found"),
    [
        ("_engine.rules.moves", "from puyochain._engine.board cimport Board", ["_engine.board"]),
        ("_engine.board", "    import puyochain._tools.player as player", ["_tools.player"]),
        ("_tools.player.beam", "cimport puyochain._tools.random as x", ["_tools.random"]),
        ("_formats.pickles", "from puyochain import Board", ["Board"]),
        ("_engine.rules.moves", "cimport puyochain._engine.kernels.dispatch as dispatch", []),
    ],
)
def test_a_forbidden_import_is_noticed(module, line, found):
    assert forbidden_imports(module, line) == found
