"""Equal hashes cost time, and never change an answer.

No public call makes hashes collide often enough to show that, so collisions.pyx forces them.
"""

import importlib.util
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from puyochain import Board
from support import ROOT, run

pytestmark = pytest.mark.integration

RED, GREEN = Board("R....."), Board("G.....")
BUILD = """
import os, sys
from Cython.Build import cythonize
from setuptools import Extension, setup
folder, src = sys.argv[1:]
os.chdir(folder)
headers = f"{src}/puyochain/_engine/kernels"
module = Extension("collisions", ["collisions.pyx"], include_dirs=[headers])
setup(ext_modules=cythonize(module, include_path=[src]), script_args=["build_ext", "-i"])
"""


@pytest.fixture(scope="module")
def collisions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collisions")
    shutil.copy(Path(__file__).with_name("collisions.pyx"), folder)
    status, _, err = run("-c", BUILD, folder, ROOT / "src", program=[sys.executable])
    assert status == 0, err
    path = folder / f"collisions{EXTENSION_SUFFIXES[0]}"
    spec = importlib.util.spec_from_file_location("collisions", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_duplicates_have_the_same_board_and_key(collisions):
    items = [(RED, 0), (GREEN, 0), (RED, 1), (RED, 2**32), (GREEN, 0), (RED, 1), (RED, 0)]
    assert collisions.first_equals(items) == [0, 1, 2, 3, 1, 2, 0]


@pytest.mark.parametrize(
    "other",
    [(GREEN, 2, 0, 4), (RED, 3, 0, 4), (RED, 2, 1, 4), (RED, 2, 0, 5)],
    ids=["board", "depth", "root", "gathered"],
)
def test_the_table_knows_only_the_very_same_node(collisions, other):
    stored = (RED, 2, 0, 4)
    assert collisions.is_in_table(stored, stored)
    assert not collisions.is_in_table(stored, other)
