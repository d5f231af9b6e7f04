"""What stress testing costs of itself. The engines here only hand back answers that are ready."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from puyochain import MOVES, Boards, count_chains, stress, stress_engine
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

    def record(cells, *play):
        """Store the right answers to a batch, for the callables and for the program."""
        boards, first_line = Boards(cells), _spell(cells[0])
        if play:
            pairs, indexes = play
            in_reach = boards.legal_moves()[np.arange(len(cells)), indexes]
            outcomes = boards.play(pairs, indexes, where=in_reach)
            first_line += " {} {} {}".format(_spell(pairs[0]), *MOVES[indexes[0]])
        else:
            outcomes, in_reach = boards.resolve(), True
        chains, finals = np.where(in_reach, outcomes.chains, -1), outcomes.boards.to_array()
        results[cells[:2].tobytes()] = chains, outcomes.score, finals
        drawn = LETTERS[finals].reshape(-1, 78).view("S78").ravel().tolist()
        lines = map(b"%d %d %s\n".__mod__, zip(chains, outcomes.score, drawn, strict=True))
        Path(folder, first_line).write_bytes(b"".join(lines))
        return chains

    def answers(cells, *play):
        return results[cells[:2].tobytes()]

    run = partial(stress_engine, n=n, moves=moves)
    run(record)
    return [
        _passing("stress_engine, a callable", partial(run, answers), n),
        _passing("the same, chains only", partial(run, lambda *case: answers(*case)[0]), n),
        _passing("stress_engine, a program", partial(run, [*PROGRAM, folder]), n),
    ]


def testing_solvers() -> list[Rival]:
    n = size(10_000)
    return [_passing("stress(count_chains)", partial(stress, count_chains, n=n), n)]


def _spell(codes: np.ndarray) -> str:
    return LETTERS[codes].tobytes().decode()


def _passing(name: str, run: Callable[[], object], n: int) -> Rival:
    return Rival(name, run, n, True, lambda found: found is None)
