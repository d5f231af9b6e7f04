"""Engines for `stress_engine` to try."""

import subprocess
import sys
from collections import Counter
from functools import lru_cache
from itertools import starmap

import numpy as np

import oracle
from puyochain import Boards, trace
from puyochain._tools.stress.cases import Options, engine_cases
from support import ROOT

PYTHON = [sys.executable, "-S", "-E"]  # starts fastest


def right(cells, pairs=None, moves=None):
    boards, legal = Boards(cells), True
    if moves is None:
        outcomes = boards.resolve()
    else:
        legal = boards.legal_moves()[np.arange(len(moves)), moves]
        outcomes = boards.play(pairs, moves, where=legal)
    finals = outcomes.boards.to_array()[:, -cells.shape[1] :]
    return np.where(legal, outcomes.chains, -1), outcomes.score, finals


def stops_at_three(*case):
    return np.minimum(right(*case)[0], 3)


@lru_cache
def _late_boards():
    options = Options(0, 13, 5, True, None)
    return [engine_cases(options, range(at, at + 1)).cells for at in (100_000, 200_000, 300_000)]


def wrong_when_late(cells):
    """Fails on one case in each of three late batches."""
    return right(cells)[0] + sum((cells == board).all((1, 2)) for board in _late_boards())


@lru_cache(10_000)
def steps_of(board):
    """Each step's colors, and the sizes of its groups."""
    return [
        (len({group.color for group in step.groups}), [len(group.cells) for group in step.groups])
        for step in trace(board).steps
    ]


def with_wrong_entry(table, entry, error):
    """An engine whose "power", "colors" or "group" table is off by `error` at `entry`."""
    tables = {
        "power": dict(enumerate(oracle.CHAIN_POWER, 1)),
        "colors": dict(oracle.COLOR_BONUS),
        "group": {**oracle.GROUP_BONUS, 11: 10},
    }
    tables[table][entry] += error

    def score(board):
        total = 0
        for step, (colors, sizes) in enumerate(steps_of(board), 1):
            bonus = tables["power"][step] + tables["colors"][colors]
            bonus += sum(tables["group"][min(size, 11)] for size in sizes)
            total += 10 * sum(sizes) * max(bonus, 1)
        return total

    def engine(cells, *play):
        boards = Boards(cells).place(*play) if play else Boards(cells)
        return boards.resolve().chains, [score(board) for board in boards]

    return engine


# Ways to score wrongly, and the rule that each breaks.
QUIRKS = {
    "all clear": "all-clear",
    "multiplier 0": "multiplier",
    "power 2": "chain-power",
    "power 5": "chain-power",
    "no group bonus": "group-bonus",
    "first group only": "group-bonus",
    "last group only": "group-bonus",
    "color total": "group-bonus",
    "no largest bonus": "group-bonus",
    "three colors": "color-bonus",
    "five colors": "color-bonus",
    "groups as colors": "color-bonus",
}


@lru_cache(10_000)
def groups_of(board):
    return [[(each.color, len(each.cells)) for each in step.groups] for step in trace(board).steps]


def with_quirks(*quirks):
    """An engine with some of the `QUIRKS`."""

    def group_bonus(size):
        if size > 11 and "no largest bonus" in quirks:
            return size - 1
        return 0 if "no group bonus" in quirks else oracle.GROUP_BONUS.get(size, 10)

    def step_score(step, groups):
        totals = Counter()
        for color, size in groups:
            totals[color] += size
        sizes = [*totals.values()] if "color total" in quirks else [size for _, size in groups]
        sizes = sizes[:1] if "first group only" in quirks else sizes
        sizes = sizes[-1:] if "last group only" in quirks else sizes
        colors = min(len(groups), 5) if "groups as colors" in quirks else len(totals)
        slips = {("three colors", 3), ("five colors", 5)} & {(quirk, colors) for quirk in quirks}
        bonus = oracle.COLOR_BONUS[colors] + len(slips) + sum(map(group_bonus, sizes))
        bonus += oracle.CHAIN_POWER[step - 1] + (f"power {step}" in quirks)
        return 10 * totals.total() * (bonus if "multiplier 0" in quirks else max(bonus, 1))

    def engine(cells, *play):
        boards = Boards(cells).place(*play) if play else Boards(cells)
        outcomes = boards.resolve()
        score = [sum(starmap(step_score, enumerate(groups_of(board), 1))) for board in boards]
        return outcomes.chains, score + outcomes.all_clear * (2100 if "all clear" in quirks else 0)

    return engine


# Text of examples/engine.c, and what takes its place. @ is the text, and BUG the switch.
BUGS = {
    "3 colors": ("COLOR_BONUS[colors]", "@ + (BUG && colors == 3)"),
    "5 colors": ("COLOR_BONUS[colors]", "@ - 8 * (BUG && colors == 5)"),
    "group of 10": ("GROUP_BONUS[size < 11 ? size : 11]", "@ + 3 * (BUG && size == 10)"),
    "step 19": ("CHAIN_POWER[step]", "@ - 32 * (BUG && step == 18)"),
    "16 bits": ("chains, score, CELLS", "chains, BUG ? score & 0xFFFF : score, CELLS"),
    "garbage below": ("cells[near[n]] == '#'", "@ && !(BUG && near[n] == group[i] + 6)"),
    "hidden garbage": (
        "cells[group[i]] = '.';",
        "@ if (BUG && group[i] < 12 && cells[group[i] - 6] == '#') cells[group[i] - 6] = '.';",
    ),
    "garbage scores": ("cells[near[n]] = '.';", "puyos += BUG, @"),
    "garbage groups": ("color == '#'", "(@ && !BUG)"),
    "hidden pops": ("cell >= 2 * COLUMNS", "@ || (BUG && cell >= 6)"),
    "hidden stays": ("from >= 0", "@ + 6 * BUG"),
    "wall": (
        "    return n;",
        "if (BUG && cell % 6 % 5 == 0) found[n++] = cell + 5 - cell % 6 * 2;@",
    ),
    "quick turn": ("int lifted = ", "@ !BUG && "),
    "floor kick": ("height(column) == 11 &&", "@ !(BUG && column == 5) &&"),
    "row 14 stays": ("    if (cell >= 0) cells", "if (BUG && cell < 0) cell += 6;@"),
    "crash": ("puyos += size;", "@ if (BUG && size > 20) return exit(3), 0;"),
    "hang": ("if (!puyos) return 0;", "@ while (BUG && colors == 3) pause();"),
    "stale score": ("printf(", "if (BUG && last > 4 && !chains) score = 1; last = chains; @"),
    "stale crash": ("int chains = 0,", "if (BUG && last > 4 && line[77] == '#') return 3; @"),
    "stale hang": ("int chains = 0,", "while (BUG && last == 3) pause(); @"),
    "purple is red": ("memcpy(", "for (char *c = line; BUG && *c; c++) *c += 2 * (*c == 'P'); @"),
    "purple crash": ("colors += ", "if (BUG && color == 'P') exit(3); @"),
    "spreads": (
        "            for (int n = neighbors(group[i], near); n--;)\n                if (cells[",
        "if (BUG && group[i] < 12 && cells[group[i] - 6] == color) cells[group[i] - 6] = '.'; @",
    ),
    "diagonal": (
        "for (int i = 0; i < size; i++) {",
        "@ for (int c = 6; BUG && c < CELLS; c++) if (cells[c] == '#' && "
        "abs(c / 6 - group[i] / 6) == 1 && abs(c % 6 - group[i] % 6) == 1) cells[c] = '.';",
    ),
    "row 14 refused": (
        "if (rotation == 2 &&",
        "if (BUG && !rotation && height(axis) > 11) return 0;@",
    ),
    "early death": ("(points = ", "!(BUG && cells[8] != '.') && @"),
    "death refused": ("    return 1;", "if (BUG && cells[8] != '.') return 0; @"),
    "no reach": ("    return is_open(axis", "if (BUG) return height(axis) + height(child) < 25; @"),
    "all clear": (
        "printf(",
        'score += 2100 * (BUG && chains && !memcmp(cells + 72, "......", 6));@',
    ),
    "multiplier 0": ("score += points", "@ - 40 * (BUG && points == 40)"),
    "multiplier + 1": ("(bonus ? bonus : 1)", "(@ + (BUG && bonus))"),
    "color total": (
        "has_popped[color] = 1;",
        "has_popped[color] += size; if (BUG) bonus += TOTAL(has_popped[color]) - TOTAL(size)"
        " - TOTAL(has_popped[color] - size);",
    ),
    "step 2": ("CHAIN_POWER[step]", "@ + 4 * (BUG && step == 1)"),
    "NaN": ("printf(", 'if (BUG && score > 9999) { puts("1 NaN"); continue; } @'),
    "last group": ("        bonus += GROUP_BONUS", "bonus *= !BUG; @"),
    "line 300": ("for (int points;", "chains += BUG && ++lines == 300; @"),
}
_PRELUDE = """
#include <stdlib.h>
#include <unistd.h>
#define TOTAL(n) GROUP_BONUS[n < 11 ? n : 11]
static char bugs[99];
static int last, lines;
"""


def build_engine(folder):
    """Compile the example with every bug planted. Return the command for any of them."""
    source = (ROOT / "examples" / "engine.c").read_text()
    for number, (old, new) in enumerate(BUGS.values()):
        assert source.count(old) == 1, old
        source = source.replace(old, new.replace("@", old).replace("BUG", f"bugs[{number}]"))
    source = source.replace(
        "main(void) {", "main(int n, char **words) { while (--n) bugs[atoi(words[n])] = 1;"
    )
    (folder / "planted.c").write_text(_PRELUDE + source)
    subprocess.run(["cc", "-O1", "planted.c", "-o", "planted"], cwd=folder, check=True)
    return lambda *bugs: [str(folder / "planted"), *(str([*BUGS].index(bug)) for bug in bugs)]
