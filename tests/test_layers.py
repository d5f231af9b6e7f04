"""Imports and cimports run down the table in docs/architecture.md."""

import re

import pytest

from support import ROOT

SOURCE = ROOT / "src" / "puyochain"
# Every way to name one of our packages: `puyochain.NAME`, or `from puyochain [c]import NAME`.
IMPORT = re.compile(
    r"^\s*(?:(?:from|c?import) puyochain\.(\w+)|from puyochain c?import (\w+))", re.M
)


def layers():
    """Each package's row in the table, from 0 at the top."""
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    table = page.partition("| In `src/puyochain` |")[2].partition("\n\n")[0].splitlines()[2:]
    return {
        package: row
        for row, line in enumerate(table)
        for package in re.findall(r"`(\w+)/?`", line.split("|")[1])
    }


def sources():
    """Yield (package, path), less the facade, which stands above the table."""
    for path in sorted(SOURCE.rglob("*")):
        package = path.relative_to(SOURCE).parts[0].partition(".")[0]
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi") and not package.startswith("__"):
            yield package, path


def upward_imports(package, text):
    """Packages in one row do not know each other, except in the first, where `capi` is."""
    rows = layers()
    named = {dotted or plain for dotted, plain in IMPORT.findall(text)} - {package, "__version__"}
    return sorted(
        other
        for other in named
        if rows.get(other, -1) <= rows[package] and (other, rows[package]) != ("capi", 0)
    )


def test_the_table_has_every_package():
    assert set(layers()) == {package for package, _ in sources()}


def test_imports_run_down_the_table():
    faults = {
        path.relative_to(SOURCE).as_posix(): found
        for package, path in sources()
        if (found := upward_imports(package, path.read_text("utf-8")))
    }
    assert not faults


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("from puyochain._batch.job cimport Job", ["_batch"]),
        ("    import puyochain._board.board as board", ["_board"]),
        ("cimport puyochain._search.tree as tree", ["_search"]),
        ("from puyochain import Board", ["Board"]),
        ("cimport puyochain._kernels.dispatch as dispatch", []),
    ],
)
def test_an_upward_import_is_noticed(line, found):
    assert upward_imports("_rules", line) == found
