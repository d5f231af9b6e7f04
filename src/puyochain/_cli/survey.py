"""`puyochain survey`."""

import json
from argparse import Namespace

from puyochain._cli.streams import stderr_is_terminal
from puyochain._formats.wording import counted
from puyochain._tools.random.survey import Survey, survey

_BAR = 40  # characters


def run(arguments: Namespace) -> int:
    stream = {name: getattr(arguments, name) for name in ("seed", "start", "kind", "colors")}
    found = survey(arguments.n, **stream, workers=arguments.workers, progress=stderr_is_terminal())
    if arguments.json:
        result = {
            "histogram": found.histogram.tolist(),
            "longest": found.longest and str(found.longest).split(),
            "longest_index": found.longest_index,
        }
        print(json.dumps({"n": arguments.n, **stream, **result}))
    else:
        boards = counted(arguments.n, f"{arguments.kind} board")
        print(f"{boards}, {counted(arguments.colors, 'color')}, seed {arguments.seed}")
        if arguments.n:
            print(_draw(found))
    return 0


def _draw(found: Survey) -> str:
    counts = found.histogram.tolist()
    while not counts[-1]:
        counts.pop()
    width = max(len(f"{max(counts):,}"), len("boards"))
    lines = [f"chains  {'boards':>{width}}    share"]
    for chains, count in enumerate(counts):
        bar = "#" * round(_BAR * count / max(counts)) or ("." if count else "")
        lines.append(f"{chains:6}  {count:{width},} {count / sum(counts):8.3%}  {bar}".rstrip())
    lines += ["", f"The longest, at index {found.longest_index}:", str(found.longest)]
    return "\n".join(lines)
