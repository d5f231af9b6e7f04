"""Prints puyochain's speed on this machine, in nanoseconds and as ratios within the run."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import counting
import native
import searching
import stressing
from puyochain import kernel
from small_calls import small_calls
from timing import Rival, print_table, race
from workloads import WORKLOADS, Cells, as_text

COUNTED, MIDGAME = ("ragged", "full", "deep"), ("midgame",)
Columns = dict[str, Callable[[], list[Rival]]]


def on(workloads: Sequence[str], rivals: Callable[[Cells], list[Rival]]) -> Columns:
    return {name: lambda name=name: rivals(WORKLOADS[name]()) for name in workloads}


def for_each(names: Sequence[str], rivals: Callable[[str], list[Rival]]) -> Columns:
    return {name: partial(rivals, name) for name in names}


SEARCHES = ("expand", "potential", "lookahead")
TABLES: dict[str, tuple[str, Columns]] = {
    "count": ("Counting, ns a board", on(COUNTED, counting.counting)),
    "cold": ("Five million boards, ns a board", on(COUNTED, counting.cold)),
    "survey": ("A million random boards, ns a board", for_each(COUNTED[:2], counting.surveying)),
    "resolve": ("Resolving with score, ns a board", on(COUNTED, searching.resolving)),
    "expand": ("Expanding, ns a node", on(MIDGAME, searching.expanding)),
    "potential": ("Chain potential, ns a board", on(MIDGAME, searching.probing)),
    "lookahead": ("Three pairs ahead, ns a node", on(MIDGAME, searching.looking_ahead)),
    "nodes": ("A search from Python, ns a node", on(MIDGAME, searching.node_by_node)),
    "compiled": ("A compiled search, ns a node", on(MIDGAME, native.compiled_searches)),
    "sizes": ("Group sizes, ns a board", on(MIDGAME, native.sizing)),
    "steps": ("Each step of a chain, ns a board", on(COUNTED, native.stepping)),
    "verbs": ("Other verbs, ns a board", on(MIDGAME, searching.bulk_verbs)),
    "small": ("Small calls, ns and units", on(MIDGAME, small_calls)),
    "environment": ("A thousand games, ns a step", {"random moves": searching.stepping}),
    "solve": ("Puzzles, ms", {"all solutions": searching.solving}),
    "engines": ("Engines, ns a case", for_each(["boards", "moves"], stressing.testing_engines)),
    "solvers": ("Solvers, ns a board", {"judge's boards": stressing.testing_solvers}),
    "workers": ("Threads, ms", for_each([*SEARCHES, "one tree", "solve"], searching.sharing)),
    "scaling": ("Batch size, ns a board", for_each(["resolve", *SEARCHES], searching.scaling)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--write", type=Path, metavar="DIR", help="only save the workloads there")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    if arguments.write:
        arguments.write.mkdir(parents=True, exist_ok=True)
        for name, make in WORKLOADS.items():
            (arguments.write / f"{name}.txt").write_text("\n".join(as_text(make())))
        return

    print(f"Kernel: {kernel()}, unless a row names another.")
    for table in arguments.tables or TABLES:
        title, columns = TABLES[table]
        times = {name: race(rivals()) for name, rivals in columns.items()}
        print_table(title, times, as_cost=table == "small")


if __name__ == "__main__":
    main()
