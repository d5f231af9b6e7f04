"""The pairs that a seed deals."""

from hashlib import sha256

import numpy as np
import pytest

from puyochain import pair_sequence


@pytest.mark.parametrize(
    ("seed", "start"), [(0, "00 20 23 23 01 11 21 12"), (65535, "02 22 01 13 00 13 30 10")]
)
def test_published_starts(seed, start):
    pairs = pair_sequence(seed)
    assert (pairs.shape, pairs.dtype) == ((128, 2), np.int32)
    assert " ".join(f"{axis - 1}{child - 1}" for axis, child in pairs[:8]) == start


def test_every_pair_is_as_first_released():
    seeds = range(0, 65536, 257)
    dealt = np.array([pair_sequence(seed) for seed in seeds], np.uint8)
    digest = "080e7e38633c275b7ea88f1282a391e408f7892ae5e8f6f9a2ef6a1dd2bc1939"
    assert sha256(dealt.tobytes()).hexdigest() == digest
    for many in (seeds, list(seeds), np.array(seeds, np.uint16)):
        assert np.array_equal(pair_sequence(many), dealt)


def test_shapes():
    assert pair_sequence(np.int64(3)).shape == pair_sequence(np.array(3)).shape == (128, 2)
    assert pair_sequence([3]).shape == (1, 128, 2)
    assert pair_sequence([]).shape == (0, 128, 2)


@pytest.mark.parametrize("seed", [-1, 65536])
def test_bad_seed(seed):
    with pytest.raises(ValueError, match=f"^seed must be from 0 to 65535, not {seed}"):
        pair_sequence(seed)
    with pytest.raises(ValueError, match=f"^index 1: seed must be from 0 to 65535, not {seed}"):
        pair_sequence(np.array([0, seed]))
