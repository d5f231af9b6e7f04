"""Times the same rivals on another installed puyochain, in a process of its own.

Each line to that process names a table's column, to get ready, or a rival, to take one turn.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from timing import Rival, Turn, checked_turns


class OtherBuild:
    def __init__(self, python: str) -> None:
        command = [python, str(Path(__file__).with_name("speed.py")), "--serve"]
        own_path = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=own_path)

    def turns(self, table: str, column: str) -> dict[str, Turn]:
        return {name: partial(self._ask, name) for name in self._ask([table, column])}

    def close(self) -> None:
        self.process.communicate()

    def _ask(self, request: object) -> Any:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if answer := self.process.stdout.readline():
            return json.loads(answer)
        raise SystemExit("the other build has stopped")


def serve(rivals_of: Callable[[str, str], list[Rival]]) -> None:
    turns: dict[str, Turn] = {}
    for request in map(json.loads, sys.stdin):
        if isinstance(request, str):
            print(turns[request](), flush=True)
            continue
        try:
            turns = checked_turns(rivals_of(*request))
        except (ImportError, AttributeError) as error:
            print(f"The other build cannot run {request[0]}: {error}", file=sys.stderr)
            turns = {}
        print(json.dumps(list(turns)), flush=True)
