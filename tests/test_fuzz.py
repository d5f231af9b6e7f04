"""A short, seeded run of the fuzzer."""

import random

import pytest

from fuzz import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_target(name):
    for seed in range(400):
        TARGETS[name](random.Random(seed))
