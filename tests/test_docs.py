"""The manual's examples run, and print what it says."""

import doctest
import os
import re
import sys
from pathlib import Path

import pytest

import puyochain
from support import ROOT, import_numba, run, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language, marks=()):
    blocks = {
        page.name: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        for page in PAGES
    }
    texts = {name: "\n".join(found) for name, found in blocks.items() if found}
    return [pytest.param(text, id=name, marks=marks) for name, text in texts.items()]


@pytest.mark.parametrize(
    "text", [*examples("pycon"), pytest.param(puyochain.__doc__, id="package")]
)
def test_at_the_prompt(text):
    test = doctest.DocTestParser().get_doctest(text, {}, "example", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(  # a shell-session needs a compiler
    "text", [*examples("console"), *examples("shell-session", pytest.mark.integration)]
)
def test_at_the_shell(text, monkeypatch):
    monkeypatch.chdir(ROOT)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        script = f'puyochain() {{ "{sys.executable}" -m puyochain "$@"; }}; exec 2>&1; {command}'
        _, out, _ = run(script, program=["sh", "-c"], env={"PATH": path, "COLUMNS": "80"})
        pattern = ".*".join(map(re.escape, expected.strip().split("[...]")))
        assert re.fullmatch(pattern, out.strip(), re.DOTALL), out


@pytest.mark.integration
@pytest.mark.parametrize("text", examples("python"))
def test_scripts(text):
    if "numba" in text:
        import_numba()
    status, _, err = run_python(text)
    assert status == 0, err


def test_links_between_pages():
    for page in PAGES:
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_api_page_has_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    members = [*vars(puyochain.Board), *vars(puyochain.Boards)]
    for name in [*puyochain.__all__, *(name for name in members if not name.startswith("_"))]:
        assert re.search(rf"[`.]{name}\b", page), name
    assert all(hasattr(puyochain, name) for name in puyochain.__all__)


def test_the_picture_is_current():
    board = (ROOT / "examples" / "sample.txt").read_text()
    assert (ROOT / "docs" / "chain.svg").read_text() == puyochain.trace(board)._repr_svg_()


def test_the_stub_exports_what_the_package_does():
    stub = Path(puyochain.__file__).with_suffix(".pyi").read_text()
    imported, declared = re.findall(r"(\w+) as \1\b", stub), re.findall(r"\ndef (\w+)", stub)
    assert sorted(imported + declared) == puyochain.__all__
