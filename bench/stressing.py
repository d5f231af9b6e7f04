"""What stress testing costs of itself. The engines here only hand back answers that are ready."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from puyochain import count_chains, stress, stress_engine
from puyochain._tools.stress.answers import right_answers
from puyochain._tools.stress.cases import Options, batches, engine_cases
from timing import Rival, size

# Prints the file that is named after the batch's first line.
PROGRAM = ["sh", "-c", 'read -r line; exec cat "$0/$line"']
LETTERS = np.frombuffer(b".RGBYP#", np.uint8)


@cache
def _folder(cases: str) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def testing_engines(cases: str) -> list[Rival]:
    """`cases` is "boards" or "moves"."""
    n, moves = size(2**20), "all" if cases == "moves" else None
    folder, results = _folder(cases).name, {}
    for indexes in batches(range(n)):
        batch = engine_cases(Options(0, 13, 5, True, moves), indexes)
        chains, score, finals = right_answers(batch)
        cells = finals.to_array()
        results[batch.cells[:2].tobytes()] = chains, score, cells
        drawn = LETTERS[cells].reshape(-1, 78).view("S78").ravel().tolist()
        lines = map(b"%d %d %s\n".__mod__, zip(chains, score, drawn, strict=True))
        Path(folder, batch[:1].text().decode().strip()).write_bytes(b"".join(lines))

    def answers(cells, *play):
        return results[cells[:2].tobytes()]

    run = partial(stress_engine, n=n, moves=moves)
    return [
        _passing("stress_engine, a callable", partial(run, answers), n),
        _passing("the same, chains only", partial(run, lambda *case: answers(*case)[0]), n),
        _passing("stress_engine, a program", partial(run, [*PROGRAM, folder]), n),
    ]


def testing_solvers() -> list[Rival]:
    n = size(10_000)
    return [_passing("stress(count_chains)", partial(stress, count_chains, n=n), n)]


def _passing(name: str, run: Callable[[], object], n: int) -> Rival:
    return Rival(name, run, n, True, lambda found: found is None)
