"""Prints puyochain's speed on this machine, in nanoseconds and as ratios within the run."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

import counting
import searching
from other_build import OtherBuild, serve
from puyochain import kernel
from small_calls import small_calls
from timing import OTHER, Rival, Turn, checked_turns, print_table, race
from workloads import WORKLOADS, Cells, read_text

COUNTED, MIDGAME = ("ragged", "full", "deep"), ("midgame",)
Columns = dict[str, Callable[[], list[Rival]]]


def on(workloads: Sequence[str], rivals: Callable[[Cells], list[Rival]]) -> Columns:
    return {name: lambda name=name: rivals(WORKLOADS[name]()) for name in workloads}


def for_each(names: Sequence[str], rivals: Callable[[str], list[Rival]]) -> Columns:
    return {name: partial(rivals, name) for name in names}


def later(module: str, name: str) -> Callable[..., list[Rival]]:
    """A module that another build may be unable to import."""
    return lambda *arguments: getattr(import_module(module), name)(*arguments)


SEARCHES = ("expand", "potential", "lookahead")
TABLES: dict[str, tuple[str, Columns]] = {
    "count": ("Counting, ns a board", on(COUNTED, counting.counting)),
    "cold": ("Five million boards, ns a board", on(COUNTED, counting.cold)),
    "survey": ("A million random boards, ns a board", for_each(COUNTED[:2], counting.surveying)),
    "resolve": ("Resolving with score, ns a board", on(COUNTED, searching.resolving)),
    "expand": ("Expanding, ns a node", on(MIDGAME, searching.expanding)),
    "potential": ("Chain potential, ns a board", on(("midgame", "tall"), searching.probing)),
    "lookahead": ("Three pairs ahead, ns a node", on(MIDGAME, searching.looking_ahead)),
    "nodes": ("A search from Python, ns a node", on(MIDGAME, searching.node_by_node)),
    "compiled": ("A compiled search, ns a node", on(MIDGAME, later("native", "compiled_searches"))),
    "njit": (
        "Under njit, ns a board",
        on(("midgame", "tall"), later("native", "asking")),
    ),
    "sizes": ("Cells and sizes, ns a board", on(MIDGAME, later("native", "sizing"))),
    "steps": ("Each step of a chain, ns a board", on(COUNTED, later("native", "stepping"))),
    "beam": (
        "Six beams of 250 boards by 16 pairs, ms",
        on(("built", "midgame"), later("beams", "searching")),
    ),
    "evaluations": ("A beam, ns a node", on(("built",), later("beams", "evaluating"))),
    "verbs": ("Other verbs, ns a board", on(MIDGAME, searching.bulk_verbs)),
    "small": ("Small calls, ns and units", on(MIDGAME, small_calls)),
    "environment": ("A thousand games, ns a step", {"random moves": later("matches", "stepping")}),
    "solve": ("Puzzles, ms", {"all solutions": searching.solving}),
    "engines": (
        "Engines, ns a case",
        for_each(["boards", "moves"], later("stressing", "testing_engines")),
    ),
    "solvers": ("Solvers, ns a board", {"judge's boards": later("stressing", "testing_solvers")}),
    "workers": ("Threads, ms", for_each([*SEARCHES, "one tree", "solve"], searching.sharing)),
    "scaling": ("Batch size, ns a board", for_each(["resolve", *SEARCHES], searching.scaling)),
}


def turns_of(table: str, column: str, only: str, other: OtherBuild | None) -> dict[str, Turn]:
    rivals = [rival for rival in TABLES[table][1][column]() if re.search(only, rival.name)]
    theirs, turns = other.turns(table, column) if other else {}, {}
    for name, turn in checked_turns(rivals).items():
        turns[name] = turn
        if name in theirs:
            turns[name + OTHER] = theirs[name]
    return turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only the rows that match")
    about = "also time the puyochain that this interpreter has installed"
    parser.add_argument("--against", metavar="PYTHON", help=about)
    parser.add_argument("--write", type=Path, metavar="DIR", help="only save the workloads there")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        serve(lambda table, column: TABLES[table][1][column]())
        return
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        for name, make in WORKLOADS.items():
            (arguments.write / f"{name}.txt").write_text("\n".join(read_text(make())))
        return

    print(f"Kernel: {kernel()}, unless a row names another.")
    other = OtherBuild(arguments.against) if arguments.against else None
    for table in arguments.tables or TABLES:
        title, columns = TABLES[table]
        times = {name: race(turns_of(table, name, arguments.only, other)) for name in columns}
        print_table(title, times, as_cost=table == "small")
    if other:
        other.close()


if __name__ == "__main__":
    main()
