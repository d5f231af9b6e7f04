"""`write FILE` pickles records of arrays under NumPy 2; `read FILE` checks them under 1.26."""

import dataclasses
import pickle
import sys
from pathlib import Path

import numpy as np

from puyochain import Board, Boards, survey

boards = Boards([Board("R...../GG..../GRRR.."), Board("YB....")])
records = [boards.expand("RG"), survey(1000, seed=0)]
action, path = sys.argv[1], Path(sys.argv[2])
assert np.__version__.startswith({"write": "2.", "read": "1.26."}[action]), np.__version__

if action == "write":
    path.write_bytes(pickle.dumps(records, protocol=5))
else:
    for loaded, made in zip(pickle.loads(path.read_bytes()), records, strict=True):
        assert type(loaded) is type(made)
        for field in dataclasses.fields(made):
            found, expected = getattr(loaded, field.name), getattr(made, field.name)
            if isinstance(expected, np.ndarray):
                np.testing.assert_array_equal(found, expected, field.name, strict=True)
                assert found.flags.writeable == expected.flags.writeable, field.name
            elif field.compare:
                assert found == expected, field.name
    print(f"NumPy {np.__version__} loads the records that NumPy 2 pickled")
